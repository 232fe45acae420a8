// Keys of any scheme, as the commands import them.
import type { AnyPublicKey } from '../../core/public-key.js';
import type { AnySecretKey } from '../../core/secret-key.js';
import { importPublicKey, importSecretKey } from '../../schemes/import.js';
import { readKey } from '../key-file.js';
import type { KeyOptions } from './options.js';
import { signal } from './terminal.js';

export type Strength = Pick<KeyOptions, 'insecure'>;

export type EitherKey = AnyPublicKey | AnySecretKey;

export const publicKeyIn = (bytes: Uint8Array, { insecure }: Strength): Promise<AnyPublicKey> =>
  importPublicKey<AnyPublicKey>(bytes, { insecure, signal });

export const secretKeyIn = (bytes: Uint8Array, { insecure }: Strength): Promise<AnySecretKey> =>
  importSecretKey<AnySecretKey>(bytes, { insecure, signal });

export const readPublicKey = (options: KeyOptions): Promise<AnyPublicKey> =>
  readKey(options.key, (bytes) => publicKeyIn(bytes, options));

export const readSecretKey = (options: KeyOptions): Promise<AnySecretKey> =>
  readKey(options.key, (bytes) => secretKeyIn(bytes, options));

/** What the ciphertexts of a key can give, as a message names it. */
export const RESULT_NAMES = { add: 'a sum', xor: 'an XOR', multiply: 'a product' } as const;
