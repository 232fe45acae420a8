// python-paillier's EncryptedNumber. Every operation gives the very integer that it gives there,
// unless the mantissa could overflow.
import { centred, magnitude } from '../core/integers.js';
import { holds } from '../encoding/range.js';
import { CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asFlag, type Bytes, checkOptions, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import type { PaillierPublicKey, PaillierSecretKey } from '../schemes/paillier/index.js';
import { ciphertextFromBigInt, ciphertextToBigInt } from './ciphertexts.js';
import { type JsonSource, readJson } from './json.js';
import { pheModulus, publicHalf } from './keys.js';
import { ASSUMED_BOUND, type Bound, boundOf, scaledBound, sumOfBounds } from './phe-bound.js';
import {
  asExponent,
  DIGIT_BITS,
  decode,
  encode,
  fits,
  type PheEncodingOptions,
  type PheValue,
} from './phe-encoding.js';

// The longest ciphertext, of 32,768 bits, has 9,865 digits.
const DECIMAL = /^\d{1,10000}$/;

function notPhe(fault: string): BlindsumError {
  const hint = 'Use the form { "v": "<digits>", "e": <integer> }.';
  return new BlindsumError('INVALID_CIPHERTEXT', `The encrypted number ${fault}.`, hint);
}

/** A mantissa may lie in the key's guard band, which `addPlain` refuses. There, g^m is 1 + m·n. */
function addMantissa(key: PaillierPublicKey, ciphertext: Uint8Array, mantissa: bigint): Bytes {
  if (holds(key.plaintextRange, mantissa)) return key.addPlain(ciphertext, mantissa);
  const n = key.plaintextModulus;
  return key.add(ciphertext, ciphertextFromBigInt(key, 1n + ((mantissa + n) % n) * n));
}

/** The options of `PheNumber`'s `decrypt`. */
export interface PheDecryptOptions extends CallOptions {
  /**
   * Accepts a mantissa from elsewhere of up to n / 3, as python-paillier does. A wrong key or an
   * overflow can then pass for a number. Default: `false`.
   */
  modular?: boolean | undefined;
}

/**
 * An encrypted mantissa and a public exponent of 16. Operations return new numbers, and are
 * `OUT_OF_RANGE` if the mantissa could overflow.
 *
 * @example
 * const total = PheNumber.fromJSON(publicKey, text).add(PheNumber.encrypt(publicKey, -0.25));
 * await total.decrypt(secretKey);
 */
export class PheNumber {
  /** The key that it is under. */
  readonly publicKey: PaillierPublicKey;
  /** An ordinary ciphertext, of the mantissa. */
  readonly ciphertext: Bytes;
  /** The value is the mantissa times 16 to this power. */
  readonly exponent: number;
  readonly #n: bigint;
  /** A bound on the mantissa. It tells the size of the value, so it never leaves this object. */
  #bound = ASSUMED_BOUND;
  /** A ciphertext of the same mantissa that shows nothing of how it was computed. */
  #exportable: Uint8Array | undefined;

  /** Wraps an ordinary ciphertext, such as the result of `sum`. */
  constructor(publicKey: PaillierPublicKey, ciphertext: Uint8Array, exponent = 0) {
    this.#n = pheModulus(publicKey);
    publicKey.validate(ciphertext);
    this.publicKey = publicKey;
    this.ciphertext = new Uint8Array(ciphertext);
    this.exponent = asExponent(exponent, 'The exponent');
  }

  /** Encodes a value as python-paillier does, and encrypts it. */
  static encrypt(
    publicKey: PaillierPublicKey,
    value: PheValue,
    options?: PheEncodingOptions,
  ): PheNumber {
    const n = pheModulus(publicKey);
    const { mantissa, exponent } = encode(value, n, options);
    const ciphertext = addMantissa(publicKey, publicKey.encrypt(0), mantissa);
    const number = new PheNumber(publicKey, ciphertext, exponent);
    number.#bound = boundOf(mantissa, n);
    return number.#asExportable();
  }

  /** Reads `{ v, e }`, which does not say which key it is for. */
  static fromJSON(publicKey: PaillierPublicKey, source: JsonSource): PheNumber {
    const { v, e } = readJson(source, 'The encrypted number', 'INVALID_CIPHERTEXT');
    if (typeof v !== 'string' || !DECIMAL.test(v)) throw notPhe('has no ciphertext in "v"');
    if (!Number.isSafeInteger(e)) throw notPhe('has no exponent in "e"');
    const ciphertext = ciphertextFromBigInt(publicKey, BigInt(v));
    return new PheNumber(publicKey, ciphertext, e as number).#asExportable();
  }

  /** What pheutil reads. As in python-paillier, a computed number is rerandomized, once. */
  toJSON(): { v: string; e: number } {
    this.#exportable ??= this.publicKey.rerandomize(this.ciphertext);
    return { v: String(ciphertextToBigInt(this.publicKey, this.#exportable)), e: this.exponent };
  }

  /** A `bigint` if the exponent is zero or more, and otherwise the nearest `number`. */
  async decrypt(secretKey: PaillierSecretKey, options: PheDecryptOptions = {}): Promise<PheValue> {
    checkOptions(options, ['modular', ...CALL_OPTIONS]);
    const { modular = false, ...callOptions } = options;
    const isAnySize = asFlag(modular, 'modular');
    const { plaintextRange } = publicHalf(secretKey);
    const residue = await secretKey.decrypt(this.ciphertext, { ...callOptions, signed: false });
    const mantissa = centred(residue, this.#n);
    const { size, isProven } = this.#bound;
    const expected = isProven ? { min: -size, max: size } : plaintextRange;
    if (isAnySize || holds(expected, mantissa))
      return decode({ mantissa, exponent: this.exponent }, this.#n);
    const problem = 'The number overflowed, is damaged, or was encrypted under another key.';
    const hint =
      'Check the key and the computation. If its mantissa really is almost as long as the modulus, pass modular: true.';
    throw new BlindsumError('OUT_OF_RANGE', problem, hint);
  }

  /** The sum has the lower of the two exponents. */
  add(other: PheNumber): PheNumber {
    if (!(other instanceof PheNumber))
      throw wrongType('The other term', 'a PheNumber (addPlain takes plain values)', other);
    const exponent = Math.min(this.exponent, other.exponent);
    const [a, b] = [this.withExponent(exponent), other.withExponent(exponent)];
    const sum = this.publicKey.add(a.ciphertext, b.ciphertext);
    return this.#with(sum, exponent, sumOfBounds(a.#bound, b.#bound));
  }

  /** Adds a plain value. */
  addPlain(value: PheValue): PheNumber {
    const { mantissa, exponent } = encode(value, this.#n, { maxExponent: this.exponent });
    const aligned = this.withExponent(exponent);
    const bound = sumOfBounds(aligned.#bound, { size: magnitude(mantissa), isProven: true });
    return this.#with(addMantissa(this.publicKey, aligned.ciphertext, mantissa), exponent, bound);
  }

  /** Multiplies by a plain value. A `number` makes the mantissa up to 56 bits longer. */
  scale(factor: PheValue): PheNumber {
    const { mantissa, exponent } = encode(factor, this.#n);
    return this.#scaled(mantissa, this.exponent + exponent);
  }

  /** Rewrites the number with a lower exponent. Its value stays. */
  withExponent(exponent: number): PheNumber {
    const lower = asExponent(exponent, 'The exponent');
    if (lower === this.exponent) return this;
    if (lower > this.exponent) {
      const problem = 'An encrypted number cannot be rounded.';
      throw invalid(problem, `Give an exponent of ${this.exponent} or less.`);
    }
    const factor = 1n << BigInt(DIGIT_BITS * (this.exponent - lower));
    if (fits(factor * this.#bound.size, this.#n)) return this.#scaled(factor, lower);
    const problem = `The exponents ${this.exponent} and ${lower} are so far apart that the mantissa could overflow.`;
    const hint = 'Encrypt with a common precision, or use a larger key.';
    throw new BlindsumError('OUT_OF_RANGE', problem, hint);
  }

  /** A fresh encryption of the value, which cannot be linked to this one or to how it was made. */
  rerandomize(): PheNumber {
    const fresh = this.publicKey.rerandomize(this.ciphertext);
    return this.#with(fresh, this.exponent, this.#bound).#asExportable();
  }

  #asExportable(): this {
    this.#exportable = this.ciphertext;
    return this;
  }

  #scaled(factor: bigint, exponent: number): PheNumber {
    const product = this.publicKey.scale(this.ciphertext, factor);
    return this.#with(product, exponent, scaledBound(this.#bound, factor));
  }

  #with(ciphertext: Uint8Array, exponent: number, bound: Bound): PheNumber {
    if (!fits(bound.size, this.#n)) {
      throw new BlindsumError(
        'OUT_OF_RANGE',
        'This step could overflow the mantissa.',
        'Multiply plain factors together first, encrypt with a coarser precision, or use a larger key.',
      );
    }
    const number = new PheNumber(this.publicKey, ciphertext, exponent);
    number.#bound = bound;
    return number;
  }
}
