// The bytes of a ballot log (docs/formats/files.md).
//
//   file    "blindsum ballot log 1\n" | entries
//   entry   length | length, inverted | bytes | checksum | "\n"
//
// A crash leaves a prefix of what was being written, perhaps followed by zeros. No entry ends in a
// zero and its length has a check of its own, so a torn entry is one that runs past the last
// nonzero byte, and every other fault is damage.
import { createHash } from 'node:crypto';
import { ByteReader } from '../core/byte-reader.js';
import { sameBytes } from '../core/bytes.js';
import type { ChunkReader } from '../core/chunk-reader.js';
import { BlindsumError } from '../runtime/errors.js';

const LOG_VERSION = 1;
export const LOG_HEADER = Buffer.from(`blindsum ballot log ${LOG_VERSION}\n`);
export const MAX_ENTRY_BYTES = 2 ** 26;

const HEAD_BYTES = 8;
const CHECKSUM_BYTES = 16;
const TAIL_BYTES = CHECKSUM_BYTES + 1;

/**
 * An entry's checksum and newline. The checksum covers the offset, so no entry can go missing from
 * the middle.
 */
function tailOf(entry: Uint8Array, offset: number): Buffer {
  const place = Buffer.alloc(8);
  place.writeBigUInt64BE(BigInt(offset));
  const hash = createHash('sha256').update(place).update(entry).digest();
  return hash.fill('\n', CHECKSUM_BYTES).subarray(0, TAIL_BYTES);
}

/** The bytes of entries that will start at `offset`. */
export function frame(entries: readonly Uint8Array[], offset: number): Buffer {
  let at = offset;
  return Buffer.concat(
    entries.flatMap((entry) => {
      const head = Buffer.alloc(HEAD_BYTES);
      head.writeInt32BE(entry.length);
      head.writeInt32BE(~entry.length, 4);
      const tail = tailOf(entry, at);
      at += HEAD_BYTES + entry.length + TAIL_BYTES;
      return [head, entry, tail];
    }),
  );
}

/** The version of the log that starts with these bytes, if one does. */
export function logVersionOf(start: Uint8Array): number | undefined {
  const text = Buffer.from(start.subarray(0, LOG_HEADER.length)).toString('latin1');
  const [, version] = /^blindsum ballot log (\d+)/.exec(text) ?? [];
  return version === undefined ? undefined : Number(version);
}

function checkHeader(header: Uint8Array, path: string): void {
  if (sameBytes(header, LOG_HEADER)) return;
  const version = logVersionOf(header) ?? LOG_VERSION;
  throw version === LOG_VERSION
    ? new BlindsumError('INVALID_RECORD', `${path} is not a ballot log.`, 'Check the path.')
    : new BlindsumError(
        'UNSUPPORTED_VERSION',
        `${path} is a ballot log of version ${version}, and this release reads ${LOG_VERSION}.`,
        'Upgrade blindsum.',
      );
}

export function damaged(path: string, offset: number): BlindsumError {
  const problem = `${path} is damaged in the entry at byte ${offset}, and was left as it is.`;
  return new BlindsumError('INVALID_RECORD', problem, 'Restore it from a copy.');
}

/** The entries that lie wholly within the first `size` bytes, each with the offset of its end. */
export async function* unframe(
  reader: ChunkReader,
  size: number,
  path: string,
): AsyncGenerator<{ entry: Uint8Array; end: number }> {
  try {
    checkHeader(await reader.read(LOG_HEADER.length), path);
    for (let offset = LOG_HEADER.length; offset + HEAD_BYTES <= size; ) {
      const head = new ByteReader(await reader.read(HEAD_BYTES), () => damaged(path, offset));
      const length = head.uint(4);
      if (length > MAX_ENTRY_BYTES || head.uint(4) !== ~length >>> 0) throw damaged(path, offset);
      const end = offset + HEAD_BYTES + length + TAIL_BYTES;
      if (end > size) return;
      const entry = await reader.read(length);
      if (!sameBytes(await reader.read(TAIL_BYTES), tailOf(entry, offset)))
        throw damaged(path, offset);
      yield { entry, end };
      offset = end;
    }
  } finally {
    await reader.close();
  }
}
