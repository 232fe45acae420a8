// Tests verify thousands of records that differ in one place, so what has held once is kept.
import { type Field, framed, hex, sha256 } from './notation.js';

const known = new Map<string, unknown>();

/** What `compute` gives. `inputs` must name the computation, and fix all that it depends on. */
export function remember<T>(inputs: readonly Field[], compute: () => T): T {
  const key = hex(sha256(framed(inputs)));
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as T;
}
