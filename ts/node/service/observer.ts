// What the service tells of itself: metrics and a log. Both take only names from the configuration,
// codes and counts, and never a text from a request.
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Admission } from '../../http/admission.js';
import type { ServiceLog } from '../../http/logger.js';
import type { ErrorCode } from '../../runtime/errors.js';
import type { Queue } from './queue.js';
import type { ThreadBackend } from './thread-backend.js';

/** What is known of a request, filled in as it is served. */
export interface RequestSummary {
  route: string;
  key?: string;
  /** The token's name. */
  client?: string;
  items?: number;
  code?: ErrorCode;
}

interface Parts {
  backend: ThreadBackend;
  admission: Admission;
  queue: Queue;
}

const SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300];
/** The routes that machines poll all day, which are logged only at the debug level. */
const ROUTINE = ['health', 'metrics'];

function addStates(registry: Registry, { backend, admission, queue }: Parts): void {
  const registers = [registry];
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  const counter = (name: string, help: string, read: () => number): Counter =>
    new Counter({
      name,
      help,
      registers,
      collect() {
        this.reset();
        this.inc(read());
      },
    });
  gauge('blindsum_ready', 'Whether requests are taken.', () =>
    Number(backend.state === 'ready' && !admission.isDraining),
  );
  gauge('blindsum_open_requests', 'Requests being read, waiting or running.', () => admission.open);
  gauge('blindsum_open_request_bytes', 'The size of their bodies.', () => admission.bytes);
  gauge('blindsum_table_bytes', 'The size of the tables, but for built-in ones.', () =>
    Math.max(0, ...Array.from(backend.keys.values(), ({ tableBytes }) => tableBytes)),
  );
  counter('blindsum_worker_crashes_total', 'Workers that were lost.', () => backend.crashes);
  new Gauge({
    name: 'blindsum_jobs',
    help: 'Jobs in the queue.',
    labelNames: ['lane', 'state'],
    registers,
    collect() {
      for (const [lane, { running, waiting }] of Object.entries(queue.lanes)) {
        this.set({ lane, state: 'running' }, running.total);
        this.set({ lane, state: 'waiting' }, waiting.size);
      }
    },
  });
  // prom-client's own metrics of the process start monitors that cannot be stopped.
  gauge('process_resident_memory_bytes', 'Resident memory.', process.memoryUsage.rss);
  counter('process_cpu_seconds_total', 'User and system time, of all threads.', () => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  });
}

export class Observer {
  readonly registry = new Registry();
  readonly #log: ServiceLog;
  readonly #requests = new Counter({
    name: 'blindsum_requests_total',
    help: 'Requests that have ended.',
    labelNames: ['route', 'key', 'client', 'status'],
    registers: [this.registry],
  });
  readonly #items = new Counter({
    name: 'blindsum_items_total',
    help: 'Values that were given out.',
    labelNames: ['route', 'key', 'client'],
    registers: [this.registry],
  });
  readonly #seconds = new Histogram({
    name: 'blindsum_request_duration_seconds',
    help: 'The time to a successful answer, waiting included.',
    labelNames: ['route'],
    buckets: SECONDS,
    registers: [this.registry],
  });

  constructor(log: ServiceLog, parts: Parts) {
    this.#log = log;
    addStates(this.registry, parts);
  }

  record(summary: RequestSummary, status: number, seconds: number): void {
    const { route, key = '', client = '', items } = summary;
    this.#requests.inc({ route, key, client, status });
    if (status === 200) this.#seconds.observe({ route }, seconds);
    if (status === 200 && items) this.#items.inc({ route, key, client }, items);
    const isRoutine = ROUTINE.includes(route) && (status === 200 || status === 503);
    const level = isRoutine ? 'debug' : status < 400 ? 'info' : status === 500 ? 'error' : 'warn';
    // The log omits the duration, which would show the plaintext's size.
    this.#log[level]({ ...summary, status }, 'request');
  }
}
