// Prints every command of `blindsum` with its arguments and flags, in the place of running one.
import { Command } from '../../dist/vendor/commander/index.js';

function detailsOf({ mandatory, argChoices, defaultValue, envVar, conflictsWith }) {
  const details = [
    mandatory && 'required',
    argChoices && `one of ${argChoices.join(', ')}`,
    defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
    envVar && `or $${envVar}`,
    conflictsWith?.length > 0 && `not with ${conflictsWith.join(', ')}`,
  ].filter(Boolean);
  return details.length > 0 ? `  (${details.join('; ')})` : '';
}

function usageOf(argument) {
  const name = `${argument.name()}${argument.variadic ? '...' : ''}`;
  return `${argument.required ? `<${name}>` : `[${name}]`}${detailsOf(argument)}`;
}

function describe(command, parents = []) {
  const path = [...parents, [command.name(), ...command.aliases()].join('|')];
  const flags = command.options.map((option) => `  ${option.flags}${detailsOf(option)}`);
  const usage = [...path, ...command.registeredArguments.map(usageOf)].join(' ');
  return [
    [usage, ...flags.sort()].join('\n'),
    ...command.commands.flatMap((child) => describe(child, path)),
  ];
}

Command.prototype.parseAsync = async function () {
  console.log(describe(this).sort().join('\n\n'));
};
await import('../../dist/node/cli/main.js');
