// Writes tables into the pages of the docs, each in place of the one that follows its marker.
import type { Cell } from './cells.js';
import { headOf, rowOf } from './report.js';
import type { Results, Table } from './results.js';

/** Targets are the project's own, so their columns stay in the benchmark's output. */
const TARGET_HEADINGS = ['target', 'its target'];

const markerOf = (title: string): string => `<!-- table: ${title} -->\n`;

function withoutTargets({ headings, rows }: Table): string {
  const shown = <T extends Cell>(cells: T[]): T[] =>
    cells.filter((_, column) => !TARGET_HEADINGS.includes(headings[column] ?? ''));
  // A figure with two targets has a row for each, which would be the same here.
  const lines = new Set(rows.map((cells) => rowOf(shown(cells))));
  return [headOf(shown(headings)), ...lines].join('\n');
}

function withTable(page: string, table: Table): string {
  const marker = markerOf(table.title);
  const at = page.indexOf(marker);
  if (at < 0) return page;
  const start = at + marker.length;
  const rest = page.slice(start).replace(/^\n?(\|.*(\n|$))+/, '');
  return `${page.slice(0, start)}${withoutTargets(table)}\n${/^[^\n]/.test(rest) ? '\n' : ''}${rest}`;
}

export interface Update {
  pages: string[];
  written: string[];
  /** Titles for which no page has a marker. */
  unplaced: string[];
}

/** Only whole sections count. Where runs share a table, the last in the list wins. */
export function updatePages(pages: string[], runs: Results[]): Update {
  const partial = runs.find(({ quick, narrowed }) => quick || narrowed);
  if (partial)
    throw new Error(
      `The run of ${partial.started} was quick or narrowed. The docs take only whole ones.`,
    );
  const tables = runs
    .flatMap(({ sections }) => sections)
    .flatMap(({ status, tables }) => (status === 'done' ? tables : []));
  const titles = [...new Set(tables.map(({ title }) => title))];
  const isPlaced = (title: string): boolean => pages.some((page) => page.includes(markerOf(title)));
  return {
    pages: pages.map((page) => tables.reduce(withTable, page)),
    written: titles.filter(isPlaced),
    unplaced: titles.filter((title) => !isPlaced(title)),
  };
}
