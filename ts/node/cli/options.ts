// Options and parsers that several commands share.
import { type Command, InvalidArgumentError, Option } from 'commander';

/** The flag for an option of the library: `--max-bytes` for `maxBytes`. */
export const flagOf = (name: string): string =>
  `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** Parses a size such as 1000, 11MB, 2.5GB or 64KiB. */
export function byteSize(text: string): number {
  const [, amount, prefix = '', binary] = /^(\d+(?:\.\d+)?) ?(?:([kmg])(i)?)?b?$/i.exec(text) ?? [];
  if (!amount) throw new InvalidArgumentError('It must be a size, such as 500kB, 173MB or 2GiB.');
  return Math.round(
    Number(amount) * (binary ? 1024 : 1000) ** ['', 'k', 'm', 'g'].indexOf(prefix.toLowerCase()),
  );
}

export function fileName(text: string): string {
  if (/^-?$|[/\\]$/.test(text)) throw new InvalidArgumentError("It must be a file's name.");
  return text;
}

export interface OutputOptions {
  out?: string;
  force?: boolean;
}

export interface KeyOptions {
  key: string;
  insecure?: boolean | undefined;
}

export const required = (flags: string, description: string): Option =>
  new Option(flags, description).makeOptionMandatory();
export const insecureOption = (): Option =>
  new Option('--insecure', 'allow a key that is weaker than 112 bits, for tests');
export const keyPairOption = (): Option =>
  required('-o, --out <name>', 'write <name>.pub, and <name>.key with mode 600').argParser(
    fileName,
  );
export const forceOption = (): Option => new Option('-f, --force', 'overwrite existing files');
export const keyOption = (kind: string): Option => required('-k, --key <file>', `the ${kind} key`);
export const tableOption = (): Option =>
  new Option(
    '-t, --table <file>',
    'a table from "blindsum table", for elgamal (default: a built-in one)',
  );

export const addOutputFlags = (command: Command): Command =>
  command
    .option(
      '-o, --out <file>',
      'write to a file, which appears whole or not at all (default: standard output)',
    )
    .addOption(forceOption());
