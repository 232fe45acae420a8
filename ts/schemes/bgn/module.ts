// The WebAssembly module of BGN (wasm/schemes/bgn), loaded once.
import { files as FILES } from '#wasm/bgn-bls12-381';
import { CURVE_ORDERS, groupNamed } from '../../core/groups.js';
import { TableCache } from '../../core/table-cache.js';
import { Activity } from '../../runtime/activity.js';
import { asWords, Engine } from '../../runtime/engine.js';
import type { Block } from '../../runtime/heap.js';
import { instantiate, type ModuleFiles } from '../../runtime/loader.js';
import { memoizeAsync } from '../../runtime/memoize.js';

export const SCHEME = { name: 'bgn', id: 12, title: 'a BGN' } as const;
export const G1 = groupNamed('bls12-381-g1');
export const GT = groupNamed('bls12-381-gt');
/** No table searches G2, so it is in no list of groups. */
export const G2_POINT_BYTES = [192, 96] as const;
export const ORDER = CURVE_ORDERS['bls12-381'];

/** The fourth input of an operation that is on products. */
export const ON_PRODUCTS = Uint8Array.of(1);

export interface BgnModule {
  engine: Engine;
  /** The size of a public key's two elements. */
  keyBytes: number;
  /** The size of an element of GT. */
  targetBytes: number;
  integerBytes: number;
  /** The fixed-base tables of the generators of G1 and G2. */
  baseTables: Block;
  /** The fixed-base table of the generator of GT. */
  targetTable: Block;
  keyTables: TableCache;
  buildTables(key: Uint8Array | undefined, activity: Activity): Promise<Block>;
}

const load = memoizeAsync(async (files: ModuleFiles): Promise<BgnModule> => {
  const engine = new Engine(await instantiate(files));
  return Activity.run({}, async (activity) => {
    const setUp = { operation: 'set_up', output: 20, read: asWords };
    const [tablesBytes = 0, targetTableBytes = 0, keyBytes = 0, targetBytes = 0, integerBytes = 0] =
      await engine.run(setUp, { activity });
    const operation = 'build_tables';
    const buildTables: BgnModule['buildTables'] = (key, activity) =>
      engine.make({ operation, count: 2, inputs: [undefined, key] }, tablesBytes, { activity });
    const inputs = [undefined, undefined, undefined, ON_PRODUCTS];
    return {
      engine,
      keyBytes,
      targetBytes,
      integerBytes,
      baseTables: await buildTables(undefined, activity),
      targetTable: await engine.make({ operation, inputs }, targetTableBytes, { activity }),
      keyTables: new TableCache(),
      buildTables,
    };
  });
});

export const loadModule = (): Promise<BgnModule> => load(FILES);
