// Finds rows of totals and subtotals by arithmetic, so in any language.
//
// A block is a run of rows with its total just below or just above it. Rows add up by chance too, so
// each block is weighed (evidence.ts), and blocks that follow each other form a chain whose evidence
// adds up. A chain is believed if it is unlikely to have arisen anywhere in the table, or, on far
// less evidence, if it accounts for the whole table. Arithmetic misses a total that is stale or skips
// a row, so a row that is called a total is refused too, unless a row above it is larger.
import type { BlindsumError } from '../../runtime/errors.js';
import { type DataRow, type Evidence, gcd, isNear, weigh } from './evidence.js';
import { type FileName, invalidRow } from './messages.js';
import type { CsvOptions } from './options.js';
import type { Row } from './records.js';

interface Chain {
  /** The index of its first row, among the rows of data. */
  start: number;
  bits: number;
  weakBits: number;
  /** The number of the row of its first total. */
  row: number;
}

interface Entry extends DataRow {
  index: number;
  row: number;
  /** The sum of each column above this row. */
  before: number[];
  /** The best chain that ends just above this row. */
  chain: Chain | undefined;
}

/** A block is this long at most, unless it starts at the top or continues a chain from there. */
const WINDOW = 32;
/** The rows at either end that a chain may leave out, such as a grand total or an average. */
const MARGIN = 2;
const MARGIN_ROW_BITS = 5;
const BLOCK_BITS = 1;
/** The gain, too large for chance, by which a chain moves the start of the next long block. */
const LONG_BLOCK_BITS = 6;
const WHOLE_TABLE_BITS = 4;
const ANYWHERE_BITS = 11;

const TOTAL_LABEL = /^(grand |sub[ -]?)?totals?\s*:?$/i;

/** The further down a chain starts, the more places there were for chance to put one. */
const bitsAnywhere = ({ start, bits }: Chain): number => bits - (start && 3 + Math.log2(start));
/** The evidence for a chain that starts the table. It is minus infinity for any other. */
const bitsFromTop = ({ start, bits, weakBits }: Chain): number =>
  start <= MARGIN ? bits + weakBits - start * MARGIN_ROW_BITS : -Infinity;
const rank = (chain: Chain): number => Math.max(bitsAnywhere(chain), bitsFromTop(chain));

export class TotalsFinder {
  /** The refusal of the first row that is clearly a total. The search ends with it. */
  fault: BlindsumError | undefined;
  readonly #source: FileName;
  readonly #amounts: Set<number>;
  readonly #unit: number;
  /** The last rows, oldest first. */
  readonly #window: Entry[] = [];
  /** Older rows at which a long block may start: the first few, and the end of their chain. */
  readonly #anchors: Entry[] = [];
  #sums: number[];
  readonly #divisors: number[];
  /** The best chain that ends with the last row. */
  #chain: Chain | undefined;
  #repeatBits = 0;
  /** The size of the largest row so far. */
  #largest = 0;

  /** `amounts` is the places of the columns that are added up. */
  constructor(source: string, amounts: readonly number[], options: CsvOptions) {
    const { decimals = 0 } = options;
    this.#source = { name: source, byLine: options.byLine };
    this.#amounts = new Set(amounts);
    this.#unit = 10 ** decimals;
    this.#sums = amounts.map(() => 0);
    this.#divisors = amounts.map(() => 0);
  }

