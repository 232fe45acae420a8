// /api/elections (docs/formats/demo.md). Bytes travel as base64 in JSON, and a refusal is { code,
// message }.
import { createHash } from 'node:crypto';
import { BlindsumError, fromText, toText } from 'blindsum';
import type { ElectionJson } from 'blindsum/voting';
import { type Context, Hono } from 'hono';
import { stream } from 'hono/streaming';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { LIMITS, Refusal } from '../../election-api.js';
import type { Database } from './database.js';
import type { EntryKind } from './log.js';
import { Registry } from './registry.js';
import type { Station } from './station.js';

type Env = { Variables: { station: Station } };

const STATUSES: Record<string, ContentfulStatusCode> = {
  UNAUTHORIZED: 403,
  LINK_USED: 403,
  NOT_FOUND: 404,
  DUPLICATE_BALLOT: 409,
  WRONG_STATE: 409,
  UNAVAILABLE: 503,
};

function answerError(error: Error, c: Context): Response {
  if (!(error instanceof Refusal || error instanceof BlindsumError)) throw error;
  return c.json({ code: error.code, message: error.message }, STATUSES[error.code] ?? 400);
}

/** Browsers choose their own tokens. Only hashes are stored and compared, so neither leaks one. */
function tokenHash(c: Context): string {
  const [, token] = /^Bearer (\S{32,256})$/i.exec(c.req.header('authorization') ?? '') ?? [];
  if (token) return createHash('sha256').update(token).digest('hex');
  throw new Refusal('UNAUTHORIZED', 'Send a random bearer token of 32 to 256 characters.');
}

async function bodyOf(c: Context): Promise<Record<string, unknown>> {
  const body = await c.req.json().catch(() => undefined);
  if (typeof body === 'object' && body !== null) return body;
  throw new Refusal('INVALID_ARGUMENT', 'The body must be a JSON object.');
}

function bytesOf(text: unknown, field: string): Uint8Array {
  if (typeof text === 'string') return fromText(text);
  throw new Refusal('INVALID_ARGUMENT', `Send "${field}" as base64 text.`);
}

async function submit(c: Context<Env>, kind: EntryKind, field: string): Promise<Response> {
  const entry = bytesOf((await bodyOf(c))[field], field);
  return c.json(await c.var.station.submit(kind, entry, tokenHash(c)));
}

function sendRecord(c: Context<Env>, whole: boolean): Response {
  const lines = c.var.station.record({ whole });
  c.header('content-type', 'application/jsonl; charset=utf-8');
  return stream(c, async (body) => {
    for await (const line of lines) {
      if (body.aborted) return;
      await body.write(line);
    }
  });
}

function stationRoutes(registry: Registry): Hono<Env> {
  return new Hono<Env>()
    .use(async (c, next) => {
      c.set('station', await registry.station(c.req.param('id') as string));
      await next();
    })
    .on('POST', ['/stop', '/close', '/result'], async (c, next) => {
      registry.checkOrganiser(c.var.station.box.election.id, tokenHash(c));
      await next();
    })
    .get('/', (c) => c.json(c.var.station.box.election.toJSON()))
    .get('/status', (c) => c.json(c.var.station.status()))
    .post('/ballots', (c) => submit(c, 'ballot', 'ballot'))
    .post('/audits', (c) => submit(c, 'ballot audit', 'audit'))
    .get('/codes/:code', async (c) =>
      c.json({ status: (await c.var.station.box.find(c.req.param('code'))) ?? null }),
    )
    .get('/ballots/latest', (c) => {
      const except = c.req.query('except') ?? '-1';
      if (!/^-?\d{1,9}$/.test(except))
        throw new Refusal('INVALID_ARGUMENT', '"except" must be a voter\'s place, from 0.');
      const ballot = c.var.station.log.latestBallot(Number(except));
      return c.json({ ballot: ballot ? toText(ballot) : null });
    })
    .post('/stop', async (c) => c.json({ summary: toText(await c.var.station.box.stop()) }))
    .post('/close', async (c) => {
      await c.var.station.box.close(bytesOf((await bodyOf(c)).closing, 'closing'));
      return c.json(c.var.station.status());
    })
    .post('/result', async (c) => {
      const { shares } = await bodyOf(c);
      if (!Array.isArray(shares)) throw new Refusal('INVALID_ARGUMENT', 'Send "shares" as a list.');
      await c.var.station.publish(shares.map((share) => bytesOf(share, 'shares')));
      return c.json(c.var.station.status());
    })
    .get('/closed-record', (c) => sendRecord(c, false))
    .get('/record', (c) => sendRecord(c, true));
}

/** Without a database, every route says so. */
export function electionRoutes(database: Database | undefined, limits = LIMITS): Hono {
  const routes = new Hono().onError(answerError).use(async (c, next) => {
    c.header('cache-control', 'no-store');
    await next();
  });
  if (!database)
    return routes.all('*', () => {
      const reason = 'This server runs without a database. Start it again with --db FILE.';
      throw new Refusal('UNAVAILABLE', reason);
    });
  const registry = new Registry({ database, limits });
  return routes
    .post('/', async (c) => {
      const election = (await bodyOf(c)).election as ElectionJson;
      return c.json({ id: await registry.create(election, tokenHash(c)) }, 201);
    })
    .route('/:id', stationRoutes(registry))
    .all('*', () => {
      throw new Refusal('NOT_FOUND', 'There is no such route. Check the path and the method.');
    });
}
