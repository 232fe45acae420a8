// Independent answers, from @noble/curves, BigInt and Node's own ChaCha20.
import { createCipheriv } from 'node:crypto';
import { ristretto255 } from '@noble/curves/ed25519.js';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { vi } from 'vitest';
import * as edwards from './edwards.js';

export const mod = (value, modulus) => ((value % modulus) + modulus) % modulus;

export const fromBigEndian = (bytes) => BigInt(`0x${Buffer.from(bytes).toString('hex')}`);
export const fromLittleEndian = (bytes) => fromBigEndian(Buffer.from(bytes).reverse());
export const toBigEndian = (value, length = 32) =>
  new Uint8Array(
    Buffer.from(
      BigInt.asUintN(8 * length, BigInt(value))
        .toString(16)
        .padStart(2 * length, '0'),
      'hex',
    ),
  );
export const toLittleEndian = (value, length = 32) => toBigEndian(value, length).reverse();
export const joined = (parts) => new Uint8Array(Buffer.concat(parts));

export function chacha(seed, item, length) {
  const counterAndNonce = joined([new Uint8Array(4), toLittleEndian(item, 12)]);
  return new Uint8Array(
    createCipheriv('chacha20', seed, counterAndNonce).update(Buffer.alloc(length)),
  );
}

export const SEED = new Uint8Array(32).fill(7);

/** Everything that follows from a curve's points and their encodings. */
function oracleOf(curve) {
  const { Point, encode, decode } = curve;
  const ORDER = Point.Fn.ORDER;
  const times = (k, point = Point.BASE) => point.multiplyUnsafe(mod(BigInt(k), ORDER));
  return {
    ...curve,
    ORDER,
    PRIME: Point.Fp.ORDER,
    times,
    rawCiphertext: (key, m, r) => joined([encode(times(r)), encode(times(m).add(times(r, key)))]),
    partsOf: (raw) => [raw.subarray(0, raw.length / 2), raw.subarray(raw.length / 2)].map(decode),
    /** The r that the item of a batch gets under `withFixedSeed`. */
    nonceOf: (item) => fromLittleEndian(chacha(SEED, item, 64)) % ORDER,
    /** A point as the C core holds it. */
    element: (point) => elementOf(curve, point),
  };
}

function elementOf({ coordinatesOf }, point) {
  const { x, y } = point.is0() ? { x: 0n, y: 0n } : coordinatesOf(point);
  return joined([toLittleEndian(x), toLittleEndian(y)]);
}

export const SECP256K1 = oracleOf({
  group: 'secp256k1',
  Point: secp256k1.Point,
  encode: (point, compact = true) =>
    point.is0() ? new Uint8Array(compact ? 33 : 65) : point.toBytes(compact),
  decode: (bytes) => (bytes[0] === 0 ? secp256k1.Point.ZERO : secp256k1.Point.fromBytes(bytes)),
  encodeScalar: toBigEndian,
  decodeScalar: fromBigEndian,
  coordinatesOf: (point) => point.toAffine(),
  weierstrassX: (point) => point.toAffine().x,
});

export const RISTRETTO255 = oracleOf({
  group: 'ristretto255',
  Point: ristretto255.Point,
  encode: (point, compact = true) => (compact ? point.toBytes() : elementOf(edwards, point)),
  decode: (bytes) =>
    bytes.length === 32
      ? ristretto255.Point.fromBytes(bytes)
      : edwards.elementAt(
          fromLittleEndian(bytes.subarray(0, 32)),
          fromLittleEndian(bytes.subarray(32)),
        ),
  encodeScalar: toLittleEndian,
  decodeScalar: fromLittleEndian,
  coordinatesOf: edwards.coordinatesOf,
  weierstrassX: edwards.weierstrassX,
});

export const CURVES = [SECP256K1, RISTRETTO255];

export const { Point, ORDER, PRIME, times, encode, decode, rawCiphertext, nonceOf } = SECP256K1;

export async function withFixedSeed(work) {
  const stub = vi
    .spyOn(crypto, 'getRandomValues')
    .mockImplementation((array) => array.fill(0x07070707));
  try {
    return await work();
  } finally {
    stub.mockRestore();
  }
}
