// Which offer wins.
import { MAX_BITS } from '../dlog/plan.js';
import type { Demand } from './needs.js';
import {
  bgn,
  classGroup,
  elgamal,
  goldwasserMicali,
  joyeLibert,
  multiplicativeElgamal,
  type Offer,
  paillier,
} from './offers.js';

// From docs/benchmarks.md, at 128-bit security. Only their sizes matter, not their digits.
const JOYE_LIBERT_KEY_SECONDS = 0.6;
const JOYE_LIBERT_DECRYPT_SECONDS = 2e-3;
/** What ElGamal on a curve saves on each value that is encrypted and added. */
const CURVE_SAVING_SECONDS = 1e-3;

/** Whether a table costs less than Joye-Libert would, over all the totals. */
function repays(tableSeconds: number, { terms, decryptions }: Demand): boolean {
  const each = terms * CURVE_SAVING_SECONDS + JOYE_LIBERT_DECRYPT_SECONDS;
  return tableSeconds <= JOYE_LIBERT_KEY_SECONDS + decryptions * each;
}

/** Why ElGamal, which most users expect, has made no offer. */
function withoutElgamal(demand: Demand): string[] {
  const { totalBits, constantTime, interop, security, maxTableBytes } = demand;
  if (interop) return [];
  if (totalBits > MAX_BITS) return [`ElGamal is faster, but its tables end at ${MAX_BITS} bits.`];
  if (constantTime) return ["ElGamal's decryption is a search, whose time can show the total."];
  if (security > 128) return [`No curve here has ${security}-bit security.`];
  return [
    maxTableBytes === 0
      ? 'ElGamal is faster, but needs a table.'
      : 'ElGamal is faster, but has no table for that within the memory allowed.',
  ];
}

const after = (first: string[], offer: Offer): Offer => ({
  ...offer,
  says: [...first, ...offer.says],
});

function bestForSums(demand: Demand): Offer | undefined {
  const searching = elgamal(demand);
  const direct = joyeLibert(demand) ?? paillier(demand) ?? classGroup(demand);
  if (!direct) return searching;
  const isJoyeLibert = direct.choice.scheme === 'joye-libert';
  // Modulo a prime, ElGamal is slower than Joye-Libert and has longer ciphertexts.
  if (!searching?.table || (isJoyeLibert && demand.security > 128))
    return after(withoutElgamal(demand), direct);
  if (!searching.table.isQuick)
    return after(["ElGamal's table for that would be slow to build or to search."], direct);
  if (isJoyeLibert && !repays(searching.table.seconds, demand))
    return after(["So few values would not repay the time that ElGamal's table takes."], direct);
  return searching;
}

export function bestOffer(demand: Demand): Offer | undefined {
  if (demand.operation === 'add') return bestForSums(demand);
  return bgn(demand) ?? goldwasserMicali(demand) ?? multiplicativeElgamal(demand);
}
