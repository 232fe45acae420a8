// Text in from files or pipes, without holding it all.
import { fstatSync, statSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { invalid } from '../../core/failures.js';
import { aborted } from '../../runtime/abort.js';
import { BlindsumError } from '../../runtime/errors.js';
import { fileError, readChunks } from '../files.js';
import { decodeSource } from '../text.js';
import { signal } from './terminal.js';

const STDIN = '-';
const PIECE_BYTES = 256 * 1024;

export interface Source {
  name: string;
  chunks: AsyncIterable<Uint8Array>;
}

/** 0 if it is not known, as for a pipe. */
export function sizeOf(path = STDIN): number {
  try {
    return (path === STDIN ? fstatSync(0) : statSync(path)).size;
  } catch {
    return 0; // reading it will say why
  }
}

function standardInput(): AsyncIterable<Uint8Array> {
  if (process.stdin.isTTY) {
    const problem = 'There is nothing to read.';
    throw new BlindsumError('INVALID_ARGUMENT', problem, 'Name a file, or pipe one in.');
  }
  return addAbortSignal(signal, process.stdin);
}

/** The named files, or standard input. Progress is by bytes read, where their total is known. */
export function openSources(paths: string[], onProgress: (fraction: number) => void): Source[] {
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
          if (done <= total) onProgress(done / total);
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

/** The text of a file that is no table. It is UTF-8, unless a shell has saved it with a byte order mark. */
export async function* readText(source: Source): AsyncGenerator<string> {
  for await (const text of decodeSource(source)) {
    if (text.includes('\ufffd')) {
      const problem = `${source.name} is not valid UTF-8 text.`;
      throw invalid(problem, 'Save it as UTF-8, or get it again.');
    }
    yield text;
  }
}
