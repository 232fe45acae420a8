// The options of a server of boards, checked.
import { type WorkersOption, workersIn } from '../board/check.js';
import { MAX_MEMBERS } from '../board/roll.js';
import { asStorage, type Storage } from '../board/storage.js';
import type { Terms } from '../board/terms.js';
import { badToken, isToken, MIN_TOKEN_LENGTH } from '../client/protocol.js';
import { readLogger, type ServiceLog } from '../http/logger.js';
import { readOrigins } from '../http/origins.js';
import { asCount, checkCallback, checkOptions, wrongType } from '../runtime/arguments.js';
import { invalid, phrase } from '../runtime/errors.js';

/** The options of `createBoard`. */
export interface BoardServerOptions extends WorkersOption {
  /** Where the boards are kept, such as `await sqliteStorage(path)`. */
  storage: Storage;
  /** Lets whoever has this token, of 16 characters or more, start a board over HTTP. */
  token?: string | undefined;
  /**
   * Who else may start a board over HTTP: `true` for anyone, or a function that decides from the
   * request's headers and the checked terms. Default: nobody.
   */
  mayCreate?:
    | boolean
    | ((request: Request, terms: Terms) => boolean | Promise<boolean>)
    | undefined;
  /** The longest roll of a board that is started over HTTP. Default: 1,000,000. */
  maxMembers?: number | undefined;
  /** How many boards may be started over HTTP in a minute, by all callers together. Default: 60. */
  maxCreations?: number | undefined;
  /**
   * Names a request's caller, such as by its address, so that each caller has its own limits.
   * `context` is the second argument of `fetch`. Default: callers are not told apart.
   */
  callerOf?(request: Request, context: unknown): string | undefined;
  /** Requests a minute, for each caller that `callerOf` names. Default: 6,000. */
  maxRate?: number | undefined;
  /** How many uploads may be open at once, and how many waits for a change. Default: 10,000. */
  maxQueue?: number | undefined;
  /** The other origins whose pages may call the server. Default: none. */
  origins?: readonly string[] | undefined;
  /** Where to log the server's own failures, such as a logger of pino. Default: nowhere. */
  log?: ServiceLog | undefined;
}

export type Settings = ReturnType<typeof readSettings>;

const MAX_COUNT = 10 ** 9;

export function readSettings(options: BoardServerOptions) {
  checkOptions(options, [
    'storage',
    'token',
    'mayCreate',
    'maxMembers',
    'maxCreations',
    'callerOf',
    'maxRate',
    'maxQueue',
    'origins',
    'workers',
    'log',
  ]);
  const { token, mayCreate = false, callerOf } = options;
  if (token !== undefined && !(isToken(token) && token.length >= MIN_TOKEN_LENGTH))
    throw badToken();
  if (typeof mayCreate !== 'boolean' && typeof mayCreate !== 'function')
    throw wrongType('mayCreate', 'true, false or a function', mayCreate);
  checkCallback(callerOf, 'callerOf');
  if (options.maxRate !== undefined && !callerOf) {
    const hint = 'One limit for all would let any caller shut the voters out.';
    throw invalid(phrase`${['maxRate']} needs ${['callerOf']}.`, hint);
  }
  return {
    storage: asStorage(options.storage),
    token,
    mayCreate,
    maxMembers: asCount(options.maxMembers ?? MAX_MEMBERS, 'maxMembers', 1, MAX_MEMBERS),
    maxCreations: asCount(options.maxCreations ?? 60, 'maxCreations', 1, MAX_COUNT),
    callerOf,
    maxRate: asCount(options.maxRate ?? 6000, 'maxRate', 1, MAX_COUNT),
    maxQueue: asCount(options.maxQueue ?? 10_000, 'maxQueue', 1, MAX_COUNT),
    origins: readOrigins(options.origins ?? []),
    workers: workersIn(options),
    log: readLogger(options.log),
  };
}
