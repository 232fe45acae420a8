// Estimates in words. They are rough, so they keep two digits.
import type { TableChoice } from './table.js';

const rounded = (value: number): number => Number(value.toPrecision(2));

function duration(seconds: number): string {
  if (seconds < 0.001) return 'under 1 ms';
  if (seconds < 1) return `about ${rounded(seconds * 1000)} ms`;
  if (seconds < 120) return `about ${rounded(seconds)} s`;
  if (seconds < 7200) return `about ${rounded(seconds / 60)} minutes`;
  return `about ${rounded(seconds / 3600)} hours`;
}

function size(bytes: number): string {
  if (bytes < 1e6) return `${rounded(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${rounded(bytes / 1e6)} MB` : `${rounded(bytes / 1e9)} GB`;
}

export const bitCount = (bits: number): string => (bits === 1 ? '1 bit' : `${bits} bits`);

export function tableInWords({ options, plan }: TableChoice): string {
  if (!options) return 'The built-in table decrypts it, so there is none to make.';
  return `Decrypting needs a table of ${size(plan.byteLength)}, which one thread builds in ${duration(plan.buildSeconds)} and searches in ${duration(plan.searchSeconds)}.`;
}
