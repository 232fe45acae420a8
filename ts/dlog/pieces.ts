// The pieces that a kangaroo table is built in (docs/formats/tables.md). They have one size and
// each has a checksum, so a file of them survives being cut short, damaged, repeated or shuffled.
import { concatenate, sameBytes } from '../core/bytes.js';
import { ChunkReader, type Chunks } from '../core/chunk-reader.js';
import { isOfLaterVersion, laterVersion } from '../core/later-version.js';
import { sha256 } from '../core/sha256.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Engine } from '../runtime/engine.js';
import { BlindsumError } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { anySearchModule } from './any-search-module.js';
import { isPiece, readTableHeader, type TableHeader, writeParameters } from './format.js';
import { LINE_BYTES, TABLE_HEADER_BYTES, type TablePlan } from './layout.js';
import { Shard } from './shard.js';

export const PIECE_WALKS = 8192;
export const HASHES_BYTES = 8 * PIECE_WALKS;
export const PIECE_BYTES = TABLE_HEADER_BYTES + HASHES_BYTES;

export interface Piece {
  number: number;
  /** The hashes of the distinguished points at which its walks end. */
  hashes: Uint8Array;
}

export const pieceCount = ({ entries }: TablePlan): number => Math.ceil(entries / PIECE_WALKS);

export function writePiece(engine: Engine, plan: TablePlan, { number, hashes }: Piece): Bytes {
  const parameters = writeParameters(plan, number);
  return concatenate(parameters, sha256(engine, concatenate(parameters, hashes)), hashes);
}

function headerIfSound(bytes: Uint8Array): TableHeader | undefined {
  try {
    return readTableHeader(bytes);
  } catch {
    return undefined;
  }
}

/**
 * A source in blocks of a piece's size. It is refused if it opens with anything else, though one
 * block may be a damaged piece, and a crash may leave any number as zeros.
 */
async function* blocksOf(
  reader: ChunkReader,
  index: number | undefined,
): AsyncGenerator<Uint8Array> {
  let [hasPiece, foreignBlocks] = [false, 0];
  let [hasLater, hasCurrent] = [false, false];
  while (foreignBlocks < 2) {
    const bytes = await reader.read(PIECE_BYTES);
    if (isOfLaterVersion(bytes)) hasLater = true;
    else hasCurrent ||= isPiece(bytes);
    hasPiece ||= isPiece(bytes);
    if (!hasPiece && bytes.some(Boolean)) foreignBlocks++;
    if (bytes.length < PIECE_BYTES) break;
    yield bytes;
    await yieldIfDue();
  }
  // Beside pieces of this version, a later one is more likely damage.
  if (hasLater && !hasCurrent) throw laterVersion('This part of a table');
  if (hasPiece || foreignBlocks === 0) return;
  const problem = 'This is no part of a kangaroo table.';
  const hint = 'Check the file, or choose another name.';
  throw new BlindsumError('INVALID_TABLE', problem, { hint, index });
}

/** The sound pieces of some sources. Others are passed over, and so count as not yet built. */
export async function* readPieces(
  sources: readonly Chunks[],
  signal: AbortSignal | undefined,
): AsyncGenerator<Piece & { plan: TablePlan }> {
  let hasher: Shard | undefined;
  for (const [index, source] of sources.entries()) {
    const reader = new ChunkReader(source, signal, 'The table');
    try {
      for await (const bytes of blocksOf(reader, sources.length > 1 ? index : undefined)) {
        const { plan, piece: number } = headerIfSound(bytes) ?? {};
        if (!plan || number === undefined || number >= pieceCount(plan)) continue;
        const piece = { number, hashes: bytes.subarray(TABLE_HEADER_BYTES) };
        hasher ??= await Shard.create(anySearchModule, plan.group, LINE_BYTES);
        if (sameBytes(bytes, writePiece(hasher.engine, plan, piece))) yield { ...piece, plan };
      }
    } finally {
      await reader.close();
    }
  }
}
