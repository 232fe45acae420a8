// The session in docs/guides/election-cli.md plays each role, and the slow tests have the long
// lists.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, inspect } from 'blindsum';
import { createService } from 'blindsum/node';
import { describe, expect, it } from 'vitest';
import { answersIn } from '../../dist/node/cli/election/answers.js';
import { readPlainBallots } from '../../dist/node/cli/election/plain-ballots.js';
import { readVoterList } from '../../dist/node/cli/election/voter-list.js';
import { checkWritable } from '../../dist/node/files.js';
import { holdsSecretText } from '../../dist/node/secrets.js';
import { commandLine, frozenRecord, frozenSecrets } from '../support/election-cli.js';
import { fails } from '../support/helpers.js';
import { describeWith, expected, readCsv, sharedPath } from '../support/needs.js';

const { cwd, write, run, refuses } = commandLine('election');
const source = (text) => ({ name: 'f', chunks: [Buffer.from(text)] });
const lines = frozenRecord
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const { manifest } = lines[0];
const lineOf = (type) => lines.find((line) => line.type === type);

describeWith(['../shared'], 'a real election', () => {
  it('is rehearsed and verified to its exact totals', async () => {
    const file = 'toulouse-2022.csv';
    const { ballots, min, max, maxPoints, totals } = expected(file);
    const flags = `--min ${min} --max ${max} --max-points ${maxPoints} --trustees 2/3 --out real`;
    expect(await run(['rehearse', sharedPath(`data/${file}`), ...flags.split(' ')])).toBe(
      `${readCsv(file).header}\n${totals}\n`,
    );
    expect(JSON.parse(await run('verify real --json'))).toMatchObject({
      ballots,
      questions: [{ totals }],
    });
  });
});

it('stops a rehearsal at an invalid row, and leaves nothing', async () => {
  const before = readdirSync(cwd);
  const { stdout } = await refuses('rehearse --max 1 --out r', /line 3: /, 'a,b\n1,0\n1,1\n');
  expect([stdout, readdirSync(cwd)]).toEqual(['', before]);
});

it('names the place at which a record was changed', async () => {
  const changed = frozenRecord.replace('[20,292]', '[21,292]');
  const place = new RegExp(`Line ${lines.length} .*totals\\[6\\]`);
  expect((await refuses('verify', place, changed)).stdout).toBe('');
});

describe('plain ballots', () => {
  const read = (text, rules = {}) =>
    readPlainBallots(source(text), { min: 1, max: 4, maxPoints: 3, ...rules });

  it.each([
    ['a,b\n1,0\n4,0\nx,0\n', /^f, line 3, column "a": .* 0 to 3/],
    ['a,b\n2,-1\n', /^f, line 2, column "b"/],
    ['a,b\n3,2\n', /^f, line 2: .*--max 4/],
    ['a,b\r\n\r\n1,0\r\n0,0\r\n', /^f, line 4: .*--min 1/],
    ['sep=;\n"a\nlong name";b\n1;0\n3;3\n', /^f, line 5: /],
    ['a,b\n1,0\n0.5,1\n', /^f, line 3, .*whole number/],
    ['a,b\n1,0\n1\n', /^f, line 3, .*empty/],
    ['a,b\n1,0\n1,0,1\n', /^f, line 3: Cell 3/],
    ['a,b\n1,0\n4294967297,0\n', /^f, line 3, /],
    ['a,b\n', /no ballots/],
  ])('refuses %j', (text, pattern) => expect(read(text)).rejects.toThrow(pattern));

  it('names the flag that is out of bounds', async () => {
    await expect(read('a,b\n1,0\n', { min: 5 })).rejects.toThrow(/^--min /);
    await expect(read('a,b\n1,0\n', { maxPoints: 0 })).rejects.toThrow(/^--max-points /);
  });
});

