// Writes tables into a page of the docs, each in place of the one that follows its marker.
import { headOf, rowOf } from './report.js';
import type { Results, Table } from './results.js';

const SUMMARY = 'Targets';
const markerOf = (title: string): string => `<!-- table: ${title} -->\n`;

function withTable(page: string, { title, headings, rows }: Table): string {
  const at = page.indexOf(markerOf(title));
  if (at < 0) return page;
  const start = at + markerOf(title).length;
  const rest = page.slice(start).replace(/^\n?(\|.*(\n|$))+/, '');
  const table = [headOf(headings), ...rows.map(rowOf)].join('\n');
  return `${page.slice(0, start)}${table}\n${/^[^\n]/.test(rest) ? '\n' : ''}${rest}`;
}

function linkTo(heading: string): string {
  const anchor = heading.toLowerCase().replace(/[^\p{L}\p{N} -]/gu, '');
  return `[${heading}](#${anchor.replaceAll(' ', '-')})`;
}

/** It is read off the page, whose tables may come from several runs. */
function summaryOf(page: string): Table {
  const rows = page.split(/^##+ /m).flatMap((part) => {
    const verdicts = (part.match(/^\|.*/gm) ?? []).flatMap((line) => {
      const cells = line.slice(2, -2).split(' | ');
      return cells.filter((cell) => /: (met|MISSED)$/.test(cell)).map((cell) => ({ cells, cell }));
    });
    const missed = verdicts
      .filter(({ cell }) => cell.endsWith('MISSED'))
      .map(({ cells, cell }) => `${cells[0]} (${cell.replace(': MISSED', '')})`);
    const met = `${verdicts.length - missed.length} of ${verdicts.length}`;
    return verdicts.length ? [[linkTo(part.split('\n', 1)[0] ?? ''), met, missed.join('; ')]] : [];
  });
  return { title: SUMMARY, headings: ['figures', 'targets met', 'missed'], rows };
}

export interface Update {
  page: string;
  written: string[];
  /** Titles for which the page has no marker. */
  unplaced: string[];
}

/** Only whole sections count. Where runs share a table, the last in the list wins. */
export function updatePage(page: string, runs: Results[]): Update {
  const partial = runs.find(({ quick, narrowed }) => quick || narrowed);
  if (partial)
    throw new Error(
      `The run of ${partial.started} was quick or narrowed. The docs take only whole ones.`,
    );
  const tables = runs
    .flatMap(({ sections }) => sections)
    .flatMap(({ status, tables }) => (status === 'done' ? tables : []));
  const titles = [...new Set(tables.map(({ title }) => title))];
  const updated = tables.reduce(withTable, page);
  return {
    page: withTable(updated, summaryOf(updated)),
    written: titles.filter((title) => page.includes(markerOf(title))),
    unplaced: titles.filter((title) => !page.includes(markerOf(title))),
  };
}
