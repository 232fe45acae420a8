import { concatenate } from '../core/bytes.js';
import { hasMagic, readHeader } from '../core/header.js';
import { derPrefix } from '../core/key-info.js';
import {
  DEFAULT_ITERATIONS,
  MAX_ITERATIONS,
  MIN_ITERATIONS,
  seal,
} from '../core/passphrase-cipher.js';
import type { PemLabel } from '../core/pem-text.js';
import { toText } from '../core/text.js';
import { asCount, type Bytes, checkOptions, isBytes, wrongType } from '../runtime/arguments.js';
import { invalid, phrase } from '../runtime/errors.js';
import { writeEncryptedInfo } from './encrypted-info.js';
import { type Passphrase, passphraseBytes } from './passphrase.js';

/** The options of `toPem` and `toDer`. */
export interface ExportOptions {
  /** Encrypts a secret key. If it is named it must have a value, so an unset variable is an error. */
  passphrase?: Passphrase;
  /** The iterations of PBKDF2. Default: 600,000. */
  iterations?: number | undefined;
}

/** A public or secret key of any scheme. */
interface Key {
  /** The key in blindsum's own format. */
  toBytes(): Uint8Array;
}

interface Encoded {
  label: PemLabel;
  der: Bytes;
}

function encodePlain(key: Key): Encoded {
  const bytes = typeof key?.toBytes === 'function' ? key.toBytes() : undefined;
  try {
    const kind = isBytes(bytes) && hasMagic(bytes) && readHeader(bytes).kind;
    if (!bytes || (kind !== 'public key' && kind !== 'secret key'))
      throw wrongType('key', 'a PublicKey or a SecretKey', key);
    const label = kind === 'public key' ? 'PUBLIC KEY' : 'PRIVATE KEY';
    return { label, der: concatenate(derPrefix(bytes), bytes) };
  } finally {
    if (isBytes(bytes)) bytes.fill(0);
  }
}

async function encode(key: Key, options: ExportOptions): Promise<Encoded> {
  checkOptions(options, ['passphrase', 'iterations']);
  if (!('passphrase' in options) && options.iterations === undefined) return encodePlain(key);
  const { iterations = DEFAULT_ITERATIONS } = options;
  const rounds = asCount(iterations, 'iterations', MIN_ITERATIONS, MAX_ITERATIONS);
  const passphrase = passphraseBytes(options.passphrase);
  if (!passphrase?.length)
    throw invalid(
      phrase`The ${['passphrase']} is missing or empty.`,
      'Give one, or pass no options for none.',
    );
  let plain: Encoded | undefined;
  try {
    plain = encodePlain(key);
    if (plain.label === 'PUBLIC KEY')
      throw invalid(phrase`A public key takes no ${['passphrase']}.`, 'Leave it out.');
    const sealed = await seal(plain.der, passphrase, rounds);
    return { label: 'ENCRYPTED PRIVATE KEY', der: writeEncryptedInfo(sealed) };
  } finally {
    plain?.der.fill(0);
    passphrase.fill(0);
  }
}

/** SubjectPublicKeyInfo for a public key, and PKCS#8 for a secret one. Wipe that with `fill(0)`. */
export async function toDer(key: Key, options: ExportOptions = {}): Promise<Bytes> {
  return (await encode(key, options)).der;
}

/**
 * The PEM text of what {@link toDer} gives. A string cannot be wiped.
 *
 * @example
 * await writeFile('k.key', await toPem(secretKey, { passphrase }), { mode: 0o600 });
 */
export async function toPem(key: Key, options: ExportOptions = {}): Promise<string> {
  const { label, der } = await encode(key, options);
  const lines = toText(der).replace(/.{1,64}/g, '$&\n');
  der.fill(0);
  return `-----BEGIN ${label}-----\n${lines}-----END ${label}-----\n`;
}
