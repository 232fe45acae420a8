// The options of a service, checked.
import { randomBytes } from 'node:crypto';
import { asName, DEFAULT_KEY } from '../../client/protocol.js';
import { DEFAULT_MAX_BATCH } from '../../core/wire.js';
import { readLogger, type ServiceLog } from '../../http/logger.js';
import { readOrigins } from '../../http/origins.js';
import { MAX_BODY_BYTES } from '../../http/upload.js';
import type { CallOptions } from '../../runtime/activity.js';
import { asCount, asFlag, checkOptions, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, invalid, located, type Path, phrase } from '../../runtime/errors.js';
import { type MaybeRedis, REDIS_OPTIONS, type RedisOptions, redisIn } from '../jobs/address.js';
import { KEY_AND_TABLE_OPTIONS, type KeyAndTable } from '../worker/setup.js';
import type { Limits } from './requests.js';
import {
  asRate,
  asToken,
  type Grant,
  MAIN_TOKEN,
  mainGrant,
  readGrant,
  type TokenOptions,
} from './tokens.js';

/** One of a service's keys. */
export interface ServedKeyOptions extends KeyAndTable {
  /** Serves a key with `oracleLeaksKey` without any proofs, so that a token can lead to the key. */
  allowKeyLeak?: boolean | undefined;
}

/** The options of `createService`. `key`, `table` and their like describe the default key alone. */
export interface ServiceOptions
  extends ServedKeyOptions,
    MaybeRedis,
    Pick<CallOptions, 'onProgress'> {
  /** More keys, by name. Those with the same table share one copy of it. */
  keys?: Record<string, ServedKeyOptions> | undefined;
  /**
   * The token that may do everything, of 16 characters or more. Default: `BLINDSUM_TOKEN`, or else
   * a random one.
   */
  token?: string | undefined;
  /** Tokens that may do less, by name. */
  tokens?: Record<string, TokenOptions> | undefined;
  /** How many threads search. Default: what `configure` has set on the calling thread. */
  threads?: number | undefined;
  /** The most items in one request. Default: 1000. */
  maxBatch?: number | undefined;
  /** Lowers the limit on a request's body, which otherwise follows from `maxBatch`. */
  maxBodyBytes?: number | undefined;
  /** The most seconds that a request may search, by its table's plan. Default: no limit. */
  maxSearchSeconds?: number | undefined;
  /** Requests a minute, for each token. Default: no limit. */
  maxRate?: number | undefined;
  /** Requests that may be open at once. Default: 1024. */
  maxQueue?: number | undefined;
  /** The origins whose pages may call the service. Default: none. */
  origins?: readonly string[] | undefined;
  /** Where to log, such as a logger of pino. Default: nothing is logged. */
  log?: ServiceLog | undefined;
}

export interface ServiceSettings extends Limits, Pick<ServiceOptions, 'threads' | 'onProgress'> {
  keys: ReadonlyMap<string, ServedKeyOptions>;
  token: string;
  grants: readonly Grant[];
  maxSearchSeconds: number | undefined;
  maxQueue: number;
  origins: string[];
  redis: RedisOptions | undefined;
  log: ServiceLog;
}

const KEY_OPTIONS = [...KEY_AND_TABLE_OPTIONS, 'allowKeyLeak'] as const;
/** The options that a configuration file can hold. */
export const PLAIN_OPTIONS = [
  ...KEY_OPTIONS,
  'keys',
  'token',
  'tokens',
  'threads',
  'maxBatch',
  'maxBodyBytes',
  'maxSearchSeconds',
  'maxRate',
  'maxQueue',
  'origins',
  ...REDIS_OPTIONS,
] as const;

const MAX_BATCH_LIMIT = 100_000;
const DEFAULT_MAX_QUEUE = 1024;
const MAX_QUEUE_LIMIT = 100_000;

/** Places an error inside a member of the options, such as `keys.votes`. */
export function inMember(error: unknown, member: Path): unknown {
  if (!(error instanceof BlindsumError)) return error;
  const path = [...member, ...(error.path ?? [])];
  return error.with({ place: phrase`${member}`, path, index: undefined });
}

