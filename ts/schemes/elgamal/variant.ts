// What sets one scheme over a group apart, as twisted ElGamal from plain. All other code serves each.
import type { GroupName } from '../../core/groups.js';
import { type ElGamalModule, loadModule, SCHEME } from '../../group/module.js';
import type { Block } from '../../runtime/heap.js';

export interface Variant {
  name: string;
  id: number;
  /** What messages call the scheme, with its article. */
  title: string;
  /** The elements in a ciphertext, as in the module's `tuple_scheme`. Default: 2. */
  width?: number;
  load(group: GroupName): Promise<LoadedVariant>;
}

/** A variant with the module and the tables of one group loaded. */
export interface LoadedVariant {
  variant: Variant;
  module: ElGamalModule;
  /** The fixed-base table of H, which only twisted ElGamal has. */
  blindingTable?: Block;
}

export const PLAIN: Variant = {
  ...SCHEME,
  title: 'an ElGamal',
  load: async (group) => ({ variant: PLAIN, module: await loadModule(group) }),
};
