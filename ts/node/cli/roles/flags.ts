// The flags and the command that `election` and `auction` share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { fileName, keyPairOption, required } from '../options.js';

export interface Quorum {
  threshold: number;
  count: number;
}

/** What an argument that names a board may be. */
export const BOARD = 'a box\'s folder, a link, a file that holds a link, or "-" to paste one';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function quorum(text: string): Quorum {
  const [, threshold = 0, count = 0] = /^(\d{1,3})\/(\d{1,3})$/.exec(text)?.map(Number) ?? [];
  if (threshold >= 1 && threshold <= count) return { threshold, count };
  throw new InvalidArgumentError('It must be like 2/3: how many it takes, of how many there are.');
}

export const quorumOption = (): Option =>
  new Option('--trustees <t/n>', 'it takes t of n to decrypt')
    .argParser(quorum)
    .default(quorum('2/3'), '2/3');

export const idOption = (of: string): Option =>
  new Option(`--${of}-id <id>`, `refuse any ${of} but the one with this id`);

export const stateOption = (): Option => required('--state <folder>', "the trustee's own folder");

export const credentialOption = (whose: string): Option =>
  new Option('--credential <file>', `${whose} secret credential (default: the one in the link)`);

export const backupOption = (description: string): Option =>
  new Option('--backup <file>', description).argParser(fileName);

export const receiptOption = (): Option =>
  new Option(
    '--receipt <file>',
    'a signed receipt that the list must bear out; may be repeated',
  ).argParser(repeated);

export const goneOption = (): Option =>
  new Option(
    '--gone <trustee>',
    'state that you know at first hand that this trustee is gone for good; may be repeated',
  ).argParser(repeated);

export const addNetworkFlags = (command: Command): Command =>
  command.option(
    '--allow-plain-http',
    'allow http:// beyond loopback, on a network that you trust',
  );

export const addBoxFlags = (command: Command): Command =>
  addNetworkFlags(command.requiredOption('-b, --box <board>', BOARD));

export const addCredential = (parent: Command, description: string): Command =>
  parent
    .command('credential')
    .description(description)
    .addOption(keyPairOption())
    .action(async (options) => (await import('../election/credentials.js')).makeOne(options));
