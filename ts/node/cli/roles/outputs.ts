// Output files and folders, which are checked before a step that is slow or cannot be taken back.
import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { aborted } from '../../../runtime/abort.js';
import { invalid } from '../../../runtime/errors.js';
import { checkWritable, fileError, syncFolder } from '../../files.js';
import type { OutputOptions } from '../options.js';
import { signal } from '../terminal.js';

export async function checkOutput({ out, force }: OutputOptions): Promise<void> {
  if (out !== undefined && out !== '-') await checkWritable(out, { overwrite: force });
}

const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true });

/** Makes a folder and fills it. A failure leaves none. */
export async function fillNewFolder(
  folder: string,
  mode: number,
  fill: () => Promise<void>,
): Promise<void> {
  await mkdir(folder, { mode }).catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === 'EEXIST'
      ? invalid(`${folder} exists already, and is never overwritten.`, 'Name a new folder.')
      : fileError('write', folder, cause);
  });
  try {
    await syncFolder(dirname(folder));
    await fill();
  } catch (cause) {
    await remove(folder);
    throw fileError('write', folder, cause);
  }
}

export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'blindsum-')).catch((cause) =>
    Promise.reject(fileError('write', tmpdir(), cause)),
  );
  // After Ctrl-C the process may end before the ballots in flight do.
  const removeNow = (): void => {
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // It is tried again below.
    }
  };
  signal.addEventListener('abort', removeNow);
  try {
    return await work(folder);
  } catch (error) {
    throw signal.aborted ? aborted(signal) : error;
  } finally {
    signal.removeEventListener('abort', removeNow);
    await remove(folder);
  }
}
