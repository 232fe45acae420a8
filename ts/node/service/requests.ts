// The body of a request to decrypt, to solve or to answer an evaluator, read within limits.
import { isDecimal, parseObject, SEARCH_ROUTES } from '../../client/protocol.js';
import { groupNamed } from '../../core/groups.js';
import type { Bounds } from '../../core/search.js';
import { decodeText } from '../../core/text.js';
import type { Evidence } from '../../proofs/evidence.js';
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, type ErrorCode, mapItems } from '../../runtime/errors.js';

import type { LoadedKey } from '../worker/link.js';
import type { Answer, Search } from '../worker/messages.js';
import { searchOf } from '../worker/requests.js';
import { needsProofs } from './key-leak.js';

const MIN_BODY_BYTES_PER_ITEM = 512;
const BODY_BYTES_BESIDE_ITEMS = 65536;
/** Half of the longest string that V8 can hold. */
const MAX_ITEMS_BYTES = 2 ** 28;
export const MAX_BODY_BYTES = MAX_ITEMS_BYTES + BODY_BYTES_BESIDE_ITEMS;
const MAX_MESSAGE_BODY_BYTES = 2 ** 26;

export interface Limits {
  maxBatch: number;
  maxBodyBytes: number;
}

/** Hears of each part of a body as it arrives, and throws if there is no room for it. */
export type Hold = (bytes: number) => void;

/** Base64 makes an item a third longer. The rest is room for white space and JSON's escapes. */
export function limitsFor({ publicKey, table }: LoadedKey, limits: Limits): Limits {
  // A proof is shorter than its ciphertext, which leaves room for its context.
  const itemBytes = publicKey ? publicKey.ciphertextBytes * (needsProofs(publicKey) ? 2 : 1) : 0;
  const productBytes =
    publicKey && 'productBytes' in publicKey ? Number(publicKey.productBytes) : 0;
  const longest = Math.max(itemBytes, productBytes, ...groupNamed(table.group).pointBytes);
  const each = Math.max(MIN_BODY_BYTES_PER_ITEM, 2 * longest);
  const maxBatch = Math.min(limits.maxBatch, Math.floor(MAX_ITEMS_BYTES / each));
  const allowed = maxBatch * each + BODY_BYTES_BESIDE_ITEMS;
  return { maxBatch, maxBodyBytes: Math.min(allowed, limits.maxBodyBytes) };
}

/**
 * The text of a body. Hono's own limit leaves a long body half read, which stalls the connection
 * and fails the client's next request. Here it is either not touched, so that the server drops it,
 * or dropped as it arrives.
 */
async function readBody(request: Request, maxBytes: number, hold: Hold): Promise<string> {
  const checkLength = (length: number): void => {
    if (length > maxBytes) throw tooLarge(`${maxBytes} bytes`);
  };
  checkLength(Number(request.headers.get('content-length')));
  const { body } = request;
  if (!body) return '';
  const parts: Uint8Array[] = [];
  let length = 0;
  try {
    for await (const part of body.values({ preventCancel: true })) {
      length += part.length;
      checkLength(length);
      hold(part.length);
      parts.push(part);
    }
  } catch (error) {
    body.pipeTo(new WritableStream()).catch(() => {});
    throw error;
  }
  return new TextDecoder().decode(Buffer.concat(parts));
}

function tooLarge(most: string): BlindsumError {
  const reason = `The request is too large. Split it into requests of at most ${most}.`;
  return new BlindsumError('LIMIT_EXCEEDED', reason);
}

/** An evaluator's message. */
export async function readMessage(request: Request, limits: Limits, hold: Hold): Promise<Answer> {
  const maxBytes = Math.min(limits.maxBodyBytes, MAX_MESSAGE_BODY_BYTES);
  const text = parseObject(await readBody(request, maxBytes, hold))?.message;
  return {
    action: 'answer',
    message: decodeText(text, 'The body\'s "message"', 'INVALID_MESSAGE'),
  };
}

export async function readSearch(
  request: Request,
  action: Search['action'],
  { maxBatch, maxBodyBytes }: Limits,
  hold: Hold,
): Promise<Search> {
  const route = SEARCH_ROUTES[action];
  const body = parseObject(await readBody(request, maxBodyBytes, hold));
  if (!body)
    throw new BlindsumError(
      'INVALID_ARGUMENT',
      `The body must be a JSON object, such as {"${route.input}": ["…"]}.`,
    );
  checkOptions(body, [route.input, 'min', 'max', 'signed', ...route.evidence]);
  const listIn = (value: unknown, name: string, of: string): unknown[] => {
    if (!Array.isArray(value)) throw wrongType(name, `an array of ${of}`, value);
    if (value.length > maxBatch) throw tooLarge(`${maxBatch} items`);
    return value;
  };
  const bytesIn = (name: string, each: string, code: ErrorCode): Uint8Array[] =>
    mapItems(listIn(body[name], name, 'base64 strings'), (item) => decodeText(item, each, code));
  const integer = (value: unknown): unknown =>
    isDecimal(value) ? BigInt(value) : (value ?? undefined);
  const rowsIn = (value: unknown): unknown[][] =>
    listIn(value, 'weights', 'rows').map((row) =>
      listIn(row, 'A row of weights', 'integers').map(integer),
    );
  const has = (name: string): true | undefined => (body[name] ?? null) !== null || undefined;
  const items = bytesIn(route.input, 'The item', route.badItem);
  const options = {
    min: integer(body.min),
    max: integer(body.max),
    signed: body.signed,
    proofs: has('proofs') && bytesIn('proofs', 'The proof', 'INVALID_PROOF'),
    contexts: has('contexts') && bytesIn('contexts', 'The context', 'INVALID_ARGUMENT'),
    weights: has('weights') && rowsIn(body.weights),
  };
  return searchOf(action, items, options as Bounds & Evidence); // which checks them
}
