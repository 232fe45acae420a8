import type { Bytes } from '../runtime/arguments.js';

export function concatenate(...parts: ArrayLike<number>[]): Bytes {
  return concatenateAll(parts);
}

/** Concatenates a list, which may be too long to spread into arguments. */
export function concatenateAll(parts: readonly ArrayLike<number>[]): Bytes {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Views of the consecutive pieces of one length. */
export function pieces<T extends ArrayBufferLike>(
  bytes: Uint8Array<T>,
  length: number,
): Uint8Array<T>[] {
  return Array.from({ length: bytes.length / length }, (_, index) =>
    bytes.subarray(index * length, (index + 1) * length),
  );
}

/** Tests for a prefix. It stops at the first difference, so the bytes must be public. */
export function startsWith(bytes: Uint8Array, prefix: ArrayLike<number>): boolean {
  for (let i = 0; i < prefix.length; i++) if (bytes[i] !== prefix[i]) return false;
  return true;
}

/** Compares public bytes. It is not constant-time. */
export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && startsWith(a, b);
}

/** An integer as `length` big-endian bytes, at most eight. A negative one is in two's complement. */
export function bigEndian(value: number, length: number): Bytes {
  const bytes = new Uint8Array(8);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(value));
  return bytes.subarray(-length);
}
