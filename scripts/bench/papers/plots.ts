// What a section wants plotted. It is kept in the run's results, and drawn when they enter the docs.

/** A figure, or why there is none. */
export type Outcome = number | string;

export interface Line {
  subject: string;
  source: 'ours' | 'paper';
  /** Those without a figure are left out. */
  points: [x: number, y: Outcome | undefined][];
}

export interface LinePlot {
  title: string;
  x: { name: string; isLog?: boolean; ticks?: number[] };
  /** Default: a logarithmic axis of time. */
  y?: { name: string };
  lines: Line[];
}

export interface Pair {
  label: string;
  ours: Outcome | undefined;
  paper: Outcome | undefined;
}

/** A row of two dots for each pair, on a logarithmic axis of time. */
export interface PairPlot {
  title: string;
  pairs: Pair[];
}

/** `name` is that of its file. */
export type Plot = { name: string } & (LinePlot | PairPlot);
