import { mkdir, open, readFile, stat, unlink } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { invalid } from '../runtime/errors.js';
import type { TrusteeStore } from '../threshold/store.js';
import { fileError, syncFolder, writeAtomically } from './files.js';
import { asPath, type FilePath } from './path.js';

/**
 * A trustee's store, with a file for each entry that only its owner can read. Any number of
 * processes may share the folder, which is made when it is first written to.
 */
export function folderStore(path: FilePath): TrusteeStore {
  const folder = resolve(asPath(path));
  const fileOf = (name: string): string => {
    if (/^[a-z0-9-]{1,100}$/.test(name)) return join(folder, name);
    throw invalid("An entry's name is lower-case letters, digits and hyphens.");
  };
  return {
    async get(name) {
      const file = fileOf(name);
      return readFile(file).catch((cause: NodeJS.ErrnoException) => {
        if (cause.code === 'ENOENT') return undefined;
        throw fileError('read', file, cause);
      });
    },
    async add(name, bytes) {
      const file = fileOf(name);
      try {
        if (await mkdir(folder, { recursive: true, mode: 0o700 }))
          await syncFolder(dirname(folder));
        await writeAtomically(file, [bytes], { secret: true });
      } catch (cause) {
        if (!(await stat(file).catch(() => undefined))?.isFile())
          throw fileError('write', file, cause);
        // The name is taken, perhaps by a process that has not yet made that durable.
        await syncFolder(folder).catch((error) => {
          throw fileError('write', file, error);
        });
      }
    },
    async remove(name) {
      const file = fileOf(name);
      try {
        // Zeros go first, for the file systems that write in place.
        const handle = await open(file, 'r+');
        await handle
          .stat()
          .then(({ size }) => handle.writeFile(new Uint8Array(size)))
          .then(() => handle.sync())
          .finally(() => handle.close());
        await unlink(file);
        await syncFolder(folder);
      } catch (cause) {
        if ((cause as NodeJS.ErrnoException).code !== 'ENOENT')
          throw fileError('write', file, cause);
      }
    },
  };
}
