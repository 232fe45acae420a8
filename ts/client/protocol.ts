// The JSON of the decryption service (docs/service.md), for both of its ends.
import { EVIDENCE_OPTIONS } from '../proofs/evidence.js';
import { BlindsumError, type ErrorRecord } from '../runtime/errors.js';

/** The two routes that search: their lists, the code for a malformed item, and what may go with one. */
export const SEARCH_ROUTES = {
  decrypt: {
    operation: 'decrypt',
    input: 'ciphertexts',
    output: 'plaintexts',
    badItem: 'INVALID_CIPHERTEXT',
    evidence: EVIDENCE_OPTIONS,
  },
  solve: {
    operation: 'solve',
    input: 'points',
    output: 'values',
    badItem: 'INVALID_ARGUMENT',
    evidence: [],
  },
} as const;

export type SearchRoute = (typeof SEARCH_ROUTES)[keyof typeof SEARCH_ROUTES];

/**
 * What can be asked of a key. `key-holder` takes an evaluator's message and gives the reply, each
 * as `{ "message": base64 }`.
 */
export type KeyRoute = 'public-key' | 'decrypt' | 'solve' | 'key-holder';

/** The name of the key that a path without one means. */
export const DEFAULT_KEY = 'default';

export function pathOf(route: KeyRoute, key?: string): string {
  return key === undefined ? `/v1/${route}` : `/v1/keys/${key}/${route}`;
}

/** Of a key or a token. It needs no escaping in a path, a log or a metric. */
export const NAME = /^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$/;

export function asName(value: unknown, what: string): string {
  if (typeof value === 'string' && NAME.test(value)) return value;
  throw new BlindsumError(
    'INVALID_ARGUMENT',
    `${what} must be 1 to 64 ASCII letters, digits, dots, dashes or underscores, and start with a letter or a digit.`,
  );
}

export interface PublicKeyResponse {
  publicKey: string;
  scheme: string;
  fingerprint: string;
}

export interface ErrorResponse {
  error: ErrorRecord;
}

/** A caller that accepts this type gets heartbeats while it waits, and then a `Reply` as an event. */
export const EVENT_STREAM = 'text/event-stream';

/** What an HTTP response says, as plain data. */
export interface Reply {
  status: number;
  /** In seconds, if the same request may be served later. */
  retryAfter?: number | undefined;
  body: object;
}

/** What can stand in an Authorization header. */
export function isToken(value: unknown): value is string {
  return typeof value === 'string' && /^[!-~]{1,1024}$/.test(value);
}

/** The fewest characters in a token that a service accepts. */
export const MIN_TOKEN_LENGTH = 16;

export const TOKEN_RULE = `A token must be ${MIN_TOKEN_LENGTH} to 1024 ASCII letters, digits or punctuation marks, with no spaces. Make one with "openssl rand -hex 32".`;

/** The JSON object in a text, or `undefined` if it holds anything else. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
