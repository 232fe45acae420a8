// Shorthands for the errors that every layer above makes.
import { BlindsumError } from '../runtime/errors.js';
import type { Text } from '../runtime/phrase.js';

export const invalid = (problem: Text, hint?: Text): BlindsumError =>
  new BlindsumError('INVALID_ARGUMENT', problem, { hint });

/** The same failure, with a place in front of its reason. */
export function located(error: unknown, place: Text): unknown {
  return error instanceof BlindsumError ? error.with({ place, index: undefined }) : error;
}
