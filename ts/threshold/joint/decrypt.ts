import { concatenateAll, pieces } from '../../core/bytes.js';
import { inverseVartime } from '../../core/integers.js';
import { proveDleq, verifyDleq } from '../../proofs/dleq/prime-order.js';
import { factorial, wholeLagrange } from '../integer-shares.js';
import type { Run } from './run.js';

/** The point m·G of each raw ciphertext, in the compact encoding and one after another. */
export async function decrypt(run: Run, ciphertexts: Uint8Array): Promise<Uint8Array> {
  if (ciphertexts.length === 0) return new Uint8Array();
  const { committee, verificationKeys } = run.ceremony;
  const { algebra, members } = committee;
  const raws = pieces(ciphertexts, 2 * algebra.pointBytes);
  const bases = raws.map((raw) => raw.subarray(0, algebra.pointBytes));
  const keyOf = (trustee: number) => verificationKeys[trustee - 1] as Uint8Array;
  const partials = await run.together({
    name: 'decryption',
    bytes: raws.length * (3 * algebra.pointBytes + 2 * algebra.scalars.encodedBytes),
    async make({ trustee, context }, secret) {
      const statement = { hash: context, pair: { secret, point: keyOf(trustee) }, bases };
      const message = await proveDleq(algebra, statement, run.activity);
      const multiples = message.subarray(0, ciphertexts.length / 2);
      return { message, value: pieces(multiples, algebra.pointBytes) as Uint8Array[] };
    },
    async check({ trustee, context }, proved) {
      const prover = { hash: context, point: keyOf(trustee), proved };
      return (await verifyDleq(algebra, bases, [prover], run.activity))[0];
    },
  });
  const overDelta = inverseVartime(factorial(members.length), algebra.order) as bigint;
  const lagrange = (own: number) => wholeLagrange(own, [...run.acting], members.length) * overDelta;
  const factors = [1n, ...run.acting.map((own) => -lagrange(own))];
  const rows = raws.map((raw, at) => [
    raw.subarray(algebra.pointBytes),
    ...partials.map((list) => list[at] as Uint8Array),
  ]);
  return concatenateAll(
    await algebra.multiScalarMul(
      rows,
      rows.map(() => factors),
      run.activity,
    ),
  );
}
