// A packing with no count: a plaintext is Σ value_i·2^(i·slotBits), and nothing else. So any linear
// operation acts on every slot, and ciphertexts can be joined under encryption. What shows an
// overflow is a guard band in each slot; the top slot has that of the key or the table.
import { GUARD_BITS } from '../core/plaintexts.js';
import { asCount, asInteger, asList, checkOptions, type Integer } from '../runtime/arguments.js';
import { BlindsumError, invalid, mapItems, phrase } from '../runtime/errors.js';
import { bitLength, MAX_BITS, type PackingKey, roomOf, usesTable } from './layout.js';
import { asRange, type Range } from './range.js';
import { joinSlots, splitSlots } from './slots.js';

/** The options of `new BoundedPacking`. Give one of `publicKey` and `range`. */
export interface BoundedPackingOptions {
  /** The key that encrypts. If a table decrypts, a plaintext holds one value, which is fastest. */
  publicKey?: PackingKey | undefined;
  /** What decrypts. Whatever lies past it must fail to decrypt, and not wrap around. */
  range?: Range | undefined;
  /** The largest absolute value of a slot, both when it is packed and in every result. */
  bound: Integer;
  /**
   * Unused bits in each slot, by which `unpackMany` sees that a result has passed `bound`.
   * Default: 64. Lower it only where your own checks rule such a result out.
   */
  guardBits?: number | undefined;
  /** The values in one plaintext. Default: as many as fit. */
  slots?: number | undefined;
}

const smaller = (a: bigint, b: bigint): bigint => (a < b ? a : b);

/** How large a plaintext may be, with either sign: if it has one slot, and if it has more. */
function roomFor(options: BoundedPackingOptions): { one: bigint; more: bigint } {
  const { publicKey, range } = options;
  const hasTable = range === undefined && publicKey !== undefined && usesTable(publicKey);
  const more = hasTable ? 0n : roomOf(options).room;
  const { min, max } = asRange(publicKey?.plaintextRange ?? (range as Range));
  const one = smaller(-min, max);
  return { one, more: smaller(one, more) };
}

/**
 * Many signed integers in one plaintext, each within a bound. Unlike `Packing` it keeps no count, so
 * its ciphertexts can be subtracted, scaled by any factor, and joined by `packCiphertexts`.
 *
 * @example
 * ```js
 * import { BoundedPacking } from 'blindsum/encoding';
 *
 * const packing = new BoundedPacking({ range: { min: -(2n ** 256n), max: 2n ** 256n }, bound: 1000 });
 * const [a = 0n] = packing.packMany([1, 2, 3]);
 * const [b = 0n] = packing.packMany([10, -20, 30]);
 * console.log(packing.unpackMany([a - 2n * b], { length: 3 })); // [ -19n, 42n, -57n ]
 * ```
 */
export class BoundedPacking {
  /** The largest absolute value of a slot. */
  readonly bound: bigint;
  /** Values in one plaintext. */
  readonly slots: number;
  /** The width of a slot: a value, its sign and its guard band. */
  readonly slotBits: number;
  /** Every plaintext has |m| < 2^plaintextBits, which is the size of table that decrypts it. */
  readonly plaintextBits: number;

  /** Lays the slots out, and throws if they do not fit. */
  constructor(options: BoundedPackingOptions) {
    checkOptions(options, ['publicKey', 'range', 'bound', 'guardBits', 'slots']);
    const room = roomFor(options);
    const bound = asInteger(options.bound, 'bound');
    if (bound < 1n) throw invalid(phrase`${['bound']} must be at least 1.`);
    if ((room.one | bound) >> BigInt(MAX_BITS) > 0n) {
      const problem = phrase`${['range']} and ${['bound']} must be below 2^${MAX_BITS}.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem);
    }
    const guardBits = asCount(options.guardBits ?? GUARD_BITS, 'guardBits', 0, MAX_BITS);
    const slotBits = bitLength(bound) + 1 + guardBits;
    const largest = (slots: number): bigint =>
      (bound * ((1n << BigInt(slots * slotBits)) - 1n)) / ((1n << BigInt(slotBits)) - 1n);
    let most = Math.ceil(bitLength(room.one) / slotBits);
    while (most > 0 && largest(most) > (most > 1 ? room.more : room.one)) most--;

    this.slots = asCount(options.slots ?? Math.max(most, 1), 'slots', 1, MAX_BITS);
    if (this.slots > most) {
      const problem = `A plaintext holds ${most} values of this bound, and not ${this.slots}.`;
      const hint = phrase`Use fewer ${['slots']}, a lower ${['bound']}, or a key with more room, such as a Paillier key.`;
      throw new BlindsumError('OUT_OF_RANGE', problem, hint);
    }
    this.bound = bound;
    this.slotBits = slotBits;
    this.plaintextBits = bitLength(largest(this.slots));
    Object.freeze(this);
  }

  /** A list of any length, over as many plaintexts as it takes. */
  packMany(values: Iterable<Integer>): bigint[] {
    const list = mapItems(asList(values, 'values'), (given) => {
      const value = asInteger(given, 'A value');
      if (this.#holds(value)) return value;
      const problem = `The value is not within ±${this.bound}.`;
      throw new BlindsumError('OUT_OF_RANGE', problem, phrase`Pack with a higher ${['bound']}.`);
    });
    return Array.from({ length: Math.ceil(list.length / this.slots) }, (_, part) =>
      joinSlots(list.slice(part * this.slots, (part + 1) * this.slots), this.slotBits),
    );
  }

  /** The `length` values in some plaintexts. One past the bound is `OUT_OF_RANGE`. */
  unpackMany(plaintexts: Iterable<Integer>, options: { length: number }): bigint[] {
    checkOptions(options, ['length']);
    const { slots, slotBits, bound } = this;
    const list = asList(plaintexts, 'plaintexts');
    const length = asCount(options.length, 'length', 0, Number.MAX_SAFE_INTEGER);
    if (list.length !== Math.ceil(length / slots)) {
      const problem = phrase`A ${['length']} of ${length} takes ${Math.ceil(length / slots)} plaintexts, but there are ${list.length}.`;
      throw invalid(problem, 'Pass every plaintext of the list, and no other.');
    }
    return mapItems([...list.entries()], ([part, plaintext]) => {
      const digits = { count: Math.min(slots, length - part * slots), slotBits, least: -bound };
      const { values, rest } = splitSlots(asInteger(plaintext, 'A plaintext'), digits);
      if (rest === 0n && values.every((value) => this.#holds(value))) return values;
      const problem = `A slot is not within ±${bound}, or the plaintext has another layout.`;
      throw new BlindsumError('OUT_OF_RANGE', problem, phrase`Pack with a higher ${['bound']}.`);
    }).flat();
  }

  #holds(value: bigint): boolean {
    return value >= -this.bound && value <= this.bound;
  }
}
