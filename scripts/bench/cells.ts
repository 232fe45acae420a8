// What a table holds: each figure as it is shown and as it was measured, and verdicts on targets.

export interface Quantity {
  text: string;
  value: number;
  unit: 'ms' | 'ratio' | 'bytes' | 'bits' | 'count' | 'per second';
  /** The peer whose figure this is. */
  of?: string;
}

export interface Verdict extends Quantity {
  relation: '≥' | '≤';
  limit: number;
  met: boolean;
  /** An aim beyond what the project requires of itself. */
  stretch?: true;
}

export type Cell = string | Quantity | Verdict;
export type Show = (value: number) => Quantity;

const digits = (value: number): string => (value >= 1000 ? value.toFixed(0) : value.toPrecision(3));

export function time(ms: number): string {
  if (ms < 1e-3) return `${digits(ms * 1e6)} ns`;
  if (ms < 1) return `${digits(ms * 1000)} µs`;
  return ms < 1000 ? `${digits(ms)} ms` : `${digits(ms / 1000)} s`;
}

function times(ratio: number): string {
  return `${Number(digits(ratio))}×`;
}

export const textOf = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text);

export const showing =
  (unit: Quantity['unit'], format: (value: number) => string): Show =>
  (value) => ({ text: format(value), value, unit });

const rounded = (value: number): number => Number(value.toPrecision(3));

export const duration = showing('ms', time);
export const ratio = showing('ratio', times);
export const count = showing('count', (value) => value.toLocaleString('en'));
export const bytes = showing('bytes', (value) => `${value.toLocaleString('en')} B`);
export const kilobytes = showing('bytes', (value) => `${rounded(value / 1e3)} kB`);
export const megabytes = showing('bytes', (value) => `${rounded(value / 1e6)} MB`);

export function ofPeer(peer: string, figure: Quantity): Quantity {
  return { ...figure, text: `${peer} ${figure.text}`, of: peer };
}

function judge(value: number, relation: Verdict['relation'], limit: number, show: Show): Verdict {
  const met = relation === '≥' ? value >= limit : value <= limit;
  const { text, unit } = show(limit);
  const verdict = `${relation} ${text}: ${met ? 'met' : 'MISSED'}`;
  return { text: verdict, value, unit, relation, limit, met };
}

export const atLeast = (value: number, limit: number, show = ratio): Verdict =>
  judge(value, '≥', limit, show);

export const atMost = (value: number, limit: number, show = ratio): Verdict =>
  judge(value, '≤', limit, show);

export function stretch(verdict: Verdict): Verdict {
  return { ...verdict, text: `stretch ${verdict.text}`, stretch: true };
}
