// Keys and ciphertexts as chains and their SDKs write them: bytes, or hex in either case.
import { fromHex, isHex } from '../core/text.js';
import { type Bytes, isBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError, type ErrorCode } from '../runtime/errors.js';

/** Bytes, or their hex digits with or without `0x`. */
export type BytesOrHex = Uint8Array | string;

/** A copy of the bytes, which must have one of these lengths. The caller wipes a secret one. */
export function readBytes(
  value: unknown,
  name: string,
  lengths: readonly number[],
  code: ErrorCode,
): Bytes {
  const digits = typeof value === 'string' ? value.trim().replace(/^0x/i, '') : undefined;
  if (digits === undefined && !isBytes(value))
    throw wrongType(name, 'a Uint8Array or a hex string', value, code);
  if (digits !== undefined && !isHex(digits))
    throw new BlindsumError(code, `${name} is not hex.`, 'Check that it was copied whole.');
  const length = digits === undefined ? (value as Uint8Array).length : digits.length / 2;
  if (lengths.includes(length))
    return digits === undefined ? new Uint8Array(value as Uint8Array) : fromHex(digits);
  const problem = `${name} has ${length} bytes instead of ${lengths.join(' or ')}.`;
  throw new BlindsumError(code, problem, 'Check that it is the right field, and whole.');
}
