// Cells that set our figure beside a paper's.
import { type Cell, duration, type Quantity, type Show } from '../cells.js';
import type { Answer } from '../measure.js';
import type { Outcome } from './plots.js';

interface Comparison extends Quantity {
  paper: Outcome;
}

export const plainCount: Show = (value) => ({ text: String(value), value, unit: 'count' });
export const bitCount: Show = (value) => ({ ...plainCount(value), unit: 'bits' });

/** Ours, then the paper's in brackets, if it has one. */
export function beside(ours: Outcome, paper: Outcome | undefined, show = duration): Cell {
  const textOf = (outcome: Outcome): string =>
    typeof outcome === 'number' ? show(outcome).text : outcome;
  if (paper === undefined) return typeof ours === 'number' ? show(ours) : ours;
  const text = `${textOf(ours)} (${textOf(paper)})`;
  return typeof ours === 'number'
    ? ({ ...show(ours), text, paper } satisfies Comparison as Quantity)
    : text;
}

export const ifTimed = (answer: Answer, name: string): Outcome =>
  answer.has(name) ? answer(name) : 'not timed';
