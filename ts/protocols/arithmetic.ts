// The evaluator's side of division, comparison and multiplication. The key holder decrypts only
// z = x + r, for a mask r, and
//
//     x div d  =  (z div d) - (r div d) - (z mod d < r mod d)
//
// where the last term is a DGK comparison of private inputs. Protocols 2 and 4 are this division of
// y - x + 2^l by 2^l, which gives (x ≤ y). They differ in the mask: as long as fits below N, or
// uniform modulo N. The latter may wrap, so the key holder answers for z and for z + N, and the
// evaluator, who can tell from r which is the true sum, keeps one.
import { bitLength, type Natural } from '../bignum/natural.js';
import type { Workspace } from '../bignum/workspace.js';
import { randomBits } from '../core/random.js';
import { Batches } from '../two-party/batches.js';
import { bitsOf, blindedTerms, type DgkVariant, termCount } from '../two-party/dgk-comparison.js';
import { evaluate, type Homomorphism, withSecrets } from '../two-party/formulas.js';
import { at, groupsOf, type List } from '../two-party/lists.js';
import { checkFits } from '../two-party/message.js';
import { textField } from './fields.js';
import { type BitKey, checkKey, checkRoom, checkTermsFit, isOfKind, roomBits } from './keys.js';
import { checkAreBits, checkEquality } from './range-check.js';
import type { ProtocolRun } from './run.js';

interface Division {
  divisor: bigint;
  /** Whether the mask is uniform modulo N, as in protocol 4. */
  isUniform: boolean;
  /** How the two remainders are compared. Without that, a quotient may be one too large. */
  variant: DgkVariant | undefined;
}

interface Split {
  /** ⟦(z div d) - (r div d)⟧ */
  quotients: List;
  /** ⟦r mod d ≤ z mod d⟧, or ⟦r mod d = z mod d⟧ */
  outcomes: List;
}

/** Refuses a batch for which the request or the reply of `split` would be too long. */
function checkSplitFits({ key }: ProtocolRun, count: number, bits: number, bitKey?: BitKey): void {
  checkFits(count + 3, key.ciphertextBytes);
  const bytes = key.ciphertextBytes + bits * (bitKey?.ciphertextBytes ?? 0);
  checkFits(count * (bits + 1) + 1, bytes / (bits + 1));
}

async function split(
  run: ProtocolRun,
  dividends: List,
  { divisor, isUniform, variant }: Division,
  secrets: Workspace,
): Promise<Split> {
  const { key, activity, batch } = run;
  const bits = variant ? Math.max(1, bitLength(divisor - 1n)) : 0;
  const bitKey = variant && (await run.bitKey());
  const readings = isUniform ? 2 : 1;
  const count = dividends.length * readings;
  if (bitKey) checkTermsFit(bitKey, variant, bits);
  checkSplitFits(run, count, bits, bitKey);

  const mask = await evaluate(
    key,
    { x: dividends },
    ({ x }, on) => {
      const r = isUniform ? on.below(on.modulus) : on.random(roomBits(key) - 1);
      const isLower = r.isBelow(on.modulus / 2n);
      return { z: on.plus(on.read(x), r), isLower, ...r.dividedBy(divisor) };
    },
    { secrets, activity },
  );
  const reply = await run.ask('split', [divisor, bits, readings], mask('z'), count * (bits + 1));

  const isLower = mask('isLower');
  const trueReadings = (answers: List, size: number): Promise<List> | List => {
    if (!isUniform) return answers;
    const both = groupsOf(answers, 2 * size);
    const firsts = both.flatMap((group) => group.slice(0, size));
    const seconds = both.flatMap((group) => group.slice(size));
    const flags = secrets.hold(new Uint8Array(firsts.length));
    for (const [index, flag] of isLower.entries())
      flags.fill(at(flag, 0), index * size, (index + 1) * size);
    return batch.chosen(flags, firsts, seconds);
  };
  const quotients = await run.computed(
    { z: await trueReadings(await run.received(reply.slice(0, count)), 1), r: mask('quotient') },
    ({ z, r }, on) => on.minus(on.read(z), r),
  );
  if (!bitKey) return { quotients, outcomes: [] };

  const theirBits = await run.received(reply.slice(count), bitKey);
  const pairs = {
    x: secrets.hold(bitsOf(mask('remainder'), bits)),
    y: await trueReadings(theirBits, bits),
    notY: await trueReadings(await new Batches(bitKey, activity).complements(theirBits), bits),
    coins: secrets.hold(randomBits(dividends.length)),
  };
  const terms = await blindedTerms(bitKey, variant, pairs, activity);
  const fields = [textField(termCount(variant, bits)), ...terms];
  const shares = await run.received(await run.exchange('test', fields, dividends.length));
  return { quotients, outcomes: await batch.xored(shares, pairs.coins) };
}

