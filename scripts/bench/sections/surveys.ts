import { atLeast, atMost, duration, kilobytes, megabytes, ratio, type Show } from '../cells.js';
import { measure } from '../measure.js';
import { printRow, printSkipped, printTable } from '../report.js';
import { sized } from '../timing.js';

/** For ten times the reports. */
const [LINEAR, FLAT] = [11, 1.1];

export async function surveys(): Promise<void> {
  const figure = await measure('reports');
  printTable('A report', ['fields', 'size', 'making it', 'checking it, in a batch', 'target']);
  for (const [label, name, limit] of [
    ['the salary and the choice', 'small', 4e3],
    ['those and the vector', 'large', 26e3],
  ] as const) {
    const size = figure(`${name}/bytes`);
    const times = ['make', 'check'].map((job) => duration(figure(`${name}/${job}`)));
    printRow(label, kilobytes(size), ...times, atMost(size, limit, kilobytes));
  }

  const title = 'A report beside the first release';
  if (!figure.has('release/make'))
    return printSkipped(title, 'BLINDSUM_RELEASE does not name a built checkout of eb1c21e');
  printTable(title, ['job', 'a range proof for each value', 'ratio', 'target']);
  for (const [label, job, show, target] of [
    ['size', 'bytes', kilobytes],
    ['making it', 'make', duration, 2],
    ['checking it, in a batch', 'check', duration, 20],
  ] as const) {
    const gain = figure(`release/${job}`) / figure(`large/${job}`);
    printRow(
      label,
      show(figure(`release/${job}`)),
      ratio(gain),
      target ? atLeast(gain, target) : '',
    );
  }
}

export async function surveyGrowth(): Promise<void> {
  const count = sized(100_000, 100);
  const few = await measure('reportStream', { subject: String(count / 10) });
  const many = await measure('reportStream', { subject: String(count) });
  printTable('A stream of reports', ['job', '10,000', '100,000', 'ratio', 'target']);
  const row = (label: string, name: string, show: Show, target?: number): void => {
    const growth = many(name) / few(name);
    const verdict = target ? atMost(growth, target) : '';
    printRow(label, show(few(name)), show(many(name)), ratio(growth), verdict);
  };
  row('checking and adding', 'adding', duration, LINEAR);
  row("memory held for the senders' names", 'index', megabytes);
  row('all other memory held', 'rest', megabytes, FLAT);
  row('peak resident memory', 'peak', megabytes);
}
