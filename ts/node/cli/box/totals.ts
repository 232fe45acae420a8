// The running total of each column, for each group of rows. A box without groups has just one.
import type { AnyPublicKey } from '../../../core/public-key.js';
import { compareNames, type Group, groupKey, MAX_GROUPS, tooManyGroups } from '../groups.js';
import { atCell, type Batch, MAX_ROW_BYTES } from '../sheet.js';
import { signal } from '../terminal.js';

interface Total extends Group {
  terms: number;
  cells: Uint8Array[];
}

/** The indexes of a batch's rows, by the key of their group. */
function rowsByGroup({ rows, groups }: Batch<unknown>): Map<string, number[]> {
  if (!groups) return new Map([['', [...rows.keys()]]]);
  const found = new Map<string, number[]>();
  for (const [row, { names }] of groups.entries()) {
    const key = groupKey(names);
    found.get(key)?.push(row) ?? found.set(key, [row]);
  }
  return found;
}

export class Totals {
  readonly #key: AnyPublicKey;
  readonly #totals = new Map<string, Total>();

  constructor(key: AnyPublicKey) {
    this.#key = key;
  }

  async add(batch: Batch<Uint8Array>): Promise<void> {
    const width = batch.columns.length;
    const fitting = Math.floor(MAX_ROW_BYTES / (width * this.#key.ciphertextBytes));
    const most = Math.max(1, Math.min(MAX_GROUPS, fitting));
    for (const [key, rows] of rowsByGroup(batch)) {
      const groups = rows.map((row) => batch.groups?.[row]);
      const total = this.#totals.get(key) ?? { names: groups[0]?.names ?? [], terms: 0, cells: [] };
      if (this.#totals.set(key, total).size > most) throw tooManyGroups(most);
      for (const group of groups) total.terms += group?.terms ?? 1;
      for (let column = 0; column < width; column++) {
        const cellOf = (at: number): number => (rows[at] as number) * width + column;
        const operands = rows.map((_, at) => batch.cells[cellOf(at)] as Uint8Array);
        const earlier = total.cells[column];
        if (earlier) operands.push(earlier);
        total.cells[column] = await this.#key
          .combine(operands, { signal })
          .catch((error) => Promise.reject(atCell(error, batch, cellOf)));
      }
    }
  }

  /** A row for each group, in alphabetical order. */
  rows(): { cells: Uint8Array[]; groups: Group[] } {
    const totals = [...this.#totals].sort(([a], [b]) => compareNames(a, b)).map(([, one]) => one);
    return {
      cells: totals.flatMap(({ cells }) => cells),
      groups: totals.map(({ names, terms }) => ({ names, terms })),
    };
  }
}
