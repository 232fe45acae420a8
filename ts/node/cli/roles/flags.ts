// The flags that `election` and `auction` share.
import { type Command, Option } from 'commander';
import { forceOption, outOption } from '../options.js';

export const idOption = (of: string): Option =>
  new Option(`--${of}-id <id>`, `refuse any ${of} but the one with this id`);

export const addOutputFlags = (command: Command): Command =>
  command.addOption(outOption()).addOption(forceOption());
