// Das, Jacobson and Scheidler, "Improved Efficiency of a Linearly Homomorphic Cryptosystem". C++ on
// GMP and NTL, on a 3.1 GHz Core i5-2400. Times are milliseconds.

export type Level = 128 | 192 | 256;
export type Exponents = 'short' | 'full';
export type Variant = 'basic' | 'variant' | 'basic-plus' | 'variant-plus';
export type Times = [encrypt: number, decrypt: number];

/** Plaintexts count modulo (p₁ … pₙ)^t, for n = `primes`. The paper's 2ED is `crt: 'product'`. */
export interface Conductor {
  variant: Variant;
  primes: number;
  t: number;
  crt?: 'product';
}

export interface Winner extends Conductor {
  level: Level;
  messageBits: number;
  exponents: Exponents;
  times: Times;
}

const BASIC: Conductor = { variant: 'basic', primes: 1, t: 1 };

const row = (
  level: Level,
  messageBits: number,
  exponents: Exponents,
  times: Times,
  conductor: Partial<Conductor> = {},
): Winner => ({ level, messageBits, exponents, times, ...BASIC, ...conductor });

/** Table 2: the fastest of its sweep over N, t and the variants. Tables 3 to 5 repeat these. */
export const WINNERS = [
  row(128, 16, 'short', [14, 9]),
  row(128, 16, 'full', [58, 28]),
  row(128, 80, 'short', [15, 9]),
  row(128, 80, 'full', [63, 33]),
  row(128, 256, 'short', [18, 11]),
  row(128, 256, 'full', [96, 50], { variant: 'variant' }),
  row(128, 3072, 'short', [156, 98]),
  row(128, 3072, 'full', [964, 794], { variant: 'variant-plus', primes: 6, t: 2 }),
  row(192, 16, 'short', [47, 27]),
  row(192, 16, 'full', [223, 115]),
  row(192, 80, 'short', [47, 27]),
  row(192, 80, 'full', [249, 128]),
  row(192, 256, 'short', [54, 31]),
  row(192, 256, 'full', [320, 166]),
  row(192, 256, 'full', [328, 160], { variant: 'variant', primes: 2 }),
  row(192, 7680, 'short', [871, 508]),
  row(192, 7680, 'full', [7276, 6702], { variant: 'variant-plus', primes: 6, t: 3 }),
  row(256, 16, 'short', [116, 65]),
  row(256, 16, 'full', [672, 342]),
  row(256, 80, 'short', [118, 66]),
  row(256, 80, 'full', [728, 370]),
  row(256, 256, 'short', [126, 70]),
  row(256, 256, 'full', [865, 440], { primes: 2, crt: 'product' }),
  row(256, 256, 'full', [955, 432], { variant: 'variant', primes: 2, crt: 'product' }),
  row(256, 15360, 'short', [4449, 2436], { primes: 5 }),
  row(256, 15360, 'full', [35790, 34551], { variant: 'variant-plus', primes: 6, t: 3 }),
];

export type Rival = 'Paillier' | 'BCP';

/**
 * Tables 3 to 5. BCP's rows are those for 256 bits, and the others are within 4% of them. Where
 * Paillier has two rows, this is the one that decrypts faster, which the paper recommends.
 */
export const RIVALS: Record<Level, [Rival, messageBits: number, Exponents, Times][]> = {
  128: [
    ['Paillier', 16, 'full', [37, 12]],
    ['Paillier', 80, 'full', [38, 12]],
    ['Paillier', 256, 'full', [40, 12]],
    ['Paillier', 3072, 'full', [74, 12]],
    ['BCP', 256, 'short', [7, 3]],
    ['BCP', 256, 'full', [147, 73]],
  ],
  192: [
    ['Paillier', 16, 'full', [376, 128]],
    ['Paillier', 80, 'full', [381, 129]],
    ['Paillier', 256, 'full', [393, 129]],
    ['Paillier', 7680, 'full', [755, 129]],
    ['BCP', 256, 'short', [38, 18]],
    ['BCP', 256, 'full', [1508, 754]],
  ],
  256: [
    ['Paillier', 16, 'full', [2069, 753]],
    ['Paillier', 80, 'full', [2079, 752]],
    ['Paillier', 256, 'full', [2104, 751]],
    ['Paillier', 15360, 'full', [4125, 751]],
    ['BCP', 256, 'short', [146, 77]],
    ['BCP', 256, 'full', [8295, 4151]],
  ],
};
