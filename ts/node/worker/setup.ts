// From a caller's options to what a worker's thread needs to load a key and its table.
import { type AnySecretKey, SecretKey } from '../../core/secret-key.js';
import { planTable, TABLE_OPTIONS, type TableOptions } from '../../dlog/plan.js';
import { DlogTable } from '../../dlog/table.js';
import { type Passphrase, passphraseBytes } from '../../pem/passphrase.js';
import { asCount, asFlag, checkOptions, isBytes, wrongType } from '../../runtime/arguments.js';
import { invalid, phrase } from '../../runtime/errors.js';
import { MAX_THREADS, settings } from '../../runtime/settings.js';
import { asPath, type FilePath, isPath } from '../path.js';
import type { Setup } from './messages.js';

/** A key and the table that it searches. */
export interface KeyAndTable {
  /** A key file's path, a key's bytes, or a key. Without one the worker can only solve. */
  key?: FilePath | Uint8Array | AnySecretKey | undefined;
  /** The passphrase of an encrypted key. Default: `BLINDSUM_PASSPHRASE`. */
  passphrase?: Passphrase | undefined;
  /** Allows a key file that is weaker than 112 bits. A `SecretKey` has been allowed already. */
  insecure?: boolean | undefined;
  /** A table file's path, or what to build. Default: the built-in table of the key's group. */
  table?: FilePath | TableOptions | undefined;
}

export const KEY_AND_TABLE_OPTIONS = ['key', 'passphrase', 'insecure', 'table'] as const;

function keySetup(key: KeyAndTable['key']): Setup['key'] {
  if (key === undefined) return undefined;
  if (isPath(key)) return asPath(key);
  if (isBytes(key)) return new Uint8Array(key);
  if (key instanceof SecretKey) return key.toBytes();
  throw wrongType('key', 'a path, the bytes of a secret key, or a SecretKey', key);
}

function tableSetup(table: KeyAndTable['table']): Setup['table'] {
  if (table === undefined) return undefined;
  if (isPath(table)) return asPath(table);
  if (table instanceof DlogTable || isBytes(table)) {
    const hint = 'Pass its path from saveTable, or options such as { bits: 40 }.';
    throw invalid(phrase`A loaded ${['table']} cannot move between threads.`, hint);
  }
  checkOptions(table, TABLE_OPTIONS);
  planTable(table);
  return table;
}

/** Checks the options of a key and a table. The result has its own copies of the secrets. */
export function setupOf(source: KeyAndTable, threads: number | undefined): Setup {
  const insecure = asFlag(source.insecure ?? false, 'insecure');
  return {
    insecure: insecure || source.key instanceof SecretKey,
    threads: asCount(threads ?? settings.threads, 'threads', 1, MAX_THREADS),
    simd: settings.simd,
    table: tableSetup(source.table),
    passphrase: passphraseBytes(source.passphrase),
    key: keySetup(source.key),
  };
}

/** The secrets of a setup that have not been moved to a thread yet. */
export function secretsOf({ key, passphrase }: Setup): Uint8Array[] {
  return [key, passphrase].filter(isBytes).filter(({ length }) => length > 0);
}
