// ElGamal modulo n², which Camenisch-Shoup and BCP both are.
//
//     keys     n, a product of safe primes that nobody keeps; a square g; a secret x, and h = g^x
//     encrypt  (U, V) = (g^r, h^r · (1 + m·n))  mod n²
//     decrypt  m = L(V / U^x)
import { Natural } from '../../bignum/natural.js';
import { type Residue, Ring } from '../../bignum/ring.js';
import type { Modularity } from '../../core/plaintexts.js';
import { type OfScheme, PublicKey } from '../../core/public-key.js';
import { wrongType } from '../../runtime/arguments.js';
import { invalid } from '../../runtime/errors.js';
import { hidingUnit, logarithm, nonce, onePlusToThe, twoPrimes } from './ingredients.js';
import { demand } from './parts.js';
import { type ResidueScheme, residueScheme } from './scheme.js';
import { ResidueSecretKey } from './secret-key.js';
import { checkModulus, checkShortBits, type Size, type SizeOptions } from './size.js';

/** What `generateKeys` takes in both Camenisch-Shoup and BCP. */
export interface CompositeOptions extends SizeOptions {
  /**
   * The n and g of another key, which saves the search for safe primes. Whoever made them may have
   * kept the primes, and could then decrypt.
   */
  parameters?: Pick<PublicComponents, 'n' | 'g'> | undefined;
}

/** A public key's plain parts. */
export interface PublicComponents extends Modularity {
  /** A product of safe primes that nobody keeps. */
  n: bigint;
  /** A square modulo n². */
  g: bigint;
  /** The public element g^x. */
  h: bigint;
  /** The length of r. An importer takes the scheme's full length if it is left out. */
  nonceBits: number;
}

/** A secret key's plain parts. */
export interface SecretComponents extends PublicComponents {
  /** The secret exponent. */
  x: bigint;
}

/** A public key of Camenisch-Shoup or BCP. */
export type CompositePublicKey = PublicKey<PublicComponents> & OfScheme<'bcp' | 'camenisch-shoup'>;
/** A secret key of Camenisch-Shoup or BCP. */
export type CompositeSecretKey = ResidueSecretKey<SecretComponents, CompositePublicKey>;

/** What an importer needs of `components()`. */
type PublicSource = Omit<PublicComponents, 'nonceBits'> & { nonceBits?: number };
export type CompositeScheme<Options> = ResidueScheme<
  Options,
  CompositePublicKey,
  CompositeSecretKey,
  PublicSource,
  PublicSource & { x: bigint }
>;

/** What differs between Camenisch-Shoup and BCP. */
interface CompositeVariant<Options> {
  name: string;
  id: number;
  options: readonly (keyof Options)[];
  /** The power of a random square that gives g. */
  generatorExponent(n: Natural): Natural | number;
  lengths(
    size: Pick<Size, 'bits' | 'security'>,
    options: Partial<Options>,
  ): { secretBits: number; nonceBits: number };
}

export function compositeElGamal<Options extends CompositeOptions>(
  variant: CompositeVariant<Options>,
): CompositeScheme<Options> {
  return residueScheme<
    Options,
    CompositePublicKey,
    CompositeSecretKey,
    PublicSource,
    PublicSource & { x: bigint }
  >({
    name: variant.name,
    id: variant.id,
    fields: { naming: ['n', 'g', 'h'], public: ['nonceBits'], secret: ['x'], small: ['nonceBits'] },
    options: ['parameters', ...variant.options],
    PublicKey,
    SecretKey: ResidueSecretKey,

    async generate(parts, wanted, options, activity) {
      const { parameters } = options;
      variant.lengths(wanted, options); // checks the options before the long wait
      if (parameters === undefined) {
        const { n } = await twoPrimes(parts.workspace, wanted.bits, activity, true);
        const square = Ring.ofPower(n, 2).random().squared();
        parts.set({
          n,
          g: (await square.powerAsync(variant.generatorExponent(n), activity)).value(),
        });
      } else {
        if (typeof parameters !== 'object' || parameters === null)
          throw wrongType('parameters', 'an object', parameters);
        parts.readComponents({ n: parameters.n, g: parameters.g }, 'naming');
      }
      const { n, g } = parts.pick('n', 'g');
      const size = checkModulus(n, wanted.insecure);
      if ((options.security || options.bits) && size.bits < wanted.bits - 1) {
        const problem = `The parameters have ${size.bits} bits, not ${wanted.bits}.`;
        throw invalid(problem, 'Leave them out, or leave the size out.');
      }
      const { secretBits, nonceBits } = variant.lengths(size, options);
      const x = Natural.randomExponent(parts.workspace, secretBits);
      parts.set({
        h: (await Ring.ofPower(n, 2).of(g).powerAsync(x, activity)).value(),
        nonceBits,
        x,
      });
    },

    complete(parts) {
      parts.fill(
        'nonceBits',
        () => variant.lengths(checkModulus(parts.get('n'), true), {}).nonceBits,
      );
    },

    encryption(parts, fixedBase, insecure) {
      const n = parts.get('n');
      checkModulus(n, insecure);
      const bits = checkShortBits(parts.count('nonceBits', 32, 2 * n.bits), insecure);
      const ring = Ring.ofPower(n, 2);
      const powers = ['g', 'h'].map((name) => fixedBase(hidingUnit(ring, n, parts, name), bits));
      return {
        ring,
        n,
        width: 2,
        needsJacobi: false,
        modulus: n.toBigInt(),
        embed: (m) => [undefined, onePlusToThe(ring, n, 1, m)],
        mask(formula) {
          const r = nonce(ring, bits, formula);
          return powers.map((toThe) => toThe(r));
        },
      };
    },

    checkSecret(parts, insecure) {
      checkShortBits(parts.get('x').bits, insecure);
      demand(parts.get('x').bits <= 2 * parts.get('n').bits, 'x is too long');
      return [];
    },

    decrypt(parts, { ring, n }, ciphertext) {
      const [u, v] = ciphertext.map((part) => ring.of(part)) as [Residue, Residue];
      // Squaring both drops a factor of -1 in U, which would otherwise test the last bit of x.
      const doubled = v.times(u.inverseVartime().power(parts.get('x'))).squared();
      const small = new Ring(n);
      small.of(doubled.value()).isOne().require('INVALID_CIPHERTEXT');
      return small
        .of(logarithm(doubled, n, 1))
        .times(small.of(2).inverseVartime())
        .value();
    },
  });
}
