// The reference of the command line, from the same definitions as `--help`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import { ROOT } from '../run.js';

/** The program of `blindsum`, which its entry point hands to `parseAsync`, without running it. */
async function loadProgram(): Promise<Command> {
  const { parseAsync } = Command.prototype;
  let program: Command | undefined;
  Command.prototype.parseAsync = async function (this: Command) {
    program = this;
    return this;
  };
  await import(pathToFileURL(join(ROOT, 'dist/node/cli/main.js')).href);
  Command.prototype.parseAsync = parseAsync;
  if (!program) throw new Error('The entry point of the command line parsed no arguments.');
  return program;
}

const escaped = (text: string): string => text.replace(/[|<*]/g, '\\$&');
const sentence = (text: string): string =>
  escaped(text.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?]$/, '$&.'));

function sectionsOf(command: Command, parents: string[] = []): string[] {
  const path = [...parents, command.name()];
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments.map((one) => [one.name(), help.argumentDescription(one)]),
    ...command.options.map((one) => [
      one.flags,
      help.optionDescription(one) + (one.mandatory ? ' (required)' : ''),
    ]),
  ].map(
    ([term = '', meaning = '']) => `| \`${term.replaceAll('|', '\\|')}\` | ${escaped(meaning)} |`,
  );
  return [
    `${'#'.repeat(Math.max(2, path.length))} ${path.join(' ')}`,
    `\`${path.join(' ')} ${command.usage()}\``,
    sentence(command.description()),
    ...(rows.length > 0 ? [['| argument | meaning |', '|---|---|', ...rows].join('\n')] : []),
    ...command.commands.flatMap((child) => sectionsOf(child, path)),
  ];
}

export async function commandsPage(): Promise<string> {
  return [
    '# Commands',
    'Every command and flag, as `--help` prints them. [Add up CSV files](../guides/cli.md) has examples,\nand the rules for files and exit statuses.',
    ...sectionsOf(await loadProgram()),
  ].join('\n\n');
}
