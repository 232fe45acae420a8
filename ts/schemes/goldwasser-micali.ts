/**
 * Goldwasser-Micali: `blindsum/goldwasser-micali`.
 *
 * A plaintext is a string of k bits. Multiplying ciphertexts XORs their plaintexts.
 *
 *     keys     n = p·q, and y, a non-square modulo both
 *     encrypt  c_i = y^m_i · x_i²  mod n, for each bit m_i and a uniform x_i
 *     decrypt  m_i = 0 exactly when c_i^((p - 1) / 2) = 1  mod p
 *
 * It is IND-CPA secure if quadratic residuosity is hard to decide.
 *
 * @module
 */
import { Ring } from '../bignum/ring.js';
import { centredRange } from '../core/plaintexts.js';
import { XorPublicKey } from '../core/public-key.js';
import { asCount } from '../runtime/arguments.js';
import { twoPrimes, unit } from './residue/ingredients.js';
import { demand } from './residue/parts.js';
import { residueScheme } from './residue/scheme.js';
import { ResidueSecretKey } from './residue/secret-key.js';
import { checkFactors, checkModulus, type SizeOptions } from './residue/size.js';

/** The options of `generateKeys`. */
export interface KeyOptions extends SizeOptions {
  /** The length of a plaintext. A ciphertext has one residue for each bit. Default: 32. */
  messageBits?: number | undefined;
}

/** A public key's plain parts. */
export interface PublicComponents {
  /** The modulus p·q. */
  n: bigint;
  /** A non-square modulo both primes. */
  y: bigint;
  /** The bits of a plaintext. An importer takes 1 if it is left out. */
  k: number;
}

/** A secret key's plain parts. */
export interface SecretComponents extends PublicComponents {
  /** One prime of n. */
  p: bigint;
  /** The other prime of n. */
  q: bigint;
}

/** Encrypts strings of bits, and XORs them. */
export type GoldwasserMicaliPublicKey = XorPublicKey<PublicComponents>;
/** Decrypts bit by bit, with no table. */
export type GoldwasserMicaliSecretKey = ResidueSecretKey<
  SecretComponents,
  GoldwasserMicaliPublicKey
>;

const MAX_CIPHERTEXT_BITS = 2 ** 19;
const maxMessageBits = (modulusBits: number): number =>
  Math.min(256, Math.floor(MAX_CIPHERTEXT_BITS / modulusBits));

export const { generateKeys, importPublicKey, importSecretKey } = residueScheme<
  KeyOptions,
  GoldwasserMicaliPublicKey,
  GoldwasserMicaliSecretKey,
  Partial<PublicComponents> & Pick<PublicComponents, 'n' | 'y'>,
  Partial<SecretComponents> & Pick<SecretComponents, 'y' | 'p' | 'q'>
>({
  name: 'goldwasser-micali',
  id: 5,
  fields: { naming: ['n', 'y', 'k'], public: [], secret: ['p', 'q'], small: ['k'] },
  options: ['messageBits'],
  isAlwaysModular: true,
  PublicKey: XorPublicKey,
  SecretKey: ResidueSecretKey,

  async generate(parts, size, options, activity) {
    const k = asCount(options.messageBits ?? 32, 'messageBits', 1, maxMessageBits(size.bits));
    const { n, p, q } = await twoPrimes(parts.workspace, size.bits, activity);
    parts.set({ n, y: n.minus(1), k, p, q }); // -1 is no square modulo a prime that is 3 modulo 4
  },

  complete(parts) {
    parts.fill('n', () => parts.get('p').times(parts.get('q')));
    parts.fill('k', () => 1);
  },

  encryption(parts, _, insecure) {
    const n = parts.get('n');
    checkModulus(n, insecure);
    const width = parts.count('k', 1, maxMessageBits(n.bits));
    const ring = new Ring(n);
    const [y, one] = [unit(ring, n, parts.get('y'), 'y'), ring.of(1)];
    demand(parts.get('y').hasJacobiVartime(n, 1), 'the Jacobi symbol of y is not 1');
    return {
      ring,
      n,
      width,
      needsJacobi: true,
      modulus: 1n << BigInt(width),
      ranges: { modular: width === 1 ? { min: 0n, max: 1n } : centredRange(1n << BigInt(width)) },
      embed: (m) => Array.from({ length: width }, (_, bit) => y.when(m.slice(bit, 1), one)),
      mask: (formula) => Array.from({ length: width }, () => ring.random(formula).squared()),
    };
  },

  checkSecret(parts, insecure) {
    const { n, y, p, q } = parts.pick('n', 'y', 'p', 'q');
    const primes = checkFactors(n, [p, q], insecure);
    demand(y.hasJacobiVartime(p, -1), 'y is a square');
    return primes;
  },

  // Euler's criterion is slower than a Jacobi symbol, whose running time would depend on p.
  decrypt(parts, _, ciphertext) {
    const p = parts.get('p');
    const [field, half] = [new Ring(p), p.slice(1)];
    return ciphertext
      .map((c) => field.of(c).power(half).isOne().equals(0))
      .reduceRight((high, bit) =>
        high
          .times(2)
          .plus(bit)
          .slice(0, high.bits + 1),
      );
  },
});
