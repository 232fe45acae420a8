import type { KeySource } from '../core/key-source.js';
import type { PublicKey } from '../core/public-key.js';
import type { SecretKey } from '../core/secret-key.js';
import { checkOptions } from '../runtime/arguments.js';
import * as anyScheme from '../schemes/import.js';
import type { KeyImportOptions } from '../schemes/import-options.js';
import { openKeyFile } from './open.js';
import type { Passphrase } from './passphrase.js';

/** What goes on to the scheme's importer. */
type SchemeOptions = Pick<KeyImportOptions, 'insecure' | 'modular'>;

/** The options of the importers that take a passphrase. */
export interface ImportOptions extends SchemeOptions {
  /** Needed for an encrypted key, and ignored for any other. */
  passphrase?: Passphrase | undefined;
}

async function importKey<Key>(
  source: KeySource,
  options: ImportOptions,
  importBytes: (bytes: Uint8Array, options: SchemeOptions) => Promise<Key>,
): Promise<Key> {
  checkOptions(options, ['passphrase', 'insecure', 'modular']);
  const { passphrase, ...schemeOptions } = options;
  const bytes = await openKeyFile(source, passphrase);
  return importBytes(bytes, schemeOptions).finally(() => bytes.fill(0));
}

/** A public key of any scheme, from PEM, DER or any other form of key file. */
export function importPublicKey(
  source: KeySource,
  options: ImportOptions = {},
): Promise<PublicKey> {
  return importKey(source, options, anyScheme.importPublicKey);
}

/**
 * A secret key of any scheme, from PEM, DER or any other form of key file.
 *
 * @example
 * const secretKey = await importSecretKey(await readFile('k.key'), { passphrase });
 */
export function importSecretKey(
  source: KeySource,
  options: ImportOptions = {},
): Promise<SecretKey> {
  return importKey(source, options, anyScheme.importSecretKey);
}
