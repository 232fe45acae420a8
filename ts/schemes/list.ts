// The one list of schemes. It drives the subpaths, the importers, the CLI, the service and the tests.
import type { KeySource } from '../core/key-source.js';
import type { AnyPublicKey } from '../core/public-key.js';
import type { AnySecretKey, KeyPair } from '../core/secret-key.js';
import { BlindsumError } from '../runtime/errors.js';
import type { KeyImportOptions } from './import-options.js';
import { SIGNATURE_SCHEMES } from './signature-schemes.js';

/** What the subpath of every scheme exports. */
export interface SchemeModule {
  /** The options differ by scheme, and each checks its own. */
  generateKeys(options?: object): Promise<KeyPair<AnyPublicKey, AnySecretKey>>;
  /** Takes `toBytes()`, its text, or a key file's bytes. */
  importPublicKey(source: KeySource, options?: KeyImportOptions): Promise<AnyPublicKey>;
  /** Takes `toBytes()`, its text, or a key file's bytes. */
  importSecretKey(source: KeySource, options?: KeyImportOptions): Promise<AnySecretKey>;
}

/** An entry of `schemes`. */
export interface Scheme {
  /** The scheme's name, which is also its subpath: `blindsum/<name>`. */
  readonly name: string;
  /** The scheme's number in headers. */
  readonly id: number;
  /**
   * Whether answers to chosen ciphertexts give away some or all of the key
   * (docs/concepts/security.md).
   */
  readonly oracleLeaksKey?: boolean;
  /** Imports its subpath. */
  load(): Promise<SchemeModule>;
}

interface Listed extends Scheme {
  /** The options that `blindsum keygen` has as flags, beside `security` and `modular`. */
  readonly options: readonly string[];
}

// `#scheme/name` stands for name.ts in this folder, or name/index.ts (scripts/package/on-demand.ts).
const LIST: readonly Listed[] = [
  { name: 'elgamal', id: 1, options: ['group'], load: () => import('#scheme/elgamal') },
  {
    name: 'paillier',
    id: 2,
    options: ['bits', 'variant', 's'],
    load: () => import('#scheme/paillier'),
  },
  {
    name: 'joye-libert',
    id: 3,
    options: ['bits', 'shape', 'messageBits', 'slots', 'primeBits'],
    load: () => import('#scheme/joye-libert'),
  },
  { name: 'dgk', id: 4, options: ['bits', 'messageBits'], load: () => import('#scheme/dgk') },
  {
    name: 'goldwasser-micali',
    id: 5,
    options: ['bits', 'messageBits'],
    load: () => import('#scheme/goldwasser-micali'),
  },
  {
    name: 'okamoto-uchiyama',
    id: 6,
    options: ['bits'],
    oracleLeaksKey: true,
    load: () => import('#scheme/okamoto-uchiyama'),
  },
  {
    name: 'camenisch-shoup',
    id: 7,
    options: ['bits'],
    oracleLeaksKey: true,
    load: () => import('#scheme/camenisch-shoup'),
  },
  {
    name: 'bcp',
    id: 8,
    options: ['bits', 'exponents'],
    oracleLeaksKey: true,
    load: () => import('#scheme/bcp'),
  },
  {
    name: 'elgamal-multiplicative',
    id: 9,
    options: ['bits'],
    load: () => import('#scheme/elgamal-multiplicative'),
  },
  {
    name: 'cl',
    id: 10,
    options: [
      'bits',
      'variant',
      'primeBits',
      'exponents',
      'compact',
      'q',
      'k',
      'primes',
      't',
      'crt',
      'seed',
    ],
    oracleLeaksKey: true,
    load: () => import('#scheme/cl'),
  },
  {
    name: 'twisted-elgamal',
    id: 11,
    options: ['group'],
    load: () => import('#scheme/twisted-elgamal'),
  },
  { name: 'bgn', id: 12, options: [], load: () => import('#scheme/bgn') },
];

/** Every encryption scheme. Its code loads only on `load()`. */
export const schemes: readonly Scheme[] = Object.freeze(
  LIST.map(({ options, ...scheme }) => scheme),
);

/** The options that the list gives for a scheme. */
export const optionsOf = (name: string): readonly string[] =>
  LIST.find((scheme) => scheme.name === name)?.options ?? [];

export function signatureSchemeNumbered(id: number): string | undefined {
  const [name] = Object.entries(SIGNATURE_SCHEMES).find(([, known]) => known === id) ?? [];
  return name && `${name}-signature`;
}

export function schemeNumbered(id: number): Scheme {
  if (signatureSchemeNumbered(id)) {
    const problem = 'This key is for signatures, and cannot encrypt.';
    throw new BlindsumError('INVALID_KEY', problem, 'Use the importers of blindsum/signatures.');
  }
  const scheme = schemes.find((known) => known.id === id);
  if (scheme) return scheme;
  const problem = `This release has no scheme number ${id}.`;
  throw new BlindsumError('UNSUPPORTED_VERSION', problem, 'Upgrade blindsum, or check the file.');
}
