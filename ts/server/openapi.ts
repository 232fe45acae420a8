// The contract of schema.ts as an OpenAPI 3.1 document.
import * as z from 'zod';
import { BOARDS_PATH, OCTETS, RECORD_TYPE } from '../client/protocol.js';
import {
  BEARER_CHALLENGE,
  documentOf,
  failure,
  type Json,
  jsonContent,
  pathItem,
  retryAfter,
} from '../http/openapi.js';
import {
  namesInPath,
  PARAMETERS,
  type ParameterName,
  ROUTES,
  type Route,
  SCHEMAS,
} from './schema.js';

const FAILURES = {
  400: failure('A malformed parameter or body, or a signature or proof that fails.'),
  401: failure('A missing or wrong token.', BEARER_CHALLENGE),
  403: failure('The sender is not one who may do this.'),
  404: failure('There is no such board.'),
  408: failure('The upload stalled.'),
  409: failure("The board is at another stage, or has this sender's entry."),
  413: failure('Past a limit of size or number.'),
  429: failure('A caller past its rate, or a full queue.', retryAfter(true)),
  500: failure('The request could not be read or served.'),
  503: failure('The storage failed, or the server is closing. Send it again.', retryAfter(false)),
};

function contentOf(kind: Route['gives']): Json {
  if (kind === 'octets') return { [OCTETS]: {} };
  return kind === 'record' ? { [RECORD_TYPE]: { schema: { type: 'string' } } } : jsonContent(kind);
}

function parameter(name: ParameterName, place: 'path' | 'query'): Json {
  const { $schema, ...schema } = z.toJSONSchema(PARAMETERS[name]);
  return { name, in: place, required: !PARAMETERS[name].safeParse(undefined).success, schema };
}

function failuresOf(id: string, { path, takes }: Route): number[] {
  return [
    ...(path.startsWith('/:id') ? [400, 404, 409] : []),
    ...(takes ? [400, 403, 408, 413] : []),
    ...(id === 'create' ? [401] : []),
    ...[429, 500, 503],
  ];
}

/** `prefix` is the path at which the server is mounted. */
export function openApiDocument(prefix = ''): Json {
  const paths: Record<string, Json> = {};
  for (const [id, route] of Object.entries<Route>(ROUTES)) {
    const path = BOARDS_PATH + route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = {
      ...paths[path],
      parameters: [
        ...namesInPath(route).map((name) => parameter(name, 'path')),
        ...(route.query ?? []).map((name) => parameter(name, 'query')),
      ],
      ...pathItem({
        id,
        summary: route.summary,
        takes: route.takes && contentOf(route.takes[0]),
        gives: contentOf(route.gives),
        failures: failuresOf(id, route),
        security: id === 'create' ? [{}, { token: [] }] : [],
      }),
    };
  }
  const document = documentOf({
    title: 'A blindsum server of boards',
    description: 'Every request can safely be repeated.',
    paths,
    schemas: SCHEMAS,
    failures: FAILURES,
  });
  return { ...document, servers: [{ url: prefix || '/' }] };
}
