// Decrypted rows as CSV: as they are, or as statistics of totals.
import { InvalidArgumentError } from 'commander';
import { magnitude } from '../../../core/integers.js';
import { formatScaled } from '../../../encoding/digits.js';
import { invalid } from '../../../runtime/errors.js';
import { safeCsv } from '../csv/output.js';
import { inRows, type Layout } from '../sheet.js';
import type { BoxBatch } from './read.js';

export const STATS = ['count', 'sum', 'mean', 'present'] as const;
export type Stat = (typeof STATS)[number];

/** A mean has this many decimals more than its amounts, unless fewer hold it exactly. */
const MEAN_DECIMALS = 4;

export function statList(text: string, earlier: Stat[] = []): Stat[] {
  const stats = text
    .split(',')
    .map((name) => STATS.find((stat) => stat === name.trim().toLowerCase()));
  if (stats.every((stat) => stat !== undefined)) return [...new Set([...earlier, ...stats])];
  throw new InvalidArgumentError(`It must be some of ${STATS.join(', ')}, with commas between.`);
}

/** A column that is printed. `counter` is the column that counts its values, if there is one. */
interface Shown {
  name: string;
  column: number;
  decimals: number;
  counter: number | undefined;
}

function shownColumns({ columns, kinds = [], decimals }: Layout): Shown[] {
  return columns.flatMap((name, column) => {
    const kind = kinds[column] ?? 'amount';
    if (kind === 'count') return [];
    const counter = kinds.indexOf('count', column);
    return {
      name,
      column,
      decimals: kind === 'amount' ? decimals : 0,
      counter: counter < 0 ? undefined : counter,
    };
  });
}

/** Rounds halves away from zero. The mean of no values is empty. */
function formatMean(sum: bigint, count: bigint, decimals: number): string {
  if (count <= 0n) return '';
  let size = (2n * magnitude(sum) * 10n ** BigInt(MEAN_DECIMALS) + count) / (2n * count);
  let places = decimals + MEAN_DECIMALS;
  for (; places > decimals && size % 10n === 0n; places--) size /= 10n;
  return formatScaled(sum < 0n ? -size : size, places);
}

/** How many rows went into each row of a batch. It refuses a box that cannot give these statistics. */
export function termsOf({ blocks, by }: BoxBatch, stats: Stat[]): number[] {
  return blocks.flatMap(({ source, version, groups, summary }) => {
    if (version !== 1 && summary?.terms === undefined)
      throw invalid(
        `${source} is not a total, which --stats needs.`,
        'Make one with "blindsum sum".',
      );
    if (version === 1 || (summary?.atLeast && stats.some((stat) => stat !== 'sum'))) {
      const problem = `${source} comes from a box of version 1, which does not record how many rows went into a total.`;
      throw invalid(
        problem,
        'Leave out --stats, or give "blindsum sum" boxes of several rows each.',
      );
    }
    return by ? groups.map(({ terms = 0 }) => terms) : (summary?.terms ?? 0);
  });
}

export function resultHeader(layout: Layout, stats?: Stat[]): string {
  const names = shownColumns(layout).flatMap(({ name }) =>
    stats ? stats.filter((stat) => stat !== 'count').map((stat) => `${name} ${stat}`) : name,
  );
  return safeCsv([
    [...(layout.by ?? []), ...(stats?.includes('count') ? ['count'] : []), ...names],
  ]);
}

/** A line for each row of the batch, whose plaintexts are `values`. A missing value is empty. */
export function resultRows(batch: BoxBatch, values: bigint[], stats?: Stat[]): string {
  const shown = shownColumns(batch);
  const terms = stats ? termsOf(batch, stats) : [];
  const lines = inRows(values, batch.columns.length).map((row, at) => {
    const count = BigInt(terms[at] ?? 1);
    const numbers = shown.flatMap(({ column, decimals, counter }) => {
      const [sum, present] = [row[column] as bigint, row[counter ?? -1] ?? count];
      if (!stats) return present === 0n ? '' : formatScaled(sum, decimals);
      const texts = {
        count: [],
        sum: formatScaled(sum, decimals),
        mean: formatMean(sum, present, decimals),
        present: String(present),
      };
      return stats.flatMap((stat) => texts[stat]);
    });
    if (stats?.includes('count')) numbers.unshift(String(count));
    const group = batch.groups?.[at];
    // Only the names are disarmed: a negative number would pass for a formula.
    const names = group ? safeCsv([[...group.names, '']]).trimEnd() : '';
    // An empty line would be no row.
    return `${names + numbers.join() || '""'}\n`;
  });
  return lines.join('');
}
