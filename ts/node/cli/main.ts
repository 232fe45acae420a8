#!/usr/bin/env node
// The command `blindsum`. Results go to standard output; progress and errors to standard error.
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { BlindsumError } from '../../runtime/errors.js';
import { configure } from '../../runtime/settings.js';
import { holdsSecretText, withoutLogins } from '../secrets.js';
import { addAuction } from './commands/auction.js';
import { addCombine } from './commands/combine.js';
import { addConvert } from './commands/convert.js';
import { addDecrypt } from './commands/decrypt.js';
import { addElection } from './commands/election.js';
import { addEncrypt } from './commands/encrypt.js';
import { addInspect } from './commands/inspect.js';
import { addKeygen } from './commands/keygen.js';
import { addRecommend } from './commands/recommend.js';
import { addServe } from './commands/serve.js';
import { addTable } from './commands/table.js';
import { addWorker } from './commands/worker.js';
import { wholeNumber } from './options.js';
import { guardStandardOutput } from './output.js';
import { failureStatus, nameOptionsAfter, printError } from './terminal.js';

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
for (const add of [
  addRecommend,
  addKeygen,
  addConvert,
  addTable,
  addEncrypt,
  addCombine,
  addDecrypt,
  addInspect,
  addServe,
  addWorker,
  addElection,
  addAuction,
])
  add(program);

guardStandardOutput();
try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof BlindsumError)) throw error;
  printError(error);
  process.exitCode = failureStatus();
  process.stdin.destroy(); // an open pipe would keep the process alive
}
