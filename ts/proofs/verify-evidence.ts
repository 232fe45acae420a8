import type { BasePublicKey } from '../core/base-public-key.js';
import type { CallOptions } from '../runtime/activity.js';
import type { CheckedEvidence } from './evidence.js';
import { asPublicKey } from './statement.js';
import { verifyMany } from './verify.js';

/** Verifies every proof, and gives what may be decrypted: the ciphertexts, or their weighted sums. */
export async function verifyEvidence(
  key: BasePublicKey,
  ciphertexts: Uint8Array[],
  { proofs, contexts, weights }: CheckedEvidence,
  { signal }: CallOptions,
): Promise<Uint8Array[]> {
  const publicKey = asPublicKey(key, 'A key that takes proofs');
  const items = ciphertexts.map((ciphertext, at) => ({
    statement: {
      type: 'plaintext',
      publicKey,
      ciphertext,
      context: contexts[at] as Uint8Array,
    } as const,
    proof: proofs[at] as Uint8Array,
  }));
  await verifyMany(items, { signal });
  if (!weights) return ciphertexts;
  const sums: Uint8Array[] = [];
  for (const row of weights) {
    const terms = ciphertexts.filter((_, at) => row[at] !== 0n);
    const factors = row.filter((weight) => weight !== 0n);
    sums.push(await publicKey.dot(terms, factors, { signal }));
  }
  return sums;
}
