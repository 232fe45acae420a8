// Parameters and keys, to and from their bytes (docs/formats/keys.md) and their components.
import { bitLength, fromBigEndian, type Natural } from '../../bignum/natural.js';
import type { Workspace } from '../../bignum/workspace.js';
import { asForm, completed, type Form, MAX_DISCRIMINANT_BITS } from '../../classgroup/forms.js';
import { concatenate } from '../../core/bytes.js';
import { HEADER_BYTES, readHeader } from '../../core/header.js';
import { otherScheme } from '../../core/key-source.js';
import { type Bytes, isBytes, listChoices } from '../../runtime/arguments.js';
import { demand, type Fields, Parts } from '../residue/parts.js';
import { MAX_SEED_BYTES } from './options.js';
import type { ParameterComponents } from './parameter-set.js';
import {
  CRT_CHOICES,
  checkLengths,
  discriminantsOf,
  EXPONENT_CHOICES,
  isBinary,
  MAX_BITS,
  MAX_MODULUS_BITS,
  MAX_PRIMES,
  MIN_BITS,
  radicalOf,
  type Shape,
} from './shape.js';
import { VARIANT_NAMES, VARIANTS } from './variants.js';

export const SCHEME = { name: 'cl', id: 10 } as const;

export type ObjectKind = 'parameters' | 'public key' | 'secret key';

/** A choice is stored as its place in its list. */
const CHOICES = {
  variant: VARIANT_NAMES,
  compact: [false, true],
  crt: CRT_CHOICES,
  exponents: EXPONENT_CHOICES,
} as const;
type Choice = keyof typeof CHOICES;

const NUMBERS = ['primes', 'power', 'bits', 'cofactor'];
const PARAMETER_PARTS = [...Object.keys(CHOICES), ...NUMBERS, 'seed', 'g'];

export const fieldsOf = (kind: ObjectKind): Fields => ({
  naming: kind === 'parameters' ? PARAMETER_PARTS : [...PARAMETER_PARTS, 'h'],
  public: [],
  secret: ['x'],
  lists: ['primes', 'g', 'h'],
});

export const partsOf = (workspace: Workspace, kind: ObjectKind): Parts =>
  new Parts(workspace, fieldsOf(kind));

/** A reduced form is stored as a and a + b, which are not negative. */
export const formParts = ({ a, b }: Form): bigint[] => [a, a + b];

export function writeParameters(parts: Parts, components: Readonly<ParameterComponents>): void {
  const { primes, power, bits, cofactor, seed, g } = components;
  for (const [name, choices] of Object.entries<readonly unknown[]>(CHOICES))
    parts.set({ [name]: choices.indexOf(components[name as Choice]) });
  parts.set({ primes, power, bits, cofactor, g: formParts(g) });
  // The leading 1 keeps a seed's leading zeros.
  if (seed) parts.set({ seed: fromBigEndian(concatenate([1], seed)) });
}

/** The numbers in a source. Their lengths are in bounds, and nothing else has been checked. */
export interface UncheckedParts {
  parameters: ParameterComponents;
  /** The public form, if the source is a key. */
  h: Form | undefined;
  /** The secret exponent, if the source is a secret key. */
  x: Natural | undefined;
}

/** Fills in what components may leave out, and gives them as the numbers that are stored. */
function storedNumbers(source: Record<string, unknown>): Record<string, unknown> {
  const choose = (name: Choice, usual: unknown): number => {
    const choices: readonly unknown[] = CHOICES[name];
    const place = choices.indexOf(source[name] ?? usual);
    demand(place >= 0, `its ${name} must be ${listChoices(choices)}`);
    return place;
  };
  const variant = choose('variant', 'hsm-qk');
  const { seed } = source;
  demand(
    seed === undefined || (isBytes(seed) && seed.length <= MAX_SEED_BYTES),
    'its seed is not bytes, or is too long',
  );
  return {
    ...Object.fromEntries([...NUMBERS, 'x'].map((name) => [name, source[name]])),
    variant,
    compact: choose('compact', VARIANTS[VARIANT_NAMES[variant] ?? 'hsm-qk'].compact ?? false),
    crt: choose('crt', 'solve'),
    exponents: choose('exponents', 'full'),
    power: source.power ?? 1,
    seed: isBytes(seed) ? fromBigEndian(concatenate([1], seed)) : undefined,
  };
}

