// Reads keys from files in any of our formats. The ASN.1 library loads only for a file that the core cannot open.
import { hasMagic } from '../core/header.js';
import { keyInDer } from '../core/key-info.js';
import { decodeKeyFile, MAX_KEY_FILE_BYTES } from '../core/key-source.js';
import type { Passphrase } from '../pem/passphrase.js';
import { BlindsumError, withPlace } from '../runtime/errors.js';
import { readStart } from './files.js';
import { refuseForeignKey } from './foreign-key.js';

/** The value of BLINDSUM_PASSPHRASE. An empty variable counts as unset. */
export const passphraseFromEnvironment = (): string | undefined =>
  process.env.BLINDSUM_PASSPHRASE || undefined;

/** Gives `use` the key's own bytes, and wipes them afterwards. */
export async function openKey<Result>(
  file: Uint8Array,
  use: (bytes: Uint8Array) => Promise<Result>,
  passphrase: Passphrase | undefined = passphraseFromEnvironment(),
): Promise<Result> {
  refuseForeignKey(file);
  const decoded = decodeKeyFile(file);
  let bytes: Uint8Array | undefined;
  try {
    bytes = hasMagic(decoded) ? decoded : keyInDer(decoded);
    bytes ??= await (await import('../pem/open.js')).openKeyFile(file, passphrase);
    return await use(bytes);
  } finally {
    decoded.fill(0);
    bytes?.fill(0);
  }
}

/** Gives `use` the bytes of a key file, and wipes them afterwards. A failure names the file. */
export async function withKeyFile<Result>(
  path: string,
  use: (file: Uint8Array) => Promise<Result>,
): Promise<Result> {
  const file = await readStart(path, MAX_KEY_FILE_BYTES + 1);
  if (file.length === 0)
    throw new BlindsumError('INVALID_KEY', `${path} is empty.`, 'Check the path.');
  return withPlace(path, () => use(file)).finally(() => file.fill(0));
}

export function readKey<Key>(
  path: string,
  importKey: (bytes: Uint8Array) => Promise<Key>,
  passphrase?: Passphrase,
): Promise<Key> {
  return withKeyFile(path, (file) => openKey(file, importKey, passphrase));
}
