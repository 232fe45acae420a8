// Text out to a file or to standard output, without holding it all.
import { pipeline } from 'node:stream/promises';
import { fileError, writeAtomically } from '../files.js';
import type { OutputOptions } from './options.js';
import { clearBar } from './terminal.js';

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
    // A reader such as `head` has had enough.
    if (cause.code !== 'EPIPE') throw fileError('write', 'standard output', cause);
  });
}
