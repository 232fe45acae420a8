// Checks on the fields of an election's manifest and of an auction's terms.
import { isWellFormed } from '../core/framing.js';
import { asCount, type Name, subject, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, type Path, phrase } from '../runtime/errors.js';

const MAX_TEXT_LENGTH = 2000;

/** Reads a tracking code or an id as people copy it: in either case, with spaces or hyphens. */
export function readCode(code: unknown, name: Name = 'A tracking code'): string {
  const plain =
    typeof code === 'string' && code.length < 1024 ? code.replace(/[\s-]/g, '').toLowerCase() : '';
  if (/^[0-9a-f]{64}$/.test(plain)) return plain;
  throw invalid(phrase`${subject(name)} has 64 hex digits.`, 'Check that it was copied whole.');
}

export function asText(value: unknown, name: Name): string {
  if (typeof value !== 'string') throw wrongType(name, 'a string', value);
  asCount(value.length, phrase`The length of ${subject(name)}`, 0, MAX_TEXT_LENGTH);
  if (value.trim() !== '' && isWellFormed(value)) return value;
  throw invalid(phrase`${subject(name)} must be whole text, and not empty.`);
}

/**
 * Runs `read` on one field of an input. A failure's path then starts with that field's.
 * Its text starts with `place`, if that is given.
 */
export function inField<T>(field: Path, read: () => T, place?: Path): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof BlindsumError)) throw error;
    const path = [...field, ...(error.path ?? [])];
    throw error.with({ path, ...(place && { place: phrase`${place}` }) });
  }
}
