// The parts of an OpenAPI 3.1 document, written from the zod schemas that validate the requests.
import * as z from 'zod';

export type Json = Record<string, unknown>;

const uri = (name: string): string => `#/components/schemas/${name}`;

/** JSON that has the schema of this name. */
export const jsonContent = (name: string): Json => ({
  'application/json': { schema: { $ref: uri(name) } },
});

export const retryAfter = (required: boolean): Json => ({
  'Retry-After': { required, schema: { type: 'integer', minimum: 1 }, description: 'In seconds.' },
});

export const failure = (description: string, headers: Json = {}): Json => ({
  description,
  headers,
  content: jsonContent('Failure'),
});

export const BEARER_CHALLENGE = {
  'WWW-Authenticate': { required: true, schema: { const: 'Bearer' } },
};

export interface Operation {
  id: string;
  summary: string;
  /** The content of its body, which makes it a POST. */
  takes?: Json | undefined;
  gives: Json;
  /** The statuses of its failures, each of which the document describes once. */
  failures: readonly number[];
  security: Json[];
}

export function pathItem({ id, summary, takes, gives, failures, security }: Operation): Json {
  const responses = failures.map((code) => [code, { $ref: `#/components/responses/${code}` }]);
  return {
    [takes ? 'post' : 'get']: {
      operationId: id,
      summary,
      security,
      ...(takes && { requestBody: { required: true, content: takes } }),
      responses: {
        200: { description: 'Done.', content: gives },
        ...Object.fromEntries(responses),
      },
    },
  };
}

function jsonSchemas(schemas: Record<string, z.ZodType>): Json {
  const named = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(schemas)) named.add(schema, { id });
  const written = Object.entries(z.toJSONSchema(named, { uri }).schemas);
  return Object.fromEntries(written.map(([name, { $schema, $id, ...schema }]) => [name, schema]));
}

interface Contract {
  title: string;
  description: string;
  paths: Json;
  schemas: Record<string, z.ZodType>;
  /** The response for each status of a failure. */
  failures: Json;
}

export const documentOf = ({ title, description, paths, schemas, failures }: Contract): Json => ({
  openapi: '3.1.0',
  info: { title, version: '1', description, license: { name: 'MIT', identifier: 'MIT' } },
  paths,
  components: {
    schemas: jsonSchemas(schemas),
    responses: failures,
    securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
  },
});
