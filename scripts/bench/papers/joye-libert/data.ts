// Teşeleanu, "The Case of Small Prime Numbers Versus the Joye-Libert Cryptosystem". GMP on a 4 GHz
// Core i7-4790, with a thread for each prime.

import type { Security } from '../keys.js';

const row = (
  security: Security,
  slots: number,
  primeBits: number,
  [setup, encrypt, basic, optimised]: [number, number, number, number],
) => ({ security, slots, primeBits, setup, encrypt, basic, optimised });

/**
 * Table 6, in milliseconds. `slots` primes of `primeBits` bits share a message as long as the
 * security level. `basic` and `optimised` are its two algorithms for decryption.
 */
export const TIMES = [
  row(128, 1, 1536, [193.475, 0.782, 325.478, 7.954]),
  row(128, 1, 800, [414.516, 0.783, 46.704, 2.073]),
  row(128, 2, 800, [129.921, 0.584, 25.147, 1.427]),
  row(128, 1, 749, [507.081, 0.782, 38.254, 1.796]),
  row(128, 2, 749, [140.442, 0.567, 20.635, 1.273]),
  row(128, 3, 749, [36.575, 0.419, 14.81, 0.77]),
  row(192, 1, 3840, [6554.91, 4.791, 6516.35, 95.55]),
  row(192, 1, 1617, [14486, 4.792, 565.853, 17.291]),
  row(192, 2, 1617, [6103.73, 3.115, 287.015, 6.3]),
  row(192, 3, 1617, [1334.26, 2.326, 205.834, 4.104]),
  row(192, 1, 1457, [17031, 4.79, 390.024, 13.37]),
  row(192, 2, 1457, [6961.24, 3.112, 201.755, 4.917]),
  row(192, 3, 1457, [2030.21, 2.387, 162.581, 3.348]),
  row(192, 4, 1457, [559.723, 1.948, 154.818, 2.867]),
  row(256, 1, 7680, [55770.4, 18.572, 47627.5, 472.317]),
  row(256, 1, 2761, [184597, 18.57, 3337, 80.039]),
  row(256, 2, 2761, [69755.5, 10.459, 1712.07, 29.658]),
  row(256, 3, 2761, [27776, 7.987, 1222.49, 23.583]),
  row(256, 4, 2761, [8610.66, 6.857, 995.357, 18.094]),
  row(256, 1, 2385, [183524, 18.564, 2183.19, 59.934]),
  row(256, 2, 2385, [86030.2, 10.578, 1135.12, 21.922]),
  row(256, 3, 2385, [38941.6, 8.167, 808.199, 17.175]),
  row(256, 4, 2385, [16459.1, 6.833, 675.422, 12.873]),
  row(256, 5, 2385, [5086.33, 6.127, 702.819, 12.128]),
];
