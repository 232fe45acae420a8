// What a user chooses about a set of parameters, and the rules that those choices must keep.
import { bitLength } from '../../bignum/natural.js';
import { MAX_DISCRIMINANT_BITS } from '../../classgroup/forms.js';
import { BlindsumError } from '../../runtime/errors.js';
import { sizeOf } from '../residue/size.js';
import { VARIANTS, type VariantName } from './variants.js';

export const CRT_CHOICES = ['solve', 'product'] as const;
export const EXPONENT_CHOICES = ['full', 'short'] as const;

/** What the options of parameters decide. */
export interface Shape {
  /** The scheme. */
  variant: VariantName;
  /** Whether keys, and half of each ciphertext, are in the maximal order. */
  compact: boolean;
  /** Plaintexts count modulo the product of these, raised to `power`. */
  primes: bigint[];
  /** The exponent of the product of `primes`. */
  power: number;
  /** The least length of the fundamental discriminant; for `hsm-2k`, of N. */
  bits: number;
  /** Whether m is encoded as f^m, or as a product with a factor for each prime. */
  crt: (typeof CRT_CHOICES)[number];
  /** `'short'` ones are far faster, and unproven. */
  exponents: (typeof EXPONENT_CHOICES)[number];
}

export const MAX_PRIMES = 8; // ORDERS_MAX_PRIMES in C
export const MAX_MODULUS_BITS = 4096;
export const MIN_BITS = 128;
/** The longest that a modulus of MAX_MODULUS_BITS can call for. */
export const MAX_BITS = 2 * MAX_MODULUS_BITS + 8;
export const WEAKEST_SECURITY = 112;

/** The lengths of a fundamental discriminant, by Biasse, Jacobson and Silvester. */
export const LEVELS = [
  { security: 256, bits: 5971 },
  { security: 192, bits: 3598 },
  { security: 128, bits: 1827 },
  { security: 112, bits: 1348 },
] as const;

export const isBinary = ({ variant }: Pick<Shape, 'variant'>): boolean => variant === 'hsm-2k';

export const radicalOf = ({ primes }: Shape): bigint =>
  primes.reduce((product, prime) => product * prime);

export const modulusOf = (shape: Shape): bigint => radicalOf(shape) ** BigInt(shape.power);

export function securityOf(shape: Pick<Shape, 'variant' | 'bits'>): number {
  const level = isBinary(shape) ? undefined : LEVELS.find(({ bits }) => shape.bits >= bits);
  return (level ?? sizeOf(shape.bits)).security;
}

/** The cofactor is a prime, or 1; for `hsm-2k` it is N. */
export function discriminantsOf(
  shape: Shape,
  cofactor: bigint,
): { fundamental: bigint; conductor: bigint; discriminant: bigint } {
  const fundamental = -(isBinary(shape) ? 8n : radicalOf(shape)) * cofactor;
  const conductor = (isBinary(shape) ? 2n : 1n) * modulusOf(shape);
  return { fundamental, conductor, discriminant: conductor ** 2n * fundamental };
}

/** `bits`, or more where the form (M², M) must be reduced: that takes |K| > 4M². */
export function fundamentalBits(shape: Shape): number {
  const isBound = VARIANTS[shape.variant].needsReducedForms;
  return Math.max(shape.bits, isBound ? 2 * bitLength(modulusOf(shape)) + 3 : 0);
}

/** Refuses a shape that is too large. Call it before computing anything from the shape. */
export function checkLengths(shape: Shape): void {
  const isShort = (bitLength(radicalOf(shape)) - 1) * shape.power <= MAX_MODULUS_BITS;
  const modulusBits = isShort ? bitLength(modulusOf(shape) - 1n) : Number.POSITIVE_INFINITY;
  if (modulusBits > MAX_MODULUS_BITS) {
    const problem = `The modulus of plaintexts may have ${MAX_MODULUS_BITS} bits at most.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use a lower power, or shorter primes.');
  }
  if (shape.bits + 2 * modulusBits + 8 > MAX_DISCRIMINANT_BITS) {
    const problem = `The discriminant may have ${MAX_DISCRIMINANT_BITS} bits at most.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use a lower power.');
  }
}
