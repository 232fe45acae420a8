import { bitLength } from '../bignum/natural.js';
import { asFlag, asInteger, checkOptions } from '../runtime/arguments.js';
import { asKeyPart } from '../schemes/paillier/bigint-parts.js';
import { demand } from '../schemes/residue/parts.js';
import { checkModulusBits } from '../schemes/residue/size.js';
import { Encryption } from './encryption.js';
import { perKey } from './per-key.js';

/** The one addition to paillier-bigint's API. */
export interface WeakKeyOptions {
  /** Allows a modulus of less than 2048 bits, which gives less than 112-bit security. */
  insecure?: boolean | undefined;
}

export function readInsecure(options: WeakKeyOptions): boolean {
  checkOptions(options, ['insecure']);
  return asFlag(options.insecure ?? false, 'insecure');
}

const encryptionOf = perKey(({ n, _n2, g }: PublicKey) => new Encryption(n, _n2, g));

export const asCiphertext = (c: unknown): bigint => asInteger(c, 'A ciphertext');
const asPlaintext = (m: unknown): bigint => asInteger(m, 'A plaintext');

/** A Paillier public key. Plaintexts count modulo n, and ciphertexts modulo n². */
export class PublicKey {
  /** The modulus. */
  readonly n: bigint;
  /** The square of the modulus. */
  readonly _n2: bigint;
  /** The base of plaintexts. */
  readonly g: bigint;

  /** Makes a key from its stored parts. */
  constructor(n: bigint, g: bigint, options: WeakKeyOptions = {}) {
    this.n = asKeyPart(n, 'n');
    this.g = asKeyPart(g, 'g');
    checkModulusBits(bitLength(n), readInsecure(options));
    demand(n > 1n && (n & 1n) === 1n, 'its modulus is even, or 1');
    this._n2 = n * n;
  }

  /** The length of the modulus. */
  get bitLength(): number {
    return bitLength(this.n);
  }

  /** The ciphertext g^m · r^n. Leave out `r`, and a fresh random one is drawn. */
  encrypt(m: bigint, r?: bigint): bigint {
    return encryptionOf(this).encrypt(asPlaintext(m), r === undefined ? r : asInteger(r, 'r'));
  }

  /** A ciphertext of the sum of the ciphertexts' plaintexts. */
  addition(...ciphertexts: bigint[]): bigint {
    return encryptionOf(this).productVartime(ciphertexts.map(asCiphertext));
  }

  /** A ciphertext of the given one's plaintext plus `plaintexts`. Its time depends on their sum. */
  plaintextAddition(ciphertext: bigint, ...plaintexts: bigint[]): bigint {
    const sum = plaintexts.reduce((total, m) => total + asPlaintext(m), 0n);
    return encryptionOf(this).plusPlaintextVartime(asCiphertext(ciphertext), sum);
  }

  /** A ciphertext of `k` times the plaintext of `c`. Its time depends on `k`. */
  multiply(c: bigint, k: bigint | number): bigint {
    return encryptionOf(this).powerVartime(asCiphertext(c), asInteger(k, 'The factor'));
  }
}
