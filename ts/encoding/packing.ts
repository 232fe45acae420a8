import { asCount, asInteger, asList, checkOptions, type Integer } from '../runtime/arguments.js';
import { BlindsumError, invalid, mapItems, phrase, type Text } from '../runtime/errors.js';
import { type PackingOptions, planLayout } from './layout.js';
import { holds, type Range } from './range.js';
import { joinSlots, splitSlots } from './slots.js';

/** What you know of a total, for `unpack` to check. */
export interface UnpackOptions {
  /** How many values were packed. The slots after them must be zero, and are left out. */
  length?: number | undefined;
  /** How many plaintexts were added up, if you know. Any other count is then an error. */
  count?: Integer | undefined;
}

/** What `unpack` gives. */
export interface Unpacked {
  /** The total of each slot. */
  values: bigint[];
  /** How many plaintexts were added up, each as often as it was scaled. */
  count: bigint;
}

const MORE_TERMS = phrase`Add fewer, or pack with more ${['terms']}.`;

const overflow = (problem: string, hint: Text): BlindsumError =>
  new BlindsumError('OUT_OF_RANGE', problem, hint);

/**
 * Many small integers in one plaintext. Adding ciphertexts then adds them slot by slot. Under
 * ElGamal, give the `range` of the table that will decrypt in place of `publicKey`.
 *
 * @example
 * ```js
 * import { Packing } from 'blindsum/encoding';
 * import { generateKeys } from 'blindsum/paillier';
 *
 * const { publicKey, secretKey } = await generateKeys();
 * const packing = new Packing({ publicKey, valueBits: 16, terms: 1000 });
 * const rows = [[1, 2, 3], [10, 20, 30]];
 * const total = await publicKey.sum(rows.map((row) => publicKey.encrypt(packing.pack(row))));
 * const { values, count } = packing.unpack(await secretKey.decrypt(total), { length: 3 });
 * console.log(values, count); // [ 11n, 22n, 33n ] 2n
 * ```
 */
export class Packing {
  /** What one value may be. */
  readonly valueRange: Range<bigint>;
  /** The most plaintexts in one total. */
  readonly terms: bigint;
  /** Values in one plaintext. */
  readonly slots: number;
  /** The width of a slot: a value and its headroom. */
  readonly slotBits: number;
  /** Unpacking refuses every count above `terms`, up to this one. Past it, the guard band does. */
  readonly detectsUpTo: bigint;

  /** Lays the slots out, and throws if they do not fit the range. */
  constructor(options: PackingOptions) {
    const layout = planLayout(options);
    this.valueRange = layout.valueRange;
    this.terms = layout.terms;
    this.slots = layout.slots;
    this.slotBits = layout.slotBits;
    this.detectsUpTo = layout.detectsUpTo;
    Object.freeze(this);
  }

  /** One plaintext. Slots past the end of the list are zero. */
  pack(values: Iterable<Integer>): bigint {
    const list = this.#checked(values);
    if (list.length <= this.slots) return this.#join(list);
    throw overflow(`A plaintext holds ${this.slots} values, not ${list.length}.`, 'Use packMany.');
  }

  /** A list of any length, over as many plaintexts as it takes. */
  packMany(values: Iterable<Integer>): bigint[] {
    const list = this.#checked(values);
    return Array.from({ length: Math.ceil(list.length / this.slots) }, (_, part) =>
      this.#join(list.slice(part * this.slots, (part + 1) * this.slots)),
    );
  }

  /**
   * The count that a sum or a scaling will have; it throws if that could overflow. Give one weight
   * for each addend: its factor, times its own count if it is a total already.
   *
   * @example
   * const count = packing.countOf(weights);
   * const total = await publicKey.dot(ciphertexts, weights);
   */
  countOf(weights: Iterable<Integer>): bigint {
    const count = mapItems(asList(weights, 'weights'), (given) => {
      const weight = asInteger(given, 'A weight');
      if (weight >= 0n) return weight;
      throw overflow(
        'A negative weight would hide an overflow.',
        'Pack the negated values instead.',
      );
    }).reduce((sum, weight) => sum + weight, 0n);
    if (count <= this.terms) return count;
    throw overflow(
      `The weights add up to more than ${this.terms}, so a slot could overflow.`,
      MORE_TERMS,
    );
  }

  /**
   * The slots of a plaintext or a total. docs/guides/encoding.md says which faults it cannot see.
   */
  unpack(plaintext: Integer, options: UnpackOptions = {}): Unpacked {
    return this.#gather([this.#split(plaintext)], options);
  }

  /** The reverse of `packMany`. Every part must have the same count. */
  unpackMany(plaintexts: Iterable<Integer>, options: UnpackOptions = {}): Unpacked {
    const parts = mapItems(asList(plaintexts, 'plaintexts'), (part) => this.#split(part));
    return this.#gather(parts, options);
  }

  #checked(values: Iterable<Integer>): bigint[] {
    return mapItems(asList(values, 'values'), (given) => {
      const value = asInteger(given, 'A value');
      if (holds(this.valueRange, value)) return value;
      const { min, max } = this.valueRange;
      throw overflow(
        `The value is not between ${min} and ${max}.`,
        phrase`Pack with more ${['valueBits']}, or with ${['signed']} for negatives.`,
      );
    });
  }

  #join(values: bigint[]): bigint {
    return (1n << BigInt(this.slots * this.slotBits)) + joinSlots(values, this.slotBits);
  }

  #split(plaintext: Integer): Unpacked {
    const { min, max } = this.valueRange;
    const digits = { count: this.slots, slotBits: this.slotBits, least: this.terms * min };
    const { values, rest: count } = splitSlots(asInteger(plaintext, 'A plaintext'), digits);
    const reach = { min: count * min, max: count * max };
    if (count >= 0n && count <= this.terms && values.every((value) => holds(reach, value)))
      return { values, count };
    throw overflow(
      `This is not a total of at most ${this.terms} packed plaintexts: it overflowed, had one subtracted, or has another layout.`,
      MORE_TERMS,
    );
  }

  #gather(parts: Unpacked[], options: UnpackOptions): Unpacked {
    checkOptions(options, ['length', 'count']);
    const values = parts.flatMap((part) => part.values);
    const length = asCount(options.length ?? values.length, 'length', 0, Number.MAX_SAFE_INTEGER);
    const count = asInteger(options.count ?? parts[0]?.count ?? 0, 'count');
    if (length > values.length) {
      const problem = phrase`${['length']} is ${length}, but there are ${values.length} slots.`;
      throw invalid(problem, 'Pass every plaintext of the list.');
    }
    if (parts.some((part) => part.count !== count))
      throw overflow('A total has another count than expected.', 'Check what was added to each.');
    if (values.splice(length).some((value) => value !== 0n))
      throw overflow(`There are values after the first ${length}.`, phrase`Check ${['length']}.`);
    return { values, count };
  }
}
