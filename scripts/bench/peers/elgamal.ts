// The peers, each used in the fastest way that its API offers.
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { ElGamalKeypair } from '@solana/zk-sdk/node';
import {
  type Entrant,
  entrant,
  expectSame,
  repeat,
  uniformValues,
  withoutWarmUp,
} from '../timing.js';

const { Point } = secp256k1;
const randomScalar = (): bigint => Point.Fn.fromBytes(secp256k1.utils.randomSecretKey());

export function zkEncrypt(): Entrant {
  const publicKey = new ElGamalKeypair().pubkey();
  return entrant(uniformValues(32, 4000, false), (m) => publicKey.encryptU64(m).free());
}

/** The same, as far as the 64 bytes that go on the wire. */
export function zkEncryptToBytes(): Entrant {
  const publicKey = new ElGamalKeypair().pubkey();
  return entrant(uniformValues(32, 4000, false), (m) => {
    const ciphertext = publicKey.encryptU64(m);
    ciphertext.toBytes();
    ciphertext.free();
  });
}

/** Z: the time to decrypt 32 bits. */
export function zkDecrypt(): Entrant {
  const keys = new ElGamalKeypair();
  const secretKey = keys.secret();
  const pairs = uniformValues(32, 15, false).map((m) => ({ m, c: keys.pubkey().encryptU64(m) }));
  return entrant(pairs, ({ m, c }) => expectSame(secretKey.decrypt(c), m));
}

/** With tables for both the generator and the key, as ours has. */
export function nobleEncrypt(): Entrant {
  const key = Point.BASE.multiply(randomScalar()).precompute(8, false);
  return entrant(uniformValues(32, 600, false), (m) => {
    const r = randomScalar();
    const parts = [Point.BASE.multiply(r), key.multiply(r).add(Point.BASE.multiply(m + 1n))];
    return parts.map((point) => point.toBytes(false));
  });
}

/** Decodes, validates and adds the same uncompressed points as our `sum`. */
export function nobleSum(ciphertexts: Uint8Array[]): Entrant {
  const summing = entrant(repeat(3), () => {
    let [first, second] = [Point.ZERO, Point.ZERO];
    for (const bytes of ciphertexts) {
      first = first.add(Point.fromBytes(bytes.subarray(-130, -65)));
      second = second.add(Point.fromBytes(bytes.subarray(-65)));
    }
    return [first.toBytes(false), second.toBytes(false)];
  });
  return withoutWarmUp(summing);
}
