// Rows of ciphertexts as the text of a box.
import { inRows, type Layout } from '../sheet.js';
import {
  asciiJson,
  BOX_VERSION,
  FORMAT,
  isFull,
  PART_BYTES,
  RunningHash,
  type Summary,
  toBase64,
} from './format.js';

const PARTS_LINE_BYTES = 8192 * PART_BYTES;

/** Writes a box from one batch or more. The first gives the layout, and the last the summary. */
export async function* writeBox(
  batches: AsyncIterable<Layout & Summary & { cells: Uint8Array[] }>,
): AsyncGenerator<string> {
  const hash = new RunningHash();
  let summary: Summary | undefined;
  let [rows, blockCells, blockBytes] = [0, 0, 0];
  for await (const { columns, decimals, cells, ...latest } of batches) {
    const header = { format: FORMAT, version: BOX_VERSION, columns, decimals };
    let text = summary ? '' : hash.add(`${asciiJson(header)}\n`);
    summary = latest;
    for (const row of inRows(cells, columns.length)) {
      if (isFull(blockCells, blockBytes)) {
        text += hash.writeLine({});
        [blockCells, blockBytes] = [0, 0];
      }
      text += hash.add(`["${row.map(toBase64).join('","')}"]\n`);
      rows++;
      blockCells += row.length;
      for (const cell of row) blockBytes += cell.length;
    }
    yield text;
  }
  const { parts = new Uint8Array(), units, terms, bound } = summary as Summary;
  for (let at = 0; at < parts.length; at += PARTS_LINE_BYTES)
    yield hash.add(`{"parts":"${toBase64(parts.subarray(at, at + PARTS_LINE_BYTES))}"}\n`);
  const hasUnits = units?.some((unit) => unit !== '');
  yield hash.writeLine({
    rows,
    units: hasUnits ? units : undefined,
    terms,
    bound: bound && toBase64(bound),
  });
}
