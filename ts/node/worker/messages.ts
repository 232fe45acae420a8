// What passes between a worker's thread and its caller.
import type { Bounds } from '../../core/search.js';
import type { TablePlan } from '../../dlog/layout.js';
import type { TableOptions } from '../../dlog/plan.js';
import type { CheckedEvidence } from '../../proofs/evidence.js';
import { BlindsumError, describeCause, type ErrorRecord } from '../../runtime/errors.js';
import type { RedisOptions } from '../jobs/address.js';

export interface Setup {
  /** A path, or the bytes of a key. */
  key: string | Uint8Array | undefined;
  passphrase: Uint8Array | undefined;
  insecure: boolean;
  table: string | TableOptions | undefined;
  threads: number;
  simd: boolean;
  /** With this the table is not loaded, and only says what the workers there must have. */
  redis?: RedisOptions | undefined;
}

export interface Loaded {
  publicKey: Uint8Array | undefined;
  /** Whether decryption searches the table. */
  usesTable: boolean;
  /** What decryption covers. */
  bits: number;
  table: TablePlan;
  /** The built-in table of a key's second group, if it has one. */
  otherTable: TablePlan | undefined;
  /** Of all the tables that the thread has loaded so far, leaving out the built-in ones. */
  tableBytes: number;
}

export interface Search {
  action: 'decrypt' | 'solve';
  items: Uint8Array[];
  bounds: Bounds;
  evidence: CheckedEvidence | undefined;
}

export interface Answer {
  action: 'answer';
  message: Uint8Array;
}

/** A thread may hold several keys, each under a name. */
export type Request =
  | ({ name: string } & (Search | Answer | { action: 'load'; setup: Setup } | { action: 'export' }))
  | { action: 'close' };

export type ToWorker = { id: number } & (Request | { action: 'abort' });

export type FromWorker = { id: number } & (
  | { progress: number }
  | { result: unknown }
  | { error: ErrorRecord }
);

/** Whatever a worker has thrown, as an error that can pass to its caller. */
export function failureOf(error: unknown): BlindsumError {
  if (error instanceof BlindsumError) return error;
  return new BlindsumError('UNAVAILABLE', `The worker failed: ${describeCause(error)}.`);
}
