// The prover of a sigma protocol, which commits and then responds (wasm/proofs/prove.c).
import { concatenateAll } from '../../core/bytes.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { Scalar } from '../../group/scalars.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { ignored } from '../../runtime/engine.js';
import type { Block } from '../../runtime/heap.js';
import type { Relation } from './relation.js';

/** A statement's `Transcript` hash and then its own points, in pieces of any size. */
type StatementBytes = readonly Uint8Array[];

/** The witnesses of one claim, and the true one of its values, which is 0 by default. */
export interface ClaimSecrets {
  witnesses: readonly Scalar[];
  value?: bigint;
}

/** Makes a proof, which holds if the secrets are right. Its nonces never leave the module's memory. */
export async function proveRelation(
  relation: Relation,
  statement: StatementBytes,
  secrets: readonly ClaimSecrets[],
  activity: Activity,
  share = 0,
): Promise<Bytes> {
  const { algebra, keys, compiled, recordBytes, proofBytes, branchCount } = relation;
  const { heap } = algebra.engine;
  const values = secrets.map(({ value = 0n }) => algebra.scalars.of(value));
  const list = algebra.scalars.writer(
    secrets.flatMap(({ witnesses }, at) => [...witnesses, values[at] as Scalar]),
  );
  const held: Block[] = [];
  try {
    // The secrets are copied before the first await, since their owner may wipe them after it.
    const kept = heap.allocate(list.length);
    held.push(kept);
    list.write(kept.view());
    const output = heap.allocate(recordBytes);
    held.push(output);
    output.view().set(concatenateAll(statement));

    for (const { table } of keys) await table.prepare();
    const tables = [algebra.module.baseTable, ...keys.map(({ table }) => table.get())];
    const inputs = [compiled, kept, ...tables];
    await algebra.run(
      { operation: 'commit', count: branchCount, inputs, output, read: ignored },
      activity,
      share,
    );
    const read = (record: Uint8Array): Bytes => record.slice(recordBytes - proofBytes);
    return await algebra.run(
      { operation: 'respond', inputs: [compiled, kept], output, read },
      activity,
    );
  } finally {
    wipeAll(values);
    for (const block of held) block.release();
  }
}
