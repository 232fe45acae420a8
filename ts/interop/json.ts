import { textOfFile } from '../core/key-source.js';
import { isBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError, type ErrorCode } from '../runtime/errors.js';

/** JSON text, the bytes of a file that holds it, or the object that it parses to. */
export type JsonSource = string | Uint8Array | object;

export type Fields = Readonly<Record<string, unknown>>;

export function asFields(value: unknown, name: string, code: ErrorCode): Fields {
  const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
  if (isRecord && !(value instanceof Promise)) return value as Fields;
  throw wrongType(name, 'an object', value, code);
}

export function readJson(source: JsonSource, name: string, code: ErrorCode): Fields {
  let value: unknown = isBytes(source) ? textOfFile(source) : source;
  try {
    if (typeof value === 'string') value = JSON.parse(value.trim());
  } catch {
    // The parser's error quotes the text, which may be a secret, so it is not kept as the cause.
    const problem = `${name} is not JSON.`;
    throw new BlindsumError(code, problem, 'Pass the whole contents of the file, not its path.');
  }
  return asFields(value, name, code);
}
