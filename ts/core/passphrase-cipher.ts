// Encryption under a passphrase, by WebCrypto: PBKDF2-HMAC-SHA-256, then AES-256-CBC.

import type { Bytes } from '../runtime/arguments.js';
import { describeCause, unavailable } from '../runtime/errors.js';
import { randomBytes } from './random.js';

export const KEY_BYTES = 32;
export const BLOCK_BYTES = 16;
const SALT_BYTES = 16;
export const MIN_ITERATIONS = 1000;
export const DEFAULT_ITERATIONS = 600_000;
/** A derivation cannot be stopped, so a file must not be able to ask for a long one. */
export const MAX_ITERATIONS = 5_000_000;

export interface Sealed {
  salt: Bytes;
  iterations: number;
  iv: Bytes;
  data: Bytes;
}

async function withWebCrypto<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const problem = `A passphrase needs WebCrypto, which failed (${describeCause(cause)}).`;
    throw unavailable(problem, 'In a browser, serve the page over HTTPS.', cause);
  }
}

async function deriveKey(passphrase: Bytes, salt: Bytes, iterations: number): Promise<CryptoKey> {
  return crypto.subtle.deriveKey(
    { name: 'PBKDF2', hash: 'SHA-256', salt, iterations },
    await crypto.subtle.importKey('raw', passphrase, 'PBKDF2', false, ['deriveKey']),
    { name: 'AES-CBC', length: 8 * KEY_BYTES },
    false,
    ['encrypt', 'decrypt'],
  );
}

export function seal(secret: Bytes, passphrase: Bytes, iterations: number): Promise<Sealed> {
  return withWebCrypto(async () => {
    const salt = randomBytes(SALT_BYTES);
    const iv = randomBytes(BLOCK_BYTES);
    const key = await deriveKey(passphrase, salt, iterations);
    const data = new Uint8Array(await crypto.subtle.encrypt({ name: 'AES-CBC', iv }, key, secret));
    return { salt, iterations, iv, data };
  });
}

/** Decrypts, or gives `undefined` for bad padding. One wrong passphrase in about 256 gives noise. */
export function unseal(sealed: Sealed, passphrase: Bytes): Promise<Bytes | undefined> {
  return withWebCrypto(async () => {
    const key = await deriveKey(passphrase, sealed.salt, sealed.iterations);
    return crypto.subtle.decrypt({ name: 'AES-CBC', iv: sealed.iv }, key, sealed.data).then(
      (secret) => new Uint8Array(secret),
      () => undefined,
    );
  });
}
