// What stores and logs hold, so that it can be saved.
import { Readable } from 'node:stream';

export function openStore() {
  const entries = {};
  return {
    entries,
    get: (name) => entries[name]?.slice(),
    add(name, bytes) {
      entries[name] ??= new Uint8Array(bytes);
    },
  };
}

export const entriesOf = (log) => Readable.from(log.read()).toArray();
