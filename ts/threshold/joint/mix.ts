// A re-encryption mix-net: each acting trustee in turn refreshes the rows, permutes them and proves it.
import type { Rows } from '../../group/ciphertext-rows.js';
import { checkJointGroup } from '../../group/joint-module.js';
import { checkShuffleLimits, proofBytes, shapeOf } from '../../proofs/shuffle/layout.js';
import { proveRawShuffle } from '../../proofs/shuffle/prover.js';
import { verifyRawShuffle } from '../../proofs/shuffle/verifier.js';
import type { Run, Step } from './run.js';

/** One trustee's shuffle. Its message is the new rows, and then their proof. */
function shuffleStep({ ceremony, activity }: Run, rows: Rows): Step<Rows> {
  const { algebra } = ceremony.committee;
  const key = algebra.pointOf(ceremony.publicKey);
  const { length } = rows.bytes;
  // A copy, so that the next turn does not keep this one's proof in memory.
  const rowsOf = (message: Uint8Array): Rows => ({
    width: rows.width,
    bytes: new Uint8Array(message.subarray(0, length)),
  });
  return {
    name: 'shuffle',
    bytes: length + proofBytes(shapeOf(rows)),
    async make({ context }) {
      const message = await proveRawShuffle({ algebra, key, context, rows }, { activity });
      return { message, value: rowsOf(message) };
    },
    async check({ context }, message) {
      const value = rowsOf(message);
      const shuffle = { algebra, key, context, rows };
      const proof = message.subarray(length);
      const verdict = await verifyRawShuffle(shuffle, value.bytes, proof, { activity });
      return verdict === 'holds' ? value : undefined;
    },
  };
}

/**
 * The same plaintext rows in an order that nobody knows, unless all acting trustees collude. The
 * points must be valid. An empty list takes no turn.
 */
export async function mix(run: Run, rows: Rows): Promise<Rows> {
  checkJointGroup(run.ceremony.committee.algebra.group);
  checkShuffleLimits(shapeOf(rows));
  if (rows.bytes.length === 0) return rows;
  let mixed = rows;
  for (const trustee of run.acting) mixed = await run.turn(trustee, shuffleStep(run, mixed));
  return mixed;
}
