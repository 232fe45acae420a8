// Markdown tables, printed a row at a time and kept for the run's results.
import type { Cell } from './cells.js';
import { currentSection } from './results.js';

const digits = (value: number): string => (value >= 1000 ? value.toFixed(0) : value.toPrecision(3));

export function time(ms: number): string {
  if (ms < 1e-3) return `${digits(ms * 1e6)} ns`;
  if (ms < 1) return `${digits(ms * 1000)} µs`;
  return ms < 1000 ? `${digits(ms)} ms` : `${digits(ms / 1000)} s`;
}

export function times(ratio: number): string {
  return `${Number(digits(ratio))}×`;
}

export const textOf = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text);

export const rowOf = (cells: Cell[]): string => `| ${cells.map(textOf).join(' | ')} |`;

export const headOf = (headings: string[]): string =>
  `${rowOf(headings)}\n|${'---|'.repeat(headings.length)}`;

export function printRow(...cells: Cell[]): void {
  currentSection()?.tables.at(-1)?.rows.push(cells);
  console.log(rowOf(cells));
}

/** The title is the table's key in docs/benchmarks.md, so it holds no figure. */
export function printTable(title: string, headings: string[]): void {
  currentSection()?.tables.push({ title, headings, rows: [] });
  console.log(`\n### ${title}\n\n${headOf(headings)}`);
}

export function printSkipped(what: string, reason: string): void {
  const note = `${what}: skipped, as ${reason}.`;
  currentSection()?.skipped.push(note);
  console.log(`\n${note}`);
}
