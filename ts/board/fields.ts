// Checks on the fields of a board's terms and notices.
import { isWellFormed } from '../core/framing.js';
import { asCount, type Name, subject, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, type Path, phrase } from '../runtime/errors.js';

const MAX_TEXT_LENGTH = 2000;
const MAX_NAME_BYTES = 255;

/** Reads a tracking code or an id as people copy it: in either case, with spaces or hyphens. */
export function readCode(code: unknown, name: Name = 'A tracking code'): string {
  const plain =
    typeof code === 'string' && code.length < 1024 ? code.replace(/[\s-]/g, '').toLowerCase() : '';
  if (/^[0-9a-f]{64}$/.test(plain)) return plain;
  throw invalid(phrase`${subject(name)} has 64 hex digits.`, 'Check that it was copied whole.');
}

export function asText(value: unknown, name: Name, maxLength = MAX_TEXT_LENGTH): string {
  if (typeof value !== 'string') throw wrongType(name, 'a string', value);
  asCount(value.length, phrase`The length of ${subject(name)}`, 0, maxLength);
  if (value.trim() !== '' && isWellFormed(value)) return value;
  throw invalid(phrase`${subject(name)} must be whole text, and not empty.`);
}

/** A text without what a reader cannot see: invisible characters, kinds of space and encodings. */
export const asSeen = (text: string): string =>
  text
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, '')
    .normalize()
    .replace(/\s+/g, ' ')
    .trim();

/** What two names share if they differ only invisibly, or in the case or width of their letters. */
export const nameKey = (name: string): string => asSeen(name.normalize('NFKC').toLowerCase());

/** A person's name: one visible line, with nothing that could disguise it as another. */
export function asName(value: unknown, name: Name): string {
  const text = asText(value, name);
  const { length } = new TextEncoder().encode(text);
  asCount(length, phrase`The length of ${subject(name)}, in bytes,`, 1, MAX_NAME_BYTES);
  const hasControl = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/u.test(text);
  if (text === text.trim() && !hasControl && asSeen(text)) return text;
  const problem = phrase`${subject(name)} has a control character or a space at one end, or is invisible.`;
  throw invalid(problem, 'Type it again.');
}

/** The path of the first field in which `given` differs from `whole`. */
function difference(given: unknown, whole: unknown): Path | undefined {
  if (typeof whole !== 'object' || whole === null) return given === whole ? undefined : [];
  if (typeof given !== 'object' || given === null || Array.isArray(given) !== Array.isArray(whole))
    return [];
  for (const key of new Set([...Object.keys(whole), ...Object.keys(given)])) {
    const own = Object.hasOwn(whole, key) ? Reflect.get(whole, key) : undefined;
    const path = difference(Reflect.get(given, key), own);
    if (path) return [Array.isArray(whole) ? Number(key) : key, ...path];
  }
  return undefined;
}

/** Throws unless published JSON is exactly what checking it gave, with no default left out. */
export function checkCanonical(
  given: unknown,
  whole: unknown,
  name: string,
  truth = 'as blindsum writes it',
): void {
  const path = difference(given, whole);
  if (path) throw invalid(phrase`${[name, ...path]} is missing, or not ${truth}.`);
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
