/**
 * A ready table of 48 bits for keys on ristretto255: `blindsum/tables/ristretto255`.
 *
 * @example
 * ```js
 * import { generateKeys } from 'blindsum/elgamal';
 * import { loadTable } from 'blindsum/tables/ristretto255';
 *
 * const { publicKey, secretKey } = await generateKeys({ group: 'ristretto255' });
 * const table = await loadTable();
 * console.log(await secretKey.decrypt(publicKey.encrypt(2e14), { table })); // 200000000000000n
 * ```
 *
 * @module
 */
import { file } from '#wasm/tables/ristretto255';
import type { DlogTable } from '../dlog/table.js';
import type { CallOptions } from '../runtime/activity.js';
import { loadShared } from './load.js';

/**
 * Loads the package's table for ristretto255, a file of 2.5 MB that finds every m with |m| < 2^48. All
 * callers get the same table, until one disposes of it.
 */
export function loadTable(options: CallOptions = {}): Promise<DlogTable> {
  return loadShared(file, options);
}
