// The HTTP routes of the decryption service (docs/http.md). client/schema.ts has their bodies.
import { type Context, Hono } from 'hono';
import { cors } from 'hono/cors';
import { DEFAULT_KEY, pathOf, type Reply } from '../../client/protocol.js';
import type { Body, KeyRoute, PostRoute, ResponseBody } from '../../client/schema.js';
import { toText } from '../../core/text.js';
import type { Admission } from '../../http/admission.js';
import { corsFor } from '../../http/origins.js';
import { failureReply, notFound } from '../../http/refusal.js';
import { send, sendWhenReady } from '../../http/replies.js';
import type { ReserveBytes } from '../../http/upload.js';
import { missingProofs } from '../../proofs/evidence.js';
import type { Search } from '../../proofs/remote-decryptor.js';
import type { LoadedKey } from '../worker/key-thread.js';
import { Authenticator } from './authenticator.js';
import { needsProofs } from './needs-proofs.js';
import { Observer, type RequestSummary } from './observer.js';
import { openApiDocument } from './openapi.js';
import { Queue } from './queue.js';
import { limitsFor, readMessage, readSearch } from './requests.js';
import { limitSearchWork } from './search-work.js';
import type { ServiceSettings } from './settings.js';
import type { ThreadBackend } from './thread-backend.js';
import { authorize, covers, type Grant } from './tokens.js';

type Env = {
  /** `reply` is set for a request whose response may start before its outcome is known. */
  Variables: { summary: RequestSummary; reply: Promise<Reply> | undefined };
};
type RouteContext = Context<Env>;

