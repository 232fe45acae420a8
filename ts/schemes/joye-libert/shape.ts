// The sizes of a Joye-Libert key's primes and slots.
import { GUARD_BITS, type Modularity } from '../../core/plaintexts.js';
import { asChoice, asCount } from '../../runtime/arguments.js';
import { invalid, optionSetTo, phrase, type Text } from '../../runtime/errors.js';
import type { Size, SizeOptions } from '../residue/size.js';

/** The options of `generateKeys`. */
export interface KeyOptions extends SizeOptions, Modularity {
  /** Shorter primes decrypt faster. Default: `'balanced'`. */
  shape?: 'balanced' | 'unbalanced' | 'multiprime' | undefined;
  /** The bits of a slot's plaintext, with its sign. A guard band comes on top. Default: 128. */
  messageBits?: number | undefined;
  /** The number of short primes in a multiprime key, each of which carries a slot. Default: 2. */
  slots?: number | undefined;
  /** The length of a short prime. Default: the least that the security and `messageBits` allow. */
  primeBits?: number | undefined;
}

const DEFAULT_MESSAGE_BITS = 128;

/**
 * The low k bits of a prime are public, and Coppersmith's method factors n from half of them. Several
 * primes of that form may help it, so they keep a wider margin.
 */
export function maxMessageBits(primeBits: number, slots: number, security: number): number {
  return Math.min((primeBits >> 1) - security, slots > 1 ? primeBits >> 2 : primeBits);
}

/** Checks an option whose bounds hold only under `condition`. */
function within(
  value: unknown,
  name: string,
  [min, max]: [number, number],
  condition: string,
  hint?: Text,
): number {
  const count = asCount(value, name, 1, Number.MAX_SAFE_INTEGER);
  if (count >= min && count <= max) return count;
  throw invalid(phrase`${[name]} must be between ${min} and ${max} ${condition}.`, hint);
}

export function readShape(
  size: Size,
  options: KeyOptions,
): { slots: number; primeBits: number; k: number } {
  const shape = asChoice(options.shape ?? 'balanced', 'shape', [
    'balanced',
    'unbalanced',
    'multiprime',
  ]);
  const [fewest, most] =
    shape === 'multiprime' ? [2, Math.floor(size.bits / size.minPrimeBits) - 1] : [1, 1];
  const inShape = `in a ${shape} key of this size`;
  const slots = within(options.slots ?? fewest, 'slots', [fewest, most], inShape);
  const longest = Math.floor(size.bits / (slots + 1));
  const shortest = shape === 'balanced' ? longest : size.minPrimeBits;
  const guardBits = options.modular ? 0 : GUARD_BITS;
  const roomIn = (bits: number): number => maxMessageBits(bits, slots, size.security) - guardBits;
  const wanted = asCount(
    options.messageBits ?? DEFAULT_MESSAGE_BITS,
    'messageBits',
    1,
    Number.MAX_SAFE_INTEGER,
  );
  let fitting = shortest;
  while (fitting < longest && roomIn(fitting) < wanted) fitting++;
  const primeBits = within(options.primeBits ?? fitting, 'primeBits', [shortest, longest], inShape);
  const limit = roomIn(primeBits);
  const fix = options.modular
    ? ''
    : phrase`, or ${optionSetTo('modular', true)} to do without the ${GUARD_BITS} bits that catch an overflow`;
  if (limit < 1) {
    const problem = `Primes of ${primeBits} bits leave no room for a message.`;
    throw invalid(problem, phrase`Use longer ones${fix}.`);
  }
  const messageBits = within(
    options.messageBits ?? Math.min(wanted, limit),
    'messageBits',
    [1, limit],
    `with primes of ${primeBits} bits, or the key could be factored`,
    phrase`Use fewer, or longer primes${fix}.`,
  );
  return { slots, primeBits, k: messageBits + guardBits };
}
