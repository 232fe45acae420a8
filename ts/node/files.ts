// Reading and writing files, with failures as BlindsumErrors.
import { readFileSync, statSync } from 'node:fs';
import {
  access,
  constants,
  type FileHandle,
  link,
  open,
  readdir,
  readFile,
  realpath,
  rename,
  rm,
  stat,
} from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { ChunkReader } from '../core/chunk-reader.js';
import { MAX_KEY_FILE_BYTES } from '../core/key-source.js';
import { BlindsumError, describeCause, invalid } from '../runtime/errors.js';
import { claimantOf, newClaim } from './claims.js';
import { logVersionOf } from './log-format.js';
import { holdsSecretText, secretIn } from './secrets.js';
import { isBoardDatabase, SQLITE_HEADER_BYTES } from './sqlite-header.js';

const CHUNK_BYTES = 2 ** 20;
/**
 * Reading a file of this size synchronously takes less time than one round trip to Node's pool of
 * threads.
 */
const SMALL_FILE_BYTES = 2 ** 16;

const CANNOT_SYNC = ['EACCES', 'EINVAL', 'EISDIR', 'ENOTSUP', 'EPERM'];

// The problem and the hint for each fault that the caller can mend. Any other fault is the system's.
const PATH_FAULTS: Record<string, [problem: string, hint: string]> = {
  ENOENT: ['there is no such file or folder', 'Check the path.'],
  ENOTDIR: ['part of the path is not a folder', 'Check the path.'],
  ENAMETOOLONG: ['the name is too long', 'Check the path.'],
  EISDIR: ['it is a folder', 'Name a file.'],
  EACCES: ['permission is denied', 'Check who owns it.'],
  EEXIST: [
    'it exists already',
    'Choose another name, or ask to overwrite it (--force, or `overwrite` in code).',
  ],
};

export function fileError(verb: 'read' | 'write', path: string, cause: unknown): BlindsumError {
  if (cause instanceof BlindsumError) return cause;
  const [fault, hint] = PATH_FAULTS[(cause as NodeJS.ErrnoException).code ?? ''] ?? [];
  const shown = holdsSecretText(path) ? 'a path that looks like the text of a key' : path;
  const problem = `Could not ${verb} ${shown}: ${fault ?? describeCause(cause).replaceAll(path, () => shown)}.`;
  const details = { hint, ...(shown === path && { cause }) };
  return new BlindsumError(fault ? 'INVALID_ARGUMENT' : 'UNAVAILABLE', problem, details);
}

/**
 * Reads a file or a pipe from start to end. Every chunk is in the same buffer, which is wiped at
 * the end.
 */
export async function* readChunks(path: string): AsyncGenerator<Uint8Array> {
  let buffer: Uint8Array | undefined;
  let file: FileHandle | undefined;
  try {
    const facts = statSync(path);
    if (facts.isFile() && facts.size > 0 && facts.size <= SMALL_FILE_BYTES) {
      const bytes = readFileSync(path);
      buffer = new Uint8Array(bytes); // a small Buffer shares its memory with others
      bytes.fill(0);
      yield buffer;
      return;
    }
    buffer = new Uint8Array(CHUNK_BYTES);
    file = await open(path);
    for (;;) {
      const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, null);
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  } catch (cause) {
    throw fileError('read', path, cause);
  } finally {
    buffer?.fill(0);
    await file?.close();
  }
}

/** The first `length` bytes of a file, or all of it if it is shorter. */
export function readStart(path: string, length: number): Promise<Uint8Array> {
  const reader = new ChunkReader(readChunks(path));
  return reader.read(length).finally(() => reader.close());
}

export interface WriteOptions {
  overwrite?: boolean | undefined;
  /** Makes the file readable by its owner alone. */
  secret?: boolean;
  /** Whether the content is a key. Nothing else may replace a secret key, whose loss is permanent. */
  isKey?: boolean;
}

async function secretAt(path: string): Promise<string | undefined> {
  const bytes = await readFile(path).catch(() => new Uint8Array());
  try {
    return secretIn(bytes);
  } finally {
    bytes.fill(0);
  }
}

