// The WebAssembly module for rings of integers (wasm/schemes/residue), loaded once.
import { files as FILES } from '#wasm/residue-rings';
import { words } from '../core/integers.js';
import { TableCache } from '../core/table-cache.js';
import { asWords, Engine } from '../runtime/engine.js';
import { instantiate } from '../runtime/loader.js';
import { memoizeAsync } from '../runtime/memoize.js';

export interface RingModule {
  engine: Engine;
  keyTables: TableCache;
}

export const loadRings = memoizeAsync(
  async (_: 'rings'): Promise<RingModule> => ({
    engine: new Engine(await instantiate(FILES)),
    keyTables: new TableCache(),
  }),
).bind(undefined, 'rings');

/** These differ between the SIMD and scalar builds. */
export function sizesFor(
  engine: Engine,
  bits: number,
): { ringBytes: number; residueBytes: number; combResidues: number } {
  const call = { operation: 'sizes', inputs: [words(bits)], output: 12, read: asWords };
  const [ringBytes = 0, residueBytes = 0, combResidues = 0] = engine.call(call);
  return { ringBytes, residueBytes, combResidues };
}
