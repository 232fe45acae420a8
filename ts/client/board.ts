// A board on a server, and the server itself (docs/guides/server.md).
import { readCode } from '../board/fields.js';
import type { BoardLink } from '../board/link.js';
import { readHeader } from '../core/header.js';
import { decodeText } from '../core/text.js';
import type { BoardHost } from '../parties/host.js';
import { asBytes, asCount, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { type Asking, ask, bytesOf, chunksOf, jsonOf } from './board-requests.js';
import { BOARDS_PATH, LONGEST_WAIT_SECONDS, OCTETS, RECORD_TYPE } from './protocol.js';
import * as shapes from './shapes.js';
import { readTransport, TRANSPORT_OPTIONS, type Transport } from './transport.js';

/** The options of `connectBoard` and `connectHost`. */
export interface ConnectOptions {
  /** The server's token, if it takes one to start a board. It is sent with nothing else. */
  token?: string | undefined;
  /** How many seconds a call goes on trying, after its first failure that may pass. Default: 30. */
  retrySeconds?: number | undefined;
  /** How many seconds the server may be silent before a request fails. At least 2. Default: 60. */
  timeoutSeconds?: number | undefined;
  /** Allows an `http://` address beyond loopback, on a network that you trust. */
  allowPlainHttp?: boolean | undefined;
  /** Sends each request. Default: the global `fetch`. */
  fetch?: ((request: Request) => Response | Promise<Response>) | undefined;
}

/**
 * A board on a server. When `submit` or `post` fails with `UNAVAILABLE` or `ABORTED`, the board may
 * have taken the bytes: send the same ones again. After any other failure it has not.
 */
export interface RemoteBoard extends BoardLink {
  /** Its address, for `connectBoard`. It ends with its id. */
  readonly url: string;
}

/** A server of boards. */
export interface RemoteHost extends BoardHost {
  /** The board with this id. Nothing is sent until its first call. */
  board(id: string): RemoteBoard;
}

const DEFAULT_WAITS = { retrySeconds: 30, timeoutSeconds: 60 };
const BOARD_URL = new RegExp(`^(.*)${BOARDS_PATH}/([^/]+)$`);

const { objectOf, orNull, listOf, text } = shapes;
const asIndex = (value: unknown, name: string): number =>
  asCount(value, name, 0, Number.MAX_SAFE_INTEGER);

/** Says, of a failure that left it open, that sending again will settle whether bytes arrived. */
function inDoubt(error: unknown): never {
  if (!(error instanceof BlindsumError) || error.code !== 'UNAVAILABLE') throw error;
  throw error.with({
    hint: 'It may or may not have arrived. Send the same again: it counts once.',
  });
}

function boardAt(transport: Transport, given: string): RemoteBoard {
  const id = readCode(given, "A board's id");
  const path = `${BOARDS_PATH}/${id}`;
  const json = <T>(route: string, shape: shapes.Shape<T>, asking: Asking): Promise<T> =>
    ask(transport, path + route, asking, jsonOf(shape));
  // The bytes are copied, so that every attempt sends the same.
  const octets = (bytes: Uint8Array, name: string) => ({
    type: OCTETS,
    body: new Uint8Array(asBytes(bytes, name)),
  });
  return {
    id,
    url: transport.url + path,
    opening: ({ signal } = {}) => json('', shapes.opening, { signal }),
    async state({ after, seconds = LONGEST_WAIT_SECONDS, signal } = {}) {
      if (after === undefined) return json('/state', shapes.state, { signal });
      const heldSeconds = Math.max(0, Math.min(seconds, LONGEST_WAIT_SECONDS));
      const query = `after=${asIndex(after, 'after')}&seconds=${heldSeconds.toFixed(3)}`;
      return json(`/state?${query}`, shapes.state, { signal, heldSeconds });
    },
    rollPage: async (page, { signal } = {}) =>
      json(`/roll/${asIndex(page, 'page')}`, shapes.rollPage, { signal }),
    async membership(credential, { signal } = {}) {
      // A secret credential, given by mistake, must not reach a server or its logs.
      readHeader(decodeText(credential, 'The credential', 'INVALID_KEY'), 'public credential');
      const route = `/membership?credential=${encodeURIComponent(credential)}`;
      const shape = objectOf({ membership: orNull(shapes.membership) });
      return (await json(route, shape, { signal })).membership ?? undefined;
    },
    submit: async (entry, { signal } = {}) =>
      json('/entries', shapes.receipt, { signal, sending: octets(entry, 'An entry') }).catch(
        inDoubt,
      ),
    async lookup(code, { signal } = {}) {
      const shape = objectOf({ inclusion: orNull(shapes.inclusion) });
      return (await json(`/entries/${readCode(code)}`, shape, { signal })).inclusion ?? undefined;
    },
    async post(message, { signal } = {}) {
      const sending = octets(message, 'A message');
      await json('/messages', shapes.taken, { signal, sending }).catch(inDoubt);
    },
    complaints: async ({ signal } = {}) =>
      (await json('/complaints', objectOf({ complaints: listOf(text) }), { signal })).complaints,
    async turn(run, trustee, part, { signal } = {}) {
      const place = [
        readCode(run, "A run's id"),
        asIndex(trustee, 'trustee'),
        asIndex(part, 'part'),
      ];
      const route = `${path}/runs/${place.join('/')}`;
      const bytes = await ask(transport, route, { signal }, bytesOf(OCTETS));
      return bytes.length > 0 ? bytes : undefined;
    },
    async *record({ signal } = {}) {
      yield* await ask(transport, `${path}/record`, { signal }, chunksOf(RECORD_TYPE));
    },
  };
}

function transportTo(url: string | URL, options: ConnectOptions): Transport {
  checkOptions(options, TRANSPORT_OPTIONS);
  return readTransport({ ...options, url }, DEFAULT_WAITS);
}

/**
 * The board at an address such as `https://example.org/v1/boards/ID`. It sends nothing until its
 * first call, and repeats a request that gets no answer.
 *
 * @example
 * const receipt = await send(connectBoard(url), await ballot.cast());
 */
export function connectBoard(url: string | URL, options: ConnectOptions = {}): RemoteBoard {
  const transport = transportTo(url, options);
  const [, server, id] = BOARD_URL.exec(transport.url) ?? [];
  if (server && id) return boardAt({ ...transport, url: server }, id);
  const problem = phrase`${['url']} must be a board's address, which ends with ${BOARDS_PATH}/ and its id.`;
  throw invalid(problem, 'Check that it was copied whole.');
}

/**
 * The server of boards that is mounted at an address, such as `https://example.org`. It sends
 * nothing until its first call.
 *
 * @example
 * const host = connectHost('https://example.org', { token });
 * const { url } = host.board((await publish(host, manifest)).id);
 */
export function connectHost(url: string | URL, options: ConnectOptions = {}): RemoteHost {
  const given = transportTo(url, options);
  const transport = { ...given, url: given.url.replace(new RegExp(`${BOARDS_PATH}$`), '') };
  return {
    board: (id) => boardAt(transport, id),
    credential: async () =>
      (await ask(transport, BOARDS_PATH, {}, jsonOf(objectOf({ credential: text })))).credential,
    async create(terms) {
      const body = JSON.stringify({ terms });
      const sending = { type: 'application/json', body, token: transport.token };
      const { id } = await ask(transport, BOARDS_PATH, { sending }, jsonOf(objectOf({ id: text })));
      return boardAt(transport, id);
    },
  };
}
