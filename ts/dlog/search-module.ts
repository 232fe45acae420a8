// The WebAssembly modules that search ElGamal's groups. A bundler emits every module that a page's
// imports name, so the one for BGN's groups is named apart, in any-search-module.ts.
import { files as SECP256K1_FILES } from '#wasm/dlog-secp256k1';
import type { Group } from '../core/groups.js';
import type { Engine } from '../runtime/engine.js';
import type { ModuleFiles } from '../runtime/loader.js';

export interface SearchModule {
  files: ModuleFiles;
  /** The first call on an instance, if the module serves several groups. */
  selectGroup?(engine: Engine, group: Group): void;
}

export type SearchModuleLoader = (group: Group) => Promise<SearchModule>;

export const elGamalSearchModule: SearchModuleLoader = async ({ family }) => {
  if (family === 'secp256k1') return { files: SECP256K1_FILES };
  return family === 'modp' ? import('./modp.js') : import('#wasm/dlog-ristretto255');
};
