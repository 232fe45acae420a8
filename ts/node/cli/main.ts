#!/usr/bin/env node
// The command `blindsum`. Results go to standard output; progress and errors to standard error.
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { BlindsumError } from '../../runtime/errors.js';
import { configure } from '../../runtime/settings.js';
import { holdsSecretText, withoutLogins } from '../secrets.js';
import { wholeNumber } from './options.js';
import { guardStandardOutput } from './output.js';
import { failureStatus, nameOptionsAfter, printError } from './terminal.js';

/** What declares each command, in the order of the help. */
const COMMANDS = new Map([
  ['recommend', async () => (await import('./commands/recommend.js')).addRecommend],
  ['keygen', async () => (await import('./commands/keygen.js')).addKeygen],
  ['convert', async () => (await import('./commands/convert.js')).addConvert],
  ['table', async () => (await import('./commands/table.js')).addTable],
  ['encrypt', async () => (await import('./commands/encrypt.js')).addEncrypt],
  ['combine', async () => (await import('./commands/combine.js')).addCombine],
  ['decrypt', async () => (await import('./commands/decrypt.js')).addDecrypt],
  ['inspect', async () => (await import('./commands/inspect.js')).addInspect],
  ['serve', async () => (await import('./commands/serve.js')).addServe],
  ['worker', async () => (await import('./commands/worker.js')).addWorker],
  ['election', async () => (await import('./commands/election.js')).addElection],
  ['auction', async () => (await import('./commands/auction.js')).addAuction],
]);

const EXAMPLE = `
Example:
  blindsum keygen --out k
  blindsum encrypt --key k.pub ballots.csv > box
  blindsum sum --key k.pub box > total
  blindsum decrypt --key k.key total`;

const KEY_AS_ARGUMENT = 'error: an argument is the text of a secret key. Name its file instead.\n';

const { version } = JSON.parse(
  readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'),
);
const program = new Command('blindsum')
  .description('Encrypt numbers, add them up while they are encrypted, and decrypt the totals.')
  .version(version)
  .option('--threads <count>', 'threads to use (default: the cores, at most 8)', wholeNumber)
  .configureHelp({ showGlobalOptions: true })
  // PEM starts with dashes, so it would be repeated as an unknown option.
  .configureOutput({
    outputError: (message, write) =>
      write(holdsSecretText(message) ? KEY_AS_ARGUMENT : withoutLogins(message)),
  })
  .showHelpAfterError('(add --help for usage)')
  .addHelpText('after', EXAMPLE)
  .hook('preAction', (root, command) => {
    nameOptionsAfter([...root.options, ...command.options]);
    configure(root.opts());
  });
// Loading every command would take longer than a small job does.
const [, , name = ''] = process.argv;
const named = COMMANDS.get(name === 'sum' ? 'combine' : name);
const loaders = named ? [named] : [...COMMANDS.values()];
for (const add of await Promise.all(loaders.map((load) => load()))) add(program);

guardStandardOutput();
try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof BlindsumError)) throw error;
  printError(error);
  process.exitCode = failureStatus();
  process.stdin.destroy(); // an open pipe would keep the process alive
}