function readShape(parts: Parts, cofactor: bigint): Shape {
  const chosen = <Name extends Choice>(name: Name): (typeof CHOICES)[Name][number] =>
    CHOICES[name][parts.count(name, 0, CHOICES[name].length - 1)] as never;
  const shape: Shape = {
    variant: chosen('variant'),
    compact: chosen('compact'),
    primes: parts.list('primes').map((prime) => prime.toBigInt()),
    power: parts.count('power', 1, MAX_MODULUS_BITS),
    bits: 0,
    crt: chosen('crt'),
    exponents: chosen('exponents'),
  };
  const { compact = shape.compact, options } = VARIANTS[shape.variant];
  const isPlain = shape.crt === 'solve' && shape.exponents === 'full';
  demand(
    compact === shape.compact && (isPlain || options.includes('crt')),
    'it has an option of another variant',
  );
  demand(
    shape.primes.length <= MAX_PRIMES && shape.primes.every((p) => p > 1n),
    'it has too many primes, or one below 2',
  );

  const length = bitLength(cofactor * (isBinary(shape) ? 1n : radicalOf(shape)));
  const maxBits = isBinary(shape) ? MAX_DISCRIMINANT_BITS : MAX_BITS;
  checkLengths({ ...shape, bits: length });
  demand(length <= maxBits + 1, 'its discriminant is too long');
  parts.fill('bits', () => length);
  return { ...shape, bits: parts.count('bits', MIN_BITS, maxBits) };
}

function readSeed(parts: Parts): Bytes | undefined {
  if (!parts.has('seed')) return undefined;
  const bytes = parts.get('seed').toBytes();
  demand(
    bytes[0] === 1 && bytes.length > 1 && bytes.length <= 1 + MAX_SEED_BYTES,
    'its seed is damaged',
  );
  return bytes.slice(1);
}

function readBytes(parts: Parts, bytes: Uint8Array, kind: ObjectKind): void {
  const { scheme, group, fingerprint } = readHeader(bytes, kind);
  if (scheme !== SCHEME.id || group !== 0) throw otherScheme(`a key of ${SCHEME.name}`);
  parts.readBody(bytes.subarray(HEADER_BYTES), kind === 'secret key' ? 'secret' : 'public');
  parts.checkFingerprint(scheme, fingerprint);
}

export function readUnchecked(
  workspace: Workspace,
  source: Uint8Array | object,
  kind: ObjectKind,
): UncheckedParts {
  const parts = partsOf(workspace, kind);
  const given = isBytes(source) ? undefined : (source as Record<string, unknown>);
  if (given)
    parts.readComponents(storedNumbers(given), kind === 'secret key' ? 'secret' : 'public');
  else readBytes(parts, source as Uint8Array, kind);

  const cofactor = parts.get('cofactor').toBigInt();
  const shape = readShape(parts, cofactor);
  const { fundamental, discriminant } = discriminantsOf(shape, cofactor);
  const form = (name: 'g' | 'h'): Form => {
    if (given) return asForm(given[name], { code: 'INVALID_KEY', name: `The form ${name}` });
    const [a = 0n, sum = 0n, ...rest] = parts.list(name).map((part) => part.toBigInt());
    demand(a > 0n && rest.length === 0, `its ${name} is not a form`);
    return completed(shape.compact ? fundamental : discriminant, a, sum - a);
  };
  return {
    parameters: { ...shape, cofactor, seed: readSeed(parts), g: form('g') },
    h: kind === 'parameters' ? undefined : form('h'),
    x: kind === 'secret key' ? parts.get('x') : undefined,
  };
}