  /** Takes the next row. */
  add({ number, cells }: Row, amounts: bigint[]): void {
    if (this.fault) return;
    const values = amounts.map(Number);
    const last: Entry = {
      index: (this.#window.at(-1)?.index ?? -1) + 1,
      row: number,
      values,
      labels: cells.filter((_, place) => !this.#amounts.has(place)),
      before: this.#sums,
      chain: this.#chain,
    };
    const size = values.reduce((sum, value) => sum + Math.abs(value), 0);
    if (size >= this.#largest) {
      if (last.index > 0 && last.labels.some((label) => TOTAL_LABEL.test(label)))
        this.#refuse(number);
      this.#largest = size;
    }
    this.#sums = values.map((value, column) => value + (last.before[column] ?? 0));
    for (const [column, value] of values.entries())
      if (Number.isFinite(value)) this.#divisors[column] = gcd(value, this.#divisors[column] ?? 0);
    this.#chain = undefined;
    this.#window.push(last);
    for (const entries of [this.#anchors, this.#window]) {
      for (const first of entries) {
        if (first === last) break;
        if (this.#mayAddUp(first, last, last)) this.#tryBlock(first, last, last);
        if (this.#mayAddUp(first, last, first)) this.#tryBlock(first, last, first);
      }
    }
    if (this.#window.length > WINDOW) this.#retire(this.#window.shift() as Entry);
  }

  /** Judges the table as a whole. */
  finish(): void {
    const entries = this.#window.toReversed();
    if (entries[0]?.index === 1 && this.#repeatBits > WHOLE_TABLE_BITS)
      this.#refuse(entries[0].row);
    const chains = [this.#chain, ...entries.slice(0, MARGIN).map(({ chain }) => chain)];
    for (const [left, chain] of chains.entries())
      if (chain && bitsFromTop(chain) - left * MARGIN_ROW_BITS >= WHOLE_TABLE_BITS)
        this.#refuse(chain.row);
  }

  /** Keeps a row that leaves the window, if a long block may start at it. */
  #retire(entry: Entry): void {
    if (entry.index <= MARGIN) {
      this.#anchors.push(entry);
      return;
    }
    const { chain } = entry;
    const best = this.#anchors[MARGIN + 1]?.chain;
    if (chain && bitsFromTop(chain) > (best ? bitsFromTop(best) + LONG_BLOCK_BITS : -Infinity))
      this.#anchors[MARGIN + 1] = entry;
  }

  /** The sum of a column from `first` to the last row, without the `total`. */
  #sumFrom(first: Entry, total: Entry, column: number): number {
    return (this.#sums[column] ?? 0) - (first.before[column] ?? 0) - (total.values[column] ?? 0);
  }

  /** A quick test that nearly every block fails. A 0 or a 1 is never the sum of several ballots. */
  #mayAddUp(first: Entry, last: Entry, total: Entry): boolean {
    const length = last.index - first.index;
    for (let column = 0; column < total.values.length; column++) {
      const value = total.values[column] ?? 0;
      if (Math.abs(value) <= 1) continue;
      if (isNear(value, this.#sumFrom(first, total, column), length, this.#unit)) return true;
    }
    return false;
  }

  /** Weighs the block from `first` to `last`, one of which is its `total`. */
  #tryBlock(first: Entry, last: Entry, total: Entry): void {
    const length = last.index - first.index;
    const rows = this.#window.slice(-length - 1).filter((entry) => entry !== total);
    const divisors = rows.length < length ? this.#divisors : undefined;
    const sums = total.values.map((_, column) => this.#sumFrom(first, total, column));
    const evidence = weigh(total, { length, sums, rows, divisors }, this.#unit);
    if (!evidence) return;
    this.#repeatBits = evidence.repeatBits ?? 0;
    // A new chain's first run could have started anywhere, unless it starts at the top.
    const lengthPenalty = total === last && first.index > MARGIN ? evidence.lengthPenalty : 0;
    const fresh = { start: first.index, bits: -lengthPenalty, weakBits: 0, row: total.row };
    for (const chain of [fresh, first.chain])
      if (chain) this.#extend(chain, evidence, total === first ? evidence.lengthPenalty : 0);
  }

  /** Adds a block to a chain. `lengthPenalty` is for a run that could have ended anywhere. */
  #extend(earlier: Chain, { bits, weakBits }: Evidence, lengthPenalty: number): void {
    const chain = {
      ...earlier,
      bits: earlier.bits + bits - BLOCK_BITS,
      weakBits: earlier.weakBits + weakBits,
    };
    if (bitsAnywhere(chain) - lengthPenalty >= ANYWHERE_BITS) this.#refuse(chain.row);
    if (!this.#chain || rank(chain) > rank(this.#chain)) this.#chain = chain;
  }

  #refuse(row: number): void {
    const problem =
      'This looks like the total of the rows next to it, which would be counted twice.';
    const hint = 'Remove every total and subtotal, or if this is data, pass --keep-totals.';
    this.fault ??= invalidRow(this.#source, row, problem, hint);
  }
}