describe('lists of voters', () => {
  const read = (text, options = {}) => readVoterList(source(text), 'name', options);

  it.each([
    ['name\nnorth\nsouth\n', {}, [1, 1]],
    ['\ufeffMembers\r\n\r\nWeight;NAME\r\n2;north\r\n30;south\r\n', {}, [2, 30]],
    ['name,shares\nnorth,2\nsouth,3\n', { weightColumn: 'shares' }, [2, 3]],
  ])('reads %j', async (text, options, [north, south]) => {
    expect(await read(text, options)).toMatchObject([
      { text: 'north', weight: north },
      { text: 'south', weight: south },
    ]);
  });

  it('reads budgets only where they are wanted', async () => {
    const text = 'name,Budget\nnorth,45\n';
    expect(await read(text)).toEqual([{ row: 2, text: 'north', weight: 1 }]);
    expect(await read(text, { budgets: 'optional' })).toMatchObject([{ weight: 1, budget: 45 }]);
    await expect(read('name\nnorth\n', { budgets: 'required' })).rejects.toThrow(/--budget-column/);
    await expect(read('name,budget\nnorth,0\n', { budgets: 'required' })).rejects.toThrow(
      /row 2, column "budget": A budget is/,
    );
  });

  it.each([
    ['north\nsouth\n', /no column "name"/],
    ['name,Weights\nnorth,2\n', /--weight-column/],
    ['name,weight\nnorth,\n', /row 2, column "weight"/],
    ['name,weight\nnorth,n/a\n', /row 2, .*not a plain number/],
    ['name,weight\nnorth,1.5\n', /row 2, .*whole/],
    ['name,weight\nnorth,1,000\n', /row 2: Cell 3/],
    ['name,weight\n,1\n', /row 2, column "name"/],
    ['name,weight\nnorth,1\nsouth,2\nTotal,3\n', /row 4: .*totals/],
    ['name\nnorth\nname\n', /row 3: .*header/],
    [`name\n${frozenSecrets.voter}\n`, /secret/],
  ])('refuses %j', (text, pattern) => expect(read(text)).rejects.toThrow(pattern));
});

it('reads answers by name or by place, and repeats none in a refusal', async () => {
  const read = (...answers) => answersIn(answers, manifest.questions).join('|');
  expect(read('Green', ['oak', 'ash'], { shed: 7 })).toBe('0,1|1,0,1|0,7');
  expect(read(null, [0, 1, 0], [])).toBe('0,0|0,1,0|0,0');
  for (const second of ['yew', ['ash', 'ASH'], 1, [['ash']]]) {
    const { message } = await fails(() => read('red', second, []), 'INVALID_ARGUMENT');
    expect(message).toMatch(/question 2/);
    expect(message).not.toMatch(/yew|ash/i);
  }
  await fails(() => read('red'), 'INVALID_ARGUMENT');
});

it("guards an election's secrets, and only those", async () => {
  for (const text of [frozenSecrets.voter, frozenSecrets.trustee['election-identity']]) {
    expect(holdsSecretText(`--credential=${text}`)).toBe(true);
    for (const content of [`${text}\r\n`, Buffer.from(text, 'base64')]) {
      write('secret', content);
      const attempt = checkWritable(join(cwd, 'secret'), { overwrite: true, isKey: true });
      await expect(attempt).rejects.toThrow(`holds a ${inspect(text).kind}`);
    }
  }
  expect(holdsSecretText(frozenRecord)).toBe(false);
});

it("gives the service no trustee's secret to decrypt with", async () => {
  const service = createService({ key: fromText(frozenSecrets.trustee['election-identity']) });
  await fails(service.ready, 'INVALID_KEY').finally(() => service.close());
});

it("describes an election's objects", () => {
  const election = lines[1].id.slice(0, 16);
  for (const [text, facts] of [
    [manifest.organiser, { kind: 'public credential' }],
    [frozenSecrets.organiser, { fingerprint: inspect(manifest.organiser).fingerprint }],
    [manifest.trustees[0], { kind: 'trustee identity', group: 'secp256k1' }],
    [lines[1].deals[1], { message: 'deal', trustee: 2 }],
    [lines[1].confirmations[0], { message: 'confirmation', trustee: 1 }],
    [lineOf('share').bytes, { message: 'decryption share', trustee: lineOf('share').trustee }],
    [lineOf('ballot').bytes, { kind: 'ballot', fingerprint: election }],
    [lineOf('audit').bytes, { kind: 'ballot audit', fingerprint: election }],
    [lineOf('close').bytes, { kind: 'closing message', ballots: lineOf('close').ballots }],
  ])
    expect(inspect(text)).toMatchObject(facts);
  expect(inspect(manifest.organiser)).not.toHaveProperty('scheme');
});
