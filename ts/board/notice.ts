// Everything on a board that is neither a submission nor a trustee's message.
//
//   notice   header | its type and its fields, each after its length | signature, if it has one
import { ByteReader } from '../core/byte-reader.js';
import { concatenateAll, sameBytes } from '../core/bytes.js';
import { type Field, framed } from '../core/framing.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { signatureBytes, verifySignatures } from '../proofs/sigma/schnorr.js';
import { Transcript } from '../proofs/transcript.js';
import { Activity } from '../runtime/activity.js';
import { asBytes, type Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { Credential } from './credential.js';
import { pageOf, type Roll } from './roll.js';
import { headerOf } from './submission.js';

/** The fields of each type of notice, in their order. */
const FIELDS = {
  // Documents, which need no signature: each is checked against the board's id, or worked out anew.
  terms: { json: 'text' },
  page: { json: 'text' },
  fault: { trustee: 'number', reason: 'text' },
  result: { json: 'text' },
  // Signed with an invitation.
  join: { trustee: 'number', identity: 'bytes' },
  // Signed by the organiser.
  replacement: { number: 'number', old: 'text', credential: 'text' },
  cancellation: { reason: 'text' },
  order: {},
  // Signed by the organiser or the board.
  closing: { size: 'number', count: 'number', root: 'bytes', time: 'number', order: 'bytes' },
  // Signed by the board.
  receipt: { code: 'bytes', position: 'number', root: 'bytes' },
  // Signed by a sender.
  objection: { credential: 'text', text: 'text' },
} as const;

export type NoticeType = keyof typeof FIELDS;

type Values = { text: string; number: number; bytes: Uint8Array };
type FieldsOf<Type extends NoticeType> = {
  -readonly [Name in keyof (typeof FIELDS)[Type]]: Values[(typeof FIELDS)[Type][Name] &
    keyof Values];
};

/** A notice whose signature is yet to be checked. The signature is empty if it has none. */
export type Notice<Type extends NoticeType = NoticeType> = Type extends NoticeType
  ? { type: Type; unsigned: Uint8Array; signature: Uint8Array; digest: Uint8Array } & FieldsOf<Type>
  : never;

/** The board to which a notice is bound. */
interface Scope {
  algebra: PrimeOrderGroup;
  id: Uint8Array;
}

const LENGTH_BYTES = 4;
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const textOf = (bytes: Uint8Array): string => utf8.decode(bytes.slice());

export const digestOfNotice = ({ algebra, id }: Scope, unsigned: Uint8Array): Bytes =>
  Transcript.hash(algebra, 'notice', [id, unsigned]);

/** A notice without a signature. */
export function writeNotice<Type extends NoticeType>(
  { algebra, id }: Scope,
  type: Type,
  fields: FieldsOf<Type>,
): Bytes {
  const values = Object.keys(FIELDS[type]).map((name) => Reflect.get(fields, name) as Field);
  return concatenateAll([headerOf(algebra, 'notice', id), framed([type, ...values])]);
}

/** Appends a signature on `digest` to some bytes. */
export async function withSignature(
  unsigned: Uint8Array,
  digest: Uint8Array,
  signer: Credential,
): Promise<Bytes> {
  Credential.pointOf(signer); // throws unless it is a credential that is not disposed
  const signature = await Activity.run({}, (activity) => Credential.sign(signer, digest, activity));
  return concatenateAll([unsigned, signature]);
}

export function signNotice<Type extends NoticeType>(
  scope: Scope,
  signer: Credential,
  type: Type,
  fields: FieldsOf<Type>,
): Promise<Bytes> {
  const unsigned = writeNotice(scope, type, fields);
  return withSignature(unsigned, digestOfNotice(scope, unsigned), signer);
}

/** The pages of a roll, from page `first` on. */
export function* pageNotices(
  terms: Scope & { roll: Roll | undefined },
  first = 0,
): Generator<Bytes> {
  const { roll } = terms;
  for (let page = first; roll && page < roll.pages.size; page++)
    yield writeNotice(terms, 'page', { json: JSON.stringify(pageOf(roll, page)) });
}

const damaged = (): BlindsumError =>
  new BlindsumError(
    'INVALID_MESSAGE',
    'The notice is cut or damaged, or of another type, or for another board.',
    'Get it again.',
  );

/** Parses a notice of one of these types, or of any. Only its canonical spelling is accepted. */
export function readNotice<Type extends NoticeType = NoticeType>(
  scope: Scope,
  bytes: Uint8Array,
  ...types: Type[]
): Notice<Type> {
  readHeader(asBytes(bytes, 'A notice', 'INVALID_MESSAGE'), 'notice');
  const reader = new ByteReader(bytes, damaged);
  reader.take(HEADER_BYTES);
  const next = (): Uint8Array => reader.take(reader.uint(LENGTH_BYTES));
  const type = textOf(next()) as Type;
  if (!Object.hasOwn(FIELDS, type) || (types.length > 0 && !types.includes(type))) throw damaged();
  const entries = Object.entries(FIELDS[type]).map(([name, form]) => {
    const value = next();
    if (form !== 'number') return [name, form === 'text' ? textOf(value) : value];
    if (!/^\d{1,15}$/.test(textOf(value))) throw damaged();
    return [name, Number(textOf(value))];
  });
  const fields = Object.fromEntries(entries) as FieldsOf<Type>;
  const unsigned = reader.consumed;
  const signature = reader.take(reader.remaining > 0 ? signatureBytes(scope.algebra) : 0);
  reader.end();
  if (!sameBytes(unsigned, writeNotice(scope, type, fields))) throw damaged();
  const digest = digestOfNotice(scope, unsigned);
  return { type, unsigned, signature, digest, ...fields } as unknown as Notice<Type>;
}

/** The JSON in a notice of the type `terms`, `page` or `result`. */
export function jsonIn({ json }: { json: string }): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw damaged();
  }
}

export async function isSignedBy(
  algebra: PrimeOrderGroup,
  { digest, signature }: { digest: Uint8Array; signature: Uint8Array },
  point: Uint8Array | undefined,
): Promise<boolean> {
  if (!point) return false;
  const [holds] = await Activity.run({}, (activity) =>
    verifySignatures(algebra, [{ digest, point, signature }], activity),
  );
  return holds === true;
}

/** Throws unless the notice has this key's signature. `signer` is as in "the organiser". */
export async function checkSigner(
  algebra: PrimeOrderGroup,
  notice: Notice,
  point: Uint8Array | undefined,
  signer: string,
): Promise<void> {
  if (await isSignedBy(algebra, notice, point)) return;
  throw new BlindsumError('UNAUTHORIZED', `The ${notice.type} is not signed by ${signer}.`);
}
