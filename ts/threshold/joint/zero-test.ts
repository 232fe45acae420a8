// The blinded zero test, a plaintext equivalence test (PET) on a mixed list. The trustees mix the
// ciphertexts, multiply each by a secret scalar that is not 0, and decrypt them to points. A zero
// gives the identity and any other plaintext a uniform point, so only the number of zeros comes out.
import type { CiphertextVector } from '../../group/vector-algebra.js';
import { decryptVector } from './decrypt.js';
import { mix } from './mix.js';
import type { Run } from './run.js';
import { scaleInTurn } from './scale.js';
import { vectorsOf } from './vectors.js';

/** How many of some ciphertexts hold 0. There is at least one ciphertext. */
export async function countZeros(run: Run, ciphertexts: CiphertextVector): Promise<number> {
  const v = await vectorsOf(run);
  let mixed = ciphertexts;
  if (v.count(ciphertexts[0]) > 1) {
    const { bytes } = await mix(run, { width: 1, bytes: v.encodeCiphertexts(ciphertexts) });
    mixed = await v.decodeCiphertexts(bytes);
  }
  const [blinded] = await scaleInTurn(run, 'blinding', [mixed]);
  return v.areIdentity(await decryptVector(run, blinded)).filter(Boolean).length;
}
