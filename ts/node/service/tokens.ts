// Who may do what.
import { createHash } from 'node:crypto';
import { badToken, isToken, MIN_TOKEN_LENGTH } from '../../client/protocol.js';
import { Rate } from '../../http/rate.js';
import { Refusal } from '../../http/refusal.js';
import { asChoice, asCount, checkOptions, wrongType } from '../../runtime/arguments.js';
import { invalid, phrase } from '../../runtime/errors.js';

export const OPERATIONS = ['decrypt', 'solve', 'key-holder', 'metrics'] as const;
export type Operation = (typeof OPERATIONS)[number];

const EVERY_KEY = '*';
/** The name of the token that may do everything. */
export const MAIN_TOKEN = 'main';

/** A token, and what it allows. */
export interface TokenOptions {
  /** The token itself, of 16 characters or more. Give this or `sha256`. */
  token?: string | undefined;
  /** The token's SHA-256 hash in hex, so that the configuration holds no secret. */
  sha256?: string | undefined;
  /** What the token's holder may ask for. */
  operations: readonly Operation[];
  /** The names of the keys that it may use, or `['*']` for all. `metrics` alone needs none. */
  keys?: readonly string[] | undefined;
  /** This token's requests a minute, in place of the service's `maxRate`. */
  maxRate?: number | undefined;
}

/** A configured token, once it has been checked. */
export interface Grant {
  /** The token's name in logs and metrics. */
  name: string;
  hash: Uint8Array;
  operations: readonly Operation[];
  keys: readonly string[];
  rate: Rate | undefined;
}

export const hashOf = (token: string): Uint8Array => createHash('sha256').update(token).digest();

export function asToken(value: unknown): string {
  if (isToken(value) && value.length >= MIN_TOKEN_LENGTH) return value;
  throw badToken();
}

function readHash({ token, sha256 }: TokenOptions): Uint8Array {
  if ((token === undefined) === (sha256 === undefined))
    throw invalid(phrase`Give either ${['token']} or ${['sha256']}.`);
  if (token !== undefined) return hashOf(asToken(token));
  if (typeof sha256 !== 'string' || !/^[\da-f]{64}$/i.test(sha256))
    throw invalid(phrase`${['sha256']} must be 64 hexadecimal digits.`);
  const hash = Buffer.from(sha256, 'hex');
  // What a script gets when it hashes a variable that is not set.
  if (hash.equals(hashOf('')))
    throw invalid(phrase`${['sha256']} is the hash of an empty text.`, 'Hash the token.');
  return hash;
}

function asChoices<const T>(list: unknown, name: string, known: readonly T[]): T[] {
  if (!Array.isArray(list)) throw wrongType(name, 'an array', list);
  if (list.length === 0) throw invalid(phrase`${[name]} is empty, which would allow nothing.`);
  return list.map((item) => asChoice(item, phrase`Each of ${[name]}`, known));
}

export function readGrant(
  name: string,
  options: TokenOptions,
  keyNames: readonly string[],
  usualRate: number | undefined,
): Grant {
  checkOptions(options, ['token', 'sha256', 'operations', 'keys', 'maxRate']);
  const operations = asChoices(options.operations, 'operations', OPERATIONS);
  const needsNoKeys = options.keys === undefined && operations.every((one) => one === 'metrics');
  const rate = options.maxRate ?? usualRate;
  return {
    name,
    hash: readHash(options),
    operations,
    keys: needsNoKeys ? [] : asChoices(options.keys, 'keys', [...keyNames, EVERY_KEY]),
    rate: rate === undefined ? undefined : new Rate(asRate(rate)),
  };
}

export const asRate = (value: unknown): number =>
  asCount(value, 'maxRate', 1, Number.MAX_SAFE_INTEGER);

export function mainGrant(token: string, rate: number | undefined): Grant {
  return readGrant(MAIN_TOKEN, { token, operations: OPERATIONS, keys: [EVERY_KEY] }, [], rate);
}

export function covers({ keys }: Grant, key: string): boolean {
  return keys.includes(key) || keys.includes(EVERY_KEY);
}

export function authorize(grant: Grant, operation: Operation, key?: string): void {
  const forbidden = (what: string): Refusal =>
    new Refusal(403, 'UNAUTHORIZED', `This token is not for ${what}.`, 'Use one that is.');
  if (!grant.operations.includes(operation)) throw forbidden(`the operation ${operation}`);
  if (key !== undefined && !covers(grant, key)) throw forbidden('this key');
}
