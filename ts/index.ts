/**
 * What all schemes share. Each scheme is a subpath, such as `blindsum/elgamal`.
 *
 * @example
 * ```js
 * import { importPublicKey, inspect, toText } from 'blindsum';
 * import { generateKeys } from 'blindsum/elgamal';
 *
 * const published = toText((await generateKeys()).publicKey.toBytes());
 * const publicKey = await importPublicKey(published);
 * console.log(inspect(publicKey.encrypt(1)).scheme); // elgamal
 * ```
 *
 * @module
 */

export type { GroupName } from './core/groups.js';
export type { KeySource } from './core/key-source.js';
export type { Modularity } from './core/plaintexts.js';
export type {
  AnyPublicKey,
  MultiplicativePublicKey,
  PublicKey,
  XorPublicKey,
} from './core/public-key.js';
export type { Bounds, SearchOptions, Solver } from './core/search.js';
export type {
  AnySecretKey,
  DecryptManyOptions,
  DecryptOptions,
  KeyPair,
  SecretKey,
} from './core/secret-key.js';
export { fromText, toText } from './core/text.js';
export { type Description, inspect } from './inspect.js';
export type { Needs } from './recommend/needs.js';
export { type Recommendation, recommend } from './recommend/recommend.js';
export type { CallOptions } from './runtime/activity.js';
export type { Bytes, Integer } from './runtime/arguments.js';
export { BlindsumError, type ErrorCode } from './runtime/errors.js';
export type { Path } from './runtime/phrase.js';
export { configure, type Settings } from './runtime/settings.js';
export { importPublicKey, importSecretKey } from './schemes/import.js';
export type { ImportOptions, KeyImportOptions } from './schemes/import-options.js';
export { type Scheme, type SchemeModule, schemes } from './schemes/list.js';

/** Loads the default scheme, starts its threads, and resolves to what it really got. */
export async function capabilities(): Promise<{ simd: boolean; threads: number }> {
  return (await import('./schemes/elgamal/capabilities.js')).capabilities();
}
