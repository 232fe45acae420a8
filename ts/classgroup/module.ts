// The WebAssembly module for class groups (wasm/schemes/cl), loaded once.
import { files as FILES } from '#wasm/class-groups';
import { TableCache } from '../core/table-cache.js';
import { Engine } from '../runtime/engine.js';
import { instantiate } from '../runtime/loader.js';
import { memoizeAsync } from '../runtime/memoize.js';

export interface FormModule {
  engine: Engine;
  keyTables: TableCache;
}

export const loadForms = memoizeAsync(
  async (_: 'forms'): Promise<FormModule> => ({
    engine: new Engine(await instantiate(FILES)),
    keyTables: new TableCache(),
  }),
).bind(undefined, 'forms');
