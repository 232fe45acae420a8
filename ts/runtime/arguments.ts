// Checks on what callers pass. A message gives the kind of a bad value, never the value, which may
// be a secret.
import {
  BlindsumError,
  type ErrorCode,
  invalid,
  type Path,
  type Phrase,
  phrase,
  type Text,
} from './errors.js';

/** What a message calls a value: an option such as `'bits'`, a path, or words such as `'A factor'`. */
export type Name = Text | Path;

/** A name as the start of a sentence. An option's name, which begins in lower case, becomes a path. */
export const subject = (name: Name): Phrase =>
  phrase`${typeof name === 'string' && /^[a-z]\w*$/.test(name) ? [name] : name}`;

function kindOf(value: unknown): string {
  if (value === null || value === undefined || Number.isNaN(value)) return String(value);
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    if (!Number.isFinite(value)) return 'an infinity';
    return Number.isInteger(value) ? 'a number past 2^53, which is inexact' : 'a fraction';
  }
  if (value instanceof Promise) return 'a Promise (is an await missing?)';
  if (value instanceof ArrayBuffer) return 'an ArrayBuffer (wrap it in a Uint8Array)';
  if (Array.isArray(value)) return 'an array';
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

export function wrongType(
  name: Name,
  wanted: string,
  value: unknown,
  code: ErrorCode = 'INVALID_ARGUMENT',
): BlindsumError {
  return new BlindsumError(
    code,
    phrase`${subject(name)} must be ${wanted}, but is ${kindOf(value)}.`,
  );
}

/** What calls return: bytes in memory that is not shared, as `fetch`, `Blob` and `crypto.subtle` need. */
export type Bytes = Uint8Array<ArrayBuffer>;

/** True also for Buffers, and for arrays from another realm. */
export function isBytes(value: unknown): value is Uint8Array {
  return (
    value instanceof Uint8Array ||
    (ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === 'Uint8Array')
  );
}

export function asBytes(value: unknown, name: Name, code?: ErrorCode): Uint8Array {
  if (isBytes(value)) return value;
  throw wrongType(name, 'a Uint8Array', value, code);
}

/** A `bigint`, or a `number` that is a safe integer. */
export type Integer = bigint | number;

export function asInteger(value: unknown, name: Name): bigint {
  if (typeof value === 'bigint') return value;
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  throw wrongType(name, 'a bigint or a whole number', value);
}

/** A size or a count. Past `max` it is `LIMIT_EXCEEDED`. */
export function asCount(value: unknown, name: Name, min: number, max: number): number {
  const count = Number(asInteger(value, name));
  if (count >= min && count <= max) return count;
  throw count < min
    ? invalid(phrase`${subject(name)} must be at least ${min}.`)
    : new BlindsumError('LIMIT_EXCEEDED', phrase`${subject(name)} must be at most ${max}.`);
}

/** The allowed values as a message lists them: `"a" or "b"`. */
export const listChoices = (choices: readonly unknown[]): string =>
  choices.map((choice) => JSON.stringify(choice)).join(' or ');

export function asChoice<const T>(value: unknown, name: Name, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw invalid(phrase`${subject(name)} must be ${listChoices(choices)}.`);
}

export const asFlag = (value: unknown, name: Name): boolean => asChoice(value, name, [true, false]);

/** The most items in one call. */
export const MAX_BATCH = 2 ** 24;

// An item holds a statement, which holds a list, which holds bytes.
const SNAPSHOT_DEPTH = 3;

/** A copy of bytes, and of the arrays and plain objects around them. Anything else is shared. */
export function snapshot<T>(value: T, depth = SNAPSHOT_DEPTH): T {
  if (typeof value !== 'object' || value === null) return value;
  if (isBytes(value)) return new Uint8Array(value) as T;
  if (depth === 0) return value;
  if (Array.isArray(value)) return value.map((item) => snapshot(item, depth - 1)) as T;
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const entries = Object.entries(value).map(([name, item]) => [name, snapshot(item, depth - 1)]);
  return Object.fromEntries(entries);
}

function tooMany(name: Name): BlindsumError {
  const problem = phrase`${subject(name)} may hold ${MAX_BATCH} items at most.`;
  return new BlindsumError('LIMIT_EXCEEDED', problem, 'Split the batch.');
}

/** Any iterable as an array to be read at once: if it is one already, nothing is copied. */
export function asArray<T>(value: Iterable<T>, name: Name): readonly T[] {
  if (typeof value !== 'object' || typeof value?.[Symbol.iterator] !== 'function') {
    throw wrongType(name, 'an array', value);
  }
  if (Array.isArray(value)) {
    if (value.length > MAX_BATCH) throw tooMany(name);
    return value;
  }
  const list: T[] = [];
  for (const item of value) if (list.push(snapshot(item)) > MAX_BATCH) throw tooMany(name);
  return list;
}

/**
 * Any iterable as an array of our own. Each item is copied as it is taken, so the caller may reuse
 * its bytes for the next item, or change them while the call goes on.
 */
export function asList<T>(value: Iterable<T>, name: Name): T[] {
  const given = asArray(value, name);
  if (given !== value) return given as T[];
  const list = given.slice();
  for (let i = 0; i < list.length; i++)
    list[i] = (i > 0 && given[i] === given[i - 1] ? list[i - 1] : snapshot(given[i])) as T;
  return list;
}

/** The named fields of an input that is read after an await, with their bytes and lists copied. */
export function copyFields<T, K extends keyof T & string>(
  input: T,
  names: readonly K[],
): Pick<T, K> {
  const copy = (value: unknown, name: K): unknown =>
    typeof value === 'object' && value !== null && Symbol.iterator in value && !isBytes(value)
      ? asList(value as Iterable<unknown>, name)
      : snapshot(value);
  return Object.fromEntries(names.map((name) => [name, copy(input[name], name)])) as Pick<T, K>;
}

/** Takes two iterables whose items pair up, as {@link asList} does, and checks their lengths. */
export function asPairedLists<A, B>(
  first: Iterable<A>,
  second: Iterable<B>,
  names: [string, string],
): [A[], B[]] {
  const [a, b] = [asList(first, names[0]), asList(second, names[1])];
  if (a.length === b.length) return [a, b];
  const problem = `There are ${a.length} ${names[0]} but ${b.length} ${names[1]}.`;
  throw invalid(problem, 'Give lists of one length.');
}

/** Refuses an unknown option, since a misspelt one would otherwise be ignored in silence. */
export function checkOptions<T extends object>(options: T, known: readonly (keyof T)[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw wrongType('The options', 'an object', options);
  }
  for (const name of Object.keys(options) as (keyof T & string)[]) {
    if (!known.includes(name) && options[name] !== undefined) {
      const hint = `The options are ${known.join(', ')}.`;
      throw invalid(phrase`There is no option "${[name]}" here.`, hint);
    }
  }
}

export function checkCallback(value: unknown, name: Name): void {
  if (value !== undefined && typeof value !== 'function')
    throw wrongType(name, 'a function', value);
}
