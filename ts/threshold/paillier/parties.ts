// Who takes part in a shared Paillier key: the trustees, and a dealer.
import type { KeySource } from '../../core/key-source.js';
import { asChoice, checkOptions } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { SCHEME_ID } from '../../schemes/paillier/key.js';
import { committeeFor } from '../ceremonies.js';
import { Committee, type Setup } from '../committee.js';

/** The setup of a Paillier key, which names its dealer too. */
export interface PaillierSetup extends Setup {
  /** The `identity` of whoever makes the key, and sees its secret. It may be a trustee's. */
  dealer: KeySource;
  /** Allows a key that is weaker than 112 bits. */
  insecure?: boolean | undefined;
}

export interface Parties {
  committee: Committee;
  /** The dealer alone, so that its message is signed and read like any other. */
  dealer: Committee;
  insecure: boolean;
}

export function inCeremony({ committee, dealer, insecure }: Parties, ceremony: number): Parties {
  return {
    committee: committee.inCeremony(ceremony),
    dealer: dealer.inCeremony(ceremony),
    insecure,
  };
}

/** The parties in the ceremony that this deal is for. */
export function partiesFor(parties: Parties, deal: Uint8Array): Parties {
  return inCeremony(parties, committeeFor(parties.dealer, [deal]).ceremony);
}

export async function readParties(setup: PaillierSetup): Promise<Parties> {
  checkOptions(setup, ['threshold', 'trustees', 'context', 'dealer', 'insecure']);
  const { dealer: identity, insecure = false, ...trustees } = setup;
  asChoice(insecure, 'insecure', [true, false]);
  const committee = await Committee.of(trustees, SCHEME_ID);
  const alone = { threshold: 1, trustees: [identity], context: committee.id };
  const dealer = await Committee.of(alone, SCHEME_ID).catch((error) => {
    if (!(error instanceof BlindsumError)) throw error;
    throw new BlindsumError(error.code, `The setup's dealer: ${error.reason}`);
  });
  return { committee, dealer, insecure };
}
