import { ChunkReader, type Chunks } from '../core/chunk-reader.js';
import { readTableHeader } from '../dlog/format.js';
import { TABLE_HEADER_BYTES, type TablePlan } from '../dlog/layout.js';
import { DlogTable } from '../dlog/table.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asFlag, checkOptions, wrongType } from '../runtime/arguments.js';
import { BlindsumError, located } from '../runtime/errors.js';
import { readChunks, writeAtomically } from './files.js';
import { asPath, type FilePath } from './path.js';

/** The options of `saveTable`. */
export interface SaveOptions extends CallOptions {
  /** Whether to replace an existing file. Default: `true`. A secret key is never overwritten. */
  overwrite?: boolean | undefined;
}

/** Saves a table. The file appears whole or not at all. */
export async function saveTable(
  table: DlogTable,
  path: FilePath,
  options: SaveOptions = {},
): Promise<void> {
  if (!(table instanceof DlogTable)) throw wrongType('table', 'a DlogTable', table);
  checkOptions(options, ['overwrite', ...CALL_OPTIONS]);
  const overwrite = asFlag(options.overwrite ?? true, 'overwrite');
  function* chunks(activity: Activity): Generator<Uint8Array> {
    for (const chunk of table.toChunks()) {
      yield chunk;
      activity.advance(chunk.length / table.byteLength);
      activity.check();
    }
  }
  await Activity.run(options, (activity) =>
    writeAtomically(asPath(path), chunks(activity), { overwrite }),
  );
}

async function fromFile<T>(path: FilePath, read: (chunks: Chunks) => Promise<T>): Promise<T> {
  const name = asPath(path);
  try {
    return await read(readChunks(name));
  } catch (error) {
    throw error instanceof BlindsumError && error.code === 'INVALID_TABLE'
      ? located(error, name)
      : error;
  }
}

/** Streams a table into place, and checks it against its checksum. */
export function openTable(path: FilePath, options: CallOptions = {}): Promise<DlogTable> {
  return fromFile(path, (chunks) => DlogTable.fromChunks(chunks, options));
}

/** Reads the plan of a table from the header of its file. */
export function planOfFile(path: FilePath): Promise<TablePlan> {
  return fromFile(path, async (chunks) => {
    const reader = new ChunkReader(chunks, undefined, 'The table');
    return readTableHeader(await reader.read(TABLE_HEADER_BYTES).finally(() => reader.close()))
      .plan;
  });
}
