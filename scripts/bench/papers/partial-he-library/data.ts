// Quijano and Akkaya, "Discussion on the Partially Homomorphic Encryption Library". Java on a 4 GHz
// Core i7-4790K; in protocols the other party is a 2.5 GHz Core i5-7200. Plaintexts have 15 bits.
// Figures are whole seconds, as printed, and a cell that the paper leaves empty is missing here.

export const KEY_BITS = [1024, 2048] as const;
export type KeyBits = (typeof KEY_BITS)[number];
export const VALUE_BITS = 15;
export const DIVISOR = 1000n;

export const SCHEMES = ['Paillier', 'DGK', 'ElGamal', 'GM'] as const;
export type SchemeName = (typeof SCHEMES)[number];

/** Each row has seconds for `count` runs, in the order of SCHEMES. */
export interface Table<Row extends string> {
  count: number;
  seconds: Record<KeyBits, Record<Row, number[]>>;
}

export type Operation =
  'encrypt' | 'decrypt' | 'add' | 'scale' | 'add a plaintext' | 'sign and verify';

/** Tables I and III. */
export const OPERATIONS: Table<Operation> = {
  count: 100_000,
  seconds: {
    1024: {
      encrypt: [189, 17, 116, 11],
      decrypt: [185, 3, 67, 98],
      add: [1, 0, 1],
      scale: [4, 1, 2],
      'add a plaintext': [4, 1],
      'sign and verify': [728, 2, 135],
    },
    2048: {
      encrypt: [1396, 63, 803, 31],
      decrypt: [1390, 9, 425, 499],
      add: [2, 1, 4],
      scale: [15, 4, 8],
      'add a plaintext': [15, 5],
      'sign and verify': [],
    },
  },
};

export type Protocol =
  | 'multiply'
  | 'divide, approximately'
  | 'divide'
  | 'protocol 1'
  | 'protocol 2'
  | 'protocol 3'
  | 'protocol 4';

/**
 * Tables II and IV. Table II has one figure for the two divisions, without saying which. Protocol 3
 * is its "modified" one, as ours is, and its encrypted addition has no figures.
 */
export const PROTOCOLS: Table<Protocol> = {
  count: 100,
  seconds: {
    1024: {
      multiply: [11, 11, 9],
      'divide, approximately': [],
      divide: [16, 22, 19],
      'protocol 1': [19, 19, 18],
      'protocol 2': [34],
      'protocol 3': [18, 18, 18],
      'protocol 4': [34, 29, 23],
    },
    2048: {
      multiply: [17, 9, 13],
      'divide, approximately': [13, 8, 13],
      divide: [23, 17, 23],
      'protocol 1': [21, 21, 21],
      'protocol 2': [41],
      'protocol 3': [20, 20, 20],
      'protocol 4': [40, 30, 28],
    },
  },
};