/** Reads each member of an option that maps names to entries. A failure names the member. */
function byName<Given, Read>(
  record: Record<string, Given> | undefined,
  option: string,
  read: (given: Given, name: string) => Read,
): Map<string, Read> {
  if (record === undefined) return new Map();
  if (Object.prototype.toString.call(record) !== '[object Object]')
    throw wrongType(option, 'a plain object, with a member for each name', record);
  return new Map(
    Object.entries(record).map(([name, given]) => {
      asName(name, phrase`Each name in ${[option]}`);
      try {
        return [name, read(given, name)];
      } catch (error) {
        throw inMember(error, [option, name]);
      }
    }),
  );
}

const isEmpty = ({ key, table }: KeyAndTable): boolean => key === undefined && table === undefined;

function readKey(options: ServedKeyOptions): ServedKeyOptions {
  const { key, passphrase, insecure, table } = options;
  const allowKeyLeak = asFlag(options.allowKeyLeak ?? false, 'allowKeyLeak');
  return { key, passphrase, insecure, table, allowKeyLeak };
}

function readKeys(options: ServiceOptions): ServiceSettings['keys'] {
  const named = byName(options.keys, 'keys', (given) => {
    checkOptions(given, KEY_OPTIONS);
    if (isEmpty(given)) throw invalid('Give a key, a table or both.');
    return readKey(given);
  });
  if (named.size > 0 && isEmpty(options)) {
    const stray = KEY_OPTIONS.find((name) => options[name]);
    if (!stray) return named;
    throw invalid(phrase`${[stray]} is for the default key alone.`, "Move it into a key's entry.");
  }
  if (named.has(DEFAULT_KEY)) {
    const problem = phrase`There are two default keys: ${['keys', DEFAULT_KEY]}, and ${['key']} or ${['table']}.`;
    throw invalid(problem, 'Keep one.');
  }
  return new Map([[DEFAULT_KEY, readKey(options)], ...named]);
}

export function readMainToken({ token }: ServiceOptions): string {
  if (token !== undefined) return asToken(token);
  try {
    return asToken(process.env.BLINDSUM_TOKEN?.trim() || randomBytes(32).toString('base64url'));
  } catch (error) {
    throw located(error, 'BLINDSUM_TOKEN');
  }
}

function readGrants(options: ServiceOptions, token: string, keyNames: string[]): Grant[] {
  const rate = options.maxRate === undefined ? undefined : asRate(options.maxRate);
  const grants = [mainGrant(token, rate)];
  byName(options.tokens, 'tokens', (given, name) => {
    if (name === MAIN_TOKEN)
      throw invalid('This is the name of the token for everything.', 'Choose another.');
    const grant = readGrant(name, given, keyNames, rate);
    const twin = grants.find(({ hash }) => Buffer.compare(hash, grant.hash) === 0);
    if (twin) throw invalid(`It is the same token as "${twin.name}".`, 'Make a new one.');
    grants.push(grant);
  });
  return grants;
}

function readSearchSeconds(seconds: unknown): number | undefined {
  if (seconds === undefined || (typeof seconds === 'number' && seconds > 0)) return seconds;
  throw invalid(phrase`${['maxSearchSeconds']} must be a number above 0.`);
}

/** Checks the options. Keys and tables are checked further as they load. */
export function readSettings(options: ServiceOptions): ServiceSettings {
  checkOptions(options, [...PLAIN_OPTIONS, 'onProgress', 'log']);
  const keys = readKeys(options);
  const token = readMainToken(options);
  const { maxBatch, maxBodyBytes, maxQueue } = options;
  return {
    keys,
    token,
    grants: readGrants(options, token, [...keys.keys()]),
    threads: options.threads,
    onProgress: options.onProgress,
    maxBatch: asCount(maxBatch ?? DEFAULT_MAX_BATCH, 'maxBatch', 1, MAX_BATCH_LIMIT),
    maxBodyBytes: asCount(maxBodyBytes ?? MAX_BODY_BYTES, 'maxBodyBytes', 1, MAX_BODY_BYTES),
    maxSearchSeconds: readSearchSeconds(options.maxSearchSeconds),
    maxQueue: asCount(maxQueue ?? DEFAULT_MAX_QUEUE, 'maxQueue', 1, MAX_QUEUE_LIMIT),
    origins: readOrigins(options.origins ?? []),
    redis: redisIn(options),
    log: readLogger(options.log),
  };
}
