// Decrypts any amount that a ledger allows. Past the built-in table's 32 bits it builds larger ones.
import type { GroupName } from '../core/groups.js';
import type { Solver } from '../core/search.js';
import { type CallOptions, unlessAborted } from '../runtime/activity.js';
import { wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { remembering } from '../runtime/loader.js';
import { ElGamalSecretKey } from '../schemes/elgamal/secret-key.js';
import type { Terms } from './terms.js';

/** The options of `readAmount`. */
export interface AmountOptions extends CallOptions {
  /** Finds the amount. Default: built-in tables, which cover every ledger. */
  table?: Solver | undefined;
}

/** The largest amount that `secretKey.decrypt` finds with no table. */
export const DEFAULT_MAX_SUPPLY = 2 ** 32 - 1;

/** Built on first need and kept. A build is shared by all callers, so no signal stops it. */
const lazyTable = (bits: number, maxBytes: number): ((group: GroupName) => Promise<Solver>) =>
  remembering(async (group: GroupName) => {
    const { DlogTable } = await import('../dlog/index.js');
    return DlogTable.create({ group, bits, maxBytes });
  });

/** Each serves the amounts past `above`, at a size where building and searching cost about alike. */
const LARGER_TABLES = [
  { above: DEFAULT_MAX_SUPPLY, open: lazyTable(40, 4e6) },
  { above: 2 ** 40 - 1, open: lazyTable(48, 50e6) },
];

export function checkSecretKey(secretKey: unknown): void {
  if (!(secretKey instanceof ElGamalSecretKey))
    throw wrongType('secretKey', 'a secret key of blindsum/twisted-elgamal', secretKey);
}

export async function decryptAmount(
  { group, maxSupply }: Terms,
  secretKey: ElGamalSecretKey,
  ciphertext: Uint8Array,
  { table, ...call }: AmountOptions,
): Promise<bigint> {
  const decrypt = (solver: Solver | undefined): Promise<bigint> =>
    secretKey.decrypt(ciphertext, { ...call, table: solver, min: 0, max: maxSupply });
  let amount = decrypt(table);
  for (const { above, open } of LARGER_TABLES) {
    if (table || maxSupply <= above) break;
    amount = amount.catch(async (error) => {
      if (!(error instanceof BlindsumError) || error.code !== 'OUT_OF_RANGE') throw error;
      return decrypt(await unlessAborted(open(group), call.signal));
    });
  }
  return amount;
}
