// A ballot box's log in one file.
import { constants, type FileHandle, open, realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { BallotLog } from '../board/log.js';
import { ChunkReader } from '../core/chunk-reader.js';
import { checkCallOptions } from '../runtime/activity.js';
import { asBytes, asCount, asList, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, invalid, unavailable } from '../runtime/errors.js';
import { Mutex } from '../runtime/mutex.js';
import { fileError, readChunks, syncFolder, writeAt } from './files.js';
import { type LockOptions, lock } from './lock.js';
import { damaged, frame, LOG_HEADER, MAX_ENTRY_BYTES, unframe } from './log-format.js';
import { asPath, type FilePath } from './path.js';

/** The options of `fileLog`. */
export type FileLogOptions = LockOptions;

/** A ballot log in a file, as `fileLog` returns it. */
export interface FileLog extends BallotLog {
  append(entries: readonly Uint8Array[], length?: number): Promise<boolean>;
  read(): AsyncIterable<Uint8Array>;
  /** Waits for appends, and releases the file's lock. */
  close(): Promise<void>;
}

interface LockedFile {
  file: FileHandle;
  release(): Promise<void>;
  /** The offset at which the durable entries end. */
  end: number;
  /** How many they are. */
  length: number;
  /** Whether a failed append may have left bytes past `end`. */
  isTorn: boolean;
}

async function sizeWithoutZeros(file: FileHandle): Promise<number> {
  const buffer = Buffer.alloc(2 ** 16);
  for (let { size } = await file.stat(); size > 0; size -= buffer.length) {
    const from = Math.max(0, size - buffer.length);
    const { bytesRead } = await file.read(buffer, 0, size - from, from);
    const last = buffer.subarray(0, bytesRead).findLastIndex(Boolean);
    if (last >= 0) return from + last + 1;
  }
  return 0;
}

/** Checks every entry, cuts off a torn one, and says what is left. */
async function recover(file: FileHandle, path: string): Promise<{ end: number; length: number }> {
  if ((await file.stat()).size === 0) await writeAt(file, LOG_HEADER, 0);
  const size = await sizeWithoutZeros(file);
  let [end, length] = [LOG_HEADER.length, 0];
  for await (const next of unframe(new ChunkReader(readChunks(path)), size, path))
    [end, length] = [next.end, length + 1];
  await file.truncate(end);
  // A killed writer may have left whole entries that are not yet durable.
  await file.sync();
  await syncFolder(dirname(path));
  return { end, length };
}

async function openLocked(path: string, options: FileLogOptions): Promise<LockedFile> {
  const file = await open(path, constants.O_RDWR | constants.O_CREAT);
  let release: LockedFile['release'] | undefined;
  try {
    if (!(await file.stat()).isFile())
      throw invalid(`${path} is a device or a pipe.`, 'Name a file.');
    release = await lock(await realpath(path), options);
    return { file, release, ...(await recover(file, path)), isTorn: false };
  } catch (error) {
    await file.close();
    await release?.();
    throw error;
  }
}

async function extend(locked: LockedFile, entries: Uint8Array[], path: string): Promise<void> {
  const { file, end } = locked;
  if (locked.isTorn) await file.truncate(end);
  const { size, nlink } = await file.stat();
  if (size !== end || nlink === 0) {
    const problem = `${path} was changed or removed by something that ignores its lock.`;
    throw unavailable(problem, 'Stop that, and open it again.');
  }
  const bytes = frame(entries, end);
  locked.isTorn = true;
  await writeAt(file, bytes, end);
  await file.sync();
  locked.isTorn = false;
  locked.end += bytes.length;
  locked.length += entries.length;
}

/**
 * A durable log for `BallotBox`. On first use it makes the file if there is none, locks it until
 * `close` or the end of the process, and drops an entry that a crash has torn. It refuses damage.
 *
 * @example
 * const log = fileLog('ballots.log');
 * const box = await BallotBox.open(election, log);
 */
export function fileLog(location: FilePath, options: FileLogOptions = {}): FileLog {
  const path = resolve(asPath(location));
  checkOptions(options, ['waitMs', 'signal']);
  const { signal, waitMs: wait } = options;
  const waitMs = wait === undefined ? wait : asCount(wait, 'waitMs', 0, Number.MAX_SAFE_INTEGER);
  if (!signal?.aborted) checkCallOptions({ signal }); // an aborted signal fails the first use
  let locked: LockedFile | undefined;
  let closing: Promise<void> | undefined;
  const mutex = new Mutex();

  async function withFile<T>(work: (locked: LockedFile) => Promise<T> | T): Promise<T> {
    if (closing) throw new BlindsumError('DISPOSED', 'The log was closed.', 'Open it again.');
    return mutex
      .run(async () => {
        locked ??= await openLocked(path, { waitMs, signal });
        return work(locked);
      })
      .catch((cause) => Promise.reject(fileError('write', path, cause)));
  }

  return {
    async append(entries, length) {
      const list = asList(entries, 'entries');
      for (const entry of list)
        asCount(asBytes(entry, 'An entry').length, "An entry's length", 0, MAX_ENTRY_BYTES);
      return withFile(async (own) => {
        if (length !== undefined && length !== own.length) return false;
        await extend(own, list, path);
        return true;
      });
    },
    async *read() {
      const size = await withFile(({ end }) => end);
      let reached = LOG_HEADER.length;
      for await (const { entry, end } of unframe(new ChunkReader(readChunks(path)), size, path)) {
        reached = end;
        yield entry;
      }
      if (reached !== size) throw damaged(path, reached);
    },
    close() {
      closing ??= mutex
        .run(() => locked?.file.close().finally(locked.release))
        .catch((cause) => Promise.reject(fileError('write', path, cause)));
      return closing;
    },
  };
}
