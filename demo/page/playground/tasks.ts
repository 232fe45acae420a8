// What passes between the page and its worker.
import type { Needs, Recommendation } from 'blindsum';
import type { TableOptions } from 'blindsum/dlog';

export interface Setting {
  scheme: string;
  options: object;
  table?: TableOptions | undefined;
}

export interface Values {
  values: bigint[];
  /** Under BGN, what each value is multiplied by. These are encrypted too. */
  factors: bigint[];
}

export interface Trial {
  /** What was computed, such as "sum". */
  name: string;
  fingerprint: string;
  /** The values, and then the factors. */
  ciphertexts: Uint8Array[];
  combined: Uint8Array;
  decrypted: bigint;
  /** The result as it is worked out in the clear. */
  expected: bigint;
  encryptMs: number;
  decryptMs: number;
}

export interface Figures {
  keyMs: number;
  encryptMs: number;
  combineMs: number;
  decryptMs: number;
  /** The bytes of a ciphertext, compressed where the scheme can do that. */
  ciphertextBytes: number;
  publicKeyBytes: number;
}

export interface Tasks {
  schemes: { input: undefined; output: string[] };
  recommend: { input: Needs; output: Recommendation };
  capabilities: { input: undefined; output: { simd: boolean; threads: number } };
  trial: { input: Setting & Values; output: Trial };
  measure: { input: Setting; output: Figures };
}

export type Task = {
  [Name in keyof Tasks]: { name: Name; input: Tasks[Name]['input'] };
}[keyof Tasks];

export type Reply = { step: string } | { output: unknown } | { failure: string };
