// What passes between a worker's thread and its caller.
import type { TablePlan } from '../../dlog/layout.js';
import type { TableOptions } from '../../dlog/plan.js';
import type { Search } from '../../proofs/remote-decryptor.js';
import type { CloneableError } from '../../runtime/errors.js';
import type { RedisOptions } from '../jobs/address.js';

/** How to load one key and its table. */
export interface Setup {
  /** A path, or the bytes of a key. */
  key: string | Uint8Array | undefined;
  passphrase: Uint8Array | undefined;
  insecure: boolean;
  table: string | TableOptions | undefined;
  threads: number;
  simd: boolean;
  /** The Redis whose workers search. `table` then only says which table they must have. */
  redis?: RedisOptions | undefined;
}

/** What is public about a key and a table that have loaded. */
export interface Loaded {
  publicKey: Uint8Array | undefined;
  /** Whether decryption searches the table. */
  usesTable: boolean;
  /** Decryption finds every value below 2^bits. */
  bits: number;
  table: TablePlan;
  /** The built-in table of 32 bits, if `table` is the ready one that is searched after it. */
  firstTable: TablePlan | undefined;
  /** The built-in table of a key's second group, if it has one. */
  otherTable: TablePlan | undefined;
  /** The size of all the tables that the thread has loaded so far, without the built-in ones. */
  tableBytes: number;
}

/** What the thread can be asked to do with one of its keys. */
export interface Operations {
  load: { input: Setup; output: Loaded };
  search: { input: Search; output: bigint[] };
  /** The key holder's reply to one message of an evaluator. */
  answer: { input: Uint8Array; output: Uint8Array<ArrayBuffer> };
  exportKey: { input: undefined; output: Uint8Array | undefined };
}

export type Operation = keyof Operations;
export type Input<K extends Operation> = Operations[K]['input'];
export type Output<K extends Operation> = Operations[K]['output'];

/** The functions that the thread serves. A thread may hold several keys, each under a name. */
export interface ThreadFunctions {
  /** Starts a call, which ends with `resolve` or `reject` of the owner. */
  run(id: number, operation: Operation, keyName: string, input: unknown): void;
  abort(id: number): void;
  /** Aborts every call, and wipes the keys. */
  close(): Promise<void>;
}

/** The functions that the thread's owner serves. */
export interface OwnerFunctions {
  progress(id: number, fraction: number): void;
  resolve(id: number, output: unknown): void;
  /** An error travels as plain data, since a structured clone would drop its code, path and hint. */
  reject(id: number, error: CloneableError): void;
}
