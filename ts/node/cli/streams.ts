// Text in from files or pipes, without holding it all.
import { isUtf8 } from 'node:buffer';
import { fstatSync, statSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { encodingOf } from '../../core/text.js';
import { ChunkReader } from '../../dlog/chunks.js';
import { aborted } from '../../runtime/activity.js';
import { BlindsumError } from '../../runtime/errors.js';
import { fileError, readChunks } from '../files.js';
import { signal } from './terminal.js';

const STDIN = '-';
const PIECE_BYTES = 256 * 1024;

/** Fixed-width exports fill cells up with NULs. A crash leaves more, or at the file's end. */
const PADDING = /(?<!\0)\0{1,255}(?=[,;\t|"\r\n])/g;
/** A line that comes along when a file is copied from Markdown. */
export const CODE_FENCE = /^```\w*\s*$/;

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
  if (process.stdin.isTTY)
    throw new BlindsumError(
      'INVALID_ARGUMENT',
      'There is nothing to read. Name a file, or pipe one in.',
    );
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

/** Spreadsheets on Windows save their own code page, unless told otherwise. */
function guessEncoding(start: Uint8Array): string {
  const marked = encodingOf(start);
  if (marked !== 'utf-8') return marked;
  const wholeLines = start.subarray(
    0,
    start.length < PIECE_BYTES ? undefined : start.lastIndexOf(10) + 1,
  );
  return isUtf8(wholeLines) ? marked : 'windows-1252';
}

/** A source as text. The first piece holds its first 256 kB, to judge the rest by. */
export async function* readText({ name, chunks }: Source): AsyncGenerator<string> {
  const reader = new ChunkReader(chunks, signal);
  try {
    let bytes = await reader.read(PIECE_BYTES);
    const decoder = new TextDecoder(guessEncoding(bytes));
    let nuls = ''; // those that end a piece, until the next shows whether they are padding
    for (; bytes.length > 0; bytes = await reader.next(PIECE_BYTES)) {
      const text = (nuls + decoder.decode(bytes, { stream: true })).replace(PADDING, '');
      const end = text.includes('\0') ? text.indexOf('\0') : text.length;
      nuls = text.slice(end);
      if (!/^\0{0,255}$/.test(nuls)) break;
      yield text.slice(0, end);
    }
    if (nuls) {
      throw new BlindsumError(
        'INVALID_ARGUMENT',
        `${name} is not a text file. If it is a spreadsheet, save it as CSV in UTF-8.`,
      );
    }
    yield decoder.decode();
  } finally {
    await reader.close();
  }
}
