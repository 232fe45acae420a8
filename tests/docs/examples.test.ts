// The examples in the README and in docs/ run as they are written. In a `js` block, a comment after
// console.log is what it prints. In a `console` block, the lines after a `$` line are what it prints.
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { addAuction } from '../../dist/node/cli/commands/auction.js';
import { addElection } from '../../dist/node/cli/commands/election.js';
import { ERROR_CODES } from '../../dist/runtime/errors.js';
import { filesIn } from '../../scripts/wasm/sources.js';
import { CLI, outputOf, ROOT, scratchFolder } from '../support/helpers.js';

const PAGES = ['README.md', ...filesIn(['docs'], /\.md$/)];
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const found = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

/** As GitHub makes them: a heading that comes again gets a number. */
function anchorsOf(page) {
  const slugOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d_ -]/gu, '')
      .replaceAll(' ', '-');
  return found(read(page), /^#+ (.*)/gm)
    .map(slugOf)
    .map((slug, at, slugs) => {
      const repeats = slugs.slice(0, at).filter((earlier) => earlier === slug).length;
      return repeats ? `${slug}-${repeats}` : slug;
    });
}

const project = scratchFolder();
mkdirSync(join(project, 'node_modules'));
symlinkSync(ROOT, join(project, 'node_modules/blindsum'));
for (const name of ['@peculiar', '@solana', 'reflect-metadata', 'paillier-bigint'])
  symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name));
symlinkSync(CLI, join(project, 'blindsum'));
const env = { ...process.env, PATH: project + delimiter + process.env.PATH };

describe.each(PAGES)('%s', (page) => {
  const text = read(page);
  const cwd = join(project, page);
  mkdirSync(cwd, { recursive: true });

  for (const [number, code] of found(text, /^```js\n(.*?)^```/gms).entries()) {
    it(`runs program ${number + 1}`, async () => {
      const printed = await outputOf(process.execPath, ['--input-type=module', '-e', code], {
        cwd,
      });
      expect(printed.trimEnd().split('\n')).toEqual(found(code, /console\.log.*; \/\/ (.*)/g));
    });
  }

  for (const [number, session] of found(text, /^```console\n(.*?)^```/gms).entries()) {
    it(`runs session ${number + 1}`, async () => {
      const script = found(session, /^\$ (.*)/gm).join('\n');
      expect(await outputOf('sh', ['-ec', script], { cwd, env })).toBe(
        session.replace(/^\$ .*\n/gm, ''),
      );
    });
  }

  it('names only files that exist', () => {
    const links = found(text, /\]\(([^)#:]+)[)#]/g).map((link) => join(dirname(page), link));
    const paths = found(text, /`((?:ts|wasm|tests|scripts|demo|examples)\/[\w./-]*)`/g);
    expect([...links, ...paths].filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
  });

  it('links only to headings that exist', () => {
    const broken = found(text, /\]\(([^):]*#[^)]+)\)/g).filter((link) => {
      const [file, anchor] = link.split('#');
      return !anchorsOf(file ? join(dirname(page), file) : page).includes(anchor);
    });
    expect(broken).toEqual([]);
  });
});

it('lists every variable-time function in docs/security.md', () => {
  const names = (text) => new Set(found(text, /\b(\w+(?:_v|V)artime)\b/g));
  const sources = filesIn(['wasm', 'ts'], /\.(c|h|inc|ts)$/).map(read);
  expect(names(read('docs/security.md'))).toEqual(names(sources.join('\n')));
});

it('lists every error code in docs/api.md', () => {
  expect(found(read('docs/api.md'), /^\| `([A-Z_]+)` \|/gm)).toEqual(ERROR_CODES);
});

it.each([
  'recommend',
  'keygen',
  'convert',
  'table',
  'encrypt',
  'sum',
  'combine',
  'decrypt',
  'inspect',
  'serve',
  'worker',
])('lists every flag of %s in docs/cli.md or docs/csv.md', async (command) => {
  const flags = found(await outputOf(process.execPath, [CLI, command, '--help']), /(--[a-z-]+)/g);
  const pages = read('docs/cli.md') + (command === 'encrypt' ? read('docs/csv.md') : '');
  expect(found(pages, /(--[a-z-]+)/g)).toEqual(expect.arrayContaining(flags));
});

it.each([
  ['docs/election-cli.md', addElection],
  ['docs/auction-cli.md', addAuction],
])('lists every subcommand and flag in %s', (path, add) => {
  const program = new Command();
  add(program);
  const page = read(path);
  const { commands } = program.commands[0];
  expect(found(page, /`([a-z-]+)[ `]/g)).toEqual(
    expect.arrayContaining(commands.map((command) => command.name())),
  );
  expect(found(page, /(--[a-z-]+)/g)).toEqual(
    expect.arrayContaining(commands.flatMap(({ options }) => options.map(({ long }) => long))),
  );
});
