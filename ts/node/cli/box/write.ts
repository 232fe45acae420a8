// Rows of ciphertexts as the text of a box.
import { type Batch, inRows, type Layout } from '../sheet.js';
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

const PIECE_CHARACTERS = 2 ** 23;
const PARTS_LINE_BYTES = 8192 * PART_BYTES;

/** Writes a box from one batch or more. The first gives the layout, and the last the summary. */
export async function* writeBox(
  batches: AsyncIterable<Layout & Summary & Pick<Batch<Uint8Array>, 'cells' | 'groups'>>,
): AsyncGenerator<string> {
  const hash = new RunningHash();
  let summary: Summary | undefined;
  let [rows, blockCells, blockBytes] = [0, 0, 0];
  for await (const { columns, decimals, by, kinds, cells, groups, ...latest } of batches) {
    const version = by || kinds ? BOX_VERSION : 2;
    const header = { format: FORMAT, version, columns, decimals, by, kinds };
    let text = summary ? '' : hash.add(`${asciiJson(header)}\n`);
    summary = latest;
    for (const [at, row] of inRows(cells, columns.length).entries()) {
      // A total is one block, since its last line is needed to judge any of its rows.
      if (isFull(blockCells, blockBytes) && latest.terms === undefined) {
        text += hash.writeLine({});
        [blockCells, blockBytes] = [0, 0];
      }
      const group = groups?.[at];
      const start = group ? `${asciiJson({ group: group.names, terms: group.terms })},` : '';
      text += hash.add(`[${start}"${row.map(toBase64).join('","')}"]\n`);
      rows++;
      blockCells += row.length;
      for (const cell of row) blockBytes += cell.length;
      if (text.length < PIECE_CHARACTERS) continue;
      yield text;
      text = '';
    }
    yield text;
  }
  const { parts = new Uint8Array(), units, terms, atLeast, bound } = summary as Summary;
  for (let at = 0; at < parts.length; at += PARTS_LINE_BYTES)
    yield hash.add(`{"parts":"${toBase64(parts.subarray(at, at + PARTS_LINE_BYTES))}"}\n`);
  const hasUnits = units?.some((unit) => unit !== '');
  yield hash.writeLine({
    rows,
    units: hasUnits ? units : undefined,
    terms,
    atLeast,
    bound: bound && toBase64(bound),
  });
}
