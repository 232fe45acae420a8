// The flags of `keygen` that stand for options of `generateKeys`. The schemes check their values.
import { InvalidArgumentError, Option } from 'commander';
import { invalid } from '../../runtime/errors.js';
import { optionsOf, schemes } from '../../schemes/list.js';
import { flagOf, wholeNumber } from './options.js';

function longNumber(text: string): bigint {
  if (/^(\d+|0x[\da-f]+)$/i.test(text)) return BigInt(text);
  throw new InvalidArgumentError('It must be a whole number, in decimal or after 0x in hex.');
}

/**
 * Reads one digit as a count, and anything else as a list. So a list of one prime below 10 needs a
 * comma after it.
 */
function countOrList(text: string): number | bigint[] {
  if (/^\d$/.test(text)) return Number(text);
  return text
    .replace(/,\s*$/, '')
    .split(',')
    .map((item) => longNumber(item.trim()));
}

function literal(text: string): boolean | number | bigint | string {
  if (text === 'true' || text === 'false') return text === 'true';
  if (!/^-?\d+$/.test(text)) return text;
  return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
}

const PARSERS = {
  bits: wholeNumber,
  count: wholeNumber,
  name: String,
  text: String,
  number: longNumber,
  list: countOrList,
  value: literal,
};

interface SchemeFlag {
  /** The option of `generateKeys`. */
  name: string;
  /** What follows the flag, if anything does. */
  value?: keyof typeof PARSERS;
  help: string;
  /** Whether most schemes take it, so that messages name none. */
  isCommon?: true;
}

const BITS: SchemeFlag = {
  name: 'bits',
  value: 'count',
  help: 'the length of the modulus or discriminant, in place of --security',
  isCommon: true,
};

const DESCRIBED: readonly SchemeFlag[] = [
  { name: 'security', value: 'bits', help: '112, 128 (default), 192 or 256', isCommon: true },
  BITS,
  {
    name: 'modular',
    help: 'no guard band: amounts are residues, and totals wrap around',
    isCommon: true,
  },
  { name: 'group', value: 'name', help: 'the group (default: secp256k1)' },
  {
    name: 'variant',
    value: 'name',
    help: 'djn (default), classic or subgroup; hsm-qk (default), hsm-2k, basic, variant, basic-plus or variant-plus',
  },
  { name: 's', value: 'count', help: 'amounts count modulo n^s (default: 1)' },
  { name: 'shape', value: 'name', help: 'balanced (default), unbalanced or multiprime' },
  { name: 'messageBits', value: 'count', help: 'the length of an amount' },
  { name: 'slots', value: 'count', help: 'of a multiprime key (default: 2); boxes use the first' },
  { name: 'primeBits', value: 'count', help: 'the length of a short or derived prime' },
  { name: 'exponents', value: 'name', help: 'full (default) or short' },
  { name: 'compact', help: 'shorter keys and ciphertexts' },
  { name: 'q', value: 'number', help: 'a prime (default: the order of secp256k1)' },
  { name: 'k', value: 'count', help: 'amounts count modulo q^k or 2^k' },
  { name: 'primes', value: 'list', help: 'how many, or which, with commas' },
  { name: 't', value: 'count', help: 'amounts count modulo their product to the t' },
  { name: 'crt', value: 'name', help: 'solve (default) or product' },
  { name: 'seed', value: 'text', help: 'public text that the parameters follow from' },
];

const undescribed = [...new Set(schemes.flatMap(({ name }) => optionsOf(name)))].filter(
  (option) => !DESCRIBED.some(({ name }) => name === option),
);

/** A flag for every option of every scheme. An entry in DESCRIBED only adds help and a stricter parser. */
export const SCHEME_FLAGS: readonly SchemeFlag[] = [
  ...DESCRIBED,
  ...undescribed.map((name): SchemeFlag => ({ name, value: 'value', help: `its option ${name}` })),
];

export const takes = (scheme: string, { name }: SchemeFlag): boolean =>
  name === 'security' || name === 'modular' || optionsOf(scheme).includes(name);

const takersOf = (flag: SchemeFlag): string[] =>
  schemes.map(({ name }) => name).filter((name) => takes(name, flag));

export function schemeFlagOptions(): Option[] {
  return SCHEME_FLAGS.map((flag) => {
    const { name, value, help, isCommon } = flag;
    const text = isCommon ? help : `${takersOf(flag).join(', ')}: ${help}`;
    if (!value) return new Option(flagOf(name), text);
    return new Option(`${flagOf(name)} <${value}>`, text).argParser<unknown>(PARSERS[value]);
  });
}

/** The options for `generateKeys`, from all that the command was given. */
export function generationOptions(scheme: string, given: Record<string, unknown>): object {
  const own = SCHEME_FLAGS.filter((flag) => takes(scheme, flag));
  const stray = SCHEME_FLAGS.find((flag) => given[flag.name] !== undefined && !own.includes(flag));
  if (stray) {
    const flags = own.map(({ name }) => flagOf(name)).join(', ');
    const fix = stray.isCommon
      ? 'choose another --scheme'
      : `pass --scheme ${takersOf(stray).join(' or ')}`;
    const problem = `The scheme ${scheme} has no ${flagOf(stray.name)}; it takes ${flags}.`;
    throw invalid(problem, `Leave the flag out, or ${fix}.`);
  }
  // Only a key whose length can be chosen can be weak.
  const names = [...own.map(({ name }) => name), ...(own.includes(BITS) ? ['insecure'] : [])];
  return Object.fromEntries(names.map((name) => [name, given[name]]));
}
