// The body of a request to decrypt, to solve or to answer an evaluator, read within limits.
import { parseObject } from '../../client/protocol.js';
import { type Body, KEY_ROUTES, SCHEMAS } from '../../client/schema.js';
import { groupNamed } from '../../core/groups.js';
import { decodeText } from '../../core/text.js';
import {
  BODY_BYTES_BESIDE_ITEMS,
  MAX_ITEMS_BYTES,
  type ReserveBytes,
  readBody,
  tooLarge,
} from '../../http/upload.js';
import { type Search, searchOf } from '../../proofs/remote-decryptor.js';
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import type { Path } from '../../runtime/errors.js';
import { BlindsumError, type ErrorCode, mapItems } from '../../runtime/errors.js';
import type { LoadedKey } from '../worker/key-thread.js';
import { needsProofs } from './needs-proofs.js';

type SearchBody = Partial<Body<'Ciphertexts'> & Body<'Points'>>;

const MIN_BODY_BYTES_PER_ITEM = 512;
const MAX_MESSAGE_BODY_BYTES = 2 ** 26;

export interface Limits {
  maxBatch: number;
  maxBodyBytes: number;
}

/**
 * The limits of a request under one key. An item may take twice its length: base64 adds a third,
 * and the rest is room for white space and JSON's escapes.
 */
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

/** The code of the error for a bad item of each list of byte strings. */
const ITEM_CODES = {
  ciphertexts: 'INVALID_CIPHERTEXT',
  points: 'INVALID_ARGUMENT',
  proofs: 'INVALID_PROOF',
  contexts: 'INVALID_ARGUMENT',
} as const;

/** The body as a schema reads it. The first issue becomes the error, with `code` by default. */
function validate<Name extends 'Ciphertexts' | 'Points' | 'Message'>(
  name: Name,
  body: Record<string, unknown> | undefined,
  code: ErrorCode,
): Body<Name> {
  const members = Object.keys(SCHEMAS[name].shape);
  if (!body) throw new BlindsumError(code, `The body must be a JSON object with "${members[0]}".`);
  if (name !== 'Message') checkOptions(body, members); // its error lists the members
  const { data, error } = SCHEMAS[name].safeParse(body, { reportInput: true });
  const issue = error?.issues[0];
  if (!issue) return data as Body<Name>;
  const [member, index] = issue.path as [keyof typeof ITEM_CODES, number?];
  const itemCode = index === undefined ? undefined : ITEM_CODES[member];
  const failure = wrongType(issue.path as Path, issue.message, issue.input, itemCode ?? code);
  throw itemCode ? failure.with({ index }) : failure;
}

/** Reads an evaluator's message to the key holder. */
export async function readMessage(
  request: Request,
  limits: Limits,
  reserve: ReserveBytes,
): Promise<Uint8Array> {
  const maxBytes = Math.min(limits.maxBodyBytes, MAX_MESSAGE_BODY_BYTES);
  const body = parseObject(await readBody(request, maxBytes, reserve));
  const { message } = validate('Message', body, 'INVALID_MESSAGE');
  return decodeText(message, 'The message', 'INVALID_MESSAGE');
}

export async function readSearch(
  request: Request,
  action: Search['action'],
  { maxBatch, maxBodyBytes }: Limits,
  reserve: ReserveBytes,
): Promise<Search> {
  const json = parseObject(await readBody(request, maxBodyBytes, reserve));
  // This limit depends on the key, so no schema has it. It comes first, to bound the schema's work.
  const isTooLong = (list: unknown): boolean => Array.isArray(list) && list.length > maxBatch;
  const rows = Array.isArray(json?.weights) ? json.weights : [];
  if (Object.values(json ?? {}).some(isTooLong) || rows.some(isTooLong))
    throw tooLarge(`${maxBatch} items`);
  const { takes } = KEY_ROUTES[action];
  const body: SearchBody = validate(takes, json, 'INVALID_ARGUMENT');
  const decoded = (member: keyof typeof ITEM_CODES): Uint8Array[] | undefined =>
    body[member] &&
    mapItems(body[member], (text) => decodeText(text, `An item of ${member}`, ITEM_CODES[member]));
  return searchOf(action, decoded('ciphertexts') ?? decoded('points') ?? [], {
    min: body.min === undefined ? undefined : BigInt(body.min),
    max: body.max === undefined ? undefined : BigInt(body.max),
    signed: body.signed,
    modular: body.modular,
    proofs: decoded('proofs'),
    contexts: decoded('contexts'),
    weights: body.weights?.map((row) => row.map(BigInt)),
  });
}
