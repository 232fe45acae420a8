// What a run is narrowed to, and the names of what every scheme does.

export const RUNTIMES = ['node', 'chromium'] as const;
export type Runtime = (typeof RUNTIMES)[number];

/** By the table that shows them. Keys that XOR or multiply have their own methods for some. */
export const OPERATIONS = {
  'keys, encryption and decryption': [
    'generateKeys',
    'encrypt',
    'encryptMany',
    'rerandomize',
    'isZero',
    'decrypt',
    'decryptMany',
  ],
  'computing on ciphertexts': [
    'add',
    'subtract',
    'negate',
    'addPlain',
    'scale',
    'sum',
    'dot',
    'validate',
    'compress',
  ],
} as const;

export const ALL_OPERATIONS = [...Object.values(OPERATIONS).flat(), 'sizes' as const];
export type Operation = (typeof ALL_OPERATIONS)[number];

/** The column under which each of those other methods stands. */
export const COUNTERPARTS: Record<string, Operation> = {
  xor: 'add',
  multiply: 'add',
  divide: 'subtract',
  xorPlain: 'addPlain',
  multiplyPlain: 'addPlain',
  power: 'scale',
  combine: 'sum',
};

export interface Selection {
  /** Labels of variants. */
  variants: string[];
  operations: Operation[];
  runtimes: Runtime[];
}

export type Section = (selection: Selection) => Promise<void>;
