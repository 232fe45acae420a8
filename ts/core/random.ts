// Coins and shuffles, from the platform's secure generator.
import type { Bytes } from '../runtime/arguments.js';

const MAX_DRAW_BYTES = 65_536;

export function randomBytes(length: number): Bytes {
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length; at += MAX_DRAW_BYTES)
    crypto.getRandomValues(bytes.subarray(at, at + MAX_DRAW_BYTES));
  return bytes;
}

/** Uniform random bits, one to a byte. */
export function randomBits(count: number): Bytes {
  const bits = randomBytes(count);
  for (const [index, byte] of bits.entries()) bits[index] = byte & 1;
  return bits;
}

/** The items in a uniform order (Fisher and Yates). Which memory it touches depends on that order. */
export function shuffledVartime<T>(items: readonly T[]): T[] {
  const result = items.slice();
  const words = new Uint32Array(randomBytes(4 * items.length).buffer);
  for (let size = items.length; size > 1; size--) {
    const word = words.subarray(size - 1, size);
    while ((word[0] as number) >= 2 ** 32 - (2 ** 32 % size)) crypto.getRandomValues(word);
    const pick = (word[0] as number) % size;
    [result[pick], result[size - 1]] = [result[size - 1] as T, result[pick] as T];
  }
  words.fill(0);
  return result;
}
