// python-paillier's EncryptedNumber. Every operation gives the very integer that it gives there.
import { CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { checkOptions, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { PaillierPublicKey, PaillierSecretKey } from '../schemes/paillier/index.js';
import { ciphertextFromBigInt, ciphertextToBigInt } from './ciphertexts.js';
import { type JsonSource, readJson } from './json.js';
import { pheModulus, publicHalf } from './keys.js';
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
  const reason = `The encrypted number ${fault}. Use the form { "v": "<digits>", "e": <integer> }.`;
  return new BlindsumError('INVALID_CIPHERTEXT', reason);
}

/**
 * An encrypted mantissa and a public exponent of 16. Operations return new numbers.
 *
 * @example
 * const total = PheNumber.fromJSON(publicKey, text).add(PheNumber.encrypt(publicKey, -0.25));
 * await total.decrypt(secretKey);
 */
export class PheNumber {
  /** The key that it is under. */
  readonly publicKey: PaillierPublicKey;
  /** An ordinary ciphertext, of the mantissa. */
  readonly ciphertext: Uint8Array;
  /** The value is the mantissa times 16 to this power. */
  readonly exponent: number;
  readonly #n: bigint;

  /** Wraps an ordinary ciphertext, such as the result of `sum`. */
  constructor(publicKey: PaillierPublicKey, ciphertext: Uint8Array, exponent = 0) {
    this.#n = pheModulus(publicKey);
    publicKey.validate(ciphertext);
    this.publicKey = publicKey;
    this.ciphertext = ciphertext;
    this.exponent = asExponent(exponent, 'The exponent');
  }

  /** Encodes a value as python-paillier does, and encrypts it. */
  static encrypt(
    publicKey: PaillierPublicKey,
    value: PheValue,
    options?: PheEncodingOptions,
  ): PheNumber {
    const { mantissa, exponent } = encode(value, pheModulus(publicKey), options);
    return new PheNumber(publicKey, publicKey.encrypt(mantissa), exponent);
  }

  /** Reads `{ v, e }`, which does not say which key it is for: that is taken on trust. */
  static fromJSON(publicKey: PaillierPublicKey, source: JsonSource): PheNumber {
    const { v, e } = readJson(source, 'The encrypted number', 'INVALID_CIPHERTEXT');
    if (typeof v !== 'string' || !DECIMAL.test(v)) throw notPhe('has no ciphertext in "v"');
    if (!Number.isSafeInteger(e)) throw notPhe('has no exponent in "e"');
    return new PheNumber(publicKey, ciphertextFromBigInt(publicKey, BigInt(v)), e as number);
  }

  /** What pheutil reads. Unlike python-paillier, this does not `rerandomize` by itself. */
  toJSON(): { v: string; e: number } {
    return { v: String(ciphertextToBigInt(this.publicKey, this.ciphertext)), e: this.exponent };
  }

  /** A `bigint` if the exponent is zero or more, and otherwise the nearest `number`. */
  async decrypt(secretKey: PaillierSecretKey, options: CallOptions = {}): Promise<PheValue> {
    checkOptions(options, CALL_OPTIONS);
    publicHalf(secretKey);
    const mantissa = await secretKey.decrypt(this.ciphertext, options);
    return decode({ mantissa, exponent: this.exponent }, this.#n);
  }

  /** The sum has the lower of the two exponents. */
  add(other: PheNumber): PheNumber {
    if (!(other instanceof PheNumber))
      throw wrongType('The other term', 'a PheNumber (addPlain takes plain values)', other);
    const exponent = Math.min(this.exponent, other.exponent);
    return this.#with(this.publicKey.add(this.#at(exponent), other.#at(exponent)), exponent);
  }

  /** Adds a plain value. */
  addPlain(value: PheValue): PheNumber {
    const { mantissa, exponent } = encode(value, this.#n, { maxExponent: this.exponent });
    return this.#with(this.publicKey.addPlain(this.#at(exponent), mantissa), exponent);
  }

  /** Multiplies by a plain value. A `number` makes the mantissa up to 56 bits longer. */
  scale(factor: PheValue): PheNumber {
    const { mantissa, exponent } = encode(factor, this.#n);
    return this.#with(this.publicKey.scale(this.ciphertext, mantissa), this.exponent + exponent);
  }

  /** The same value with a lower exponent. */
  withExponent(exponent: number): PheNumber {
    const lower = asExponent(exponent, 'The exponent');
    if (lower <= this.exponent) return this.#with(this.#at(lower), lower);
    const reason = `An encrypted number cannot be rounded. Give an exponent of ${this.exponent} or less.`;
    throw new BlindsumError('INVALID_ARGUMENT', reason);
  }

  /** The same value, which cannot be linked to this ciphertext or to how it was made. */
  rerandomize(): PheNumber {
    return this.#with(this.publicKey.rerandomize(this.ciphertext), this.exponent);
  }

  #with(ciphertext: Uint8Array, exponent: number): PheNumber {
    return new PheNumber(this.publicKey, ciphertext, exponent);
  }

  /** A ciphertext of the mantissa that goes with an exponent no higher than this one's. */
  #at(exponent: number): Uint8Array {
    if (exponent === this.exponent) return this.ciphertext;
    const factor = 1n << BigInt(DIGIT_BITS * (this.exponent - exponent));
    if (fits(factor, this.#n)) return this.publicKey.scale(this.ciphertext, factor);
    const reason = `The exponents ${this.exponent} and ${exponent} are so far apart that the mantissa would overflow. Encrypt with a common precision, or use a larger key.`;
    throw new BlindsumError('OUT_OF_RANGE', reason);
  }
}
