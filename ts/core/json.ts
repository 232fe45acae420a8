// JSON has no bigints, and `JSON.stringify` throws at one.
import { isBytes } from '../runtime/arguments.js';
import { toText } from './text.js';

function jsonOf(value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (isBytes(value)) return toText(value);
  if (Array.isArray(value)) return value.map(jsonOf);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, jsonOf(item)]));
}

/** Lets `JSON.stringify` write a public result: bigints as decimal strings, and bytes in base64. */
export function withJson<T extends object>(result: T): T {
  return Object.defineProperty(result, 'toJSON', { value: () => jsonOf(result) });
}
