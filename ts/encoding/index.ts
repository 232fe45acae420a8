/**
 * Decimals and lists of small integers as plaintexts, and back. It loads no WebAssembly.
 *
 * @example
 * ```js
 * import { decodeDecimal, encodeDecimal } from 'blindsum/encoding';
 *
 * const cents = encodeDecimal('0.10', { decimals: 2 }) + encodeDecimal('0.20', { decimals: 2 });
 * console.log(cents, decodeDecimal(cents, { decimals: 2 })); // 30n 0.30
 * ```
 *
 * @module
 */
export { BoundedPacking, type BoundedPackingOptions } from './bounded-packing.js';
export { type DecimalOptions, decodeDecimal, encodeDecimal } from './decimal.js';
export type { PackingKey, PackingOptions } from './layout.js';
export { Packing, type Unpacked, type UnpackOptions } from './packing.js';
export type { Range } from './range.js';
