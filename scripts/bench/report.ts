// A section's report: Markdown tables, printed a row at a time, and plots. Both are kept for the
// run's results.
import { type Cell, textOf } from './cells.js';
import type { LinePlot, PairPlot } from './papers/plots.js';
import { currentSection } from './results.js';

export const rowOf = (cells: Cell[]): string => `| ${cells.map(textOf).join(' | ')} |`;

export const headOf = (headings: string[]): string =>
  `${rowOf(headings)}\n|${'---|'.repeat(headings.length)}`;

export function printRow(...cells: Cell[]): void {
  currentSection()?.tables.at(-1)?.rows.push(cells);
  console.log(rowOf(cells));
}

/** The title is the table's key in the docs, so it holds no figure. */
export function printTable(title: string, headings: string[]): void {
  currentSection()?.tables.push({ title, headings, rows: [] });
  console.log(`\n### ${title}\n\n${headOf(headings)}`);
}

export function printSkipped(what: string, reason: string): void {
  const note = `${what}: skipped, as ${reason}.`;
  currentSection()?.skipped.push(note);
  console.log(`\n${note}`);
}

export function addPlot(name: string, plot: LinePlot | PairPlot): void {
  const section = currentSection();
  if (section) section.plots = [...(section.plots ?? []), { name, ...plot }];
}
