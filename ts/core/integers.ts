// Integers as the C core reads them: little-endian two's complement (wasm/base/integer.h).
import type { Bytes } from '../runtime/arguments.js';
import type { Writer } from '../runtime/job.js';

/** Writes integers end to end. Each must fit in `width` bytes, a multiple of 8. */
export function integerWriter(values: readonly bigint[], width: number): Writer {
  // This changes none of the bits that are written. It gives every value the same sign and length,
  // which evens out the work of the engine's BigInt code. That code is still not constant-time.
  const bias = 3n << BigInt(8 * width);
  return {
    length: values.length * width,
    write(into) {
      const view = new DataView(into.buffer, into.byteOffset, into.length);
      let at = 0;
      for (const value of values) {
        let rest = bias + value;
        for (const end = at + width; at < end; at += 8) {
          view.setBigUint64(at, rest, true);
          rest >>= 64n;
        }
      }
    },
  };
}

/** Little-endian 32-bit words. */
export function words(...values: number[]): Bytes {
  return new Uint8Array(Uint32Array.from(values).buffer);
}

/** 1/value modulo a public modulus, or `undefined` if there is none. */
export function inverseVartime(value: bigint, modulus: bigint): bigint | undefined {
  let [a, b, ta, tb] = [modulus, ((value % modulus) + modulus) % modulus, 0n, 1n];
  while (b > 0n) {
    const quotient = a / b;
    [a, b, ta, tb] = [b, a - quotient * b, tb, ta - quotient * tb];
  }
  return a === 1n ? ta : undefined;
}

/** A residue nearest to zero. */
export function centred(value: bigint, modulus: bigint): bigint {
  const half = modulus / 2n;
  if (value >= -half && value <= half) return value;
  return ((((value + half) % modulus) + modulus) % modulus) - half;
}

export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);
