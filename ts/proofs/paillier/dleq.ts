// DLEQ among the squares modulo n^(s+1). Elements are big-endian bytes.
import { fromBigEndian } from '../../bignum/natural.js';
import { MARGIN_BITS } from '../../bignum/ring.js';
import { evaluateRows } from '../../bignum/rows.js';
import { UnknownOrderDleq, type UnknownOrderGroup } from '../dleq/unknown-order.js';
import { Transcript } from '../transcript.js';
import { byteLength, type PaillierGroup } from './group.js';

export function challengeOf({ challengeBytes }: PaillierGroup, digest: Uint8Array): bigint {
  return fromBigEndian(digest.subarray(0, challengeBytes));
}

/** Proofs for an exponent below n^(s+1). The statement's hash must determine its pairs. */
export function paillierDleq(group: PaillierGroup): UnknownOrderDleq<Uint8Array> {
  const { workspace, ciphertexts: ring } = group;
  const squares: UnknownOrderGroup<Uint8Array> = {
    async powers(bases, { bytes: r }, part) {
      const rows = await evaluateRows(
        workspace,
        bases.map((base) => ({ base, r })),
        (row) => ({ a: ring.of(row.base).power(row.r).value() }),
        part,
      );
      return rows.map(({ a }) => a);
    },
    async quotients({ pairs }, z, e, part) {
      const rows = await evaluateRows(
        workspace,
        pairs.map(([base, power]) => ({ base, power })),
        ({ base, power }) => ({
          a: ring.of(base).power(z).times(ring.of(power).inverseVartime().power(e)).value(),
        }),
        part,
      );
      return rows.map(({ a }) => a);
    },
    challenge: ({ hash }, commitments) =>
      challengeOf(
        group,
        Transcript.hash(group, 'paillier/share/challenge', [hash, ...commitments]),
      ),
  };
  const challenge = 8 * group.challengeBytes;
  const nonce = 8 * byteLength(ring.modulus) + challenge + MARGIN_BITS;
  return new UnknownOrderDleq(squares, { challenge, nonce, response: nonce + 8 });
}
