// The contract of client/schema.ts as an OpenAPI 3.1 document. The tests check every exchange of
// theirs against it.
import { DEFAULT_KEY, EVENT_STREAM, NAME, pathOf } from '../../client/protocol.js';
import { KEY_ROUTES, SCHEMAS, type SchemaName } from '../../client/schema.js';
import {
  BEARER_CHALLENGE,
  documentOf,
  failure,
  type Json,
  jsonContent,
  pathItem,
  retryAfter,
} from '../../http/openapi.js';

const FAILURES = {
  400: failure('A malformed body or item, a ciphertext under another key, or a bad proof.'),
  401: failure('A missing or wrong token.', BEARER_CHALLENGE),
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

interface Endpoint {
  id: string;
  summary: string;
  /** The schema of its body, which makes it a POST. */
  takes?: SchemaName;
  /** The schema of its answer, or else the content types that it answers with. */
  gives: SchemaName | Json;
  failures: readonly Status[];
}

function itemOf({ takes, gives, ...endpoint }: Endpoint): Json {
  const content = typeof gives === 'string' ? jsonContent(gives) : gives;
  return pathItem({
    ...endpoint,
    takes: takes && jsonContent(takes),
    gives: { ...content, ...(takes && HEARTBEATS) },
    security: endpoint.failures.includes(401) ? [{ token: [] }] : [],
  });
}

const KEY_NAME = { type: 'string', pattern: NAME.source };
const JOB_FAILURES = Object.keys(FAILURES).map(Number) as Status[];

const OTHER_ROUTES: Record<string, Endpoint> = {
  '/healthz': {
    id: 'health',
    summary: 'Whether the service is ready, and what its default key covers',
    gives: 'Health',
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
    gives: 'Keys',
    failures: [401, 429, 503],
  },
  '/v1/openapi.json': {
    id: 'openApi',
    summary: 'This document',
    gives: { 'application/json': { schema: { type: 'object' } } },
    failures: [401, 429],
  },
};

export function openApiDocument(): Json {
  const paths: Json = {};
  for (const [route, contract] of Object.entries(KEY_ROUTES)) {
    const operation: Endpoint = {
      ...contract,
      failures: 'takes' in contract ? JOB_FAILURES : [404, 503],
    };
    paths[pathOf(route)] = itemOf(operation);
    paths[pathOf(route, '{key}')] = {
      parameters: [{ name: 'key', in: 'path', required: true, schema: KEY_NAME }],
      ...itemOf({ ...operation, id: `${operation.id}Named` }),
    };
  }
  for (const [path, operation] of Object.entries(OTHER_ROUTES)) paths[path] = itemOf(operation);
  return documentOf({
    title: 'The blindsum decryption service',
    description: `A path without a key's name means the key named "${DEFAULT_KEY}".`,
    paths,
    schemas: SCHEMAS,
    failures: FAILURES,
  });
}
