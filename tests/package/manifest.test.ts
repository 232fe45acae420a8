// What package.json promises about the platforms that it runs on.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { subset } from 'semver';
import { expect, it } from 'vitest';
import configure from '../../vitest.config.js';
import { ROOT } from '../support/helpers.js';

const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
const { engines, optionalDependencies, scripts } = readJson('package.json');

it('allows no version of Node that an installed dependency refuses', () => {
  const installed = Object.keys(readJson('package-lock.json').packages)
    .filter((folder) => folder && existsSync(join(ROOT, folder)))
    .map((folder) => readJson(join(folder, 'package.json')));
  expect(installed.map(({ name }) => name)).toEqual(expect.arrayContaining(['vite', 'asn1js']));
  const stricter = installed.filter((other) => !subset(engines.node, other.engines?.node ?? '*'));
  expect(stricter.map((other) => `${other.name} needs ${other.engines.node}`)).toEqual([]);
});

it('depends on the very binaries that the bundled libsql loads', () => {
  const libsql = readJson('node_modules/libsql/package.json');
  expect(optionalDependencies).toEqual(libsql.optionalDependencies);
});

it("has only scripts that Windows' cmd.exe reads as a POSIX shell does", () => {
  // One of the package's own programs with plain words after it: no variables, quotes or globs.
  const portable = /^(node|tsx|tsc|vitest|biome)( [\w./-]+)*$/;
  const commands = Object.values(scripts).flatMap((script) => script.split(' && '));
  expect(commands.filter((command) => !portable.test(command))).toEqual([]);
});

it.each([
  ['slow', 'tests/**/*.slow.test.ts'],
  ['matrix', 'tests/matrix/*.test.ts'],
])('gives "npm run test:%s" that suite alone, and "npm test" the rest', (suite, files) => {
  const [, mode] = /--mode (\w+)/.exec(scripts[`test:${suite}`]);
  expect(configure({ mode }).test.include).toEqual([files]);
  expect(configure({ mode: 'test' }).test.exclude).toContain(files);
});
