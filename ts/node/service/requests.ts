// The body of a request to decrypt, to solve or to answer an evaluator, read within limits.

import { parseObject, SEARCH_ROUTES } from '../../client/protocol.js';
import { groupNamed } from '../../core/groups.js';
import type { Bounds } from '../../core/search.js';
import { decodeText } from '../../core/text.js';
import { isDecimal } from '../../core/wire.js';
import type { Evidence } from '../../proofs/evidence.js';
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, type ErrorCode, mapItems } from '../../runtime/errors.js';
import type { LoadedKey } from '../worker/key-thread.js';
import type { Search } from '../worker/messages.js';
import { searchOf } from '../worker/requests.js';
import { needsProofs } from './needs-proofs.js';
import {
  BODY_BYTES_BESIDE_ITEMS,
  type Hold,
  MAX_ITEMS_BYTES,
  readBody,
  tooLarge,
} from './upload.js';

const MIN_BODY_BYTES_PER_ITEM = 512;
const MAX_MESSAGE_BODY_BYTES = 2 ** 26;

export interface Limits {
  maxBatch: number;
  maxBodyBytes: number;
}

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

/** An evaluator's message. */
export async function readMessage(
  request: Request,
  limits: Limits,
  hold: Hold,
): Promise<Uint8Array> {
  const maxBytes = Math.min(limits.maxBodyBytes, MAX_MESSAGE_BODY_BYTES);
  const text = parseObject(await readBody(request, maxBytes, hold))?.message;
  return decodeText(text, 'The body\'s "message"', 'INVALID_MESSAGE');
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
  checkOptions(body, [route.input, 'min', 'max', 'signed', 'modular', ...route.evidence]);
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
    modular: body.modular,
    proofs: has('proofs') && bytesIn('proofs', 'The proof', 'INVALID_PROOF'),
    contexts: has('contexts') && bytesIn('contexts', 'The context', 'INVALID_ARGUMENT'),
    weights: has('weights') && rowsIn(body.weights),
  };
  return searchOf(action, items, options as Bounds & Evidence); // which checks them
}
