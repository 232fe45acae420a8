import { sized } from './timing.js';

/** The operation counts at which memory is read. Growth counts from the first, after the warm-up. */
export const readings = (): number[] =>
  sized([200_000, 400_000, 600_000, 800_000, 1_000_000], [5000, 15_000]);
