// The service as an OpenAPI 3.1 document. The tests check every exchange of theirs against it.
import { DEFAULT_KEY, EVENT_STREAM, type KeyRoute, NAME, pathOf } from '../../client/protocol.js';
import { GROUPS } from '../../core/groups.js';
import { MAX_DIGITS } from '../../core/wire.js';
import { ERROR_CODES } from '../../runtime/errors.js';

type Json = Record<string, unknown>;

const ref = (name: string): Json => ({ $ref: `#/components/schemas/${name}` });
const listOf = (items: Json, description: string): Json => ({ type: 'array', items, description });
const count = (description: string): Json => ({ type: 'integer', minimum: 0, description });
const json = (schema: Json): Json => ({ 'application/json': { schema } });

function object(required: Json, optional: Json = {}): Json {
  const properties = { ...required, ...optional };
  return {
    type: 'object',
    properties,
    required: Object.keys(required),
    additionalProperties: false,
  };
}

const BYTES = ref('Bytes');
const INTEGER = ref('Integer');
const KEY_NAME = { type: 'string', pattern: NAME.source };
const IDENTITY = { scheme: { type: 'string' }, fingerprint: { type: 'string' } };
const BOUNDS = {
  min: { ...INTEGER, description: 'The least value to look for.' },
  max: { ...INTEGER, description: 'The greatest value to look for.' },
  signed: { type: 'boolean', description: '`false` leaves out negative values.' },
  modular: {
    type: 'boolean',
    description: "`true` gives the residue nearest to zero, even outside the key's range.",
  },
};
const COVERAGE = {
  bits: count('Decryption finds every value below 2^bits.'),
  tableBits: count('The same for solving.'),
  maxBatch: count('The most items in one request.'),
};

const SCHEMAS = {
  Bytes: { type: 'string', contentEncoding: 'base64' },
  Integer: { type: 'string', pattern: `^-?[0-9]{1,${MAX_DIGITS}}$` },
  Health: object({ status: { const: 'ok' } }, COVERAGE),
  PublicKey: object({ publicKey: BYTES, ...IDENTITY }),
  Key: object(
    { name: KEY_NAME, tableGroup: { enum: GROUPS.map(({ name }) => name) }, ...COVERAGE },
    IDENTITY,
  ),
  Keys: object({ keys: listOf(ref('Key'), 'Those that the token is for.') }),
  Ciphertexts: object(
    { ciphertexts: listOf(BYTES, 'At most maxBatch.') },
    {
      ...BOUNDS,
      proofs: listOf(BYTES, 'A plaintext proof for each ciphertext.'),
      contexts: listOf(BYTES, 'The context of each proof.'),
      weights: listOf(listOf(INTEGER, 'One for each ciphertext.'), 'A row for each sum wanted.'),
    },
  ),
  Plaintexts: object({
    plaintexts: listOf(INTEGER, 'One for each ciphertext, or row of weights.'),
  }),
  Points: object({ points: listOf(BYTES, 'From unmask. At most maxBatch.') }, BOUNDS),
  Values: object({ values: listOf(INTEGER, 'One for each point.') }),
  Message: object({ message: BYTES }),
  Failure: object({
    error: object(
      { code: { enum: ERROR_CODES }, message: { type: 'string' } },
      { index: count('The place of the item at fault.') },
    ),
  }),
};

const retryAfter = (required: boolean): Json => ({
  'Retry-After': { required, schema: { type: 'integer', minimum: 1 }, description: 'In seconds.' },
});
const failure = (description: string, headers: Json = {}): Json => ({
  description,
  headers,
  content: json(ref('Failure')),
});

const FAILURES = {
  400: failure('A malformed body or item, a ciphertext under another key, or a bad proof.'),
  401: failure('A missing or wrong token.', {
    'WWW-Authenticate': { required: true, schema: { const: 'Bearer' } },
  }),
  403: failure('The token is not for this operation or this key.'),
  404: failure('There is no such key.'),
  408: failure('The upload stalled.'),
  413: failure('Too many items or bytes, or too much to search.'),
  422: failure("A value outside the table, the key's range or the bounds."),
  429: failure('A full queue, a token past its rate, or too many wrong tokens.', retryAfter(true)),
  500: failure('The request could not be read or served.'),
  503: failure('Not ready. With Retry-After, that may pass.', retryAfter(false)),
};
type Status = keyof typeof FAILURES;

