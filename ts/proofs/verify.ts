import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asBytes, asList, checkOptions, wrongType } from '../runtime/arguments.js';
import { BlindsumError, reindex } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { proofBody } from './header.js';
import { statementToVerify } from './range-forms.js';
import { checkStatement, type Statement } from './statement.js';
import type { ProofSystem, UnverifiedProof } from './system.js';
import { systemFor } from './systems.js';

/** An item of a batch to check. */
export interface Proved {
  /** What the proof claims. */
  statement: Statement;
  /** The bytes that `prove` gave. */
  proof: Uint8Array;
}

/** Statements are read this many at a time, which bounds the copies of them. */
const PAGE_ITEMS = 8192;

async function readProved(item: Proved): Promise<UnverifiedProof> {
  if (typeof item !== 'object' || item === null)
    throw wrongType('Each item', 'a { statement, proof }', item);
  const proof = new Uint8Array(asBytes(item.proof, 'A proof', 'INVALID_PROOF'));
  const statement = statementToVerify(await checkStatement(item.statement), proof);
  return { statement, body: proofBody(proof, statement.keys[0], statement.type) };
}

/** The error of each item that fails, at its place. Each proof system takes its items as one batch. */
async function verifyPage(
  page: Proved[],
  activity: Activity,
  shareOfEach: number,
): Promise<unknown[]> {
  const faults: unknown[] = new Array(page.length);
  const bySystem = new Map<ProofSystem, Map<number, UnverifiedProof>>();
  for (const [place, item] of page.entries()) {
    try {
      const unverified = await readProved(item);
      const system = await systemFor(unverified.statement.keys[0], unverified.statement.type);
      bySystem.set(system, (bySystem.get(system) ?? new Map()).set(place, unverified));
    } catch (error) {
      if (!(error instanceof BlindsumError) || error.code === 'UNAVAILABLE') throw error;
      faults[place] = error;
    }
    await yieldIfDue();
    activity.check();
  }
  for (const [system, batch] of bySystem) {
    const found = await system.verify([...batch.values()], activity, shareOfEach * batch.size);
    for (const [index, place] of [...batch.keys()].entries()) faults[place] = found[index];
  }
  return faults;
}

/**
 * Checks proofs of any types and keys together, which is several times faster than one by one.
 * Resolves to an error for each bad item, with its `index`, in order. The rest are good.
 */
export async function findInvalid(
  items: Iterable<Proved>,
  options: CallOptions = {},
): Promise<BlindsumError[]> {
  checkOptions(options, CALL_OPTIONS);
  const list = asList(items, 'items');
  return Activity.run(options, async (activity) => {
    const errors: BlindsumError[] = [];
    for (let start = 0; start < list.length; start += PAGE_ITEMS) {
      const page = list.slice(start, start + PAGE_ITEMS);
      const faults = await verifyPage(page, activity, 1 / list.length);
      for (const [place, fault] of faults.entries())
        if (fault) errors.push(reindex(fault, () => start + place) as BlindsumError);
    }
    return errors;
  });
}

/** Checks proofs together as {@link findInvalid} does, and rejects with the first error. */
export async function verifyMany(
  items: Iterable<Proved>,
  options: CallOptions = {},
): Promise<void> {
  const [first] = await findInvalid(items, options);
  if (first) throw first;
}

/** Resolves if the proof holds, and otherwise rejects: with `INVALID_PROOF`, if it is the proof's fault. */
export async function verify(
  statement: Statement,
  proof: Uint8Array,
  options: CallOptions = {},
): Promise<void> {
  const [fault] = await findInvalid([{ statement, proof }], options);
  if (fault) throw reindex(fault, () => undefined);
}
