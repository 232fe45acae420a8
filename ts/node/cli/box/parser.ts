// Parses the lines of one file, which may hold any number of boxes of any version.
import { BlindsumError, type ErrorCode, invalid } from '../../../runtime/errors.js';
import { MAX_DECIMALS } from '../../csv/amounts.js';
import { placeOf, quotedList } from '../../csv/messages.js';
import { MAX_COLUMNS } from '../../csv/records.js';
import { type Group, MAX_GROUPS } from '../groups.js';
import {
  COLUMN_KINDS,
  type ColumnKind,
  type Layout,
  MAX_ROW_BYTES,
  valueColumns,
} from '../sheet.js';
import {
  BOX_VERSION,
  FORMAT,
  fromBase64,
  isFull,
  PART_BYTES,
  RunningHash,
  type Summary,
} from './format.js';

/** Rows of one box, which have passed its hash if it has one. */
export interface Block {
  /** The name of its file. */
  source: string;
  version: number;
  /** The ciphertexts, row by row. */
  cells: Uint8Array[];
  bytes: number;
  /** The number of each row in the file. */
  rows: number[];
  /** The group of each row, or none if the box has no groups. */
  groups: Group[];
  isFirst: boolean;
  /** The box's summary, if this is its last block. */
  summary?: Summary;
}

/** Whether a block may be a whole total. Version 1 does not tell a total from a box of one row. */
export const mayBeTotal = ({ version, rows, isFirst, summary }: Block): boolean =>
  version === 1 ? isFirst && rows.length === 1 && !!summary : summary?.terms !== undefined;

/** The lines before a hash are not the ones that were written. */
export class HashMismatch extends BlindsumError {
  readonly block: Block;

  constructor(place: string, block: Block) {
    const problem = `${place}: The box does not match its hash: it was changed after it was written.`;
    super('INVALID_CIPHERTEXT', problem, 'Get it again.');
    this.block = block;
  }
}

type Fields = Record<string, unknown>;

interface OpenBox {
  /** The hash of the box so far. Version 1 has none. */
  hash: RunningHash | undefined;
  rowsBefore: number;
  block: Block;
  parts: Uint8Array[];
}

function parseLine(line: string): Fields {
  try {
    return Object(JSON.parse(line));
  } catch {
    return {};
  }
}

const isCount = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((text) => typeof text === 'string');

const isKinds = (value: unknown): value is ColumnKind[] =>
  isTexts(value) && value.every((kind) => COLUMN_KINDS.includes(kind as ColumnKind));

/** The layout in a header, or `undefined` if it is damaged. */
function layoutIn({ version, columns, decimals, by, kinds }: Fields): Layout | undefined {
  const isNames = (value: unknown): value is string[] =>
    isTexts(value) && value.length > 0 && value.length <= MAX_COLUMNS;
  if (!isNames(columns) || !isCount(decimals) || decimals > MAX_DECIMALS) return undefined;
  if (version !== BOX_VERSION) return by || kinds ? undefined : { columns, decimals };
  const byFits = by === undefined || isNames(by);
  const kindsFit = kinds === undefined || (isKinds(kinds) && kinds.length === columns.length);
  return byFits && kindsFit ? { columns, decimals, by, kinds } : undefined;
}

function describe(layout: Layout): string {
  const { decimals, by, kinds } = layout;
  const more = (kinds?.includes('count') ? ' and --na' : '') + (by ? `, by ${quotedList(by)}` : '');
  return `${quotedList(valueColumns(layout))} with ${decimals} decimals${more}`;
}

/** Whether a block has all the rows that it may. A total with groups is one block, and may be longer. */
const takesNoMore = ({ cells, bytes, groups }: Block): boolean =>
  groups[0]?.terms === undefined
    ? isFull(cells.length, bytes)
    : groups.length >= MAX_GROUPS || bytes >= MAX_ROW_BYTES;

export class BoxParser {
  readonly #name: string;
  layout: Layout | undefined;
  /** The number of rows so far, in all boxes. */
  #row = 0;
  #lineNumber = 0;
  #isEmpty = true;
  #box: OpenBox | undefined;

  /** `layout` is that of the files before this one. */
  constructor(name: string, layout: Layout | undefined) {
    this.#name = name;
    this.layout = layout;
  }

