import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** Folders of `dist`, on one thread, from the checkout of eb1c21e that BLINDSUM_RELEASE names. */
export async function loadRelease(entries: string[]) {
  const checkout = process.env.BLINDSUM_RELEASE as string;
  const load = (entry: string) =>
    import(pathToFileURL(join(checkout, 'dist', entry, 'index.js')).href);
  (await load('.')).configure({ threads: 1 });
  return Promise.all(entries.map(load));
}
