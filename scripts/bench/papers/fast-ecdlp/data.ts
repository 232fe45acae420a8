// Tang, Ling, Cai, Shan, Liu, Tang and Qiu, "Solving Small Exponential ECDLP in EC-based Additively
// Homomorphic Encryption and Applications". Go on a 2.3 GHz Xeon Gold 5218 with 32 cores and 98 GB.
// Times are milliseconds. A range of `l` bits has 2^l values, and a giant step spans 2^l1 of them.

/** Table I: plain BSGS on one thread. */
export const PLAIN_BSGS = [
  { l: 20, l1: 13, ms: 1 },
  { l: 24, l1: 17, ms: 1 },
  { l: 28, l1: 21, ms: 1 },
  { l: 32, l1: 24, ms: 2 },
  { l: 36, l1: 27, ms: 3 },
  { l: 40, l1: 27, ms: 49 },
  { l: 44, l1: 27, ms: 883 },
  { l: 48, l1: 27, ms: 16202 },
  { l: 52, l1: 27, ms: 291670 },
  { l: 54, l1: 27, ms: 1312519 },
];

/** Table II: 48-bit plaintexts, one thread, and plain BSGS with l1 = 27 where there is a search. */
export const SCHEMES = {
  'Exp-ElGamal': { ms: [0.193, 0.03, 16202.13, 0.002, 0.22], bits: 528 },
  OU: { ms: [8.74, 0.28, 1.33, 0.005, 0.22], bits: 3072 },
  Paillier: { ms: [35.68, 0.25, 9.58, 0.02, 0.82], bits: 6144 },
  BGN: { ms: [33.51, 0.55, 20515.84, 0.016, 0.83], bits: 264 },
  DGK: { ms: [3.5, 0.24, 16792.25, 0.006, 0.25], bits: 3072 },
  JL: { ms: [0.46, 0.25, 2.32, 0.005, 0.29], bits: 3072 },
  'Twisted-ElGamal': { ms: [1.57, 0.55, 16195.24, 0.003, 0.68], bits: 528 },
  'Opt-Paillier': { ms: [47.18, 0.26, 6.38, 0.02, 0.81], bits: 6144 },
};
/** The order of `ms` there. */
export const OPERATIONS = ['encrypt', 'precomputed', 'decrypt', 'add', 'scale'] as const;
export const SCHEMES_SEARCH = { l: 48, l1: 27 };

/** Table IV: FastECDLP, with a time for each of THREADS. */
export const RANGES = [
  { l: 32, l1: 21, ms: [1.02, 0.57, 0.41, 0.35], gigabytes: 0.01 },
  { l: 33, l1: 22, ms: [1.01, 0.58, 0.42, 0.36], gigabytes: 0.021 },
  { l: 34, l1: 23, ms: [1.02, 0.55, 0.43, 0.35], gigabytes: 0.043 },
  { l: 35, l1: 24, ms: [0.99, 0.52, 0.44, 0.36], gigabytes: 0.086 },
  { l: 36, l1: 25, ms: [1.04, 0.56, 0.45, 0.37], gigabytes: 0.173 },
  { l: 37, l1: 26, ms: [0.87, 0.57, 0.46, 0.39], gigabytes: 0.345 },
  { l: 38, l1: 27, ms: [0.89, 0.48, 0.37, 0.31], gigabytes: 0.69 },
  { l: 39, l1: 28, ms: [0.83, 0.57, 0.36, 0.32], gigabytes: 1.38 },
  { l: 40, l1: 29, ms: [0.78, 0.51, 0.35, 0.28], gigabytes: 2.761 },
  { l: 41, l1: 30, ms: [1.01, 0.58, 0.45, 0.36], gigabytes: 5.522 },
  { l: 42, l1: 31, ms: [1.02, 0.56, 0.41, 0.35], gigabytes: 11.044 },
  { l: 43, l1: 31, ms: [1.83, 1.19, 0.83, 0.54], gigabytes: 11.044 },
  { l: 44, l1: 31, ms: [3.68, 2.37, 1.62, 1.14], gigabytes: 11.044 },
  { l: 45, l1: 31, ms: [8.01, 4.48, 3.2, 2.41], gigabytes: 11.045 },
  { l: 46, l1: 31, ms: [14.8, 8.81, 6.44, 4.44], gigabytes: 11.045 },
  { l: 47, l1: 31, ms: [27.48, 16.78, 11.62, 7.93], gigabytes: 11.046 },
  { l: 48, l1: 31, ms: [58.5, 35.55, 23.91, 17.08], gigabytes: 11.047 },
  { l: 49, l1: 31, ms: [122.42, 72.45, 50.13, 34.14], gigabytes: 11.049 },
  { l: 50, l1: 31, ms: [237.36, 141.8, 95.33, 63.93], gigabytes: 11.052 },
  { l: 51, l1: 31, ms: [502.59, 292.44, 198.56, 127.15], gigabytes: 11.06 },
  { l: 52, l1: 31, ms: [922.24, 547.7, 371.01, 248.13], gigabytes: 11.076 },
  { l: 53, l1: 31, ms: [1892.31, 1103.24, 764.29, 501.43], gigabytes: 11.107 },
  { l: 54, l1: 31, ms: [4164.85, 2436.23, 1587.77, 989.78], gigabytes: 11.17 },
];
export const THREADS = [1, 2, 4, 16];

/** Table VII, its column for one thread. */
export const TABLE_SIZES = [
  { l: 48, l1: 25, ms: 3394.97, gigabytes: 0.298 },
  { l: 48, l1: 26, ms: 1664.74, gigabytes: 0.407 },
  { l: 48, l1: 27, ms: 711.63, gigabytes: 0.721 },
  { l: 48, l1: 28, ms: 398.1, gigabytes: 1.396 },
  { l: 48, l1: 29, ms: 207.81, gigabytes: 2.769 },
  { l: 48, l1: 30, ms: 109.22, gigabytes: 5.526 },
  { l: 48, l1: 31, ms: 58.5, gigabytes: 11.046 },
];