const HEARTBEATS = {
  [EVENT_STREAM]: {
    schema: {
      type: 'string',
      description:
        'Only if Accept names this type, and the job lasts over a second: a comment every second, and then one event. Its data is a JSON object with the status, the body and any retryAfter of the response that it stands for, which may be a failure.',
    },
  },
};

interface Operation {
  id: string;
  summary: string;
  /** The schema of its body, which makes it a POST. */
  takes?: keyof typeof SCHEMAS;
  gives: Json;
  failures: readonly Status[];
}

function pathItem({ id, summary, takes, gives, failures }: Operation): Json {
  const responses = failures.map((status) => [
    status,
    { $ref: `#/components/responses/${status}` },
  ]);
  return {
    [takes ? 'post' : 'get']: {
      operationId: id,
      summary,
      security: failures.includes(401) ? [{ token: [] }] : [],
      ...(takes && { requestBody: { required: true, content: json(ref(takes)) } }),
      responses: {
        200: { description: 'Done.', content: { ...gives, ...(takes && HEARTBEATS) } },
        ...Object.fromEntries(responses),
      },
    },
  };
}

const JOB_FAILURES = Object.keys(FAILURES).map(Number) as Status[];

const KEY_ROUTES: Record<KeyRoute, Operation> = {
  'public-key': {
    id: 'publicKey',
    summary: 'The public key',
    gives: json(ref('PublicKey')),
    failures: [404, 503],
  },
  decrypt: {
    id: 'decrypt',
    summary: 'Decrypt ciphertexts',
    takes: 'Ciphertexts',
    gives: json(ref('Plaintexts')),
    failures: JOB_FAILURES,
  },
  solve: {
    id: 'solve',
    summary: "Find the values of points in the key's table",
    takes: 'Points',
    gives: json(ref('Values')),
    failures: JOB_FAILURES,
  },
  'key-holder': {
    id: 'keyHolder',
    summary: 'Answer one message of a two-party protocol',
    takes: 'Message',
    gives: json(ref('Message')),
    failures: JOB_FAILURES,
  },
};

const OTHER_ROUTES: Record<string, Operation> = {
  '/healthz': {
    id: 'health',
    summary: 'Whether the service is ready, and what its default key covers',
    gives: json(ref('Health')),
    failures: [503],
  },
  '/metrics': {
    id: 'metrics',
    summary: 'Metrics for Prometheus',
    gives: { 'text/plain': { schema: { type: 'string' } } },
    failures: [401, 403, 429],
  },
  '/v1/keys': {
    id: 'keys',
    summary: 'The keys',
    gives: json(ref('Keys')),
    failures: [401, 429, 503],
  },
  '/v1/openapi.json': {
    id: 'openApi',
    summary: 'This document',
    gives: json({ type: 'object' }),
    failures: [401, 429],
  },
};

export function openApiDocument(): Json {
  const paths: Json = {};
  for (const [route, operation] of Object.entries(KEY_ROUTES) as [KeyRoute, Operation][]) {
    paths[pathOf(route)] = pathItem(operation);
    paths[pathOf(route, '{key}')] = {
      parameters: [{ name: 'key', in: 'path', required: true, schema: KEY_NAME }],
      ...pathItem({ ...operation, id: `${operation.id}Named` }),
    };
  }
  for (const [path, operation] of Object.entries(OTHER_ROUTES)) paths[path] = pathItem(operation);
  return {
    openapi: '3.1.0',
    info: {
      title: 'The blindsum decryption service',
      version: '1',
      description: `A path without a key's name means the key named "${DEFAULT_KEY}".`,
      license: { name: 'MIT', identifier: 'MIT' },
    },
    paths,
    components: {
      schemas: SCHEMAS,
      responses: FAILURES,
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
