// The subcommands that serve the board of an election or of an auction alike. Each one's code loads
// when it is called for.
import { type Command, Option } from 'commander';
import { logLevelOption } from '../logger.js';
import { fileName, forceOption, wholeNumber } from '../options.js';
import { addRedisFlags } from '../redis.js';
import {
  addBoxFlags,
  addNetworkFlags,
  BOARD,
  backupOption,
  credentialOption,
  goneOption,
  receiptOption,
  stateOption,
} from './flags.js';

export function addFollow(parent: Command): void {
  addNetworkFlags(parent.command('trustee'))
    .description("follow a board and do a trustee's every step, asking before it signs")
    .argument('<board>', BOARD)
    .addOption(stateOption())
    .option(
      '--invitation <file>',
      'the secret credential that invites (default: the one in the link)',
    )
    .addOption(backupOption('for the key, before it is used (default: trustee-N-ID.backup)'))
    .addOption(receiptOption())
    .addOption(goneOption())
    .option('--until-open', 'end once the key is made; run it again after the close')
    .option(
      '-y, --yes',
      'approve without asking, unless there is a complaint or the key was restored',
    )
    .option(
      '--patience <seconds>',
      "to wait for another trustee's turn (default: by the size)",
      wholeNumber,
    )
    .action(async (board, options) => (await import('./follow.js')).trustee(board, options));
  parent
    .command('restore')
    .description("put a trustee's key from its backup into a folder")
    .argument('<backup>', 'its passphrase is asked for, or is in BLINDSUM_PASSPHRASE')
    .addOption(stateOption())
    .action(async (path, options) => (await import('./trustee-folder.js')).restore(path, options));
  addNetworkFlags(parent.command('retire'))
    .description("verify the result, and then destroy this trustee's key for it")
    .argument('<board>', 'a board, the file of its record, or with --force its id')
    .addOption(stateOption())
    .option('-f, --force', 'destroy the key even if there is no result')
    .action(async (board, options) => (await import('./trustee-folder.js')).retire(board, options));
}

export function addStatus(parent: Command): void {
  addNetworkFlags(parent.command('status'))
    .description('say how far a board has come, and who has done which step')
    .argument('<board>', BOARD)
    .option('--json', 'print JSON')
    .addOption(new Option('--roll', 'print the whole roll instead, as CSV').conflicts('json'))
    .action(async (board, options) => (await import('./status.js')).status(board, options));
}

export function addFind(parent: Command): void {
  addBoxFlags(parent.command('find'))
    .description('check that the board has an entry, and say whether it is counted or replaced')
    .argument('<code>', 'its tracking code, or the file of its receipt')
    .option('-o, --out <file>', 'save its receipt', fileName)
    .addOption(forceOption())
    .action(async (code, options) => (await import('./status.js')).find(code, options));
}

export function addComplain(parent: Command): void {
  addBoxFlags(parent.command('complain'))
    .description('after the close, put a complaint before the trustees')
    .option('--receipt <file>', 'a receipt that the list does not bear out, which stops them all')
    .addOption(
      new Option('--reason <text>', 'or your own words, which are public').conflicts('receipt'),
    )
    .addOption(credentialOption('your'))
    .action(async (options) => (await import('./complaint.js')).complain(options));
}

export function addInvite(parent: Command, sender: 'voter' | 'bidder'): void {
  addBoxFlags(parent.command('invite'))
    .description(`write the link for each ${sender} and trustee, as CSV`)
    .argument('<secrets...>', 'secret credentials, or folders of them')
    .requiredOption('-o, --out <file>', 'the links, with mode 600', fileName)
    .addOption(forceOption())
    .action(async (paths, options) => (await import('./invitations.js')).invite(paths, options));
}

const addOrderFlags = (command: Command): Command =>
  addBoxFlags(command).addOption(credentialOption("the organiser's"));

export function addClose(parent: Command): void {
  addOrderFlags(parent.command('close'))
    .description('take no more entries, for good, and write the closed record for the trustees')
    .option(
      '-o, --out <file>',
      "the closed record (default: a folder's goes to a pipe or a redirection)",
    )
    .addOption(forceOption())
    .action(async (options) => (await import('./organiser.js')).close(options));
}

export function addCancel(parent: Command): void {
  addOrderFlags(parent.command('cancel'))
    .description('end with no result, at any time before a trustee has decrypted')
    .requiredOption('--reason <text>', 'why, for everyone to read')
    .action(async (options) => (await import('./organiser.js')).cancel(options));
}

export function addReplace(parent: Command): void {
  addOrderFlags(parent.command('replace'))
    .description('give the place of a lost credential, which has sent nothing, to a new one')
    .argument('<lost>', 'the lost public credential: its file, or its text from the roll')
    .argument('<new>', 'the new one, from "credential"')
    .action(async (lost, fresh, options) =>
      (await import('./organiser.js')).replace(lost, fresh, options),
    );
}

export function addServe(parent: Command): void {
  addRedisFlags(parent.command('serve'), 'check the entries')
    .description(
      'serve boards over HTTP; starting one takes the token (BLINDSUM_TOKEN, or a new one)',
    )
    .argument(
      '<storage>',
      "a SQLite file, a postgres:// address, or a box's folder for its one board",
    )
    .option('-p, --port <number>', 'the port; 0 picks a free one', wholeNumber, 8080)
    .option('--host <address>', 'where to listen', '127.0.0.1')
    .option('--origin <url...>', 'origins whose pages may call the server (default: none)')
    .option('--max-members <count>', 'on the roll of a new board (default: 1000000)', wholeNumber)
    .addOption(logLevelOption())
    .action(async (storage, options) => (await import('./serve.js')).serve(storage, options));
}
