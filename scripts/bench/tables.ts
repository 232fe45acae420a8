// The discrete-log tables that are timed, and how many searches make a steady median.

export const BSGS_TABLES = {
  32: { maxBytes: 11e6, searches: 4001, timesZ: 500 },
  40: { maxBytes: 173e6, searches: 601, timesZ: 60 },
  48: { maxBytes: 720e6, searches: 41, timesZ: 1 },
} as const;
export type BsgsBits = keyof typeof BSGS_TABLES;

/** With these ranges, a search that misses tries about a million candidates. */
export const CANDIDATE_TABLES = [
  { label: '160 kB, which fits the cache', maxBytes: 160e3, bits: 35 },
  { label: '11 MB', maxBytes: 11e6, bits: 41 },
  { label: '173 MB', maxBytes: 173e6, bits: 45 },
];

export const KANGAROO_TABLES: Record<string, { maxBytes: number; searches: number }> = {
  40: { maxBytes: 1e6, searches: 401 },
  48: { maxBytes: 32e6, searches: 301 },
  54: { maxBytes: 256e6, searches: 41 },
  64: { maxBytes: 256e6, searches: 1 },
};
