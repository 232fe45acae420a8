import type { Bytes } from '../runtime/arguments.js';
import { copied, type Engine } from '../runtime/engine.js';

export const SHA256_BYTES = 32;

/** Hashes in WebAssembly, since `crypto.subtle` is async and missing from plain HTTP pages. */
export function sha256(engine: Engine, message: Uint8Array): Bytes {
  return engine.call({
    operation: 'sha256',
    inputs: [message],
    output: SHA256_BYTES,
    read: copied,
  });
}
