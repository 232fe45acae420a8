import { COMPACT } from '../core/groups.js';
import type { KeyTable } from '../core/table-cache.js';
import { toHex } from '../core/text.js';
import { copied } from '../runtime/engine.js';
import type { ElGamalModule } from './module.js';

/** A public key's point, in the representations that the module's operations take. */
export interface KeyPoint {
  /** The point as the C core holds it in memory. */
  element: Uint8Array;
  /** The point's compact encoding. */
  point: Uint8Array;
  /** Its fixed-base table, which is built on demand. */
  table: KeyTable;
  /** The second generator H, if this is a key of twisted ElGamal. */
  blinding?: KeyPoint;
}

/** Decodes a public key's point from either encoding, or throws `INVALID_KEY`. */
export function openPoint(module: ElGamalModule, point: Uint8Array): KeyPoint {
  const { engine, group, elementBytes, keyTables } = module;
  const output = elementBytes + group.pointBytes[COMPACT];
  const decoded = engine.call({
    operation: 'decode_public',
    inputs: [point],
    output,
    read: copied,
  });
  const element = decoded.subarray(0, elementBytes);
  const compact = decoded.subarray(elementBytes);
  const table = keyTables.tableFor(toHex(compact), (activity) =>
    module.buildTable(element, activity),
  );
  return { element, point: compact, table };
}
