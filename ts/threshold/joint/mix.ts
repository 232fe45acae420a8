// A re-encryption mix-net: each acting trustee in turn refreshes the rows, permutes them and proves it.
import type { Rows } from '../../group/ciphertext-rows.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Run } from './run.js';

/** The same plaintext rows in an order that nobody knows, unless all acting trustees collude. */
export function mix(_run: Run, _rows: Rows): Promise<Rows> {
  return Promise.reject(new BlindsumError('UNAVAILABLE', 'The shuffle is not written yet.'));
}
