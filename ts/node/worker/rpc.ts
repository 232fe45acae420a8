// Calls between a worker's thread and its owner, in both directions.
import type { MessagePort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';

const transfers = new WeakMap<object, Uint8Array[]>();

/** Marks an argument so that sending it moves these bytes and leaves no copy behind. */
export function transfer<T extends object>(value: T, moved: Uint8Array[]): T {
  transfers.set(value, moved);
  return value;
}

/** Serves `local` to the other end of the port, and gives that end's functions. */
export function openRpc<Remote extends object>(
  port: MessagePort | Worker,
  local: object,
): BirpcReturn<Remote, object> {
  return createBirpc<Remote, object>(local, {
    post(message: object) {
      const values = Object.values(message).flat();
      const moved = values.flatMap((value) => transfers.get(value) ?? []);
      const buffers = moved.map(({ buffer }) => buffer as ArrayBuffer);
      port.postMessage(message, buffers);
    },
    on: (listener) => void port.on('message', listener),
    timeout: -1,
  });
}
