// The HTTP contract of the decryption service (docs/http.md). The service validates requests
// with it and writes its OpenAPI document from it. The client imports only its types, so that no
// page loads zod. The first argument of a type is what an error says that the value must be.
import * as z from 'zod';
import { GROUPS } from '../core/groups.js';
import { DECIMAL, isDecimal } from '../core/wire.js';
import { asInteger, type Name } from '../runtime/arguments.js';
import { ERROR_CODES } from '../runtime/errors.js';
import { NAME } from './protocol.js';

const Bytes = z.string('a base64 string').meta({ contentEncoding: 'base64' });
const Integer = z.string().regex(DECIMAL);

const count = z.int().min(0);
const byteStrings = z.array(Bytes, 'an array of base64 strings');

/** A member that a request may leave out, or give as `null`. */
const optional = <T extends z.ZodType>(schema: T, description: string) =>
  z
    .preprocess((value) => value ?? undefined, schema.optional())
    .optional()
    .describe(description);

/**
 * An integer in a request, where an exact JSON number is accepted too. It throws at the first bad
 * value, since zod would otherwise keep an issue for each of a million bad weights.
 */
const integer = (name: Name) =>
  z.preprocess((value) => (isDecimal(value) ? value : String(asInteger(value, name))), Integer);

const BOUNDS = {
  min: optional(integer('min'), 'The least value to look for.'),
  max: optional(integer('max'), 'The greatest value to look for.'),
  signed: optional(z.boolean('true or false'), '`false` leaves out negative values.'),
  modular: optional(
    z.boolean('true or false'),
    "`true` gives the residue nearest to zero, even outside the key's range.",
  ),
};
const Weights = z.array(integer('A weight'), 'an array of integers');
const Identity = z.strictObject({ scheme: z.string(), fingerprint: z.string() });
const Coverage = z.strictObject({
  bits: count.describe('Decryption finds every value below 2^bits.'),
  tableBits: count.describe('Solving finds every value below 2^tableBits.'),
  maxBatch: count.describe('The most items in one request.'),
});
const Key = Coverage.extend({
  name: z.string().regex(NAME),
  tableGroup: z.enum(GROUPS.map(({ name }) => name)),
  ...Identity.partial().shape,
});

/** Every schema that has a name in the OpenAPI document. */
export const SCHEMAS = {
  Bytes,
  Integer,
  Health: Coverage.partial().extend({ status: z.literal('ok') }),
  PublicKey: Identity.extend({ publicKey: Bytes }),
  Key,
  Keys: z.strictObject({ keys: z.array(Key).describe('The keys that the token is for.') }),
  Ciphertexts: z.strictObject({
    ciphertexts: byteStrings.describe('At most maxBatch.'),
    ...BOUNDS,
    proofs: optional(byteStrings, 'A plaintext proof for each ciphertext.'),
    contexts: optional(byteStrings, 'The context of each proof.'),
    weights: optional(
      z.array(Weights.describe('One for each ciphertext.'), 'an array of rows'),
      'A row for each sum wanted.',
    ),
  }),
  Plaintexts: z.strictObject({
    plaintexts: z.array(Integer).describe('One for each ciphertext, or row of weights.'),
  }),
  Points: z.strictObject({
    points: byteStrings.describe('From unmask. At most maxBatch.'),
    ...BOUNDS,
  }),
  Values: z.strictObject({ values: z.array(Integer).describe('One for each point.') }),
  Message: z.object({ message: Bytes }),
  Failure: z.strictObject({
    error: z.strictObject({
      code: z.enum(ERROR_CODES),
      message: z.string().describe('The problem, and then any hint.'),
      index: count.optional().describe('The position of the item at fault.'),
      path: z
        .array(z.union([z.string(), count]))
        .readonly()
        .optional()
        .describe('The member at fault, such as ["weights", 3].'),
      problem: z.string().optional().describe('The cause alone, if there is a hint.'),
      hint: z.string().optional().describe('The fix alone.'),
    }),
  }),
};

export type SchemaName = keyof typeof SCHEMAS;
export type Body<Schema extends SchemaName> = z.output<(typeof SCHEMAS)[Schema]>;

/** What can be asked of a key. A route that takes a body is a POST, and needs a token. */
export const KEY_ROUTES = {
  'public-key': { id: 'publicKey', summary: 'The public key', gives: 'PublicKey' },
  decrypt: {
    id: 'decrypt',
    summary: 'Decrypt ciphertexts',
    takes: 'Ciphertexts',
    gives: 'Plaintexts',
  },
  solve: {
    id: 'solve',
    summary: "Find the values of points in the key's table",
    takes: 'Points',
    gives: 'Values',
  },
  'key-holder': {
    id: 'keyHolder',
    summary: 'Answer one message of a two-party protocol',
    takes: 'Message',
    gives: 'Message',
  },
} as const;

export type KeyRoute = keyof typeof KEY_ROUTES;
export type PostRoute = Exclude<KeyRoute, 'public-key'>;
export type RequestBody<Route extends PostRoute> = Body<(typeof KEY_ROUTES)[Route]['takes']>;
export type ResponseBody<Route extends KeyRoute> = Body<(typeof KEY_ROUTES)[Route]['gives']>;
