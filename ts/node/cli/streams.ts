// Reads files and pipes as streams, so that none has to fit in memory.
import { fstatSync, statSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { aborted } from '../../runtime/abort.js';
import { invalid } from '../../runtime/errors.js';
import { fileError, readChunks } from '../files.js';
import type { Source } from '../text.js';
import { signal } from './terminal.js';

const STDIN = '-';
const PIECE_BYTES = 256 * 1024;

/** The size of a file in bytes, or 0 if that is not known, as for a pipe. */
export function sizeOf(path = STDIN): number {
  try {
    return (path === STDIN ? fstatSync(0) : statSync(path)).size;
  } catch {
    return 0; // reading it will say why
  }
}

function standardInput(): AsyncIterable<Uint8Array> {
  if (process.stdin.isTTY)
    throw invalid('There is nothing to read.', 'Name a file, or pipe one in.');
  return addAbortSignal(signal, process.stdin);
}

/** Opens the named files, or standard input. Progress is by bytes read, where their total is known. */
export function openSources(paths: string[], onProgress?: (fraction: number) => void): Source[] {
  const names = paths.length > 0 ? paths : [STDIN];
  const total = names.reduce((sum, path) => sum + sizeOf(path), 0);
  let done = 0;
  async function* chunks(path: string): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of path === STDIN ? standardInput() : readChunks(path)) {
        for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
          signal.throwIfAborted();
          const piece = chunk.subarray(at, at + PIECE_BYTES);
          yield piece;
          done += piece.length;
          if (done <= total) onProgress?.(done / total);
        }
      }
    } catch (cause) {
      throw signal.aborted ? aborted(signal) : fileError('read', path, cause);
    }
  }
  return names.map((path) => ({
    name: path === STDIN ? 'standard input' : path,
    chunks: chunks(path),
  }));
}

/** Opens one file, or standard input if there is no path. */
export function sourceOf(
  path: string | undefined,
  onProgress?: (fraction: number) => void,
): Source {
  return openSources(path === undefined ? [] : [path], onProgress)[0] as Source;
}
