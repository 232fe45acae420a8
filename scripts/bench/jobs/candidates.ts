// A candidate is one giant step: a point, its hash and a lookup. A search that misses takes them all.
import { BlindsumError } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { fieldProducts } from '../field-speed.js';
import { CANDIDATE_TABLES } from '../tables.js';
import {
  checked,
  type Entrant,
  expectSame,
  type Figures,
  race,
  randomBits,
  repeat,
  sized,
} from '../timing.js';

export async function besideProducts(): Promise<Figures> {
  const { publicKey, secretKey } = await generateKeys({ modular: true });
  const entrants: Record<string, Entrant> = await fieldProducts();
  const figures: Figures = {};
  for (const { label, bits, maxBytes } of CANDIDATE_TABLES) {
    const options = sized({ bits, maxBytes }, { bits: 30, maxBytes: 160e3 });
    const { maxSteps } = DlogTable.plan({ ...options, method: 'bsgs' });
    const table = await DlogTable.create({ ...options, method: 'bsgs' });
    // Each has lines of its own to look up, so that no search warms the cache for the next.
    const outside = repeat(21).map(() =>
      secretKey.unmask(publicKey.encrypt(2n ** 64n + randomBits(64))),
    );
    entrants[label] = checked(
      outside,
      (point) => table.solve(point).catch((error: unknown) => error),
      (outcome) => expectSame(outcome instanceof BlindsumError && outcome.code, 'OUT_OF_RANGE'),
      maxSteps,
    );
    figures[`${label} candidates`] = maxSteps;
  }
  return { ...figures, ...(await race(entrants)) };
}
