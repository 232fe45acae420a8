// Random changes to bytes, from a seed.
import { concatenate } from '../../dist/core/bytes.js';

let state = Number(process.env.SEED ?? 1) >>> 0;

/** The top of a linear congruential generator. */
export function below(bound) {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return Math.floor((state / 2 ** 32) * bound);
}

export const oneOf = (list) => list[below(list.length)];

const EDGES = [0, 1, 2, 0x7f, 0x80, 0x81, 0x84, 0xfe, 0xff];
const WORDS = ['"', '\\', '\n', '-', '=', '0', '.', 'e999', '[', '{', '\ufeff', '9'.repeat(400)];

/** Headers and lengths come first, so small numbers are the most likely. */
const skewedBelow = (bound) => below(Math.min(bound, 2 ** (3 + below(12))));

const spliced = (bytes, at, length, inserted = []) =>
  concatenate(bytes.subarray(0, at), inserted, bytes.subarray(at + length));

function piece(bytes, length) {
  const start = below(bytes.length);
  return bytes.subarray(start, start + length);
}

/** Each is given a place, a length, and the valid bytes of some other case. */
const CHANGES = [
  (bytes, at) => spliced(bytes, at, 1, [bytes[at] ^ (1 << below(8))]),
  (bytes, at) => spliced(bytes, at, 1, [bytes[at] + below(9) - 4]),
  (bytes, at) => spliced(bytes, at, 1, [below(256)]),
  (bytes, at) => spliced(bytes, at, 1, [oneOf(EDGES)]),
  (bytes, at, length) => bytes.slice().fill(oneOf([0, 0xff]), at, at + length),
  (bytes, at, length) => spliced(bytes, at, length, piece(bytes, length)),
  (bytes, at, length, other) => spliced(bytes, at, length, other.subarray(at, at + length)),
  (bytes, at, length, other) => spliced(bytes, at, 0, piece(other, length)),
  (bytes, at, length) => spliced(bytes, at, length),
  (bytes, at) => spliced(bytes, at, below(2), Buffer.from(oneOf(WORDS))),
  (bytes, at) => bytes.slice(0, at),
  // A field of another length, with the two bytes before it that say so.
  (bytes, at, length) => {
    const old = 256 * bytes[at] + bytes[at + 1];
    const field = Uint8Array.from({ length: length - 1 }, () => below(256) | 1);
    return spliced(bytes, at, 2 + old, [field.length >> 8, field.length, ...field]);
  },
];

export function mutated(bytes, other) {
  let changed = bytes;
  do {
    const at = below(2) === 0 ? below(changed.length + 1) : skewedBelow(changed.length + 1);
    changed = oneOf(CHANGES)(changed, at, 1 + skewedBelow(600), other);
  } while (below(3) === 0);
  return changed;
}
