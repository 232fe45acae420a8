// How a secret key asks for a discrete logarithm, without knowing what finds it.
import { CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asFlag, asInteger, type Integer } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { readModular } from './plaintexts.js';

/** Bounds on a plaintext, which are included. They narrow a table's range, and never widen it. */
export interface Bounds {
  /** The least that the plaintext may be. */
  min?: Integer | undefined;
  /** The most that the plaintext may be. */
  max?: Integer | undefined;
  /**
   * With a table, `false` leaves out negative values, which halves the search. Without one, it gives
   * the residue that is not negative, whether or not that lies in `plaintextRange`.
   */
  signed?: boolean | undefined;
  /** `true` gives the residue nearest to zero, even outside `plaintextRange`. It widens no table. */
  modular?: boolean | undefined;
}

/** The order in which a table tries values. It changes a search's time, and never its result. */
export interface SearchOrder {
  /** A guess at the plaintext, such as the last known balance. The search starts there. Default: 0. */
  near?: Integer | undefined;
  /**
   * `true` tries every value from `min` to `max`, which must both be given, so that the time does
   * not show the plaintext's size. Memory accesses still depend on the plaintext.
   */
  fixedLength?: boolean | undefined;
}

/** The options of a search in a table. */
export interface SearchOptions extends Bounds, SearchOrder, CallOptions {}

export const BOUNDS_OPTIONS = ['min', 'max', 'signed', 'modular', ...CALL_OPTIONS] as const;
export const SEARCH_OPTIONS = [...BOUNDS_OPTIONS, 'near', 'fixedLength'] as const;

/** Turns points m·G into values m: a `DlogTable`, a `DecryptionWorker` or a service's client. */
export interface Solver {
  /** The solver's group. If it is given, a key of another group refuses the solver. */
  readonly group?: string;
  /** The m of each point, in order. */
  solveMany(points: Iterable<Uint8Array>, options?: SearchOptions): Promise<bigint[]>;
}

/** Refuses a table that says it is of another group. */
export function checkGroup(table: Pick<Solver, 'group'> | undefined, wanted?: string): void {
  if (!table?.group || !wanted || table.group === wanted) return;
  const problem = `The table is for the group ${table.group}, but the key is on ${wanted}.`;
  throw new BlindsumError('INVALID_TABLE', problem, 'Build a table for that group.');
}

/** Checks bounds, and folds `signed` into `min`. */
export function readBounds(bounds: Bounds): { min: bigint | undefined; max: bigint | undefined } {
  const signed = asFlag(bounds.signed ?? true, 'signed');
  readModular(bounds);
  let min = bounds.min === undefined ? undefined : asInteger(bounds.min, 'min');
  const max = bounds.max === undefined ? undefined : asInteger(bounds.max, 'max');
  if (!signed && (min === undefined || min < 0n)) min = 0n;
  if (min !== undefined && max !== undefined && min > max) {
    const problem = 'No value lies within these bounds.';
    throw invalid(problem, phrase`Check ${['min']}, ${['max']} and ${['signed']}.`);
  }
  return { min, max };
}

/** Checks the order of a search, and gives only the options that are set. */
export function readOrder(options: Bounds & SearchOrder): { near?: bigint; fixedLength?: true } {
  const guess = options.near === undefined ? {} : { near: asInteger(options.near, 'near') };
  if (!asFlag(options.fixedLength ?? false, 'fixedLength')) return guess;
  const { min, max } = readBounds(options);
  if (min === undefined || max === undefined)
    throw invalid(phrase`${['fixedLength']} needs both ${['min']} and ${['max']}.`);
  return { fixedLength: true };
}

/** For a solver on other machines, whose time this one cannot answer for. */
export function refuseFixedLength({ fixedLength }: SearchOrder): void {
  if (!fixedLength) return;
  const problem = phrase`A search on another machine cannot have ${['fixedLength']}.`;
  throw invalid(problem, 'Search with a table of your own.');
}
