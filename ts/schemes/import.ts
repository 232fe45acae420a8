import { readHeader } from '../core/header.js';
import { type KeySource, unwrapKey } from '../core/key-source.js';
import type { AnyPublicKey, PublicKey } from '../core/public-key.js';
import type { AnySecretKey, SecretKey } from '../core/secret-key.js';
import type { KeyImportOptions } from './import-options.js';
import { schemeNumbered } from './list.js';

async function importKey<Key>(
  source: KeySource,
  kind: 'public key' | 'secret key',
  options: KeyImportOptions,
): Promise<Key> {
  const bytes = unwrapKey(source);
  try {
    const scheme = await schemeNumbered(readHeader(bytes, kind).scheme).load();
    const open = kind === 'public key' ? scheme.importPublicKey : scheme.importSecretKey;
    return (await open(bytes, options)) as Key;
  } finally {
    bytes.fill(0);
  }
}

/**
 * A public key of any scheme, from `toBytes()`, its text, or a key file's bytes. Its type is that of
 * a key that adds, as most do. For a key from a stranger, ask for `AnyPublicKey` and look at its
 * `operation`.
 */
export function importPublicKey<Key extends AnyPublicKey = PublicKey>(
  source: KeySource,
  options: KeyImportOptions = {},
): Promise<NoInfer<Key>> {
  return importKey(source, 'public key', options);
}

/** A secret key of any scheme, from `toBytes()`, its text, or a key file's bytes. */
export function importSecretKey<Key extends AnySecretKey = SecretKey>(
  source: KeySource,
  options: KeyImportOptions = {},
): Promise<NoInfer<Key>> {
  return importKey(source, 'secret key', options);
}
