// Refuses a comparison whose sides were further apart than its `bits` allow, and which would
// otherwise be wrong. Each check is two terms, of which one is zero exactly when the result holds.
// The key holder gets them blinded and shuffled, and so learns only whether one is.
//
// The term that is not zero is odd, so that blinding hides it even modulo a power of two.
import { BlindsumError, phrase } from '../runtime/errors.js';
import { blinded } from '../two-party/dgk-comparison.js';
import { at, type List } from '../two-party/lists.js';
import { flagsIn } from './fields.js';
import type { ProtocolRun } from './run.js';

async function checkOneIsZero(run: ProtocolRun, firsts: List, seconds: List): Promise<void> {
  const pairs = firsts.map((first, index) => [first, at(seconds, index)]);
  const terms = (await blinded(run.batch, pairs)).flat();
  const [reply] = await run.exchange('range', terms, 1);
  const index = flagsIn(reply, pairs.length).indexOf(0);
  if (index < 0) return;
  const problem = 'Two values differ by 2^bits or more, so they cannot be compared.';
  throw new BlindsumError('OUT_OF_RANGE', problem, { hint: phrase`Raise ${['bits']}.`, index });
}

/** Checks the quotients that stand for x ≤ y, each of which is right if it is 0 or 1. */
export async function checkAreBits(run: ProtocolRun, quotients: List): Promise<void> {
  const lessOne = await run.computed({ q: quotients }, ({ q }, on) => on.minus(on.read(q), 1n));
  await checkOneIsZero(run, quotients, lessOne);
}

/**
 * A test of the low bits is right if it found them unequal, or if the quotient q of the rest is 1.
 * For its outcome e, the terms are e and 2q + e - 3.
 */
export async function checkEquality(
  run: ProtocolRun,
  quotients: List,
  areEqual: List,
): Promise<void> {
  const terms = await run.computed({ q: quotients, e: areEqual }, (row, on) => {
    const q = on.read(row.q);
    return on.minus(on.add(q, q, on.read(row.e)), 3n);
  });
  await checkOneIsZero(run, areEqual, terms);
}
