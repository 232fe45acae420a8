/**
 * Discrete-log tables: `blindsum/dlog`.
 *
 * @example
 * ```js
 * import { DlogTable } from 'blindsum/dlog';
 * import { generateKeys } from 'blindsum/elgamal';
 *
 * const { publicKey, secretKey } = await generateKeys();
 * const table = await DlogTable.create({ bits: 34, maxBytes: 1e6 });
 * console.log(await secretKey.decrypt(publicKey.encrypt(1e10), { table })); // 10000000000n
 * ```
 *
 * @module
 */
export type { TableJournal } from './assembly.js';
export { type CacheOptions, cachedTable } from './cache.js';
export type { TablePlan } from './layout.js';
export type { TableOptions } from './plan.js';
export { type BuildOptions, DlogTable, type PartOptions } from './table.js';
