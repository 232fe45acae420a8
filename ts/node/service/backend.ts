// All that the routes know of where work is done.
import { BlindsumError } from '../../runtime/errors.js';
import type { LoadedKey } from '../worker/link.js';
import type { Answer, Search } from '../worker/messages.js';

/** Only `stopped` is final: it has closed, or could not load at the start. */
export type BackendState = 'loading' | 'ready' | 'restarting' | 'stopped';

/**
 * A job is plain data, and names its key without holding it. It may be aborted and run again, so it
 * must have no effect but its result.
 */
export interface Backend {
  readonly state: BackendState;
  /** Settles when every key and table has loaded for the first time, or one has failed to. */
  readonly ready: Promise<void>;
  /** What is public about each key. Complete once the state has been `ready`. */
  readonly keys: ReadonlyMap<string, LoadedKey>;
  /** The times that a worker was lost. */
  readonly crashes: number;
  search(name: string, job: Search, signal: AbortSignal): Promise<bigint[]>;
  answer(name: string, job: Answer, signal: AbortSignal): Promise<Uint8Array>;
  /** Ends running jobs with `DISPOSED`, and wipes the keys. */
  close(): Promise<void>;
}

const EXCUSES: Partial<Record<BackendState, string>> = {
  loading: 'The keys and tables are still loading. Try again shortly.',
  restarting: 'The worker was lost, and is being replaced. Try again shortly.',
};

export function unavailable(state: BackendState): BlindsumError {
  const forGood =
    'The service has closed, or could not load a key or a table. It needs restarting.';
  return new BlindsumError('UNAVAILABLE', EXCUSES[state] ?? forGood);
}
