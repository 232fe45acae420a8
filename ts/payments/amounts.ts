// Decrypts any amount that a ledger allows. Past the built-in table's 32 bits it loads the ready one.
import type { Solver } from '../core/search.js';
import type { CallOptions } from '../runtime/activity.js';
import { wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { ElGamalSecretKey } from '../schemes/elgamal/secret-key.js';
import type { LedgerTerms } from './terms.js';

/** The options of `readAmount`. */
export interface AmountOptions extends CallOptions {
  /** The table that finds the amount. Default: built-in tables, which cover every ledger. */
  table?: Solver | undefined;
}

/** The largest amount that `secretKey.decrypt` finds with no table. */
export const DEFAULT_MAX_SUPPLY = 2 ** 32 - 1;

export function checkSecretKey(secretKey: unknown): void {
  if (!(secretKey instanceof ElGamalSecretKey))
    throw wrongType('secretKey', 'a secret key of blindsum/twisted-elgamal', secretKey);
}

export async function decryptAmount(
  { group, maxSupply }: LedgerTerms,
  secretKey: ElGamalSecretKey,
  ciphertext: Uint8Array,
  { table, ...call }: AmountOptions,
): Promise<bigint> {
  const decrypt = (solver: Solver | undefined): Promise<bigint> =>
    secretKey.decrypt(ciphertext, { ...call, table: solver, min: 0, max: maxSupply });
  return decrypt(table).catch(async (error) => {
    const isMiss = error instanceof BlindsumError && error.code === 'OUT_OF_RANGE';
    if (!isMiss || table || maxSupply <= DEFAULT_MAX_SUPPLY) throw error;
    const { hasReadyTable, readyTable } = await import('../tables/by-group.js');
    if (!hasReadyTable(group)) throw error;
    return decrypt(await readyTable(group, { signal: call.signal }));
  });
}
