import { Engine } from '../runtime/engine.js';
import { instantiate, type ModuleFiles } from '../runtime/loader.js';
import { memoizeAsync } from '../runtime/memoize.js';
import { TableCache } from './table-cache.js';

/** The instance of a WebAssembly module that all keys share, with their fixed-base tables. */
export interface KeyModule {
  engine: Engine;
  keyTables: TableCache;
}

export const loadKeyModule = memoizeAsync(
  async (files: ModuleFiles): Promise<KeyModule> => ({
    engine: new Engine(await instantiate(files)),
    keyTables: new TableCache(),
  }),
);
