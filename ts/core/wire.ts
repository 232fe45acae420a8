// Integers and errors as they travel in JSON, between a client and its service or through Redis.
import { BlindsumError, ERROR_CODES, type ErrorRecord } from '../runtime/errors.js';

/** How many items one request to the service holds at most, unless its options say otherwise. */
export const DEFAULT_MAX_BATCH = 1000;

/** The most digits in a plaintext or a bound. No modulus passes 32,768 bits, or 9,865 digits. */
export const MAX_DIGITS = 10_000;
export const DECIMAL = new RegExp(`^-?[0-9]{1,${MAX_DIGITS}}$`);

/** JSON numbers are inexact past 2^53, so integers travel as decimal strings. */
export function isDecimal(value: unknown): value is string {
  return typeof value === 'string' && DECIMAL.test(value);
}

const isIndex = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
const isString = (value: unknown): boolean => typeof value === 'string';

/** The error that a peer's `ErrorRecord` stands for, or `undefined` if the record is malformed. */
export function readErrorRecord(value: unknown): BlindsumError | undefined {
  const record = (value ?? {}) as ErrorRecord;
  const { code, message, problem = '', hint = '', index = 0, path = [] } = record;
  const isWellFormed =
    ERROR_CODES.includes(code) &&
    [message, problem, hint].every(isString) &&
    isIndex(index) &&
    Array.isArray(path) &&
    path.every((step) => isString(step) || isIndex(step));
  return isWellFormed ? BlindsumError.fromJSON(record) : undefined;
}