/** A request that has been admitted. */
interface Admitted {
  name: string;
  key: LoadedKey;
  reserve: ReserveBytes;
  run<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

/** The status that logs and metrics show for a request whose client left, as in nginx. */
const CLIENT_LEFT = 499;

export function createRoutes(
  settings: ServiceSettings,
  backend: ThreadBackend,
  admission: Admission,
): Hono<Env> {
  const queue = new Queue(settings.maxQueue);
  const observer = new Observer(settings.log, { backend, admission, queue });
  const authenticator = new Authenticator(settings.grants);
  const app = new Hono<Env>();

  const loaded = (): ThreadBackend['keys'] => {
    if (backend.state === 'ready') return backend.keys;
    throw backend.unavailable();
  };
  const coverage = (key: LoadedKey) => ({
    bits: key.bits,
    tableBits: key.table.bits,
    maxBatch: limitsFor(key, settings).maxBatch,
  });
  const grantOf = async (c: RouteContext): Promise<Grant> => {
    const grant = await authenticator.grantOf(c.req.header('authorization'));
    c.var.summary.client = grant.name;
    return grant;
  };
  const keyNamed = (name: string, route: KeyRoute): LoadedKey => {
    const source = settings.keys.get(name);
    if (!source) {
      const which = name === DEFAULT_KEY ? 'default key' : 'key of this name';
      throw notFound(`This service has no ${which}.`, 'GET /v1/keys lists the names.');
    }
    if (source.key === undefined && route !== 'solve')
      throw notFound('There is only a table here, which solves points.', 'Serve a key with it.');
    return loaded().get(name) as LoadedKey;
  };

  function failure(c: RouteContext, thrown: unknown): Reply {
    const reply = failureReply(thrown, backend.state !== 'stopped');
    c.var.summary.code = reply.body.error.code;
    return reply;
  }

  /** Serves a GET that is not about one key. `route` is its name in logs and metrics. */
  function get(
    path: string,
    route: string,
    answer: (c: RouteContext) => Response | Promise<Response>,
  ): void {
    app.get(path, (c) => {
      c.var.summary.route = route;
      return answer(c);
    });
  }

  /** Serves a route for every key. `answer` starts the heartbeats once it has read the request. */
  function onKeys<Route extends KeyRoute>(
    route: Route,
    answer: (
      c: RouteContext,
      name: string,
      startHeartbeats: () => void,
    ) => Promise<ResponseBody<Route>>,
  ): void {
    const method = route === 'public-key' ? 'GET' : 'POST';
    app.on(method, [pathOf(route), pathOf(route, ':key')], (c) => {
      const name = c.req.param('key') ?? DEFAULT_KEY;
      Object.assign(c.var.summary, { route }, settings.keys.has(name) && { key: name });
      return sendWhenReady(c, (startHeartbeats) => {
        const reply = answer(c, name, startHeartbeats).then(
          (body): Reply => ({ status: 200, body }),
          (error) => failure(c, error),
        );
        c.set('reply', reply);
        return reply;
      });
    });
  }

  /** Serves a route that runs a job. Every refusal that needs no body comes before that is read. */
  function onJobs<Route extends PostRoute>(
    route: Route,
    answer: (c: RouteContext, admitted: Admitted) => Promise<ResponseBody<Route>>,
  ): void {
    onKeys(route, async (c, name, startHeartbeats) => {
      const grant = await grantOf(c);
      authorize(grant, route, name);
      const key = keyNamed(name, route);
      const run: Admitted['run'] = (work) => {
        startHeartbeats();
        return queue.run(grant.name, c.req.raw.signal, work).catch((error) => {
          if (error.code === 'DISPOSED') admission.checkNotDraining(); // another may serve it
          throw error;
        });
      };
      return admission.admit(grant.name, (reserve) => {
        grant.rate?.take((most) => `This token may make ${most} requests a minute.`);
        return answer(c, { name, key, reserve, run });
      });
    });
  }

  async function search(
    c: RouteContext,
    action: Search['action'],
    { name, key, reserve, run }: Admitted,
  ): Promise<string[]> {
    const job = await readSearch(c.req.raw, action, limitsFor(key, settings), reserve);
    c.var.summary.items = (job.evidence?.weights ?? job.items).length;
    const decrypting = action === 'decrypt' ? key.publicKey : undefined;
    const mayLeak = settings.keys.get(name)?.allowKeyLeak;
    if (decrypting && needsProofs(decrypting) && !mayLeak && !job.evidence) throw missingProofs();
    const seconds = key.usesTable || !decrypting ? settings.maxSearchSeconds : undefined;
    const limited = seconds === undefined ? job : limitSearchWork(job, key, seconds);
    return (await run((signal) => backend.search(name, limited, signal))).map(String);
  }

  app.use(async (c, next) => {
    const start = performance.now();
    c.set('summary', { route: c.req.method === 'OPTIONS' ? 'preflight' : 'other' });
    c.header('cache-control', 'no-store');
    await next();
    Promise.resolve(c.var.reply ?? c.res).then(({ status }) => {
      const hasLeft = c.req.raw.signal.aborted && status >= 400;
      const seconds = (performance.now() - start) / 1000;
      observer.record(c.var.summary, hasLeft ? CLIENT_LEFT : status, seconds);
    });
  });
  if (settings.origins.length > 0) app.use(cors(corsFor(settings.origins)));

  get('/healthz', 'health', (c) => {
    const key = loaded().get(DEFAULT_KEY);
    admission.checkNotDraining();
    return c.json({ status: 'ok', ...(key && coverage(key)) } satisfies Body<'Health'>);
  });
  onKeys('public-key', async (_, name) => {
    const publicKey = keyNamed(name, 'public-key').publicKey as NonNullable<LoadedKey['publicKey']>;
    const { scheme, fingerprint } = publicKey;
    return { publicKey: toText(publicKey.toBytes()), scheme, fingerprint };
  });

  // Everything from here on needs a token, unknown routes too.
  onJobs('decrypt', async (c, admitted) => ({ plaintexts: await search(c, 'decrypt', admitted) }));
  onJobs('solve', async (c, admitted) => ({ values: await search(c, 'solve', admitted) }));
  onJobs('key-holder', async (c, { name, reserve, run }) => {
    const job = await readMessage(c.req.raw, settings, reserve);
    return { message: toText(await run((signal) => backend.answer(name, job, signal))) };
  });
  get('/v1/keys', 'keys', async (c) => {
    const grant = await grantOf(c);
    const keys = [...loaded()]
      .filter(([name]) => covers(grant, name))
      .map(([name, key]) => ({
        name,
        scheme: key.publicKey?.scheme,
        fingerprint: key.publicKey?.fingerprint,
        tableGroup: key.table.group,
        ...coverage(key),
      }));
    return c.json({ keys } satisfies Body<'Keys'>);
  });
  get('/v1/openapi.json', 'openapi', async (c) => {
    await grantOf(c);
    return c.json(openApiDocument());
  });
  get('/metrics', 'metrics', async (c) => {
    authorize(await grantOf(c), 'metrics');
    const { registry } = observer;
    return c.body(await registry.metrics(), 200, { 'content-type': registry.contentType });
  });
  app.all('*', async (c) => {
    await grantOf(c);
    throw notFound('There is no such route.', 'GET /v1/openapi.json lists them.');
  });

  app.onError((error, c) => send(c, failure(c, error)));
  return app;
}
