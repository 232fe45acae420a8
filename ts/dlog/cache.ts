// Tables that a browser keeps between visits, in the Cache API. The cache only saves time: if it is
// absent, full, forbidden or damaged, the table is fetched or built as if there were none.
import { toHex } from '../core/text.js';
import { CALL_OPTIONS, type CallOptions, checkCallOptions } from '../runtime/activity.js';
import { type Bytes, checkOptions, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { TableJournal } from './assembly.js';
import { isPiece, writeParameters } from './format.js';
import { PIECE_BYTES } from './pieces.js';
import { planTable, TABLE_OPTIONS, type TableOptions } from './plan.js';
import { DlogTable } from './table.js';

const CACHE = 'blindsum-tables';

/** A table file to fetch, or what to build. */
export type CacheOptions = CallOptions & ({ url: string | URL } | TableOptions);

async function ifPossible<T>(action: () => Promise<T> | undefined): Promise<T | undefined> {
  try {
    return await action();
  } catch {
    return undefined;
  }
}

/** A response's body. The request waits for the first read, so that no failure goes unhandled. */
async function* bodyOf(ask: () => Response | Promise<Response>): AsyncGenerator<Bytes> {
  const { ok, status, body } = await ask();
  if (!ok || !body) throw new Error(`the server answered ${status}`);
  const reader = body.getReader(); // not every browser can iterate a stream
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await ifPossible(() => reader.cancel());
  }
}

const responseOf = (chunks: Iterable<Uint8Array>): Response =>
  new Response(new Blob([...chunks] as BlobPart[]));

function journalIn(cache: Cache): TableJournal {
  return {
    async *read() {
      for (const key of (await ifPossible(() => cache.keys())) ?? []) {
        const kept = await ifPossible(async () => (await cache.match(key))?.arrayBuffer());
        const piece = new Uint8Array(kept ?? new ArrayBuffer(0));
        if (piece.length === PIECE_BYTES && isPiece(piece)) yield piece;
      }
    },
    append: (piece) =>
      ifPossible(() => cache.put(`/${toHex(piece.subarray(0, 32))}`, responseOf([piece]))),
  };
}

async function viaCache(
  key: string,
  options: CallOptions,
  make: () => Promise<DlogTable>,
): Promise<DlogTable> {
  const cache = await ifPossible(() => caches.open(CACHE));
  const kept = await ifPossible(() => cache?.match(key));
  try {
    if (kept)
      return await DlogTable.fromChunks(
        bodyOf(() => kept),
        options,
      );
  } catch (error) {
    // A damaged header can say anything, such as that the table is too large for this machine.
    if (!(error instanceof BlindsumError) || error.code === 'ABORTED') throw error;
  }
  const table = await make();
  await ifPossible(() => cache?.put(key, responseOf(table.toChunks())));
  return table;
}

/**
 * A table from the browser's cache; or else fetched from `url` or built, and kept for the next visit.
 * A kangaroo build that a reload cut short goes on from where it was.
 *
 * @example
 * const table = await cachedTable({ bits: 40, maxBytes: 1e6, method: 'kangaroo' });
 */
export async function cachedTable(options: CacheOptions = {}): Promise<DlogTable> {
  const url = (options as { url?: unknown } | null)?.url;
  const known = url === undefined ? TABLE_OPTIONS : ['url'];
  checkOptions<Record<string, unknown>>(options as Record<string, unknown>, [
    ...known,
    ...CALL_OPTIONS,
  ]);
  checkCallOptions(options);
  const { signal, onProgress } = options;
  const watch = { signal, onProgress };
  if (url !== undefined) {
    if (typeof url !== 'string' && !(url instanceof URL))
      throw wrongType('url', 'a string or a URL', url);
    const fetched = (): Promise<DlogTable> =>
      DlogTable.fromChunks(
        bodyOf(() => fetch(url, { signal: signal ?? null })),
        watch,
      );
    return viaCache(String(url), watch, fetched);
  }

  const name = `${CACHE}-${toHex(writeParameters(planTable(options as TableOptions)))}`;
  const built = async (): Promise<DlogTable> => {
    const pieces = await ifPossible(() => caches.open(name));
    return DlogTable.create({ ...options, journal: pieces && journalIn(pieces) });
  };
  const table = await viaCache(`/${name}`, watch, built);
  await ifPossible(() => caches.delete(name));
  return table;
}
