// The most that a second thread can give on this machine just now: the same work in two workers that
// share nothing. Cores that are hyperthreads, or that serve other tenants, give less than 2×.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type Entrant, entrant, repeat, sized } from './timing.js';

const HALF = sized(5000, 500);
const PROGRAM = `
  const { parentPort } = require('node:worker_threads');
  const key = (async () => {
    (await import(${JSON.stringify(import.meta.resolve('blindsum'))})).configure({ threads: 1 });
    return (await import(${JSON.stringify(import.meta.resolve('blindsum/elgamal'))})).generateKeys();
  })();
  parentPort.on('message', async (count) => {
    await (await key).publicKey.encryptMany(new Array(count).fill(1));
    parentPort.postMessage(0);
  });`;

async function encryptIn(worker: Worker, count: number): Promise<void> {
  worker.ref();
  worker.postMessage(count);
  await once(worker, 'message');
  worker.unref();
}

export function ceiling(): Record<string, Entrant> {
  const start = (): Worker => new Worker(PROGRAM, { eval: true, execArgv: [] });
  const [first, second] = [start(), start()];
  const both = (): Promise<unknown> =>
    Promise.all([encryptIn(first, HALF), encryptIn(second, HALF)]);
  return {
    'ceiling/1': entrant(repeat(21), () => encryptIn(first, 2 * HALF), 2 * HALF),
    'ceiling/2': entrant(repeat(21), both, 2 * HALF),
  };
}
