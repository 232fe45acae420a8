// The options of `generateParameters` and `generateKeys`, checked.
import { bitLength } from '../../bignum/natural.js';
import { asNumber } from '../../classgroup/forms.js';
import { CURVE_ORDERS } from '../../core/groups.js';
import {
  asChoice,
  asCount,
  asFlag,
  asList,
  type Bytes,
  type Integer,
  isBytes,
  type Name,
  subject,
  wrongType,
} from '../../runtime/arguments.js';
import { invalid, joinPhrases, optionSetTo, phrase } from '../../runtime/errors.js';
import { readLength, readSize, type SizeOptions } from '../residue/size.js';
import {
  CRT_CHOICES,
  EXPONENT_CHOICES,
  isBinary,
  LEVELS,
  MAX_BITS,
  MAX_MODULUS_BITS,
  MAX_PRIMES,
  MIN_BITS,
  type Shape,
  securityOf,
} from './shape.js';
import { VARIANT_NAMES, VARIANTS, type VariantName } from './variants.js';

export const SECP256K1_ORDER = CURVE_ORDERS.secp256k1;

/**
 * The options of `generateParameters`. docs/concepts/class-groups.md says which each variant takes.
 */
export interface ParameterOptions extends SizeOptions {
  /** The length of the fundamental discriminant, or for `hsm-2k` of N, in place of `security`. */
  bits?: number | undefined;
  /** The scheme. Default: `'hsm-qk'`. */
  variant?: VariantName | undefined;
  /** Gives the two `hsm` variants shorter keys and ciphertexts. Default: `false`. */
  compact?: boolean | undefined;
  /** The prime of `hsm-qk`. Default: the order of secp256k1. */
  q?: Integer | undefined;
  /** Plaintexts count modulo q^k (default: 1) or 2^k (default: 64). */
  k?: number | undefined;
  /**
   * The primes p₁ … pₙ of a variant other than `hsm`, or how many to derive from the seed. Default:
   * 1.
   */
  primes?: Iterable<Integer> | number | undefined;
  /** The length of each derived prime. Default: what makes a modulus of 256 bits, and at least 80. */
  primeBits?: number | undefined;
  /** Plaintexts count modulo (p₁ … pₙ)^t. Default: 1. */
  t?: number | undefined;
  /** `'product'` encodes m as a product with a factor for each prime. Default: `'solve'`. */
  crt?: Shape['crt'] | undefined;
  /** `'short'` is twice the security level, and unproven. Default: `'full'`. */
  exponents?: Shape['exponents'] | undefined;
  /** Public text or bytes, from which all else follows. Default: 32 random bytes. */
  seed?: Uint8Array | string | undefined;
}

const VARIANT_OPTIONS = [
  'compact',
  'q',
  'k',
  'primes',
  'primeBits',
  't',
  'crt',
  'exponents',
  'seed',
] as const;

export const SHAPE_OPTIONS = ['security', 'bits', 'variant', ...VARIANT_OPTIONS] as const;

export const MAX_SEED_BYTES = 1024;
const MIN_PRIME_BITS = 8;

export interface RequestedParameters {
  /** The shape, which lacks its primes if they are `derived`. */
  shape: Shape;
  derived: { count: number; bits: number } | undefined;
  seed: Uint8Array | undefined;
}

function readSeed(seed: unknown): Bytes | undefined {
  if (seed === undefined) return undefined;
  if (typeof seed !== 'string' && !isBytes(seed)) throw wrongType('seed', 'text or bytes', seed);
  const name = phrase`The length of ${['seed']}`;
  asCount(seed.length, name, 1, MAX_SEED_BYTES);
  const bytes = isBytes(seed) ? new Uint8Array(seed) : new TextEncoder().encode(seed);
  asCount(bytes.length, name, 1, MAX_SEED_BYTES);
  return bytes;
}

/** Reads a supposed prime. It is tested later, once the lengths are known to be in bounds. */
function asCandidate(value: unknown, name: Name): bigint {
  const number = asNumber(value, name, MAX_MODULUS_BITS);
  if (number > 0n) return number;
  throw invalid(phrase`${subject(name)} is not an odd prime.`, 'Choose again, or leave it out.');
}

function readPrimes(
  variant: VariantName,
  options: ParameterOptions,
  power: number,
): Pick<RequestedParameters, 'derived'> & Pick<Shape, 'primes'> {
  const { q = SECP256K1_ORDER, primes = 1, primeBits } = options;
  if (variant === 'hsm-2k') return { primes: [2n], derived: undefined };
  if (variant === 'hsm-qk') return { primes: [asCandidate(q, 'q')], derived: undefined };
  if (typeof primes === 'number') {
    const count = asCount(primes, 'primes', 1, MAX_PRIMES);
    const usual = Math.max(80, Math.ceil(256 / (count * power)));
    const bits = asCount(primeBits ?? usual, 'primeBits', MIN_PRIME_BITS, MAX_MODULUS_BITS);
    asCount(count * bits * power, 'The length of the modulus of plaintexts', 1, MAX_MODULUS_BITS);
    return { primes: [], derived: { count, bits } };
  }
  if (primeBits !== undefined)
    throw invalid(
      phrase`${['primeBits']} is for derived primes.`,
      phrase`Leave it out, or give a count as ${['primes']}.`,
    );
  const list = asList(primes, 'primes');
  asCount(list.length, phrase`The count of ${['primes']}`, 1, MAX_PRIMES);
  return {
    primes: list.map((p) => asCandidate(p, phrase`Each of ${['primes']}`)),
    derived: undefined,
  };
}

export function readParameterOptions(options: ParameterOptions): RequestedParameters {
  const variant = asChoice(options.variant ?? 'hsm-qk', 'variant', VARIANT_NAMES);
  const { options: own, compact } = VARIANTS[variant];
  const stray = VARIANT_OPTIONS.find((name) => options[name] !== undefined && !own.includes(name));
  if (stray === 'seed')
    throw invalid(
      phrase`${['seed']} would give away the factors of N, which defeat hsm-2k.`,
      'Leave it out, or use hsm-qk.',
    );
  if (stray) {
    const names = joinPhrases(own.map(subject), ', ');
    throw invalid(
      phrase`${[stray]} is not an option of the variant ${variant}, which takes ${names}.`,
    );
  }

  const insecure = asFlag(options.insecure ?? false, 'insecure');
  const powerName = own.includes('k') ? 'k' : 't';
  const usualPower = isBinary({ variant }) ? 64 : 1;
  const power = asCount(options[powerName] ?? usualPower, powerName, 1, MAX_MODULUS_BITS);
  const { primes, derived } = readPrimes(variant, options, power);
  const shape: Shape = {
    variant,
    compact: asChoice(
      options.compact ?? compact ?? false,
      'compact',
      compact === undefined ? [true, false] : [compact],
    ),
    primes,
    power,
    bits: isBinary({ variant })
      ? readSize(options).bits
      : readLength(options, 'discriminant', LEVELS, [MIN_BITS, MAX_BITS]),
    crt: asChoice(options.crt ?? 'solve', 'crt', CRT_CHOICES),
    exponents: asChoice(options.exponents ?? 'full', 'exponents', EXPONENT_CHOICES),
  };
  const security = securityOf(shape);
  if (variant === 'hsm-qk' && bitLength(primes[0] as bigint) < security && !insecure)
    throw invalid(
      phrase`${['q']} must be a prime of ${security} bits or more for ${security}-bit security.`,
      phrase`For a smaller modulus use hsm-2k or basic, or pass ${optionSetTo('insecure', true)}.`,
    );
  return { shape, derived, seed: readSeed(options.seed) };
}
