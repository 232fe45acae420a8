// Reading a file from pieces of any size, straight into place.
import { unlessAborted } from '../runtime/abort.js';
import { asBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError, describeCause } from '../runtime/errors.js';

/** Bytes in pieces of any size, such as a file's stream. */
export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

interface NodeStream {
  on(event: 'error', listener: () => void): unknown;
  destroy(): unknown;
}

const isNodeStream = (source: unknown): source is NodeStream =>
  ['on', 'destroy'].every((method) => typeof Object(source)[method] === 'function');

/**
 * Runs `read`, which takes the sources in turn. A stream of Node's opens its file at once, and an
 * error that nobody hears ends the process. So it is held until its turn, and closed if none comes.
 */
export async function withSources<T>(
  sources: readonly unknown[],
  read: () => Promise<T>,
): Promise<T> {
  const streams = sources.filter(isNodeStream);
  for (const stream of streams) stream.on('error', () => {});
  try {
    return await read();
  } finally {
    for (const stream of streams) stream.destroy();
  }
}

export class ChunkReader {
  readonly #chunks: AsyncGenerator<Uint8Array>;
  readonly #signal: AbortSignal | undefined;
  #rest: Uint8Array = new Uint8Array();

  /** No wait outlasts `signal`, even if the source has stalled. Messages call the source `name`. */
  constructor(chunks: Chunks, signal?: AbortSignal, name = 'The input') {
    if (
      typeof chunks !== 'object' ||
      chunks === null ||
      !(Symbol.asyncIterator in chunks || Symbol.iterator in chunks)
    ) {
      throw wrongType('chunks', 'an iterable of Uint8Arrays', chunks);
    }
    this.#signal = signal;
    this.#chunks = (async function* () {
      try {
        yield* chunks;
      } catch (cause) {
        if (cause instanceof BlindsumError) throw cause;
        const problem = `${name} could not be read: ${describeCause(cause)}.`;
        throw new BlindsumError('UNAVAILABLE', problem, { cause });
      }
    })();
  }

  /** At least one byte and at most `limit`, or none at the end. They are good until the next call. */
  async next(limit: number): Promise<Uint8Array> {
    while (this.#rest.length === 0) {
      const { done, value } = await unlessAborted(this.#chunks.next(), this.#signal);
      if (done) return this.#rest;
      this.#rest = asBytes(value, 'A chunk');
    }
    const piece = this.#rest.subarray(0, limit);
    this.#rest = this.#rest.subarray(piece.length);
    return piece;
  }

  /** `length` bytes, or fewer at the end. */
  async read(length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(length);
    for (let filled = 0; filled < length; ) {
      const piece = await this.next(length - filled);
      if (piece.length === 0) return bytes.subarray(0, filled);
      bytes.set(piece, filled);
      filled += piece.length;
    }
    return bytes;
  }

  /** Closes a source that has been read from. A stalled one closes when it next gives a chunk. */
  async close(): Promise<void> {
    await unlessAborted(this.#chunks.return(undefined), this.#signal).catch(() => {});
  }
}
