// The paths, names and tokens of the decryption service and of a server of boards, for both ends.
import { type Name, subject } from '../runtime/arguments.js';
import type { BlindsumError } from '../runtime/errors.js';
import { invalid, phrase } from '../runtime/errors.js';

/** The name of the key that a path without one means. */
export const DEFAULT_KEY = 'default';

export function pathOf(route: string, key?: string): string {
  return key === undefined ? `/v1/${route}` : `/v1/keys/${key}/${route}`;
}

/** The name of a key or a token. It needs no escaping in a path, a log or a metric. */
export const NAME = /^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$/;

export function asName(value: unknown, what: Name): string {
  if (typeof value === 'string' && NAME.test(value)) return value;
  throw invalid(
    phrase`${subject(what)} must be 1 to 64 ASCII letters, digits, dots, dashes or underscores, and start with a letter or a digit.`,
  );
}

/** A caller that accepts this type gets heartbeats while it waits, and then a `Reply` as an event. */
export const EVENT_STREAM = 'text/event-stream';

/** What an HTTP response says, as plain data. */
export interface Reply {
  status: number;
  /** The seconds to wait before repeating the request, if it may be served later. */
  retryAfter?: number | undefined;
  body: object;
}

/** Whether the value can stand in an Authorization header. */
export function isToken(value: unknown): value is string {
  return typeof value === 'string' && /^[!-~]{1,1024}$/.test(value);
}

/** The fewest characters in a token that a service accepts. */
export const MIN_TOKEN_LENGTH = 16;

export const badToken = (): BlindsumError =>
  invalid(
    `A token must be ${MIN_TOKEN_LENGTH} to 1024 ASCII letters, digits or punctuation marks, with no spaces.`,
    'Make one with "openssl rand -hex 32".',
  );

/** The JSON object in a text, or `undefined` if it holds anything else. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Every route of a server of boards is under this path, which may follow any prefix. */
export const BOARDS_PATH = '/v1/boards';
/** The type of entries, messages and the parts of a run. */
export const OCTETS = 'application/octet-stream';
export const RECORD_TYPE = 'application/jsonl';
/** The longest that a server holds back its answer to a wait for a board's next change. */
export const LONGEST_WAIT_SECONDS = 25;
