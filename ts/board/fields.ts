import { invalid } from '../core/failures.js';
import { isWellFormed } from '../core/framing.js';
import { asCount, wrongType } from '../runtime/arguments.js';

import { BlindsumError } from '../runtime/errors.js';

/** A tracking code or an election's id as people copy it: in either case, with spaces or hyphens. */
export function readCode(code: unknown, name = 'A tracking code'): string {
  const plain =
    typeof code === 'string' && code.length < 1024 ? code.replace(/[\s-]/g, '').toLowerCase() : '';
  if (/^[0-9a-f]{64}$/.test(plain)) return plain;
  const problem = `${name} has 64 hex digits.`;
  throw new BlindsumError('INVALID_ARGUMENT', problem, 'Check that it was copied whole.');
}

const MAX_TEXT_LENGTH = 2000;

export function asText(value: unknown, name: string): string {
  if (typeof value !== 'string') throw wrongType(name, 'a string', value);
  asCount(value.length, `The length of ${name}`, 0, MAX_TEXT_LENGTH);
  if (value.trim() === '' || !isWellFormed(value))
    throw invalid(`${name} must be whole text, and not empty.`);
  return value;
}