  get #place(): string {
    return `${this.#name}, line ${this.#lineNumber}`;
  }

  #refuse(
    problem: string,
    hint = 'Get it again.',
    code: ErrorCode = 'INVALID_CIPHERTEXT',
  ): BlindsumError {
    return new BlindsumError(code, `${this.#place}: ${problem}`, hint);
  }

  /** The block that this line completes, if any. */
  accept(rawLine: string): Block | undefined {
    this.#lineNumber++;
    const line = rawLine.trim();
    if (line === '') return undefined;
    this.#isEmpty = false;
    const fields = parseLine(line);
    const box = this.#box;
    if (!box) {
      this.#open(fields).hash?.add(`${line}\n`);
      return undefined;
    }
    if (typeof fields.rows === 'number') return this.#close(box, fields, line);
    if (box.hash && 'sha256' in fields) {
      this.#checkHash(box, line);
      if (box.block.groups.some(({ terms }) => terms !== undefined))
        throw this.#refuse('A total has no hash before its last line.');
      return this.#takeBlock(box);
    }
    box.hash?.add(`${line}\n`);
    const parts = box.hash && fromBase64(fields.parts);
    if (!parts) return this.#addRow(box, fields);
    box.parts.push(parts);
    return undefined;
  }

  #newBlock(version: number, isFirst: boolean): Block {
    return { source: this.#name, version, cells: [], bytes: 0, rows: [], groups: [], isFirst };
  }

  #takeBlock(box: OpenBox): Block {
    const { block } = box;
    box.block = this.#newBlock(block.version, block.isFirst && block.rows.length === 0);
    return block;
  }

  #open(header: Fields): OpenBox {
    const { format, version } = header;
    if (format !== FORMAT)
      throw this.#refuse(
        'This is not the start of a box.',
        'Make one with "blindsum encrypt".',
        'INVALID_ARGUMENT',
      );
    if (version !== 1 && version !== 2 && version !== BOX_VERSION)
      throw this.#refuse(
        `This release reads boxes up to version ${BOX_VERSION}.`,
        'Upgrade blindsum.',
        'UNSUPPORTED_VERSION',
      );
    const layout = layoutIn(header);
    if (!layout) throw this.#refuse("The box's header is damaged.");
    this.layout ??= layout;
    if (JSON.stringify(this.layout) !== JSON.stringify(layout)) {
      const hasChoices = [layout, this.layout].some(({ kinds }) => kinds?.includes('choice'));
      const listing = hasChoices ? ', and list the choices, as in --choices "COLUMN=A;B;C"' : '';
      throw this.#refuse(
        `This box has other columns or decimals than the first: ${describe(layout)}, against ${describe(this.layout)}.`,
        `Encrypt both with the same --columns, --decimals, --by and --na${listing}.`,
        'INVALID_ARGUMENT',
      );
    }
    this.#box = {
      hash: version === 1 ? undefined : new RunningHash(),
      rowsBefore: this.#row,
      block: this.#newBlock(version, true),
      parts: [],
    };
    return this.#box;
  }

  /** With no hash to wait for, a full block of version 1 is complete when the next row comes. */
  #addRow(box: OpenBox, line: unknown): Block | undefined {
    const { columns, by } = this.layout as Layout;
    this.#row++;
    const items: unknown[] = Array.isArray(line) ? line : [];
    const texts = by ? items.slice(1) : items;
    if (texts.length !== columns.length) {
      throw this.#refuse(
        `This should be row ${this.#row}, with ${columns.length} ciphertexts.`,
        'The box was cut or damaged: get it again.',
      );
    }
    const full = takesNoMore(box.block) ? this.#takeBlock(box) : undefined;
    if (full && box.hash)
      throw this.#refuse(
        'This should be a hash of the rows above.',
        'The box is damaged: get it again.',
      );
    const { block } = box;
    for (const [place, column] of columns.entries()) {
      const cell = fromBase64(texts[place]);
      if (!cell) {
        const problem = `${placeOf(this.#name, this.#row, column)}: The ciphertext is not base64 with padding.`;
        throw new BlindsumError('INVALID_CIPHERTEXT', problem, 'The box is damaged: get it again.');
      }
      block.cells.push(cell);
      block.bytes += cell.length;
    }
    block.rows.push(this.#row);
    if (by) block.groups.push(this.#groupIn(Object(items[0]), by));
    return full;
  }

  #groupIn({ group, terms }: Fields, by: string[]): Group {
    if (isTexts(group) && group.length === by.length && (terms === undefined || isCount(terms)))
      return { names: group, terms };
    throw this.#refuse(
      `Row ${this.#row} should start with its group.`,
      'The box is damaged: get it again.',
    );
  }

  #checkHash({ hash, block }: OpenBox, line: string): void {
    if (!hash?.checkLine(line)) throw new HashMismatch(this.#place, block);
  }

  #close(box: OpenBox, fields: Fields, line: string): Block {
    const found = this.#row - box.rowsBefore;
    if (fields.rows !== found)
      throw this.#refuse(`The box should have ${fields.rows} rows, but has ${found}.`);
    // A hash in version 1 means that the header's version was changed.
    if (box.hash || 'sha256' in fields) this.#checkHash(box, line);
    box.block.summary = box.hash ? this.#summary(box, fields) : {};
    this.#box = undefined;
    return box.block;
  }

  #summary(box: OpenBox, { rows, units, terms, atLeast, bound }: Fields): Summary {
    const parts = box.parts.length > 0 ? Buffer.concat(box.parts) : undefined;
    const unitsFit =
      units === undefined || (isTexts(units) && units.length === this.layout?.columns.length);
    const boundFits = bound === undefined || fromBase64(bound) !== undefined;
    const termsFit = terms === undefined || isCount(terms);
    const { groups, isFirst } = box.block;
    const rowsFit = this.layout?.by
      ? groups.reduce((sum, group) => sum + (group.terms ?? Number.NaN), 0) === terms
      : rows === 1;
    const totalFits =
      terms === undefined
        ? !parts && groups.every((group) => group.terms === undefined)
        : rowsFit && isFirst && (parts?.length ?? 0) % PART_BYTES === 0;
    if (!unitsFit || !boundFits || !termsFit || !totalFits)
      throw this.#refuse("The box's last line is damaged.");
    return { units, terms, atLeast: atLeast ? true : undefined, bound: fromBase64(bound), parts };
  }

  end(): void {
    if (this.#isEmpty)
      throw invalid(`${this.#name} is empty.`, 'Make a box with "blindsum encrypt".');
    if (this.#box)
      throw this.#refuse(
        `The box ends after row ${this.#row}, without its last line.`,
        'It was cut short: get it again.',
      );
  }
}
