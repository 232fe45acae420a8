// Runs `blindsum` in a scratch folder. Arguments are a list, or a line with spaces between them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI, execute, outputOf, ROOT, scratchFolder, start } from './helpers.js';

export const frozenRecord = readFileSync(join(ROOT, 'tests/fixtures/v1/election.jsonl'), 'utf8');
export const frozenSecrets = JSON.parse(
  readFileSync(join(ROOT, 'tests/fixtures/v1/election-secrets.json'), 'utf8'),
);

export function commandLine(...prefix) {
  const cwd = scratchFolder();
  const env = { ...process.env, TMPDIR: cwd };
  const argsOf = (line) => [CLI, ...prefix, ...(Array.isArray(line) ? line : line.split(' '))];
  return {
    cwd,
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    write: (name, content) => writeFileSync(join(cwd, name), content),
    run: (line, input?) => outputOf(process.execPath, argsOf(line), { cwd, env, input }),
    /** For a command that stays up, or whose standard error matters. */
    start: (line, input?, more = {}) =>
      start(process.execPath, argsOf(line), { cwd, env: { ...env, ...more }, input }),
    /** Expects status 1 and a message with no stack trace. */
    async refuses(line, pattern, input?) {
      const result = await execute(process.execPath, argsOf(line), { cwd, env, input });
      expect([result.status, result.stderr]).toEqual([1, expect.stringMatching(pattern)]);
      expect(result.stderr).not.toMatch(/\n\s+at /);
      return result;
    },
  };
}
