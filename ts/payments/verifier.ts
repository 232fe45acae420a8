// Checks a batch of transfers (wasm/payments/transfer.h), with all their range proofs in one MSM.
import { concatenateAll } from '../core/bytes.js';
import { BatchVerifier, type Equation } from '../proofs/aggregate/batch.js';
import type { ProofRecord } from '../proofs/sigma/verifier.js';
import type { Part } from '../runtime/engine.js';
import { type PaymentsModule, RANGE_OWN_POINTS } from './module.js';

/** The place of the first invalid transfer, or -1. Each record has the right length. */
export async function findInvalidTransfer(
  { vectors, generators }: PaymentsModule,
  records: readonly ProofRecord[],
  part: Part,
): Promise<number> {
  if (records.length === 0) return -1;
  const verifier = new BatchVerifier(vectors, generators, RANGE_OWN_POINTS);
  const inputs = [generators, concatenateAll(records.flat())];
  const call = { operation: 'weigh_vartime', count: records.length, inputs };
  const equations = await verifier.weigh(call, part);
  const unsigned = equations.indexOf(undefined);
  const signed = (unsigned < 0 ? equations : equations.slice(0, unsigned)) as Equation[];
  for await (const place of verifier.failures(signed, { activity: part.activity })) return place;
  return unsigned;
}