/** The names of the store entries that record what a trustee or a key holder has committed to. */
const STORE_ENTRY_NAME =
  /^(election-[a-z]+-[0-9a-f]{64}|auction-[0-9a-f]{64}-[a-z]+|key-[0-9a-f]{16}-[a-z0-9-]+|board-[0-9a-f]{64})$/;

/**
 * Whether a file is a ballot log, a database of boards or a store entry: the only record of what
 * was submitted, or of what a party has signed.
 */
async function isDurableState(path: string): Promise<boolean> {
  if (STORE_ENTRY_NAME.test(basename(path))) return true;
  const start = await readStart(path, SQLITE_HEADER_BYTES).catch(() => new Uint8Array());
  return logVersionOf(start) !== undefined || isBoardDatabase(start);
}

/** The file that a write to `path` would make or replace. It refuses one that may not be replaced. */
export async function checkWritable(path: string, options: WriteOptions): Promise<string> {
  const refuse = (fault: string, hint = 'Choose another name.'): BlindsumError =>
    invalid(`Could not write ${path}: ${fault}.`, hint);
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) throw refuse('it is a folder or a device', 'Name a file.');
  const secret = existing && existing.size <= MAX_KEY_FILE_BYTES && (await secretAt(path));
  // An election's secrets are never overwritten, so their refusal does not suggest --force.
  if (secret && (secret !== 'secret key' || (options.overwrite && !options.isKey)))
    throw refuse(`it holds ${secret === 'opening' ? 'an' : 'a'} ${secret}`);
  if (existing && (await isDurableState(path)))
    throw refuse("it is a box's log or an entry of a store");
  if (existing && !options.overwrite) throw fileError('write', path, { code: 'EEXIST' });
  const target = existing ? await realpath(path) : path;
  await access(dirname(target), constants.W_OK).catch((cause) => {
    throw fileError('write', path, cause);
  });
  return target;
}

export async function writeAt(file: FileHandle, bytes: Uint8Array, offset: number): Promise<void> {
  for (let done = 0; done < bytes.length; )
    done += (await file.write(bytes, done, bytes.length - done, offset + done)).bytesWritten;
}

/** Makes a folder's list of names durable. It does nothing on a system that cannot sync a folder. */
export async function syncFolder(path: string): Promise<void> {
  let folder: FileHandle | undefined;
  try {
    folder = await open(path);
    await folder.sync();
  } catch (error) {
    if (!CANNOT_SYNC.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    await folder?.close();
  }
}

const sweptFolders = new Set<string>();

/** Removes the temporary files of killed processes, which may hold secrets. Once is enough for a run. */
async function sweep(folder: string): Promise<void> {
  if (sweptFolders.has(folder)) return;
  sweptFolders.add(folder);
  for (const name of await readdir(folder).catch(() => [])) {
    const [, claim] = /\.([^.]+)\.tmp$/.exec(name) ?? [];
    if (claim && (await claimantOf(claim))?.state === 'dead')
      await rm(join(folder, name)).catch(() => {}); // it is another user's, or gone already
  }
}

/** Writes a file so that it appears whole or not at all, and a failure leaves what was there. */
export async function writeAtomically(
  path: string,
  chunks: Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>,
  options: WriteOptions,
): Promise<void> {
  await sweep(dirname(await realpath(path).catch(() => resolve(path))));
  const target = await checkWritable(path, options);
  const stem = [...basename(target)].slice(0, 48).join(''); // so that the whole fits in 255 bytes
  const temporary = `${dirname(target)}${sep}${stem}.${await newClaim()}.tmp`;
  try {
    const file = await open(temporary, 'wx', options.secret ? 0o600 : 0o666);
    try {
      for await (const chunk of chunks) await file.appendFile(chunk);
      await file.sync();
    } finally {
      await file.close();
    }
    await (options.overwrite ? rename(temporary, target) : placeNew(temporary, target));
    await syncFolder(dirname(target));
  } catch (cause) {
    throw fileError('write', path, cause);
  } finally {
    await rm(temporary, { force: true }).catch(() => {});
  }
}

/**
 * Links the file into place, which fails if the name was taken meanwhile. Without hard links, it
 * renames.
 */
async function placeNew(temporary: string, target: string): Promise<void> {
  await link(temporary, target).catch(async (error: NodeJS.ErrnoException) => {
    if (error.code === 'EEXIST') throw error;
    await rename(temporary, await checkWritable(target, {}));
  });
}
