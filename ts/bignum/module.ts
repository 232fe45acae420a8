// The WebAssembly module for rings of integers (wasm/schemes/residue), loaded once.
import { files as FILES } from '#wasm/residue-rings';
import { words } from '../core/integers.js';
import { type KeyModule, loadKeyModule } from '../core/key-module.js';
import { asWords, type Engine } from '../runtime/engine.js';

export const loadRings = (): Promise<KeyModule> => loadKeyModule(FILES);

/** The sizes of the C structures for a modulus. They differ between the SIMD and scalar builds. */
export function sizesFor(
  engine: Engine,
  bits: number,
): { ringBytes: number; residueBytes: number; combResidues: number } {
  const call = { operation: 'sizes', inputs: [words(bits)], output: 12, read: asWords };
  const [ringBytes = 0, residueBytes = 0, combResidues = 0] = engine.call(call);
  return { ringBytes, residueBytes, combResidues };
}
