// Output that cannot be written whole, and what a killed or a second command leaves.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileJournal } from 'blindsum/node';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { commandLine, frozenRecord } from '../support/election-cli.js';
import { CLI, execute, range, start } from '../support/helpers.js';

const { cwd, read, write, run } = commandLine();
const begin = (line) => {
  const started = start(process.execPath, [CLI, ...line.split(' ')], { cwd, input: null });
  onTestFinished(() => void started.child.kill('SIGKILL'));
  return started;
};
const inShell = (setup, line) =>
  execute('sh', ['-c', `${setup}; exec "$0" "$1" ${line}`, process.execPath, CLI], { cwd });
const temporaries = () => readdirSync(cwd).filter((name) => name.endsWith('.tmp'));

const csv = `n\n${range(2000).join('\n')}\n`;
beforeAll(async () => {
  await run('keygen --out k');
  await run('encrypt --key k.pub --out box', csv);
  write('ballots.csv', 'yes,no\n1,0\n0,1\n');
  write('bids.csv', 'auction,bidder,amount\n1,Ann,3\n1,Bob,5\n');
  write('record.jsonl', frozenRecord);
});

describe.skipIf(process.platform === 'win32')('a file that cannot take it all', () => {
  // Each of these ends in a write of which only a part fits.
  it.each(['decrypt --key k.key box', 'serve --openapi', 'table --help'])(
    'gives status 1 from %s',
    async (line) => {
      expect(await inShell('ulimit -f 1', `${line} > out`)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/^[^\n]*Could not write standard output: EFBIG.*\n$/),
      });
      expect((await inShell(':', `${line} > out`)).status).toBe(0);
      expect(read('out')).toBe(await run(line));
    },
  );

  it('is not left behind by --out', async () => {
    const { status } = await inShell('ulimit -f 8', 'decrypt --key k.key box --out cut');
    expect([status, existsSync(join(cwd, 'cut')), temporaries()]).toEqual([1, false, []]);
  });

  it.each([
    'keygen --out cut',
    'convert --key k.key --out cut',
    'table --bits 12 --out cut',
    'encrypt --key k.pub ballots.csv --out cut',
    'sum --key k.pub box --out cut',
  ])('gives status 1 from %s, and no file', async (line) => {
    const { status, stderr } = await inShell('ulimit -f 0', line);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/Could not write cut.*EFBIG/)]);
    expect(readdirSync(cwd).filter((name) => name.startsWith('cut'))).toEqual([]);
  });

  it
    .runIf(existsSync('/dev/full'))
    .each([
      'recommend --value-bits 8 --additions 10',
      'table --plan',
      'encrypt --key k.pub ballots.csv',
      'sum --key k.pub box',
      'decrypt --key k.key box',
      'inspect box',
      'election verify record.jsonl',
      'auction rehearse bids.csv --rule second-price',
      '--version',
    ])('gives status 1 from %s on a full disk', async (line) => {
    expect(await inShell(':', `${line} > /dev/full`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/ENOSPC/),
    });
  });
});

it('starts to print before the input ends, and gives status 141 if the reader leaves', async () => {
  const { child, ended, printed } = begin('encrypt --key k.pub');
  child.stdin.write(`a,b\n${'1,2\n'.repeat(80_000)}`);
  await printed(/^\["/m);
  child.stdout.destroy();
  child.stdin.end();
  expect(await ended).toMatchObject({ status: 141, stderr: '' });
});

it('gives status 141 for help that nobody is there to read', async () => {
  const { child, ended } = begin('--help');
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 141, stderr: '' });
});

it("removes a killed command's temporary file, and not a running one's", async () => {
  const live = begin('decrypt --key k.key --out plain --force');
  await expect.poll(temporaries, { timeout: 60_000 }).toHaveLength(1);
  const [own] = temporaries();
  const killed = begin('decrypt --key k.key --out plain --force');
  await expect.poll(temporaries, { timeout: 60_000 }).toHaveLength(2);
  killed.child.kill('SIGKILL');
  await killed.ended;
  expect(temporaries().map((name) => statSync(join(cwd, name)).mode & 0o77)).toEqual([0, 0]);

  write('notes.1234abcd.tmp', 'mine');
  await run('decrypt --key k.key --out elsewhere box');
  expect(temporaries().sort()).toEqual(['notes.1234abcd.tmp', own]);
  live.child.stdin.end(read('box'));
  expect([(await live.ended).status, read('plain')]).toEqual([0, csv]);
});

it.runIf(process.platform === 'linux')('names the address space if that is too small', async () => {
  const line = 'decrypt --key k.key box';
  const { status, stdout, stderr } = await inShell('ulimit -v 16000000', line);
  // Some versions of Node make do with less by themselves.
  if (status === 0) expect(stdout).toBe(csv);
  else expect(stderr).toMatch(/^blindsum: OUT_OF_MEMORY: (?!.*smaller).*address space.*ulimit -v/);
  const advised = 'ulimit -v 16000000; export NODE_OPTIONS=--disable-wasm-trap-handler';
  expect((await inShell(advised, line)).stdout).toBe(csv);
});

it('writes a file with the longest name', async () => {
  await run(`decrypt --key k.key box --out ${'é'.repeat(127)}`);
  expect(read('é'.repeat(127))).toBe(csv);
});

it("gives a table's journal to exactly one of those who ask at once, and will not wait", async () => {
  for (const round of range(10)) {
    const path = join(cwd, `${round}.work`);
    const outcomes = await Promise.allSettled(range(3).map(() => fileJournal(path, { waitMs: 0 })));
    expect(outcomes.map(({ reason }) => reason?.code ?? 'open').sort()).toEqual([
      'UNAVAILABLE',
      'UNAVAILABLE',
      'open',
    ]);
    await outcomes.find(({ value }) => value).value.close();
  }
});

it('lets one of two table commands go on', async () => {
  const line = 'table --bits 28 --method kangaroo --out both.table';
  const results = await Promise.all([begin(line).ended, begin(line).ended]);
  expect(results.map(({ status }) => status).sort()).toEqual([0, 1]);
  expect(results.find(({ status }) => status).stderr).toMatch(/is in use|exists already/);
  expect(await run('decrypt --key k.key --table both.table box')).toBe(csv);
});
