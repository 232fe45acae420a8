// The flags and the command that `election` and `auction` share.
import { type Command, Option } from 'commander';
import { keyPairOption } from '../options.js';

export const idOption = (of: string): Option =>
  new Option(`--${of}-id <id>`, `refuse any ${of} but the one with this id`);

export const addCredential = (parent: Command, description: string): Command =>
  parent
    .command('credential')
    .description(description)
    .addOption(keyPairOption())
    .action(async (options) => (await import('../election/credentials.js')).makeOne(options));
