// The textbook baby-step giant-step, as in the paper's Algorithm 1: every giant step has an
// inversion of its own, and the table has whole points, so it gains nothing from negatives.
//
// It runs on blindsum's own arithmetic. A point travels as the second half of a ciphertext, whose
// last 64 bytes are its affine coordinates, and `add` ends in one inversion.
import type { ElGamalSecretKey } from 'blindsum/elgamal';

const AFFINE_BYTES = 64;
const COMPRESSED_BYTES = 33;

const keyOf = (c: Uint8Array): string =>
  Buffer.from(c.buffer, c.byteOffset + c.length - AFFINE_BYTES, AFFINE_BYTES).toString('latin1');

/** Gives a function that decrypts any m with 0 ≤ m < 2^bits. */
export function plainBsgs(
  secretKey: ElGamalSecretKey,
  entries: number,
): (c: Uint8Array, bits: number) => bigint {
  const { publicKey } = secretKey;
  const identity = publicKey.scale(publicKey.encrypt(0), 0);
  const [babyStep, giantStep] = [
    publicKey.addPlain(identity, 1),
    publicKey.addPlain(identity, -entries),
  ];
  const table = new Map<string, number>();
  for (let i = 0, point = identity; i < entries; i++, point = publicKey.add(point, babyStep))
    table.set(keyOf(point), i);

  const raw = publicKey.toRaw(identity);
  return (c, bits) => {
    raw.set(secretKey.unmask(c), COMPRESSED_BYTES);
    let point = publicKey.fromRaw(raw);
    for (let passed = 0; passed < 2 ** bits; passed += entries) {
      const rest = table.get(keyOf(point));
      if (rest !== undefined) return BigInt(passed + rest);
      point = publicKey.add(point, giantStep);
    }
    throw new Error(`The plaintext is not below 2^${bits}.`);
  };
}
