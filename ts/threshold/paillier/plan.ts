// Who takes part in a shared Paillier key: the trustees, and a dealer.
import type { KeySource } from '../../core/key-source.js';
import { asFlag, checkOptions } from '../../runtime/arguments.js';
import { SCHEME_ID } from '../../schemes/paillier/key.js';
import { Committee, type Setup } from '../committee.js';
import type { Plan } from '../plan.js';

/** The setup of a Paillier key, which names its dealer too. */
export interface PaillierSetup extends Setup {
  /** The `identity` of whoever makes the key, and sees its secret. It may be a trustee's. */
  dealer: KeySource;
  /** Allows a key that is weaker than 112 bits. */
  insecure?: boolean | undefined;
}

export interface PaillierPlan extends Plan {
  dealer: Committee;
  insecure: boolean;
}

export async function readSetup(setup: PaillierSetup): Promise<PaillierPlan> {
  checkOptions(setup, ['threshold', 'trustees', 'context', 'dealer', 'insecure']);
  const { dealer, insecure = false, ...trustees } = setup;
  asFlag(insecure, 'insecure');
  const committee = await Committee.of(trustees, SCHEME_ID);
  return { committee, dealer: await committee.dealer(dealer), insecure };
}
