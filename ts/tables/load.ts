// Opens a table that ships in the package, once for all its users.
import { DlogTable } from '../dlog/table.js';
import { unlessAborted } from '../runtime/abort.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { checkOptions } from '../runtime/arguments.js';
import { describeCause, unavailable } from '../runtime/errors.js';
import { loadFile } from '../runtime/loader.js';
import { memoizeAsync } from '../runtime/memoize.js';

/** Where a table's file is, or its bytes. scripts/package/wrappers.ts writes these. */
export type TableFile = () => URL | Promise<Uint8Array>;

const openBytes = (source: BufferSource): Promise<DlogTable> =>
  DlogTable.fromBytes(
    ArrayBuffer.isView(source)
      ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
      : new Uint8Array(source),
  );

async function open(file: TableFile): Promise<DlogTable> {
  const source = file();
  if ('href' in source) return loadFile(source.href, openBytes);
  const bytes = await source.catch((cause) => {
    const hint = 'Check that its script is served, and try again.';
    throw unavailable(`Could not load a ready table: ${describeCause(cause)}.`, hint, cause);
  });
  return DlogTable.fromBytes(bytes);
}

const loads = new Map<TableFile, Promise<DlogTable>>();
const load = memoizeAsync(open, loads);

async function liveTable(file: TableFile): Promise<DlogTable> {
  const loading = load(file);
  const table = await loading;
  if (!DlogTable.isDisposed(table)) return table;
  if (loads.get(file) === loading) loads.delete(file);
  return liveTable(file);
}

/** Callers share the load, so a signal ends only its caller's wait. */
export async function loadShared(file: TableFile, options: CallOptions): Promise<DlogTable> {
  checkOptions(options, CALL_OPTIONS);
  return Activity.run(options, () => unlessAborted(liveTable(file), options.signal));
}
