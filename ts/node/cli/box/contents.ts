// What has gone into a total, so that nothing goes in twice. Encryption is random, so a hash of a
// box's first row is its id, and a total lists the ids of its boxes. Version 1 has neither a hash
// nor such a list, so there every row gets an id, and a total is known by arithmetic (old-totals.ts).
import { createHash } from 'node:crypto';
import { type BigIntStats, statSync } from 'node:fs';
import { sameBytes } from '../../../core/bytes.js';
import type { AnyPublicKey } from '../../../core/public-key.js';
import { invalid } from '../../../runtime/errors.js';
import { inRows } from '../sheet.js';
import { signal } from '../terminal.js';
import { PART_BYTES, type Summary } from './format.js';
import { IdList } from './id-list.js';
import { OldTotals } from './old-totals.js';
import { type Block, mayBeTotal } from './parser.js';

function idOf(row: Uint8Array[]): Uint8Array {
  const hash = createHash('sha256');
  for (const cell of row) hash.update(cell);
  return hash.digest().subarray(0, PART_BYTES);
}

function fileAt(path: string | undefined): BigIntStats | undefined {
  try {
    return path === undefined ? undefined : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

export class TotalContents {
  readonly #key: AnyPublicKey;
  readonly #output: BigIntStats | undefined;
  /** The ids that the new total will list. */
  readonly #parts = new IdList();
  /** The ids of the boxes, and those of every other row of version 1. */
  readonly #seen = new IdList();
  /** Where each file's ids begin among those seen. */
  readonly #sources: { name: string; from: number }[] = [];
  readonly #oldTotals: OldTotals;
  #neutral: Uint8Array | undefined;
  #terms = 0;
  #atLeast: true | undefined;
  /** The bounds of the boxes, combined after each batch. It is `undefined` once a box has had no bound. */
  #bounds: Uint8Array[] | undefined = [];

  /** `output` is the file that the total will replace. */
  constructor(key: AnyPublicKey, output: string | undefined) {
    this.#key = key;
    this.#oldTotals = new OldTotals(key);
    this.#output = fileAt(output);
  }

  async add(blocks: Block[]): Promise<void> {
    for (const block of blocks) {
      const { source, version, cells, rows, summary } = block;
      this.#atLeast ??= summary?.atLeast;
      if (version === 1 && mayBeTotal(block)) {
        this.#neutral ??= await this.#key.combine([]);
        if (sameBytes(cells[0] as Uint8Array, this.#neutral)) continue; // all totals of no rows are alike
        this.#checkNotOutput(source);
        this.#atLeast = true;
      }
      await this.#oldTotals.add(block);
      this.#addIds(block);
      this.#terms += summary?.terms ?? rows.length;
      if (summary?.bound) this.#bounds?.push(summary.bound);
      else if (summary && rows.length > 0) this.#bounds = undefined;
    }
    if (this.#bounds && (this.#bounds.length > 0 || this.#key.modular))
      this.#bounds = [await this.#key.combine(this.#bounds, { signal })];
  }

  #checkNotOutput(source: string): void {
    const file = this.#output && fileAt(source);
    if (!file || file.ino !== this.#output?.ino || file.dev !== this.#output.dev) return;
    const problem = `${source} is both read and overwritten, and may be an earlier total of the other boxes: version 1 does not record that.`;
    throw invalid(problem, 'Leave it out; or, if it holds none of them, give --out another name.');
  }

  #addIds({ source, version, cells, rows, isFirst, summary }: Block): void {
    if (this.#sources.at(-1)?.name !== source)
      this.#sources.push({ name: source, from: this.#seen.length });
    const add = (ids: Uint8Array, isPart: boolean): void => {
      this.#seen.add(ids);
      if (isPart) this.#parts.add(ids);
    };
    if (summary?.parts) add(summary.parts, true);
    if (summary?.terms !== undefined || rows.length === 0) return;
    const width = cells.length / rows.length;
    const named = version === 1 ? cells : cells.slice(0, isFirst ? width : 0);
    for (const [at, row] of inRows(named, width).entries()) add(idOf(row), isFirst && at === 0);
  }

  /** The summary of the total. It refuses a total that counts anything twice. */
  summary(): Summary {
    const [first, second] = this.#seen
      .findRepeat()
      .map((place) => this.#sources.findLast(({ from }) => from <= place)?.name);
    if (first !== undefined) {
      throw first === second
        ? invalid(
            `Rows of ${first} would be counted twice: it is named twice, or holds them twice.`,
            'Give each box once.',
          )
        : invalid(
            `Rows would be counted twice: both ${first} and ${second} hold them, as a copy, a link or a total does.`,
            'Leave one out.',
          );
    }
    const total = this.#oldTotals.find();
    if (total !== undefined) {
      const problem = `Rows would be counted twice: ${total} holds the total of the other boxes, or of some of them.`;
      throw invalid(problem, 'Leave it out.');
    }
    return {
      terms: this.#terms,
      atLeast: this.#atLeast,
      bound: this.#bounds?.[0],
      parts: this.#parts.toBytes(),
    };
  }
}
