// The errors that the layers above raise for a bad argument, or for a peer that fails them.
import { BlindsumError } from '../runtime/errors.js';
import type { Text } from '../runtime/phrase.js';

export const invalid = (problem: Text, hint?: Text): BlindsumError =>
  new BlindsumError('INVALID_ARGUMENT', problem, { hint });

export const unavailable = (problem: Text, hint: Text, cause?: unknown): BlindsumError =>
  new BlindsumError('UNAVAILABLE', problem, cause === undefined ? hint : { hint, cause });

/** Puts a place, such as a file's name, in front of a failure's problem. */
export function located(error: unknown, place: Text): unknown {
  return error instanceof BlindsumError ? error.with({ place, index: undefined }) : error;
}

/** Runs `work`, and puts `place` in front of the reason of its failure. */
export async function withPlace<T>(place: Text, work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw located(error, place);
  }
}
