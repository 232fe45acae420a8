// The other commands need no HTTP, so all that serves is imported on demand.
import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { DEFAULT_MAX_BATCH } from '../../../core/wire.js';
import { checkCallOptions } from '../../../runtime/activity.js';
import { asCount } from '../../../runtime/arguments.js';
import { invalid } from '../../../runtime/errors.js';
import type { Service } from '../../service/service.js';
import type { ServiceOptions } from '../../service/settings.js';
import { logLevelOption, openLogger } from '../logger.js';
import { byteSize, insecureOption, tableOption, wholeNumber } from '../options.js';
import { addRedisFlags } from '../redis.js';
import { extendGrace, nameOptionsAfter, signal, withProgress } from '../terminal.js';

interface Options extends ServiceOptions {
  config?: string;
  port: number;
  host: string;
  origin?: string[];
  drainSeconds: number;
  logLevel: string;
  check?: boolean;
  openapi?: boolean;
}

const MAX_DRAIN_SECONDS = 86_400;

function seconds(text: string): number {
  if (/^\d{1,15}(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number, such as 30 or 0.5.');
}

async function readOptions(
  config: string | undefined,
  given: ServiceOptions,
): Promise<ServiceOptions> {
  if (config !== undefined) nameOptionsAfter([]); // the file uses the library's names
  const options =
    config === undefined
      ? given
      : await (await import('../service-config.js')).readServiceConfig(config, given);
  if ((options.key ?? options.table ?? Object.keys(options.keys ?? {})[0]) !== undefined)
    return options;
  const hint = 'Pass --key, --table or both, or --config with keys.';
  throw invalid('There is nothing to serve.', hint);
}

/** Prints what each key is, and what each token may do. */
async function printSummary(service: Service, { tokens = {} }: ServiceOptions): Promise<void> {
  const headers = { authorization: `Bearer ${service.token}` };
  const response = await service.fetch(new Request('http://localhost/v1/keys', { headers }));
  for (const { name, scheme = 'no secret', bits } of (await response.json()).keys)
    console.log(`key ${name}: ${scheme}, ${bits} bits`);
  for (const [name, { operations, keys }] of Object.entries(tokens))
    console.log(`token ${name}: ${operations.join(', ')}${keys ? ` on ${keys.join(', ')}` : ''}`);
}

async function serve(all: Options, command: Command): Promise<void> {
  const { port, host, ...others } = all;
  const { config, origin, drainSeconds, logLevel, check, openapi, ...flags } = others;
  if (openapi) {
    const { openApiDocument } = await import('../../service/openapi.js');
    return console.log(JSON.stringify(openApiDocument(), null, 2));
  }
  const stopped = once(signal, 'abort');
  const drainMs = 1000 * asCount(drainSeconds, '--drain-seconds', 0, MAX_DRAIN_SECONDS);
  const { threads } = command.optsWithGlobals();
  const given = { ...flags, ...(origin && { origins: origin }), ...(threads && { threads }) };
  const options = await readOptions(config, given);
  const { createService } = await import('../../service/service.js');
  let report: (fraction: number) => void = () => {};
  const service = createService({
    ...options,
    log: check ? undefined : await openLogger(logLevel),
    onProgress: (fraction) => report(fraction),
  });
  const loaded = (): Promise<unknown> =>
    withProgress('Opening the tables', ({ onProgress }) => {
      report = onProgress;
      return Promise.race([service.ready, stopped]);
    });
  try {
    if (check) {
      await loaded();
      checkCallOptions({ signal });
      return await printSummary(service, options);
    }
    const url = await service.listen({ port, host });
    const hasTokens = Object.keys(options.tokens ?? {}).length > 0;
    if (!hasTokens && options.token === undefined && !process.env.BLINDSUM_TOKEN?.trim())
      console.log(`Token (shown once; set BLINDSUM_TOKEN to choose one): ${service.token}`);
    console.log(`Listening on ${url}`);
    await loaded();
    extendGrace(drainMs);
    if (!signal.aborted) console.log('Ready.');
    await stopped;
    if (signal.reason === 'SIGTERM') await service.drain({ signal: AbortSignal.timeout(drainMs) });
  } finally {
    await service.close();
  }
}

export function addServe(program: Command): void {
  addRedisFlags(program.command('serve'), 'search')
    .description(
      'decrypt over HTTP for whoever has the token (BLINDSUM_TOKEN, or one made at the start)',
    )
    .option('-k, --key <file>', 'the secret key; without it the service only solves points')
    .addOption(tableOption())
    .option('-c, --config <file>', 'several keys, tokens and limits, as JSON; flags override it')
    .option('-p, --port <number>', 'the port; 0 picks a free one', wholeNumber, 8080)
    .option('--host <address>', 'where to listen', '127.0.0.1')
    .option(
      '--max-batch <count>',
      `items in one request (default: ${DEFAULT_MAX_BATCH})`,
      wholeNumber,
    )
    .option('--max-body-bytes <size>', 'of one request (default: enough for a batch)', byteSize)
    .option('--max-search-seconds <number>', 'that one request could need (default: any)', seconds)
    .option('--max-rate <count>', 'requests a minute for each token (default: any)', wholeNumber)
    .option('--max-queue <count>', 'requests open at once (default: 1024)', wholeNumber)
    .option('--origin <url...>', 'origins whose pages may call the service (default: none)')
    .option('--drain-seconds <count>', 'for open requests to end after SIGTERM', wholeNumber, 25)
    .addOption(logLevelOption())
    .option('--allow-key-leak', 'decrypt without proofs even where answers can give the key away')
    .addOption(insecureOption())
    .option('--check', 'load everything, list the keys and tokens, and exit')
    .option('--openapi', 'print the OpenAPI document, and exit')
    .action(serve);
}
