// Boxes from files or a pipe, in batches. Small boxes share a batch, even across files.
import type { AnyPublicKey } from '../../../core/public-key.js';
import { BlindsumError } from '../../../runtime/errors.js';
import { decodeSource, type Source } from '../../text.js';
import { atCell, type Batch, type Layout, MAX_ROW_BYTES } from '../sheet.js';
import { signal } from '../terminal.js';
import { isFull } from './format.js';
import { type Block, BoxParser, HashMismatch } from './parser.js';
import { Units } from './units.js';

/** The room in a line for a header, or for what a row holds beside its ciphertexts. */
const SPARE_LINE_CHARACTERS = 2 ** 24;
/** No scheme's ciphertext is longer. */
const MAX_CIPHERTEXT_BYTES = 2 ** 16 + 256;

export interface BoxBatch extends Batch<Uint8Array> {
  /** The batch's rows, grouped by the box that they are from. */
  blocks: Block[];
}

function maxLineLength(layout: Layout | undefined, ciphertextBytes = MAX_CIPHERTEXT_BYTES): number {
  const rowBytes = Math.min((layout?.columns.length ?? 0) * ciphertextBytes, MAX_ROW_BYTES);
  return SPARE_LINE_CHARACTERS + (4 * rowBytes) / 3;
}

async function* readLines(source: Source, maxLength: () => number): AsyncGenerator<string[]> {
  let rest = '';
  // U+FFFD is let through: a column of version 1 may be named with it, and the parser refuses it in a row.
  for await (const text of decodeSource(source)) {
    const lines = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    if (rest.length > maxLength()) {
      const problem = `${source.name} has a line longer than any in a box.`;
      const hint = 'Check the file, and that the key is the right one.';
      throw new BlindsumError('LIMIT_EXCEEDED', problem, hint);
    }
    yield lines;
  }
  yield [rest];
}

function batchOf(blocks: Block[], layout: Layout): BoxBatch {
  return {
    ...layout,
    blocks,
    source: (blocks[0] as Block).source,
    sources: blocks.flatMap(({ source, rows }) => rows.map(() => source)),
    cells: ([] as Uint8Array[]).concat(...blocks.map(({ cells }) => cells)),
    rows: blocks.flatMap(({ rows }) => rows),
    groups: layout.by && blocks.flatMap(({ groups }) => groups),
  };
}

/** Names the first ciphertext of a batch that is damaged, or of another key. */
export async function validateCells(batch: Batch<Uint8Array>, key: AnyPublicKey): Promise<void> {
  // Combining is the quickest way to validate them all.
  await key.combine(batch.cells, { signal }).catch((error) => Promise.reject(atCell(error, batch)));
}

/** Reads boxes in one batch or more. Each has the units of the boxes that have ended so far. */
export async function* readBoxes(sources: Source[], key?: AnyPublicKey): AsyncGenerator<BoxBatch> {
  const units = new Units();
  let layout: Layout | undefined;
  let [blocks, cells, bytes]: [Block[], number, number] = [[], 0, 0];
  const batch = (): BoxBatch => batchOf(blocks, { ...(layout as Layout), units: units.signs });
  for (const source of sources) {
    const parser = new BoxParser(source.name, layout);
    const maxLength = (): number => maxLineLength(parser.layout, key?.ciphertextBytes);
    try {
      for await (const lines of readLines(source, maxLength)) {
        for (const line of lines) {
          const block = parser.accept(line);
          if (!block) continue;
          layout = parser.layout as Layout;
          units.add(block, layout);
          blocks.push(block);
          cells += Math.max(block.cells.length, 1);
          bytes += block.bytes;
          if (!isFull(cells, bytes)) continue;
          yield batch();
          [blocks, cells, bytes] = [[], 0, 0];
        }
      }
    } catch (error) {
      // The hash only says that something changed. The key may be able to say where.
      if (key && error instanceof HashMismatch)
        await validateCells(batchOf([error.block], parser.layout as Layout), key);
      throw error;
    }
    parser.end();
  }
  if (blocks.length > 0) yield batch();
}
