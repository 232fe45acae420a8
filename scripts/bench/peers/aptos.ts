// Aptos's kangaroo on ristretto255: Rust in WebAssembly, with its tables in the module.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ristretto255 } from '@noble/curves/ed25519.js';
import { fromNpm } from '../../install.js';
import { type Entrant, entrant, expectSame, uniformValues } from '../timing.js';

const PACKAGE = '@aptos-labs/confidential-asset-wasm-bindings';

interface Bindings {
  initSync(source: { module: Uint8Array }): unknown;
  create_kangaroo(bits: number): { solve_dlp(point: Uint8Array): bigint | undefined };
}

/** Installs the peer if need be, and gives the start of its files' paths. */
export async function aptosFiles(): Promise<string> {
  const folder = join(await fromNpm([`${PACKAGE}@0.0.2`]), 'node_modules', PACKAGE);
  return join(folder, 'pollard-kangaroo/aptos_pollard_kangaroo_wasm');
}

/** The search alone, for unsigned values, in the peer's own table of that many bits. */
export async function aptosSolve(bits: number, samples: number): Promise<Entrant> {
  const files = await aptosFiles();
  const bindings: Bindings = await import(pathToFileURL(`${files}-esm.js`).href);
  bindings.initSync({ module: readFileSync(`${files}_bg.wasm`) });
  const table = bindings.create_kangaroo(bits);
  const pairs = uniformValues(bits, samples, false).map((m) => ({
    m,
    point: ristretto255.Point.BASE.multiplyUnsafe(m).toBytes(),
  }));
  return entrant(pairs, ({ m, point }) => expectSame(table.solve_dlp(point), m));
}
