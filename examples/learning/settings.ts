// What both parties must agree on, with its defaults and limits.
import { BlindsumError } from 'blindsum';

export const MODELS = ['vflwc', 'heterolr', 'secureboost'] as const;
export const SCHEMES = ['elgamal', 'paillier'] as const;

export interface Settings {
  model: (typeof MODELS)[number];
  scheme: (typeof SCHEMES)[number];
  /** The bits of a Paillier modulus. */
  keyBits: number;
  /** Steps of gradient descent, or trees. */
  iterations: number;
  rate: number;
  /** Bits after the point of every value that is encrypted. */
  precision: number;
  /** Whether a plaintext holds as many values as fit. */
  packing: boolean;
  /** Rows in a step of gradient descent. */
  batch: number;
  depth: number;
  bins: number;
}

export type Choices = { [Name in keyof Settings]?: Settings[Name] | undefined };

function refuse(name: string, allowed: string): never {
  throw new BlindsumError('INVALID_ARGUMENT', `${name} must be ${allowed}.`);
}

function oneOf<T>(name: string, value: T, choices: readonly T[]): T {
  return choices.includes(value) ? value : refuse(name, choices.join(' or '));
}

function whole(name: string, value: number, min: number, max: number): number {
  const fits = Number.isInteger(value) && value >= min && value <= max;
  return fits ? value : refuse(name, `a whole number from ${min} to ${max}`);
}

export function readSettings(choices: Choices): Settings {
  const model = oneOf('model', choices.model ?? 'vflwc', MODELS);
  const isTrees = model === 'secureboost';
  const rate = choices.rate ?? (isTrees ? 0.3 : 0.2);
  return {
    model,
    scheme: oneOf('scheme', choices.scheme ?? 'elgamal', SCHEMES),
    keyBits: whole('keyBits', choices.keyBits ?? 3072, 2048, 16_384),
    iterations: whole('iterations', choices.iterations ?? (isTrees ? 10 : 40), 1, 1e6),
    rate: rate > 0 && rate <= 100 ? rate : refuse('rate', 'above 0 and at most 100'),
    precision: whole('precision', choices.precision ?? 16, 4, 32),
    packing: oneOf('packing', choices.packing ?? true, [true, false]),
    batch: whole('batch', choices.batch ?? 64, 2, 100_000),
    depth: whole('depth', choices.depth ?? 3, 1, 12),
    bins: whole('bins', choices.bins ?? 16, 2, 256),
  };
}
