// Bouvier, Castagnos, Imbert and Laguillaumie, "I want to ride my BICYCL". C++ on GMP, on a 1.9 GHz
// Core i7-8665U. Its Figure 3, of squarings beside PARI/GP and others, prints no numbers.
import type { Security } from '../keys.js';

/** Table 2. */
export const DISCRIMINANT_BITS = { 112: 1348, 128: 1827, 192: 3598, 256: 5971 };

export const SCHEMES = ['CL-HSM-q', 'Paillier', 'Camenisch-Shoup', 'CL-HSM-2k'] as const;
export type SchemeName = (typeof SCHEMES)[number];

type Column = [
  bits: number,
  setup: number | undefined,
  keygen: number,
  encrypt: number,
  decrypt: number,
];

/**
 * Table 3, in milliseconds. q has twice the security level's bits, and k is 64. All but Paillier
 * encrypt on two threads.
 */
export const TABLE_3: Record<Security, Record<SchemeName, Column>> = {
  112: {
    'CL-HSM-q': [2694, 300, 11, 4.39, 9.7],
    Paillier: [4096, undefined, 39, 6.57, 6.56],
    'Camenisch-Shoup': [8192, 51, 12, 3, 7.17],
    'CL-HSM-2k': [3272, 571, 19, 7.78, 17.7],
  },
  128: {
    'CL-HSM-q': [3509, 586, 19, 7.68, 17.8],
    Paillier: [6144, undefined, 121, 20.9, 20.8],
    'Camenisch-Shoup': [12288, 178, 36, 8.62, 21.8],
    'CL-HSM-2k': [4808, 1780, 44, 17.4, 40.1],
  },
  192: {
    'CL-HSM-q': [6549, 7650, 72, 28.2, 67.3],
    Paillier: [15360, undefined, 5630, 198, 199],
    'Camenisch-Shoup': [30720, 5550, 374, 108, 205],
    'CL-HSM-2k': [11720, 27300, 319, 128, 300],
  },
  256: {
    'CL-HSM-q': [10493, 72000, 216, 84.9, 202],
    Paillier: [30720, undefined, 79600, 1169, 1168],
    'Camenisch-Shoup': [61440, 53400, 2250, 624, 1262],
    'CL-HSM-2k': [23240, 263000, 1770, 691, 1600],
  },
};
