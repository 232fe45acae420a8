import type { BallotWorkers } from '../../board/check.js';
import { type GroupOptions, groupNamed } from '../../core/groups.js';
import type { PieceWorkers } from '../../dlog/assembly.js';
import { MAX_BITS } from '../../dlog/plan.js';
import { type Cancellable, checkCallOptions } from '../../runtime/activity.js';
import { asCount, checkOptions } from '../../runtime/arguments.js';
import { REDIS_OPTIONS, type RedisOptions } from './address.js';
import { Dispatcher, NO_WORKER } from './dispatcher.js';
import { checkRemotely } from './remote-ballots.js';
import { traceRemotely } from './remote-pieces.js';
import { type RemoteTable, remoteTable } from './remote-table.js';

export type { RemoteTable };

/** The options of `connectWorkers`. */
export interface WorkersOptions extends RedisOptions, Cancellable {}

/** The options of `workers.table`. */
export interface RemoteTableOptions extends GroupOptions, Cancellable {
  /** The range to wait for a worker's table to cover. Default: the largest that one has now. */
  bits?: number | undefined;
}

/** The `workers` option of table builds, ballot boxes, tallies and the verifier. */
export interface Workers extends PieceWorkers, BallotWorkers, AsyncDisposable {
  /** Finds a table that the workers hold, for `decrypt(c, { table })`. */
  table(options?: RemoteTableOptions): Promise<RemoteTable>;
  /** Ends running calls with `DISPOSED`. The workers go on. */
  close(): Promise<void>;
}

/**
 * Reaches the `blindsum worker` processes behind a Redis, and resolves once there is one. It holds
 * the process open only while a call is running.
 *
 * @example
 * const workers = await connectWorkers({ redis: 'rediss://10.0.0.5' });
 * await secretKey.decryptMany(totals, { table: await workers.table() });
 */
export async function connectWorkers(options: WorkersOptions): Promise<Workers> {
  checkOptions(options, [...REDIS_OPTIONS, 'signal']);
  checkCallOptions(options);
  const dispatcher = await Dispatcher.open(options, options.signal);
  const close = (): Promise<void> => dispatcher.close();
  try {
    await dispatcher.find((offers) => offers[0], NO_WORKER, options.signal);
  } catch (error) {
    await close();
    throw error;
  }
  return {
    async table(wanted = {}) {
      checkOptions(wanted, ['group', 'security', 'bits', 'signal']);
      checkCallOptions(wanted);
      const { name } = groupNamed(wanted.group, wanted.security);
      const bits =
        wanted.bits === undefined ? undefined : asCount(wanted.bits, 'bits', 1, MAX_BITS);
      return remoteTable(dispatcher, name, bits, wanted.signal);
    },
    tracePieces: (...call) => traceRemotely(dispatcher, ...call),
    checkProofs: (...call) => checkRemotely(dispatcher, ...call),
    batchesAtOnce: () => dispatcher.concurrency('ballots'),
    close,
    [Symbol.asyncDispose]: close,
  };
}
