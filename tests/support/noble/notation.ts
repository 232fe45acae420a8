// docs/formats/notation.md: points, scalars, headers, the hash H and Merkle trees.
import { createHash } from 'node:crypto';
import { normalizeZ } from '@noble/curves/abstract/curve.js';
import { secp256k1 } from '@noble/curves/secp256k1.js';

export const { Point } = secp256k1;
export type Point = typeof Point.BASE;
export type Ciphertext = readonly [Point, Point];
export const { BASE: G, ZERO, Fn: Scalar } = Point;

export const KIND = {
  credential: 7,
  identity: 9,
  trustee: 11,
  ballot: 13,
  audit: 14,
  close: 15,
  auction: 17,
  bid: 18,
  notice: 20,
};

export function check(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new Error(fault);
}

export function at<T>(list: readonly T[], index: number): T {
  const item = list[index];
  check(item !== undefined, `there is no item ${index}`);
  return item;
}

export const repeat = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** k·point, for any whole k. */
export const times = (k: bigint | number, point: Point): Point =>
  point.multiplyUnsafe(Scalar.create(BigInt(k)));

export const sum = (points: readonly Point[]): Point => points.reduce((a, b) => a.add(b), ZERO);

export const join = (...parts: Uint8Array[]): Buffer => Buffer.concat(parts);

export const pointBytes = (points: readonly Point[]): Buffer =>
  Buffer.concat(
    normalizeZ(Point, [...points]).map((point) =>
      point.is0() ? Buffer.alloc(33) : point.toBytes(true),
    ),
  );

/** In two's complement, if it is negative. */
export const numberBytes = (value: bigint | number, length: number): Buffer =>
  Buffer.from(
    BigInt.asUintN(8 * length, BigInt(value))
      .toString(16)
      .padStart(2 * length, '0'),
    'hex',
  );

export const toNumber = (bytes: Buffer): bigint => BigInt(`0x${bytes.toString('hex')}`);

export const sha256 = (...parts: Uint8Array[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();

export type Field = Uint8Array | string | number | bigint | boolean;

export const framed = (fields: readonly Field[]): Buffer =>
  Buffer.concat(
    fields.flatMap((field) => {
      const value = typeof field === 'boolean' ? Number(field) : field;
      const bytes = value instanceof Uint8Array ? value : Buffer.from(String(value));
      const length = Buffer.alloc(4);
      length.writeUInt32BE(bytes.length);
      return [length, bytes];
    }),
  );

export const H = (label: string, fields: readonly Field[]): Buffer =>
  sha256(framed([`blindsum/1/${label}`, 'secp256k1', ...fields]));

export function merkleRoot(items: readonly Uint8Array[]): Buffer {
  if (items.length < 2) return sha256(...items.flatMap((item) => [Buffer.of(0), item]));
  let k = 1;
  while (2 * k < items.length) k *= 2;
  return sha256(Buffer.of(1), merkleRoot(items.slice(0, k)), merkleRoot(items.slice(k)));
}

export const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

export const areDistinct = (items: readonly unknown[]): boolean =>
  new Set(items).size === items.length;

export const header = (kind: number, tag: Uint8Array): Buffer =>
  Buffer.from([0xb1, 0x5d, 1, kind, 1, 1, ...tag.subarray(0, 8)]);

export function fromBase64(text: unknown): Buffer {
  check(typeof text === 'string', 'a binary value is not text');
  const bytes = Buffer.from(text, 'base64');
  check(bytes.toString('base64') === text, 'a binary value is not canonical base64');
  return bytes;
}

/** Takes valid values from the front of some bytes. */
export class Reader {
  #rest: Buffer;

  constructor(bytes: Uint8Array) {
    this.#rest = Buffer.from(bytes);
  }

  take(length: number): Buffer {
    check(length <= this.#rest.length, 'the bytes end too soon');
    const taken = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return taken;
  }

  expect(bytes: Uint8Array, name: string): void {
    check(this.take(bytes.length).equals(bytes), `wrong ${name}`);
  }

  point(): Point {
    const bytes = this.take(33);
    return bytes.every((byte) => byte === 0) ? ZERO : Point.fromBytes(bytes);
  }

  points(count: number): Point[] {
    return repeat(count, () => this.point());
  }

  ciphertexts(count: number): Ciphertext[] {
    return repeat(count, () => [this.point(), this.point()]);
  }

  scalar(): bigint {
    const scalar = toNumber(this.take(32));
    check(scalar < Scalar.ORDER, 'a scalar is not below q');
    return scalar;
  }

  /** The next field of ⟨…⟩. */
  field(): Buffer {
    return this.take(this.take(4).readUInt32BE());
  }

  /** All the fields that are left. */
  fields(): Buffer[] {
    const fields: Buffer[] = [];
    while (this.#rest.length > 0) fields.push(this.field());
    return fields;
  }

  rest(): Buffer {
    return this.take(this.#rest.length);
  }

  end(): void {
    check(this.#rest.length === 0, 'bytes are left over');
  }
}

/** The points of a credential or an identity. */
export function readKeySet(bytes: Buffer, kind: number, count: number): Point[] {
  const reader = new Reader(bytes);
  const head = reader.take(14);
  const points = reader.points(count);
  reader.end();
  check(!points.some((point) => point.is0()), 'a key is the identity point');
  const encoded = points.map((point) => point.toBytes(true));
  check(head.equals(header(kind, H('key-set', encoded))), 'wrong header of a key');
  return points;
}

export const readCredential = (base64: unknown): Point =>
  at(readKeySet(fromBase64(base64), KIND.credential, 1), 0);
