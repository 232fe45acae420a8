// A histogram, and means with their spread. Every figure in them is also text.
import { element } from '../shared/dom.js';

/** A mark whose place and size the stylesheet takes from these shares of its track. */
function mark(className: string, shares: Record<string, number>): HTMLElement {
  const made = element('span', { className });
  for (const [name, share] of Object.entries(shares))
    made.style.setProperty(`--${name}`, String(share));
  return made;
}

export function histogram(labels: string[], counts: number[]): HTMLElement {
  const most = Math.max(...counts, 1);
  const columns = counts.map((count, at) =>
    element(
      'li',
      {},
      element('span', { className: 'hint' }, labels[at] as string),
      mark('column', { size: count / most }),
      element('strong', {}, String(count)),
    ),
  );
  return element('ol', { className: 'histogram' }, ...columns);
}

export interface Spread {
  label: string;
  text: string;
  /** Missing if the figures are withheld. */
  figures?: { mean: number; deviation: number } | undefined;
}

/** Each mean as a dot, on a band of one standard deviation to either side. The axis starts at 0. */
export function spreadChart(rows: Spread[], show: (value: number) => string): HTMLElement {
  const reach = Math.max(...rows.map(({ figures: one }) => (one ? one.mean + one.deviation : 1)));
  const tick = 2 * 10 ** Math.floor(Math.log10(reach / 2));
  const end = Math.ceil(reach / tick) * tick;
  const marksOf = ({ mean, deviation }: NonNullable<Spread['figures']>): HTMLElement[] => [
    mark('band', { from: Math.max(mean - deviation, 0) / end, to: (mean + deviation) / end }),
    mark('dot', { at: mean / end }),
  ];
  const lines = rows.map(({ label, text, figures }) =>
    element(
      'p',
      { className: 'spread' },
      element('span', {}, label),
      element(figures ? 'strong' : 'span', { className: figures ? '' : 'quiet' }, text),
      element(
        'span',
        { className: figures ? 'track' : 'track withheld' },
        ...(figures ? marksOf(figures) : []),
      ),
    ),
  );
  const ticks = [0, end / 2, end].map((value) => element('span', {}, show(value)));
  return element(
    'div',
    {},
    ...lines,
    element('p', { className: 'axis hint', ariaHidden: 'true' }, ...ticks),
  );
}
