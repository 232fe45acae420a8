// The one list of schemes. It drives the importers, the CLI, the service and the law tests.
import type { KeySource } from '../core/envelope.js';
import type { AnyPublicKey } from '../core/public-key.js';
import type { AnySecretKey, KeyPair } from '../core/secret-key.js';
import { BlindsumError } from '../runtime/errors.js';
import type { ImportOptions } from './import-options.js';

/** What the subpath of every scheme exports. */
export interface SchemeModule {
  /** The options differ by scheme, and each checks its own. */
  generateKeys(options?: object): Promise<KeyPair<AnyPublicKey, AnySecretKey>>;
  /** Takes `toBytes()`, its text, or a key file's bytes. */
  importPublicKey(source: KeySource, options?: ImportOptions): Promise<AnyPublicKey>;
  /** Takes `toBytes()`, its text, or a key file's bytes. */
  importSecretKey(source: KeySource, options?: ImportOptions): Promise<AnySecretKey>;
}

/** An entry of `schemes`. */
export interface Scheme {
  /** Also its subpath: `blindsum/<name>`. */
  readonly name: string;
  /** Its number in headers. */
  readonly id: number;
  /** Whether answers to chosen ciphertexts give away some or all of the key (docs/security.md). */
  readonly oracleLeaksKey?: boolean;
  /** Imports its subpath. */
  load(): Promise<SchemeModule>;
}

// Each loads an entry.ts of its own, since bundlers warn about a dynamic import of a module that a
// page also imports statically.
/** Every encryption scheme. Its code loads only on `load()`. */
export const schemes: readonly Scheme[] = Object.freeze([
  { name: 'elgamal', id: 1, load: () => import('./elgamal/entry.js') },
  { name: 'paillier', id: 2, load: () => import('./paillier/entry.js') },
  { name: 'joye-libert', id: 3, load: () => import('./joye-libert/entry.js') },
  { name: 'dgk', id: 4, load: () => import('./dgk/entry.js') },
  { name: 'goldwasser-micali', id: 5, load: () => import('./goldwasser-micali/entry.js') },
  {
    name: 'okamoto-uchiyama',
    id: 6,
    oracleLeaksKey: true,
    load: () => import('./okamoto-uchiyama/entry.js'),
  },
  {
    name: 'camenisch-shoup',
    id: 7,
    oracleLeaksKey: true,
    load: () => import('./camenisch-shoup/entry.js'),
  },
  { name: 'bcp', id: 8, oracleLeaksKey: true, load: () => import('./bcp/entry.js') },
  {
    name: 'elgamal-multiplicative',
    id: 9,
    load: () => import('./elgamal-multiplicative/entry.js'),
  },
  { name: 'cl', id: 10, oracleLeaksKey: true, load: () => import('./cl/entry.js') },
  { name: 'twisted-elgamal', id: 11, load: () => import('./twisted-elgamal/entry.js') },
  { name: 'bgn', id: 12, load: () => import('./bgn/entry.js') },
]);

/** The numbers of the schemes in `blindsum/signatures`. */
export const SIGNATURE_SCHEMES = { paillier: 128, elgamal: 129 } as const;

export function signatureSchemeNumbered(id: number): string | undefined {
  const [name] = Object.entries(SIGNATURE_SCHEMES).find(([, known]) => known === id) ?? [];
  return name && `${name}-signature`;
}

export function schemeNumbered(id: number): Scheme {
  if (signatureSchemeNumbered(id)) {
    const reason =
      'This key is for signatures, and cannot encrypt. Use the importers of blindsum/signatures.';
    throw new BlindsumError('INVALID_KEY', reason);
  }
  const scheme = schemes.find((known) => known.id === id);
  if (scheme) return scheme;
  throw new BlindsumError(
    'UNSUPPORTED_VERSION',
    `This release has no scheme number ${id}. Upgrade blindsum, or check the file.`,
  );
}
