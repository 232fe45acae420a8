// A proof that n is square-free, so that a ciphertext has one plaintext. It is the N-th roots modulo n
// of numbers that are hashed from the key. If p² divides n, at most 1/p of the units have a root.
import { MARGIN_BITS } from '../../bignum/ring.js';
import { evaluateRows } from '../../bignum/rows.js';
import { concatenateAll, pieces } from '../../core/bytes.js';
import { SHA256_BYTES } from '../../core/sha256.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Part } from '../../runtime/engine.js';
import { SIEVED_BITS } from '../../schemes/residue/size.js';
import { Transcript } from '../transcript.js';
import { byteLength, type PaillierGroup } from './group.js';
import type { Trapdoor } from './trapdoor.js';

const rootCount = ({ challengeBytes }: PaillierGroup): number => (8 * challengeBytes) / SIEVED_BITS;

export const modulusProofBytes = (group: PaillierGroup): number =>
  rootCount(group) * byteLength(group.n);

function targetsOf(group: PaillierGroup): Bytes[] {
  const length = Math.ceil((group.n.bits + MARGIN_BITS) / (8 * SHA256_BYTES));
  return Array.from({ length: rootCount(group) }, (_, place) =>
    concatenateAll(
      Array.from({ length }, (_, block) =>
        Transcript.hash(group, 'paillier/modulus', [place, block]),
      ),
    ),
  );
}

export async function proveModulus(
  group: PaillierGroup,
  trapdoor: Trapdoor,
  share: number,
): Promise<Bytes> {
  const rows = targetsOf(group).map((c) => ({ c, m: Uint8Array.of(0) }));
  return concatenateAll(await trapdoor.roots(rows, share));
}

/** Verifies a proof whose length the caller has checked against {@link modulusProofBytes}. */
export async function verifyModulus(
  group: PaillierGroup,
  bytes: Uint8Array,
  part: Part,
): Promise<boolean> {
  const { workspace, roots, n, N } = group;
  const claimed = pieces(bytes, byteLength(n));
  const checked = await evaluateRows(
    workspace,
    targetsOf(group).map((target, place) => ({
      target,
      root: claimed[place] as Uint8Array,
    })),
    ({ target, root }) => {
      const isRoot = roots.of(root).power(N).value().equals(roots.reduce(target));
      return { isValid: group.isUnitVartime(root, roots).and(isRoot) };
    },
    part,
  );
  return checked.every(({ isValid }) => isValid[0] === 1);
}
