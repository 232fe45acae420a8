import { atMost, count, showing } from '../cells.js';
import { measure } from '../measure.js';
import { readings } from '../memory-readings.js';
import { printRow, printTable } from '../report.js';

const MEASURES = [
  { name: 'blocks', label: 'blocks held in WebAssembly', target: 0.5e6 },
  { name: 'wasm', label: 'WebAssembly memories', target: 2e6 },
  { name: 'heap', label: 'JavaScript heap', target: 2e6 },
  { name: 'rss', label: 'resident', target: 30e6 },
];

const size = showing('bytes', (bytes) => `${(bytes / 1e6).toFixed(1)} MB`);

export async function memory(): Promise<void> {
  const figure = await measure('memory', { threads: 2 });
  printTable('A million operations', ['calls', 'of which fail on purpose', 'keys made']);
  printRow(...['operations', 'failures', 'keys'].map(figure).map(count));
  const headings = readings().map((calls) => count(calls).text);
  printTable('Memory over a million operations', ['after', ...headings, 'growth', 'target']);
  for (const { name, label, target } of MEASURES) {
    const sizes = readings().map((calls) => figure(`${name}/${calls}`));
    const growth = Math.max(...sizes) - (sizes[0] as number);
    printRow(label, ...[...sizes, growth].map(size), atMost(growth, target, size));
  }
}
