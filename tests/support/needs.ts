// What some tests need from outside the checkout. Without it they skip, but in CI they fail.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe } from 'vitest';
import { chromiumPath } from '../../scripts/chromium.js';
import { POSTGRES_PROGRAMS } from '../../scripts/postgres.js';
import { pythonHas } from '../../scripts/python.js';
import { onPath, ROOT } from '../../scripts/run.js';

export const sharedPath = (name) =>
  fileURLToPath(new URL(`../../../shared/${name}`, import.meta.url));
export const readShared = (name) => readFileSync(sharedPath(name), 'utf8');

export const FIREFOX = process.env.FIREFOX ?? onPath(['firefox', 'firefox-esr']);

/** The commit of the first release, which a shallow clone or an archive lacks. */
export const RELEASE = 'eb1c21e649bceab42fcae3dfa4c5b4550f8066a1';

const PRESENT = {
  '../shared': existsSync(sharedPath('data')),
  Chromium: chromiumPath !== undefined,
  Firefox: FIREFOX !== undefined,
  PostgreSQL: POSTGRES_PROGRAMS !== undefined,
  'OpenSSL 3': /^OpenSSL [3-9]/.test(String(spawnSync('openssl', ['version']).stdout)),
  get 'the first release in git'() {
    return spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`], { cwd: ROOT }).status === 0;
  },
  get 'redis-server'() {
    return spawnSync('redis-server', ['--version']).status === 0;
  },
  get 'python-paillier'() {
    return pythonHas('phe.command_line');
  },
  get pref_voting() {
    return pythonHas('pref_voting');
  },
};

export function describeWith(needs, name, body) {
  const missing = needs.filter((need) => !PRESENT[need]).join(' and ');
  if (!missing) return describe(name, body);
  if (process.env.BLINDSUM_NO_SKIPS) throw new Error(`"${name}" needs ${missing}.`);
  process.stderr.write(`Skipping "${name}": it needs ${missing}.\n`);
  return describe.skip(name, body);
}

export const ELECTIONS = ['toulouse-2022.csv', 'toulouse-2019.csv', 'poznan-2023.csv'];
export const expected = (file) => JSON.parse(readShared('data/expected.json'))[file];

export function readCsv(file) {
  const [header, ...rows] = readShared(`data/${file}`)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return { header, rows };
}
