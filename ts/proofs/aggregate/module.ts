// The WebAssembly module of aggregate proofs on a curve (wasm/range), loaded once. It is apart from
// ElGamal's, so that a page that only encrypts or votes does not download it, and one that only sends
// proved ciphertexts needs no other.
import { type GroupName, groupNamed } from '../../core/groups.js';
import { openModule } from '../../group/module.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { memoizeAsync } from '../../runtime/memoize.js';

/** A curve in that module. It can hash, decode a key and encrypt, but has no sigma proofs. */
export const loadRangeGroup = memoizeAsync(async (name: GroupName): Promise<PrimeOrderGroup> => {
  const { files } = await (name === 'secp256k1'
    ? import('./secp256k1.js')
    : import('./ristretto255.js'));
  return new PrimeOrderGroup(await openModule(groupNamed(name), files));
});
