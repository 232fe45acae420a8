// The reference of the command line, from the same definitions as `--help`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { ROOT } from '../run.js';

const importBuilt = (path: string) => import(pathToFileURL(join(ROOT, 'dist', path)).href);

/** The program of `blindsum`, which its entry point hands to `parseAsync`, without running it. */
async function loadProgram(): Promise<Command> {
  const bundled: typeof import('commander') = await importBuilt('vendor/commander/index.js');
  const { prototype } = bundled.Command;
  const { parseAsync } = prototype;
  let program: Command | undefined;
  prototype.parseAsync = async function (this: Command) {
    program = this;
    return this;
  };
  await importBuilt('node/cli/main.js');
  prototype.parseAsync = parseAsync;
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
