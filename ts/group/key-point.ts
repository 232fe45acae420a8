import { COMPACT } from '../core/groups.js';
import type { KeyTable } from '../core/table-cache.js';
import { toHex } from '../core/text.js';
import { copied } from '../runtime/engine.js';
import type { ElGamalModule } from './module.js';

/** A public key as the module's operations take it. */
export interface KeyPoint {
  element: Uint8Array;
  /** In the compact form. */
  point: Uint8Array;
  table: KeyTable;
  /** H, for proofs about a key of twisted ElGamal. */
  blinding?: KeyPoint;
}

/** Checks a public key's point, in either form. */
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
