// Holds a server of boards to its OpenAPI document.
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'vitest';
import { openApiDocument } from '../../dist/server/openapi.js';

export const { paths } = new Validator().resolveRefs({ specification: openApiDocument() });
const ajv = new Ajv2020();

/** Each operation's id and status that an exchange has had. */
export const seen = new Set<string>();

function expectValid(schema, value, what) {
  expect(ajv.validate(schema ?? true, value), `${what}: ${ajv.errorsText()}`).toBe(true);
}

function itemOf(pathname) {
  for (const [template, item] of Object.entries(paths)) {
    const match = new RegExp(`${template.replace(/{(\w+)}/g, '(?<$1>[^/]+)')}$`).exec(pathname);
    if (match) return { item, inPath: match.groups };
  }
  return {};
}

/** A `fetch` that fails the test if an exchange is not as the document says. */
export const conforming = (send) => async (request) => {
  const sent = request.clone();
  const response = await send(request);
  const { status, headers } = response;
  const { pathname, searchParams } = new URL(request.url);
  const { item, inPath } = itemOf(pathname);
  const operation = item?.[request.method.toLowerCase()];
  const what = `${request.method} ${pathname} ${status}`;
  const promised = operation ? operation.responses[status] : undefined;
  if (!operation) expect(status, what).toBe(404);
  else expect(promised, what).toBeDefined();
  if (!promised) return response;

  seen.add(`${operation.operationId} ${status}`);
  for (const [name, { required }] of Object.entries(promised.headers ?? {}))
    if (required) expect(headers.has(name), `${what}: ${name}`).toBe(true);
  const type = headers.get('content-type').split(';')[0];
  const body = await response.clone()[type === 'application/json' ? 'json' : 'text']();
  expectValid(promised.content[type].schema, body, what);
  if (!response.ok) return response;

  for (const { name, required, schema, in: place } of item.parameters) {
    const value = place === 'path' ? inPath[name] : searchParams.get(name);
    if (required || value !== null) expectValid(schema, value, `${what}: ${name}`);
  }
  const taken = operation.requestBody?.content[sent.headers.get('content-type')];
  expect(Boolean(taken), what).toBe(request.method === 'POST');
  if (taken?.schema) expectValid(taken.schema, await sent.json(), what);
  return response;
};
