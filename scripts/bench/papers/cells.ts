// Cells that set our figure beside a paper's.
import { time } from '../report.js';

/** Milliseconds, or why there are none. */
export type Outcome = number | string;

export const show = (outcome: Outcome): string =>
  typeof outcome === 'number' ? time(outcome) : outcome;

/** Ours, then the paper's in brackets. */
export const beside = (ours: Outcome, theirs: Outcome = 'none'): string =>
  `${show(ours)} (${show(theirs)})`;

export const megabytes = (bytes: number): string => `${Number((bytes / 1e6).toPrecision(3))} MB`;
