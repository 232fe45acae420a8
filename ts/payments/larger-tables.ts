// The tables for amounts past the built-in table's 32 bits. This file is loaded on first need.
import type { GroupName } from '../core/groups.js';
import type { Solver } from '../core/search.js';
import { DlogTable } from '../dlog/index.js';
import { memoizeAsync } from '../runtime/memoize.js';

/** A table that is built on first need and kept. Callers share the build, so no signal stops it. */
const lazyTable = (bits: number, maxBytes: number): ((group: GroupName) => Promise<Solver>) =>
  memoizeAsync((group: GroupName) => DlogTable.create({ group, bits, maxBytes }));

/** Tables for the amounts past `above`, sized so that building and searching cost about alike. */
export const LARGER_TABLES = [
  { above: 2 ** 32 - 1, open: lazyTable(40, 4e6) },
  { above: 2 ** 40 - 1, open: lazyTable(48, 50e6) },
];
