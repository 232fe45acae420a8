import { atMost, type Cell, count, duration, ratio, stretch } from '../cells.js';
import { measure } from '../measure.js';
import { printRow, printSkipped, printTable } from '../report.js';
import { CANDIDATE_TABLES } from '../tables.js';

const PRODUCTS = 4;

export async function candidates(): Promise<void> {
  const figure = await measure('candidates');
  const inProducts = (name: string, kernel: string): Cell[] => {
    if (!figure.has(kernel)) return ['', ''];
    const products = figure(name) / figure(kernel);
    return [ratio(products), stretch(atMost(products, PRODUCTS))];
  };
  const against = ['in serial products', 'target', 'in products of one lane', 'target'];
  printTable('A candidate of a search', ['table', 'candidates', 'each', ...against]);
  for (const { label } of CANDIDATE_TABLES) {
    const own = [count(figure(`${label} candidates`)), duration(figure(label))];
    printRow(label, ...own, ...inProducts(label, 'serial'), ...inProducts(label, 'lane'));
  }
  if (!figure.has('serial'))
    return printSkipped('Field products', 'field-speed.simd.wasm is not built');
  printTable('A field product', ['kernel', 'time']);
  printRow('serial', duration(figure('serial')));
  printRow('SIMD, for each of its four lanes', duration(figure('lane')));
}