/** Divides each dividend, and subtracts `offset` from the quotient. */
function quotientsOf(
  run: ProtocolRun,
  dividends: List,
  division: Division,
  offset = 0n,
): Promise<List> {
  return withSecrets(run.key, async (secrets) => {
    const { quotients: q, outcomes } = await split(run, dividends, division, secrets);
    if (!division.variant)
      return run.computed({ q }, (row, on) => on.minus(on.read(row.q), offset));
    return run.computed({ q, noBorrow: outcomes }, (row, on) =>
      on.minus(on.add(on.read(row.q), on.read(row.noBorrow)), offset + 1n),
    );
  });
}

/** Divides and rounds down. With `isSigned`, dividends may be as far below zero as above it. */
export async function divide(
  run: ProtocolRun,
  dividends: List,
  options: Omit<Division, 'isUniform'> & { bits: number; isSigned: boolean },
): Promise<List> {
  const { bits, divisor, variant, isSigned } = options;
  const top = (1n << BigInt(bits)) - 1n;
  const lift = isSigned ? (top + divisor - 1n) / divisor : 0n;
  const division = { divisor, isUniform: false, variant };
  checkKey(run.key, 'wide', 'Division');
  checkRoom(run.key, bitLength(top + lift * divisor) + run.hidingBits + 1, 'Division');
  const lifted = await run.computed({ x: dividends }, ({ x }, on) =>
    on.plus(on.read(x), lift * divisor),
  );
  return quotientsOf(run, lifted, division, lift);
}

export interface Comparison {
  /** The two sides differ by less than 2^bits. */
  bits: number;
  protocol: 2 | 4;
  variant: DgkVariant;
  /** Whether to check that the two sides differ by less than 2^bits. */
  checkRange: boolean;
}

/** Refuses, before any work, what the keys or a message of `pairs` comparisons have no room for. */
export async function checkComparison(
  run: ProtocolRun,
  { bits, protocol }: Comparison,
  pairs: number,
): Promise<void> {
  const { key, hidingBits } = run;
  const name = `Protocol ${protocol}`;
  if (protocol === 4) checkKey(key, 'modular', name);
  else checkKey(key, 'wide', `${name}, unlike protocol: 4,`);
  checkRoom(key, bits + 2 + (protocol === 2 ? hidingBits : 0), name);
  checkFits(2 * pairs, key.ciphertextBytes);
  checkSplitFits(run, protocol === 4 ? 2 * pairs : pairs, bits, await run.bitKey());
}

/** ⟦x ≤ y⟧ or ⟦x = y⟧, or with `isNegated` the opposite. */
export async function compare(
  run: ProtocolRun,
  xs: List,
  ys: List,
  comparison: Comparison,
  isNegated = false,
): Promise<List> {
  await checkComparison(run, comparison, xs.length);
  const { bits, protocol, variant, checkRange } = comparison;
  const divisor = 1n << BigInt(bits);
  const division = { divisor, isUniform: protocol === 4, variant };
  if (variant === 'equality') {
    const gaps = await run.differencesVartime(ys, xs, divisor);
    const { quotients, outcomes } = await withSecrets(run.key, (secrets) =>
      split(run, gaps, division, secrets),
    );
    if (checkRange) await checkEquality(run, quotients, outcomes);
    return isNegated ? run.batch.complements(await run.refreshed(outcomes)) : outcomes;
  }
  // The opposite of x ≤ y is y + 1 ≤ x.
  const gaps = await (isNegated
    ? run.differencesVartime(xs, ys, divisor - 1n)
    : run.differencesVartime(ys, xs, divisor));
  const results = await quotientsOf(run, gaps, division);
  if (checkRange) await checkAreBits(run, results);
  return results;
}

/** Draws the mask of a factor. */
type FactorMask = (on: Homomorphism) => Natural;

/** Chooses how factors are masked. Their bound `bits` matters only if the modulus is secret. */
export function factorMask({ key, hidingBits }: ProtocolRun, bits: number): FactorMask {
  if (isOfKind(key, 'modular')) return (on) => on.below(on.modulus);
  checkRoom(key, 2 * (bits + hidingBits + 1), 'Multiplication');
  return (on) => on.random(roomBits(key) - 1);
}

/** x·y = (x - a)·(y - b) + b·x + a·y - a·b. Subtracting the masks saves inverting x and y. */
export function multiply(run: ProtocolRun, x: List, y: List, draw: FactorMask): Promise<List> {
  const { key, activity } = run;
  checkFits(2 * x.length, key.ciphertextBytes);
  return withSecrets(key, async (secrets) => {
    const masked = await evaluate(
      key,
      { x, y },
      (row, on) => {
        const [a, b] = [draw(on), draw(on)];
        return { a, b, x: on.minus(on.read(row.x), a), y: on.minus(on.read(row.y), b) };
      },
      { secrets, activity },
    );
    const seconds = masked('y');
    const factors = masked('x').flatMap((first, index) => [first, at(seconds, index)]);
    const product = await run.received(await run.ask('multiply', [], factors, x.length));
    return run.computed({ product, x, y, a: masked('a'), b: masked('b') }, (row, on) => {
      const crossed = [on.times(on.read(row.x), row.b), on.times(on.read(row.y), row.a)];
      return on.minus(on.add(on.read(row.product), ...crossed), row.a.times(row.b));
    });
  });
}
