import { elGamalSearchModule, type SearchModuleLoader } from './search-module.js';

/** Loads the module that searches a group of ElGamal or of BGN. */
export const anySearchModule: SearchModuleLoader = (group) =>
  group.family === 'bls12-381' ? import('./bls12-381.js') : elGamalSearchModule(group);
