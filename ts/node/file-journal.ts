// The finished pieces of a kangaroo table, in one file.
import { constants, type FileHandle, open } from 'node:fs/promises';
import type { TableJournal } from '../dlog/assembly.js';
import { PIECE_BYTES } from '../dlog/pieces.js';
import { checkOptions } from '../runtime/arguments.js';
import { fileError, readChunks, writeAt } from './files.js';
import { type LockOptions, lock } from './lock.js';
import { asPath, type FilePath } from './path.js';

/** A table's journal in a file, as `fileJournal` returns it. */
export interface FileJournal extends TableJournal {
  /** Makes the pieces durable, and releases the file's lock. */
  close(): Promise<void>;
}

/**
 * Opens or starts a journal, which no other process can open until it is closed. A build refuses a
 * file that holds anything else, before it writes.
 *
 * @example
 * const journal = await fileJournal('48.work');
 * const table = await DlogTable.create({ bits: 48, method: 'kangaroo', journal });
 */
export async function fileJournal(path: FilePath, options: LockOptions = {}): Promise<FileJournal> {
  checkOptions(options, ['waitMs', 'signal']);
  const name = asPath(path);
  const fail = (cause: unknown): never => {
    throw fileError('write', name, cause);
  };
  const release = await lock(name, options).catch(fail);
  const file: FileHandle = await open(name, constants.O_RDWR | constants.O_CREAT).catch(
    async (cause) => {
      await release();
      return fail(cause);
    },
  );
  const append = async (piece: Uint8Array): Promise<void> => {
    const { size } = await file.stat();
    await writeAt(file, piece, size - (size % PIECE_BYTES)); // over a piece that a kill cut short
  };
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> =>
    file
      .sync()
      .finally(() => file.close())
      .finally(release);
  return {
    read: () => readChunks(name),
    append: (piece) => append(piece).catch(fail),
    close: () => (closing ??= close().catch(fail)),
  };
}
