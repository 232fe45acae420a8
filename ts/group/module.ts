// The WebAssembly module of ElGamal on a group (wasm/schemes/elgamal), loaded once.
import { files as SECP256K1_FILES } from '#wasm/elgamal-secp256k1';
import { CURVE_ORDERS, type Group, type GroupName, groupNamed } from '../core/groups.js';
import { TableCache } from '../core/table-cache.js';
import { Activity } from '../runtime/activity.js';
import { asWords, Engine } from '../runtime/engine.js';
import { invalid } from '../runtime/errors.js';
import type { Block } from '../runtime/heap.js';
import { instantiate, type ModuleFiles } from '../runtime/loader.js';
import { memoizeAsync } from '../runtime/memoize.js';

export const SCHEME = { name: 'elgamal', id: 1 } as const;

export interface ElGamalModule {
  group: Group;
  order: bigint;
  engine: Engine;
  elementBytes: number;
  integerBytes: number;
  /** The fixed-base table of the generator. */
  baseTable: Block;
  keyTables: TableCache;
  buildTable(element: Uint8Array | undefined, activity: Activity): Promise<Block>;
}

export const loadModule = memoizeAsync(async (name: GroupName): Promise<ElGamalModule> => {
  const group = groupNamed(name);
  if (group.family === 'bls12-381') {
    const problem = `The group ${name} serves only the scheme bgn and its tables.`;
    throw invalid(problem, 'Choose another group, or that scheme.');
  }
  if (group.family === 'secp256k1') return openModule(group, SECP256K1_FILES);
  const { files } = await (group.family === 'modp'
    ? import('./modp.js')
    : import('./ristretto255.js'));
  return openModule(group, files);
});

/** Starts any module that has ElGamal's operations on this group. */
export async function openModule(group: Group, files: ModuleFiles): Promise<ElGamalModule> {
  const engine = new Engine(await instantiate(files));
  const order =
    group.family === 'modp'
      ? (await import('./modp.js')).selectPrime(engine, group)
      : CURVE_ORDERS[group.family];
  const [tableBytes = 0, elementBytes = 0, integerBytes = 0] = engine.call({
    operation: 'sizes',
    output: 12,
    read: asWords,
  });

  const buildTable = (element: Uint8Array | undefined, activity: Activity): Promise<Block> =>
    engine.make({ operation: 'build_table', inputs: [element] }, tableBytes, { activity });

  const baseTable = await Activity.run({}, (activity) => buildTable(undefined, activity));
  return {
    group,
    order,
    engine,
    elementBytes,
    integerBytes,
    baseTable,
    keyTables: new TableCache(),
    buildTable,
  };
}
