// Writes text to a file or to standard output. Output that was cut short never ends in status 0.
import { closeSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { fileError, writeAtomically } from '../files.js';
import type { OutputOptions } from './options.js';
import { clearBar, printError } from './terminal.js';

const STDOUT = 1;
/** What a shell reports of any program whose reader has left. */
const BROKEN_PIPE_STATUS = 128 + (constants.signals.SIGPIPE ?? 13);

/** Turns a failed write into a failing exit status, even for `console.log` and `--help`, which ignore it. */
export function guardStandardOutput(): void {
  const stdout: Writable = process.stdout;
  const isFile = !(stdout instanceof Socket);
  let failure: NodeJS.ErrnoException | undefined;
  if (isFile) {
    // Node writes to a file once, and drops whatever did not fit. `writeFileSync` writes the rest.
    stdout._write = (chunk: Uint8Array, _, done) => {
      try {
        writeFileSync(STDOUT, chunk);
      } catch (cause) {
        failure ??= cause as Error;
      }
      done(failure);
    };
  }
  stdout.on('error', (cause: NodeJS.ErrnoException) => {
    if (cause.syscall === 'write') failure ??= cause;
  });
  process.on('exit', (status) => {
    if (status !== 0) return;
    failure ??= stdout.errored ?? undefined; // `--help` exits before the event comes
    try {
      if (isFile) closeSync(STDOUT); // a network's file system may report a full disk only here
    } catch (cause) {
      failure ??= cause as Error;
    }
    if (failure?.code === 'EPIPE') {
      process.exitCode = BROKEN_PIPE_STATUS;
    } else if (failure) {
      printError(fileError('write', 'standard output', failure));
      process.exitCode = 1;
    }
  });
}

/** Writes to `--out`, or to standard output. */
export async function writeText(
  pieces: Iterable<string> | AsyncIterable<string>,
  { out, force, secret = false }: OutputOptions & { secret?: boolean },
): Promise<void> {
  if (out !== undefined && out !== '-')
    return writeAtomically(out, pieces, { overwrite: force, secret });
  async function* pastBar(): AsyncGenerator<string> {
    for await (const piece of pieces) {
      if (process.stdout.isTTY) clearBar();
      yield piece;
    }
  }
  await pipeline(pastBar, process.stdout, { end: false }).catch((cause: NodeJS.ErrnoException) => {
    // A reader such as `head` has had enough. The exit status says so, with no message.
    if (cause.code !== 'EPIPE') throw fileError('write', 'standard output', cause);
  });
}

export const printLines = (...lines: string[]): Promise<void> =>
  writeText([`${lines.join('\n')}\n`], {});
