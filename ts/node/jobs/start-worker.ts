import { DlogTable } from '../../dlog/table.js';
import { readLogger, type ServiceLog } from '../../http/logger.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asList, checkOptions } from '../../runtime/arguments.js';
import type { FilePath } from '../path.js';
import { openTable } from '../table-file.js';
import { asSeconds, type RedisOptions } from './address.js';
import { Consumer } from './consumer.js';
import { tableNameOf } from './protocol.js';

/** The options of `startWorker`. */
export interface JobWorkerOptions extends Pick<RedisOptions, 'redis' | 'workerKey'>, CallOptions {
  /** The tables to serve beside the built-in ones. A `DlogTable` stays its owner's to dispose of. */
  tables?: Iterable<FilePath | DlogTable> | undefined;
  /** How many seconds the worker may be silent before others take over its jobs. Default: 10. */
  stallSeconds?: number | undefined;
  /** Where to log, such as a logger of pino. Default: nothing is logged. */
  log?: ServiceLog | undefined;
}

/** What `startWorker` gives. */
export interface JobWorker extends AsyncDisposable {
  /** Takes no more jobs, and leaves to others those that it cannot end within a second. */
  close(): Promise<void>;
}

const DEFAULT_STALL_SECONDS = 10;

/**
 * What `blindsum worker` runs. It resolves once the tables are loaded, and then does jobs from
 * Redis, on the threads that `configure` allows, until it is closed. `signal` is for the start.
 *
 * @example
 * const worker = await startWorker({ redis: 'rediss://10.0.0.5', tables: ['48.table'] });
 */
export async function startWorker(options: JobWorkerOptions): Promise<JobWorker> {
  checkOptions(options, ['redis', 'workerKey', 'tables', 'stallSeconds', 'log', ...CALL_OPTIONS]);
  const sources = asList(options.tables ?? [], 'tables');
  const stallMs = 1000 * asSeconds(options.stallSeconds ?? DEFAULT_STALL_SECONDS, 'stallSeconds');
  const log = readLogger(options.log);

  const opened: DlogTable[] = [];
  let consumer: Consumer | undefined;
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= Promise.resolve(consumer?.close()).finally(() => {
      for (const table of opened) table.dispose();
    });
    return closing;
  };
  try {
    await Activity.run(options, async (activity) => {
      // Connect first, since the tables can take minutes to load.
      consumer = await Consumer.open(options, stallMs, log);
      const tables = new Map<string, DlogTable>();
      for (const source of sources) {
        const table =
          source instanceof DlogTable
            ? source
            : await openTable(source, activity.delegate(1 / sources.length));
        if (table !== source) opened.push(table);
        tables.set(tableNameOf(DlogTable.searcherOf(table).plan), table);
      }
      await consumer.start(tables);
      const shown = Array.from(tables.values(), ({ group, bits }) => ({ group, bits }));
      log.info({ tables: shown }, 'ready');
    });
  } catch (error) {
    await close();
    throw error;
  }
  return { close, [Symbol.asyncDispose]: close };
}
