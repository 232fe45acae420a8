import { once } from 'node:events';
import type { Command } from 'commander';
import { logLevelOption, openLogger } from '../logger.js';
import { wholeNumber } from '../options.js';
import { extendGrace, signal, withProgress } from '../terminal.js';

interface Options {
  redis: string;
  table?: string[];
  stallSeconds?: number;
  logLevel: string;
}

/** Closing takes up to a second and a half, and longer on a busy machine. */
const CLOSING_GRACE_MS = 8000;

async function work({ table: tables, logLevel, ...options }: Options): Promise<void> {
  const stopped = once(signal, 'abort');
  const { startWorker } = await import('../../jobs/start-worker.js');
  const log = await openLogger(logLevel);
  const worker = await withProgress('Opening the tables', (watch) =>
    startWorker({ ...options, tables, log, ...watch }),
  );
  console.log('Ready.');
  extendGrace(CLOSING_GRACE_MS);
  await stopped;
  await worker.close();
}

export function addWorker(program: Command): void {
  program
    .command('worker')
    .description('search, check ballots and build tables for commands that are given --redis')
    .requiredOption(
      '--redis <url>',
      'such as rediss://host:6379; its password may be in BLINDSUM_REDIS_PASSWORD. On several machines, set one BLINDSUM_WORKER_KEY for workers and callers',
    )
    .option('-t, --table <files...>', 'tables from "blindsum table", beside the built-in ones')
    .option(
      '--stall-seconds <count>',
      'of silence, before other workers take over its jobs (default: 10)',
      wholeNumber,
    )
    .addOption(logLevelOption())
    .action(work);
}
