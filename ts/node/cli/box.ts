// A box: rows of ciphertexts as JSON Lines, between a header and a count (docs/formats.md). The
// count shows when a box was cut short. Boxes with the same layout may follow one another.

import { located } from '../../core/failures.js';
import { decodeText, toText } from '../../core/text.js';
import { BlindsumError, type ErrorCode } from '../../runtime/errors.js';
import { MAX_DECIMALS } from './amounts.js';
import {
  BATCH_BYTES,
  BATCH_CELLS,
  type Batch,
  inRows,
  type Layout,
  MAX_COLUMNS,
  MAX_ROW_BYTES,
  placeOf,
  quotedList,
} from './sheet.js';
import { readText, type Source } from './streams.js';

const FORMAT = 'blindsum box';
export const BOX_VERSION = 1;
/** For a header, and for a row beside its ciphertexts. */
const SPARE_LINE_CHARACTERS = 2 ** 24;
/** No scheme's ciphertext is longer. */
const MAX_CIPHERTEXT_BYTES = 2 ** 16 + 256;

type Encrypted = Layout & { cells: Uint8Array[] };

/** Needs at least one batch, which gives the layout. */
export async function* writeBox(batches: AsyncIterable<Encrypted>): AsyncGenerator<string> {
  let rows: number | undefined;
  for await (const { columns, decimals, cells } of batches) {
    if (rows === undefined)
      yield `${JSON.stringify({ format: FORMAT, version: BOX_VERSION, columns, decimals })}\n`;
    rows = (rows ?? 0) + cells.length / columns.length;
    yield inRows(cells.map(toText), columns.length)
      .map((row) => `["${row.join('","')}"]\n`)
      .join('');
  }
  yield `${JSON.stringify({ rows })}\n`;
}

function maxLineLength(layout: Layout | undefined, ciphertextBytes: number): number {
  const rowBytes = Math.min((layout?.columns.length ?? 0) * ciphertextBytes, MAX_ROW_BYTES);
  return SPARE_LINE_CHARACTERS + (4 * rowBytes) / 3;
}

async function* readLines(source: Source, maxLength: () => number): AsyncGenerator<string[]> {
  let rest = '';
  for await (const text of readText(source)) {
    const lines = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    if (rest.length > maxLength())
      throw new BlindsumError(
        'LIMIT_EXCEEDED',
        `${source.name} has a line longer than any in a box. Check the file, and that the key is the right one.`,
      );
    yield lines;
  }
  yield [rest];
}

function parseLine(line: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(line));
  } catch {
    return {};
  }
}

const describe = ({ columns, decimals }: Layout): string =>
  `${quotedList(columns)} with ${decimals} decimals`;

/** Follows the lines of one source, through any number of boxes. */
class BoxParser {
  readonly #name: string;
  layout: Layout | undefined;
  /** Rows so far, in all boxes. */
  row = 0;
  #lineNumber = 0;
  #isEmpty = true;
  /** The row before the open box, or `undefined` between boxes. */
  #openedAt: number | undefined;

  constructor(name: string, layout: Layout | undefined) {
    this.#name = name;
    this.layout = layout;
  }

  #refuse(reason: string, code: ErrorCode = 'INVALID_CIPHERTEXT'): BlindsumError {
    return new BlindsumError(code, `${this.#name}, line ${this.#lineNumber}: ${reason}`);
  }

  /** The ciphertexts on a line, if it is a row. */
  accept(line: string): Uint8Array[] | undefined {
    this.#lineNumber++;
    if (line.trim() === '') return undefined;
    this.#isEmpty = false;
    const value = parseLine(line.trim());
    if (this.#openedAt === undefined) {
      this.#open(value);
    } else if (typeof value.rows === 'number') {
      const found = this.row - this.#openedAt;
      if (value.rows !== found)
        throw this.#refuse(
          `The box should have ${value.rows} rows, but has ${found}. Get it again.`,
        );
      this.#openedAt = undefined;
    } else {
      return this.#cells(value);
    }
    return undefined;
  }

  #open({ format, version, columns, decimals }: Record<string, unknown>): void {
    if (format !== FORMAT)
      throw this.#refuse(
        'This is not the start of a box. Make one with "blindsum encrypt".',
        'INVALID_ARGUMENT',
      );
    if (version !== BOX_VERSION)
      throw this.#refuse(
        `This release reads boxes of version ${BOX_VERSION} only. Upgrade blindsum.`,
        'UNSUPPORTED_VERSION',
      );
    const namesFit =
      Array.isArray(columns) &&
      columns.length > 0 &&
      columns.length <= MAX_COLUMNS &&
      columns.every((name) => typeof name === 'string');
    const decimalsFit =
      typeof decimals === 'number' &&
      Number.isInteger(decimals) &&
      decimals >= 0 &&
      decimals <= MAX_DECIMALS;
    if (!namesFit || !decimalsFit) throw this.#refuse("The box's header is damaged. Get it again.");
    this.layout ??= { columns, decimals };
    if (JSON.stringify(this.layout) !== JSON.stringify({ columns, decimals })) {
      throw this.#refuse(
        `This box has other columns or decimals than the first: ${describe({ columns, decimals })}, against ${describe(this.layout)}. Encrypt both with the same --columns and --decimals.`,
        'INVALID_ARGUMENT',
      );
    }
    this.#openedAt = this.row;
  }

  #cells(value: unknown): Uint8Array[] {
    const { columns } = this.layout as Layout;
    this.row++;
    if (!Array.isArray(value) || value.length !== columns.length) {
      throw this.#refuse(
        `This should be row ${this.row}, with ${columns.length} ciphertexts. The box was cut or damaged: get it again.`,
      );
    }
    return columns.map((column, place) => {
      try {
        return decodeText(value[place], 'The ciphertext', 'INVALID_CIPHERTEXT');
      } catch (error) {
        throw located(error, placeOf(this.#name, this.row, column));
      }
    });
  }

  end(): void {
    if (this.#isEmpty)
      throw new BlindsumError(
        'INVALID_ARGUMENT',
        `${this.#name} is empty. Make a box with "blindsum encrypt".`,
      );
    if (this.#openedAt !== undefined)
      throw this.#refuse(
        `The box ends after row ${this.row}, without its last line. It was cut short: get it again.`,
      );
  }
}

/** At least one batch for each source. The last of a source comes only if the source is whole. */
export async function* readBoxes(
  sources: Source[],
  ciphertextBytes = MAX_CIPHERTEXT_BYTES,
): AsyncGenerator<Batch<Uint8Array>> {
  let layout: Layout | undefined;
  for (const source of sources) {
    const parser = new BoxParser(source.name, layout);
    let [cells, rows]: [Uint8Array[], number[]] = [[], []];
    let bytes = 0;
    const batch = (): Batch<Uint8Array> => ({
      ...(parser.layout as Layout),
      source: source.name,
      cells,
      rows,
    });
    const maxLength = (): number => maxLineLength(parser.layout, ciphertextBytes);
    for await (const lines of readLines(source, maxLength)) {
      for (const line of lines) {
        const row = parser.accept(line);
        if (!row) continue;
        if (cells.length >= BATCH_CELLS || bytes >= BATCH_BYTES) {
          yield batch();
          [cells, rows, bytes] = [[], [], 0];
        }
        for (const cell of row) bytes += cell.length;
        cells.push(...row);
        rows.push(parser.row);
      }
    }
    parser.end();
    layout = parser.layout;
    yield batch();
  }
}
