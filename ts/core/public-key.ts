// Public keys, by what they compute. The types keep a product or an XOR from passing for a sum.
import type { CallOptions } from '../runtime/activity.js';
import type { Bytes, Integer } from '../runtime/arguments.js';
import { invalid } from '../runtime/errors.js';
import { BasePublicKey, backendOf } from './base-public-key.js';
import { centred, inverseVartime } from './integers.js';
import { asFactor } from './plaintexts.js';

/** The name of a member that exists only in types, and is never set. */
export declare const schemeBrand: unique symbol;

/** Tells the compiler a key's scheme, so that a proof which the scheme lacks does not compile. */
export interface OfScheme<Name extends string> {
  /** @internal The scheme's name, for the compiler alone. */
  readonly [schemeBrand]?: Name;
}

/** Encrypts integers, and adds them. */
export class PublicKey<Components = unknown> extends BasePublicKey<Components> {
  readonly operation = 'add';

  /** A ciphertext of the sum of the two plaintexts. */
  add(a: Uint8Array, b: Uint8Array): Bytes {
    return this.runSync('add', this.slot(a), this.slot(b));
  }

  /** A ciphertext of a's plaintext less b's. */
  subtract(a: Uint8Array, b: Uint8Array): Bytes {
    return this.runSync('subtract', this.slot(a), this.slot(b));
  }

  /** A ciphertext of the plaintext's negative. */
  negate(a: Uint8Array): Bytes {
    return this.runSync('negate', this.slot(a));
  }

  /** Adds a public integer to the plaintext. */
  addPlain(a: Uint8Array, plaintext: Integer): Bytes {
    return this.runSync('add_plain', this.slot(a), this.plaintextInput(plaintext));
  }

  /** Multiplies the plaintext by an integer. */
  scale(a: Uint8Array, factor: Integer): Bytes {
    return this.scaled(a, factor);
  }

  /**
   * Divides the plaintext by a public integer that is known to divide it. For any other plaintext,
   * `decrypt` refuses the result; under a modular key, that is the product with the divisor's inverse.
   */
  divide(a: Uint8Array, divisor: Integer): Bytes {
    const modulus = this.plaintextModulus;
    const inverse = inverseVartime(asFactor(divisor, backendOf(this), 'The divisor'), modulus);
    if (inverse !== undefined) return this.scaled(a, centred(inverse, modulus));
    throw invalid(
      'The divisor has no inverse under this key: it is zero, or shares a factor with the modulus of plaintexts, as an even one does in Joye-Libert.',
      'Divide after decrypting.',
    );
  }

  /** Adds any number of ciphertexts. The sum of none is a ciphertext of zero. */
  sum(ciphertexts: Iterable<Uint8Array>, options: CallOptions = {}): Promise<Bytes> {
    return this.combine(ciphertexts, options);
  }

  /** The sum of `weights[i]` times `ciphertexts[i]`. */
  dot(
    ciphertexts: Iterable<Uint8Array>,
    weights: Iterable<Integer>,
    options: CallOptions = {},
  ): Promise<Bytes> {
    return this.weighted(ciphertexts, weights, options);
  }
}

/** Encrypts strings of bits, as integers in two's complement, and XORs them. */
export class XorPublicKey<Components = unknown> extends BasePublicKey<Components> {
  readonly operation = 'xor';

  /** A ciphertext of the XOR of the two plaintexts. */
  xor(a: Uint8Array, b: Uint8Array): Bytes {
    return this.runSync('add', this.slot(a), this.slot(b));
  }

  /** XORs the plaintext with a public integer. */
  xorPlain(a: Uint8Array, plaintext: Integer): Bytes {
    return this.runSync('add_plain', this.slot(a), this.plaintextInput(plaintext));
  }
}

/** Encrypts positive integers, and multiplies them. */
export class MultiplicativePublicKey<Components = unknown> extends BasePublicKey<Components> {
  readonly operation = 'multiply';

  /** A ciphertext of the product of the two plaintexts. */
  multiply(a: Uint8Array, b: Uint8Array): Bytes {
    return this.runSync('add', this.slot(a), this.slot(b));
  }

  /** Divides a's plaintext by b's. `decrypt` refuses an inexact quotient until it is multiplied back. */
  divide(a: Uint8Array, b: Uint8Array): Bytes {
    return this.runSync('subtract', this.slot(a), this.slot(b));
  }

  /** Multiplies the plaintext by a public integer. */
  multiplyPlain(a: Uint8Array, plaintext: Integer): Bytes {
    return this.runSync('add_plain', this.slot(a), this.plaintextInput(plaintext));
  }

  /** Raises the plaintext to a public power. */
  power(a: Uint8Array, exponent: Integer): Bytes {
    return this.scaled(a, exponent);
  }
}

/** A public key of any scheme. Its `operation` tells the kind. */
export type AnyPublicKey = PublicKey | XorPublicKey | MultiplicativePublicKey;
