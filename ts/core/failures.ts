// Shorthands for the errors that every layer above makes.
import { BlindsumError } from '../runtime/errors.js';

export const invalid = (reason: string): BlindsumError =>
  new BlindsumError('INVALID_ARGUMENT', reason);

/** The same failure, with a place in front of its reason. */
export function located(error: unknown, place: string): unknown {
  return error instanceof BlindsumError
    ? new BlindsumError(error.code, `${place}: ${error.reason}`)
    : error;
}
