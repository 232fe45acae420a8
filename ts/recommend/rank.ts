// Which offer wins.
import { MAX_BITS } from '../dlog/plan.js';
import type { CheckedNeeds } from './needs.js';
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
function repays(tableSeconds: number, { terms, decryptions }: CheckedNeeds): boolean {
  const each = terms * CURVE_SAVING_SECONDS + JOYE_LIBERT_DECRYPT_SECONDS;
  return tableSeconds <= JOYE_LIBERT_KEY_SECONDS + decryptions * each;
}

/** Why ElGamal, which most users expect, has made no offer. */
function withoutElgamal(needs: CheckedNeeds): string[] {
  const { totalBits, constantTime, interop, security, maxTableBytes } = needs;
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
  sentences: [...first, ...offer.sentences],
});

function bestForSums(needs: CheckedNeeds): Offer | undefined {
  const searching = elgamal(needs);
  const direct = joyeLibert(needs) ?? paillier(needs) ?? classGroup(needs);
  if (!direct) return searching;
  const isJoyeLibert = direct.choice.scheme === 'joye-libert';
  // Modulo a prime, ElGamal is slower than Joye-Libert and has longer ciphertexts.
  if (!searching?.table || (isJoyeLibert && needs.security > 128))
    return after(withoutElgamal(needs), direct);
  if (!searching.table.isQuick)
    return after(["ElGamal's table for that would be slow to build or to search."], direct);
  if (isJoyeLibert && !repays(searching.table.seconds, needs))
    return after(["So few values would not repay the time that ElGamal's table takes."], direct);
  return searching;
}

export function bestOffer(needs: CheckedNeeds): Offer | undefined {
  if (needs.operation === 'add') return bestForSums(needs);
  return bgn(needs) ?? goldwasserMicali(needs) ?? multiplicativeElgamal(needs);
}
