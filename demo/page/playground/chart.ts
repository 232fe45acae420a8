// Two dot plots on logarithmic scales. They are HTML, so their text keeps its size at any width.
import { element } from '../shared/dom.js';
import type { Row } from './table.js';
import type { Figures } from './tasks.js';
import { duration, roundSize } from './units.js';

type Measured = Row & { figures: Figures };

interface Plot {
  title: string;
  /** A name is also the class that gives a mark its shape and colour. */
  series: [name: string, figure: keyof Figures][];
  format(value: number): string;
}

const PLOTS: Plot[] = [
  {
    title: 'Time for one value, log scale',
    series: [
      ['combine', 'combineMs'],
      ['encrypt', 'encryptMs'],
      ['decrypt', 'decryptMs'],
    ],
    format: duration,
  },
  {
    title: 'Ciphertext, log scale',
    series: [['ciphertext', 'ciphertextBytes']],
    format: roundSize,
  },
];

const span = (className: string, ...children: (Node | string)[]): HTMLElement =>
  element('span', { className }, ...children);

function plotOf(rows: Measured[], { title, series, format }: Plot): HTMLElement {
  const logs = rows.flatMap(({ figures }) => series.map(([, name]) => Math.log10(figures[name])));
  const low = Math.floor(Math.min(...logs));
  const decades = Math.floor(Math.max(...logs)) + 1 - low;
  const placed = (item: HTMLElement, value: number): HTMLElement => {
    item.style.left = `${(100 * (Math.log10(value) - low)) / decades}%`;
    return item;
  };
  const powers = Array.from({ length: decades + 1 }, (_, i) => 10 ** (low + i));
  const lineOf = ({ label, figures }: Measured): HTMLElement[] => {
    const rules = powers.map((power) => placed(span('rule'), power));
    const marks = series.map(([name, figure]) => {
      const hint = `${label}, ${name}: ${format(figures[figure])}`;
      return placed(element('span', { className: `mark ${name}`, title: hint }), figures[figure]);
    });
    return [span('label', label), span('track', ...rules, ...marks)];
  };
  const ticks = powers.map((power) => placed(span('tick', format(power)), power));
  const legend =
    series.length > 1 ? series.map(([name]) => span('key', span(`mark ${name}`), name)) : [];
  const ariaLabel = `${title}. The table below has the figures.`;
  return element(
    'figure',
    {},
    element('figcaption', {}, element('strong', {}, title), ...legend),
    element(
      'div',
      { className: 'plot', role: 'img', ariaLabel },
      ...rows.flatMap(lineOf),
      span('label'),
      span(`track axis${decades > 3 ? ' crowded' : ''}`, ...ticks),
    ),
  );
}

/** The quickest to encrypt and decrypt come first. */
export function chartOf(rows: Row[]): HTMLElement[] {
  const roundTrip = ({ figures }: Measured): number => figures.encryptMs + figures.decryptMs;
  const measured = rows
    .filter((row): row is Measured => row.figures !== undefined)
    .sort((a, b) => roundTrip(a) - roundTrip(b));
  return measured.length > 0 ? PLOTS.map((plot) => plotOf(measured, plot)) : [];
}
