// The HTTP contract of a server of boards. The routes are served from it, their parameters are
// validated with it, and the OpenAPI document is written from it. The compiler holds each answer to
// its schema.
import * as z from 'zod';
import { MAX_MESSAGE_BYTES } from '../board/board.js';
import { LONGEST_WAIT_SECONDS } from '../client/protocol.js';
import { SCHEMAS as SERVICE_SCHEMAS } from '../client/schema.js';

const { Bytes, Failure } = SERVICE_SCHEMAS;
const Hash = z.string().regex(/^[0-9a-f]{64}$/, '64 hex digits in lower case');
const count = z.int().min(0);
const byteStrings = z.array(Bytes).readonly();
const counts = z.array(count);

const Terms = z
  .looseObject({ version: count, title: z.string() })
  .describe('The terms of an election or an auction, without the members of their roll.');
const Member = z.strictObject({
  credential: Bytes,
  weight: count,
  budget: count.optional(),
  name: z.string().optional(),
});
const Receipt = z.strictObject({
  version: z.literal(1),
  board: Hash,
  trackingCode: Hash,
  position: count,
  root: Hash.describe("The root of the list's Merkle tree when this entry was its last."),
  signature: Bytes.nullable().describe('Null if the terms name no key for receipts.'),
  status: z.enum(['counted', 'replaced']).describe('This is not signed.'),
});
const TrusteeState = z.strictObject({
  hasJoined: z.boolean(),
  hasDealt: z.boolean(),
  hasConfirmed: z.boolean(),
  endorsement: Bytes.nullable(),
  hasReleased: z.boolean(),
  offer: Bytes.nullable(),
  isOffering: z.boolean(),
  accuses: counts,
});
const Membership = z.strictObject({
  number: count.nullable(),
  member: Member.nullable(),
  path: byteStrings.describe("The member's inclusion path in the roll's tree."),
  replacement: Bytes.nullable(),
  isRevoked: z.boolean(),
  code: Hash.nullable().describe('The code of the entry that counts.'),
  nextSequence: count,
});
const Inclusion = z.strictObject({
  receipt: Receipt,
  size: count.describe('The number of entries in the list.'),
  path: byteStrings,
  closing: Bytes.nullable(),
});

/** Every schema that has a name in the OpenAPI document. */
export const SCHEMAS = {
  Bytes,
  Hash,
  Failure,
  Terms,
  Member,
  Receipt,
  TrusteeState,
  Membership,
  Inclusion,
  Host: z.strictObject({ credential: Bytes.describe('The public key of its receipts.') }),
  NewBoard: z.strictObject({ terms: Terms }),
  Created: z.strictObject({ id: Hash }),
  Opening: z.strictObject({
    terms: Terms,
    id: Hash.nullable().describe('The hash of the terms and the key, once there is a key.'),
    joins: byteStrings,
    deals: byteStrings,
    confirmations: byteStrings,
  }),
  State: z.strictObject({
    length: count.describe('The length of the log, which rises with every change.'),
    stage: z.enum(['roll', 'key', 'open', 'stopped', 'closed', 'finished', 'cancelled']),
    pages: count.describe('How many pages of the roll the board has.'),
    count: count.describe('How many senders have an entry that counts.'),
    replacedCredentials: count,
    trustees: z.array(TrusteeState),
    closing: Bytes.nullable(),
    closedAt: z.string().nullable(),
    complaints: count,
    faults: z.array(z.strictObject({ trustee: count.nullable(), reason: z.string() })),
    cancellation: z.string().nullable(),
    run: z.strictObject({ id: Hash, acting: counts, offers: byteStrings }).nullable(),
    result: z.unknown(),
  }),
  RollPage: z.strictObject({ page: count, members: z.array(Member).readonly(), path: byteStrings }),
  FoundMembership: z.strictObject({ membership: Membership.nullable() }),
  FoundEntry: z.strictObject({ inclusion: Inclusion.nullable() }),
  Taken: z.strictObject({ taken: z.literal(true) }),
  Complaints: z.strictObject({ complaints: byteStrings }),
  Document: z.looseObject({}),
};

