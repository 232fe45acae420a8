// The examples in the README and in docs/ run as they are written.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ERROR_CODES } from '../../dist/runtime/errors.js';
import { filesIn } from '../../scripts/wasm/sources.js';
import { found, itRunsExamples, programsOf, read } from '../support/examples.js';
import { CLI, execute, outputOf, ROOT, scratchFolder } from '../support/helpers.js';

const PAGES = ['README.md', ...filesIn(['docs'], /\.md$/)];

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
for (const name of ['@peculiar', '@solana', '@types', 'reflect-metadata', 'paillier-bigint'])
  symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name));
symlinkSync(CLI, join(project, 'blindsum'));
const env = { ...process.env, PATH: project + delimiter + process.env.PATH };

describe.each(PAGES)('%s', (page) => {
  const text = read(page);
  const cwd = join(project, page);
  mkdirSync(cwd, { recursive: true });

  itRunsExamples(page, { cwd, env });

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

it('has only programs that pass tsc --strict', async () => {
  const files = PAGES.flatMap((page) =>
    programsOf(page).map((code, at) => {
      const file = `${page}/program-${at + 1}.mts`;
      writeFileSync(join(project, file), code);
      return file;
    }),
  );
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --types node'.split(' ');
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const ended = await execute(process.execPath, [tsc, ...flags, ...files], { cwd: project });
  expect(ended).toMatchObject({ stdout: '', status: 0 });
});

it('gives every folder of ts/ a layer in the architecture', () => {
  const folders = filesIn(['ts'], /\.ts$/).flatMap((file) =>
    found(file, /^(ts(?:\/node)?\/[\w-]+)\//g),
  );
  const rows = found(read('docs/contributing/architecture.md'), /^\| (`ts\/.*?) \|/gm).join();
  expect(new Set(found(rows, /`(.*?)`/g))).toEqual(new Set(folders));
});

it('lists every error code in docs/errors.md', () => {
  expect(found(read('docs/errors.md'), /^\| `([A-Z_]+)` \|/gm)).toEqual(ERROR_CODES);
});

it('lists the flags of each command under that command, and no others', async () => {
  const flagsByCommand = (sections, flag) =>
    Object.fromEntries(
      sections.map((text) => [/^[a-z -]*[a-z]/.exec(text)[0], found(text, flag).sort()]),
    );
  const defined = await outputOf(process.execPath, [join(ROOT, 'tests/api/commands.js')]);
  const sections = read('docs/reference/commands.md').split(/^##+ /m).slice(1);
  const documented = flagsByCommand(sections, /^\| `(?:-\w, )?(--[a-z-]+)/gm);
  expect(documented['blindsum election verify']).toContain('--code');
  expect(documented).toEqual(flagsByCommand(defined.split('\n\n'), /^ {2}(?:-\w, )?(--[a-z-]+)/gm));
});
