// What differs between hosts, for Node. platform.ts has the same exports for browsers.
import { readFile } from 'node:fs/promises';
import { availableParallelism, totalmem } from 'node:os';
import threads from 'node:worker_threads';

export function coreCount(): number {
  return availableParallelism();
}

export function memoryBytes(): number {
  try {
    return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  } catch {
    // Deno does not tell without --allow-sys. As in a page, an allocation then fails instead.
    return Number.POSITIVE_INFINITY;
  }
}

export const ADDRESS_SPACE_ADVICE =
  'Node reserves about 10 GB of it for each module and table, however small. If "ulimit -v" or LimitAS sets a limit, lift that, or set NODE_OPTIONS=--disable-wasm-trap-handler (and below 16 GB, call configure({ threads: 1 })). Otherwise dispose of unused tables.';

export function canStartThreads(): boolean {
  return typeof SharedArrayBuffer === 'function';
}

/** The thread gets none of the process's flags, since it would refuse some, such as --input-type. */
export function startThread(script: string): threads.Worker {
  return new threads.Worker(new URL(script), { workerData: 'em-pthread', execArgv: [] });
}

export function baseUrl(): undefined {}

export function readWasm(url: URL): Promise<BufferSource> {
  return readFile(url);
}

export function defer(callback: () => void): void {
  setImmediate(callback);
}
