// Lists of signed numbers, as wasm/bignum/signed_vartime.h reads and writes them.
import { bitLength, fromBigEndian, type Natural } from '../bignum/natural.js';
import { ByteReader } from '../core/byte-reader.js';
import { integerWriter, magnitude } from '../core/integers.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Writer } from '../runtime/job.js';

/** A number for a list. A secret one is a `Natural`, whose bytes can be wiped. */
export type Numeral = bigint | number | Natural;

export const bitsOf = (value: Numeral): number =>
  typeof value === 'object' ? value.bits : bitLength(magnitude(BigInt(value)));

/** Writes a list. With `bits` every number has that width, so that C can find one by its index. */
export function numberList(values: readonly Numeral[], bits?: number): Writer {
  const widths = values.map((value) => 8 * Math.ceil((bits ?? bitsOf(value)) / 64));
  return {
    length: widths.reduce((sum, width) => sum + 4 + width, 0),
    write(into) {
      const view = new DataView(into.buffer, into.byteOffset, into.length);
      let at = 0;
      for (const [place, value] of values.entries()) {
        const width = widths[place] as number;
        const words = into.subarray(at + 4, at + 4 + width);
        view.setUint32(at, width / 2 + Number(typeof value !== 'object' && value < 0), true);
        if (typeof value === 'object')
          words.set((value.cell.bytes as Uint8Array).subarray(0, width));
        else integerWriter([magnitude(BigInt(value))], width).write(words);
        at += 4 + width;
      }
    },
  };
}

/** A list that is made once and used often. */
export function numberBytes(values: readonly Numeral[]): Bytes {
  const { length, write } = numberList(values);
  const bytes = new Uint8Array(length);
  write(bytes);
  return bytes;
}

/** The first `count` numbers of a list. Past its end there are zeros. */
export function readNumbers(list: Uint8Array, count: number): bigint[] {
  const reader = new ByteReader(list, () => new RangeError('The list of numbers is cut short.'));
  const littleEndian = (length: number): bigint =>
    fromBigEndian(reader.take(length).slice().reverse());
  return Array.from({ length: count }, () => {
    const head = Number(littleEndian(4));
    const size = littleEndian(4 * (head >>> 1));
    return head % 2 === 1 ? -size : size;
  });
}
