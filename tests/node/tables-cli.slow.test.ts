// Tables as other programs export them, through each command that reads one.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, it } from 'vitest';
import { CLI, execute, outputOf, scratchFolder } from '../support/helpers.js';
import { describeWith, sharedPath } from '../support/needs.js';

const cwd = scratchFolder();
const command = (line) => [process.execPath, [CLI, ...line.split(' ')]];
const run = (line, input?) => outputOf(...command(line), { cwd, input });
const sample = (name) => readFileSync(sharedPath(`files/${name}`));
const totals = async (flags, input) =>
  run('decrypt -k k.key', await run('sum -k k.pub', await run(`encrypt -k k.pub${flags}`, input)));
const TENDER = 'auction rehearse --rule first-price --lowest';

async function refuses(line, input, pattern) {
  const { status, stderr } = await execute(...command(line), { cwd, input });
  expect([status, stderr]).toEqual([1, expect.stringMatching(pattern)]);
}

let folders = 0;
/** The name and the weight in each row of the public list. */
async function roll(flags, input) {
  const list = await run(`election credentials --secrets secrets${++folders}${flags}`, input);
  return parse(list, { from: 2 }).map(([name, weight]) => [name, Number(weight)]);
}

beforeAll(() => run('keygen --out k'));

it('holds a ballot of empty cells to the rules', async () => {
  const line = 'election rehearse --blank-as-zero';
  await refuses(`${line} --min 1`, 'a,b\n1,\n,\n,1\n', /line 3: .*less than --min 1/);
  await refuses(`${line} --min 1`, 'a\n1\n\n1\n', /line 3: .*less than --min 1/);
  expect(await run(`${line} --out blank.jsonl`, 'a,b\n1,\n,\n\n,1\n')).toBe('a,b\n1,1\n');
  expect(await run('election verify blank.jsonl')).toMatch(/ballots: 3 of 3/);
});

it('leaves no box to add up when the last row of a long file is its total', async () => {
  const input = `a\n${'1\n'.repeat(32_767)}32767\n`;
  const { status, stdout } = await execute(...command('encrypt -k k.pub'), { cwd, input });
  expect(status).toBe(1);
  await refuses('sum -k k.pub', stdout, /^blindsum: /);
});

it('lists a voter named Sum', async () => {
  expect(await roll('', 'name\nAnn\nSum\n')).toEqual([
    ['Ann', 1],
    ['Sum', 1],
  ]);
});

it('writes no formula, whether a spreadsheet splits at commas or at semicolons', async () => {
  const output = await totals(' --separator ,', 'a;=1+1,"b; ""@c",=d\n1,2,3\n');
  expect(output).toBe(`a;'=1+1,"b;' ""@c",'=d\n1,2,3\n`);
});

it('keeps auctions apart that differ in one accent of Windows-1252', async () => {
  const bids = Buffer.from('auction,bidder,amount\nRosé,a,5\nRosè,b,7\n', 'latin1');
  await refuses(TENDER, bids, /row 2, column "auction": .*--encoding/);
  expect(await run(`${TENDER} --encoding windows-1252`, bids)).toBe(
    'auction,winner,price\nRosé,a,5\nRosè,b,7\n',
  );
});

it('refuses JSON that is not UTF-8', async () => {
  writeFileSync(join(cwd, 'latin.json'), Buffer.from('{"title": "Rosé"}', 'latin1'));
  await refuses('election show latin.json', '', /latin.json is not valid UTF-8/);
});

describeWith(['../shared'], 'sample files', () => {
  it.each([
    ['totals-last.csv', '-c rent,food', /row 5: .*--keep-totals/],
    ['totals-first.csv', '-c x', /row 2: .*--keep-totals/],
    ['totals-rounded.csv', '-c x -d 2', /row 5: .*--keep-totals/],
    ['two-header-rows.csv', '-c rent,food', /row 2: .*--first-row 3/],
    ['payroll.csv', '-c Salary', /pass --decimals 2\./],
    ['town.pb', '-c vote', /above the header.*--header-row 13/],
    ['town.pb', '-c vote --header-row 13', /row 15, .*list of choices/],
    ['town.pb', '-c vote --header-row 13 -d 2', /row 15, .*list of choices/],
  ])('refuses %s with %s', (name, flags, pattern) =>
    refuses(`encrypt -k k.pub ${flags}`, sample(name), pattern),
  );

  it.each([
    ['two-header-rows.csv', ' -c rent,food --first-row 3', 'rent,food\n4,6\n'],
    ['qualtrics.csv', '', 'Q1,Q2\n4,6\n'],
    ['dominion-cvr.csv', ' -c 5,6,7', 'AAA,BBB,column 7\n2,1,1\n'],
    ['payroll.csv', ' -c Salary -d 2', 'Salary\n201421.24\n'],
    ['google-forms.csv', ' -c 3,4', 'Rate them [Pond],"Rate them [Shed, large]"\n6,10\n'],
  ])('adds up %s with "%s"', async (name, flags, expected) => {
    expect(await totals(flags, sample(name))).toBe(expected);
  });

  it('counts the four ballots of a cast vote record', async () => {
    const line = 'election rehearse -c North,South,West --blank-as-zero --out cvr.jsonl';
    expect(await run(line, sample('dominion-cvr.csv'))).toBe('North,South,West\n2,1,1\n');
    expect(await run('election verify cvr.jsonl')).toMatch(/ballots: 4 of 4/);
  });

  it('advises --round for bids that went through floats', async () => {
    const [line, bids] = [`${TENDER} -c project,bidder,total`, sample('bidtab-float.csv')];
    await refuses(line, bids, /pass --decimals 0 --round\./);
    expect(await run(`${line} --decimals 0 --round`, bids)).toMatch(/\np1,b3,784844\n$/);
  });

  it('lets a bid of zero win a tender only when asked to', async () => {
    const [line, bids] = [`${TENDER} --decimals 2`, sample('bidtab-zero.csv')];
    await refuses(line, bids, /row 3: .*--allow-zero/);
    expect(await run(`${line} --allow-zero`, bids)).toMatch(/\nroad,South Civil,0.00\n$/);
  });

  it('reads voters without a header', async () => {
    const voters = sample('voters-no-header.csv');
    await refuses('election credentials --secrets none', voters, /by number, with --no-header/);
    expect(await roll(' --no-header -c 4,5', voters)).toEqual([
      ['Ada North', 3],
      ['Ben South', 35],
      ['Cy West', 12],
    ]);
  });

  it('reads weights that are fractions', async () => {
    const voters = sample('voters-fractions.csv');
    await refuses('election credentials --secrets none', voters, /pass --decimals 2\./);
    const weights = async (flags) => (await roll(flags, voters)).map(([, weight]) => weight);
    expect(await weights(' --decimals 2')).toEqual([8497, 5950, 12_000]);
    expect(await weights(' --round')).toEqual([85, 60, 120]);
  });
});