export type SchemaName = keyof typeof SCHEMAS;

const whole = z.string().regex(/^\d{1,15}$/, 'a whole number');

/** Every parameter of a path or a query. A pattern's second argument is what an error asks for. */
export const PARAMETERS = {
  id: Hash.describe("The board's id, which is the hash of its terms."),
  code: Hash.describe("An entry's code, which for a ballot is its tracking code."),
  run: Hash.describe("The run's id."),
  page: whole.describe('From 0.'),
  trustee: whole.describe('From 1.'),
  part: whole.describe('From 0.'),
  credential: z
    .string('a public credential in base64')
    .regex(/^[\w+/=]{1,200}$/, 'a public credential in base64, escaped for a URL'),
  after: whole.optional().describe('Waits until the log is longer than this.'),
  seconds: z
    .string()
    .regex(/^\d{1,9}(\.\d{1,9})?$/, 'a number')
    .optional()
    .describe(`The longest wait. The default is ${LONGEST_WAIT_SECONDS}, which is the most.`),
};

export type ParameterName = keyof typeof PARAMETERS;

export interface Route {
  /** Under `/v1/boards`. */
  path: string;
  summary: string;
  query?: readonly ParameterName[];
  /** What its body is, which makes it a POST, and its limit unless the board's terms set that. */
  takes?: readonly [SchemaName | 'octets', maxBytes?: number];
  gives: SchemaName | 'octets' | 'record';
}

export const ROUTES = {
  host: { path: '', summary: 'The key that new terms name for their receipts', gives: 'Host' },
  create: {
    path: '',
    summary: 'Start the board of some terms, or find it',
    takes: ['NewBoard', MAX_MESSAGE_BYTES],
    gives: 'Created',
  },
  openApi: { path: '/openapi.json', summary: 'This document', gives: 'Document' },
  opening: { path: '/:id', summary: 'The terms and the key', gives: 'Opening' },
  state: {
    path: '/:id/state',
    summary: 'The stage, and who has done what',
    query: ['after', 'seconds'],
    gives: 'State',
  },
  rollPage: { path: '/:id/roll/:page', summary: 'One page of the roll', gives: 'RollPage' },
  membership: {
    path: '/:id/membership',
    summary: "One credential's place on the roll, or null",
    query: ['credential'],
    gives: 'FoundMembership',
  },
  submit: {
    path: '/:id/entries',
    summary: 'Send a ballot, a bid or a report, and get its receipt once it is durable',
    takes: ['octets'],
    gives: 'Receipt',
  },
  lookup: {
    path: '/:id/entries/:code',
    summary: "An entry's receipt and its path in the list, or null",
    gives: 'FoundEntry',
  },
  post: {
    path: '/:id/messages',
    summary: "Send a page of the roll, a signed notice or a trustee's message",
    takes: ['octets', MAX_MESSAGE_BYTES],
    gives: 'Taken',
  },
  complaints: { path: '/:id/complaints', summary: 'The complaints', gives: 'Complaints' },
  turn: {
    path: '/:id/runs/:run/:trustee/:part',
    summary: "One part of a trustee's messages in a run, which is empty until it has come",
    gives: 'octets',
  },
  record: { path: '/:id/record', summary: 'The record so far, once closed', gives: 'record' },
} as const satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;

export const namesInPath = ({ path }: Route): ParameterName[] =>
  Array.from(path.matchAll(/:(\w+)/g), ([, name]) => name as ParameterName);

/** An interface has no index signature, so an answer's type is held only to the named members. */
type Named<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { [Key in keyof T as string extends Key ? never : Key]: Named<T[Key]> }
    : T;

type Answers = { [Name in SchemaName]: Named<z.output<(typeof SCHEMAS)[Name]>> } & {
  octets: Uint8Array<ArrayBuffer>;
  record: AsyncIterable<string | Uint8Array>;
};

export type Answer<Name extends RouteName> = Answers[(typeof ROUTES)[Name]['gives']];
