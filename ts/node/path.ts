// A file's name, as a caller gives it.
import { fileURLToPath } from 'node:url';
import { wrongType } from '../runtime/arguments.js';

/** A path, or a `file:` URL. */
export type FilePath = string | URL;

export function isPath(value: unknown): value is FilePath {
  return typeof value === 'string' || value instanceof URL;
}

export function asPath(value: FilePath): string {
  try {
    const path = value instanceof URL ? fileURLToPath(value) : value;
    if (typeof path === 'string' && path !== '') return path;
  } catch {
    // Reported below.
  }
  throw wrongType('path', "a file's path or URL", value);
}
