// Holds the service to its OpenAPI document.
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'vitest';
import { openApiDocument } from '../../dist/node/service/openapi.js';

const { paths } = new Validator().resolveRefs({ specification: openApiDocument() });
const ajv = new Ajv2020();

/** Each operation's id and status that an exchange has had. */
export const seen = new Set();

function expectValid(schema, value, what) {
  expect(ajv.validate(schema, value), `${what}: ${ajv.errorsText()}`).toBe(true);
}

/** A `fetch` that fails the test if an exchange is not as the document says. */
export const conforming = (send) => async (input, init?) => {
  const request = input instanceof Request ? input : new Request(input, init);
  const sent = init ? init.body : request.body && (await request.clone().text());
  const response = await send(request);
  const { status, headers } = response;
  const path = new URL(request.url).pathname.replace(/^(\/v1\/keys\/)[^/]+/, '$1{key}');
  const operation = paths[path]?.[request.method.toLowerCase()];
  const what = `${request.method} ${path} ${status}`;
  if (!operation) {
    expect([401, 404], what).toContain(status);
    return response;
  }
  const promised = operation.responses[status];
  expect(promised, what).toBeDefined();
  seen.add(`${operation.operationId} ${status}`);
  for (const [name, { required, schema }] of Object.entries(promised.headers ?? {})) {
    const text = headers.get(name);
    if (required || text) expectValid(schema, /^\d+$/.test(text) ? Number(text) : text, name);
  }
  const type = headers.get('content-type').split(';')[0];
  const body = await response.clone()[type === 'application/json' ? 'json' : 'text']();
  expectValid(promised.content[type].schema, body, what);
  if (type === 'text/event-stream') {
    const reply = JSON.parse(/^(?::\n\n)+data: (.*)\n\n$/.exec(body)[1]);
    expectValid(
      operation.responses[reply.status].content['application/json'].schema,
      reply.body,
      what,
    );
    seen.add(`${operation.operationId} ${reply.status}`);
  }
  if (response.ok && operation.security.length > 0)
    expect(request.headers.has('authorization'), what).toBe(true);
  if (response.ok && typeof sent === 'string')
    expectValid(operation.requestBody.content['application/json'].schema, JSON.parse(sent), what);
  return response;
};
