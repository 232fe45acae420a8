// Groups and statistics, from a file through encrypt and sum to decrypt.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importPublicKey } from 'blindsum';
import { beforeAll, describe, expect, it } from 'vitest';
import { readBoxes } from '../../dist/node/cli/box/read.js';
import { writeBox } from '../../dist/node/cli/box/write.js';
import { asVersion1 } from '../support/boxes.js';
import { commandLine } from '../support/election-cli.js';
import { FIXTURES_V2, fixture, jsonFixture } from '../support/fixtures.js';
import { fails, range } from '../support/helpers.js';
import { describeWith, readCsv, sharedPath } from '../support/needs.js';

const { write, run, refuses } = commandLine();
const frozen = (name) => readFileSync(join(FIXTURES_V2, 'boxes', name), 'utf8');
const encrypt = (flags, csv?, key = 'k') => run(`encrypt --key ${key}.pub ${flags}`, csv);
const stats = async (names, boxes, key = 'k') =>
  run(`decrypt --key ${key}.key --stats ${names}`, await run(`sum --key ${key}.pub`, boxes));

async function textOf(batch) {
  let text = '';
  for await (const piece of writeBox([batch])) text += piece;
  return text;
}

async function batchesIn(text) {
  const batches = [];
  for await (const batch of readBoxes([{ name: 'box', chunks: [Buffer.from(text)] }]))
    batches.push(batch);
  return batches;
}

beforeAll(() => {
  write('k.pub', fixture('test.pub'));
  write('k.key', fixture('test.key'));
  write('payroll.csv', readFileSync(new URL('files/payroll.csv', import.meta.url)));
});

it('gives a payroll by region, without its ids and its missing bonuses', async () => {
  const box = await encrypt('--by Region --decimals 2 --na N/A payroll.csv');
  expect(await stats('count,sum,mean', box)).toBe(
    'Region,count,Salary sum,Salary mean,Bonus sum,Bonus mean\n' +
      'North,2,113300.50,56650.25,0.00,0.00\nSouth,2,88120.74,44060.37,1200.00,1200.00\n',
  );
  expect(await run('decrypt --key k.key --min 0', box)).toBe(
    'Region,Salary,Bonus\nNorth,52300.50,\nSouth,48120.75,1200.00\nNorth,61000.00,0.00\nSouth,39999.99,\n',
  );
});

it('prints a line for each fault, and no box', async () => {
  const { stdout, stderr } = await refuses('encrypt --key k.pub payroll.csv', /Left out "id"/);
  expect([stdout, stderr.match(/^blindsum: /gm).length]).toEqual(['', 4]);
  expect(stderr).toMatch(
    /"Region".*--by.*\n.*row 2, column "Bonus".*--na.*\n.*row 5.*\n.*--decimals 2/,
  );
});

it('merges the groups of boxes and totals, and keeps their names from running', async () => {
  const flags = '--by g --na x';
  const first = await run('sum --key k.pub', await encrypt(flags, 'g,n\nW 10,-7\nw 2,x\n=1+1,4\n'));
  const second = await encrypt(flags, 'g,n\nw  10,-1\nW 10,0\n,5\n');
  const empty = await run('sum --key k.pub', await encrypt(flags, 'g,n\n'));
  expect(await stats('mean,present,count', first + empty + second)).toBe(
    "g,count,n mean,n present\n,1,5,1\n'=1+1,1,4,1\nw 2,1,,0\nW 10,3,-2.6667,3\n",
  );
  await refuses('sum --key k.pub', /counted twice/, first + first);
  await refuses(
    'sum --key k.pub',
    /same --columns, .*--by/,
    first + (await encrypt('--na x', 'n\n1\n')),
  );
});

it('gives no count that it does not know', async () => {
  const box = await encrypt('-', 'n\n1\n4\n');
  await refuses('decrypt --key k.key --stats mean', /not a total/, box);
  await refuses('decrypt --key k.key --stats median', /some of count, sum/, box);
  expect(await stats('count,mean', asVersion1(box))).toBe('count,n mean\n2,2.5\n');
  const total = await run('sum --key k.pub', asVersion1(await run('sum --key k.pub', box)));
  await refuses(
    'decrypt --key k.key --stats mean',
    /version 1/,
    await run('sum --key k.pub', total),
  );
});

it('refuses a group that wraps around, though the whole column does not', async () => {
  const { publicKey, secretKey } = jsonFixture('keys/dgk.128.json');
  write('dgk.pub', publicKey);
  write('dgk.key', secretKey);
  const { max } = (await importPublicKey(publicKey)).plaintextRange;
  const rows = (amount) => `g,n\n${`a,${amount}\nb,-${amount}\n`.repeat(3)}`;
  const flags = '--by g --keep-totals';
  expect(await stats('sum', await encrypt(flags, rows(5), 'dgk'), 'dgk')).toBe(
    'g,n sum\na,15\nb,-15\n',
  );
  const total = await run('sum --key dgk.pub', await encrypt(flags, rows(max - 1n), 'dgk'));
  await refuses('decrypt --key dgk.key', /may have wrapped/, total);
});

describe('boxes of version 3', () => {
  it('open as they were frozen', async () => {
    expect(await run('decrypt --key k.key', frozen('groups.box'))).toBe(
      'région,pay,pets [cat],pets [dog]\nNord,12.50,1,1\nSud,,0,1\nNord,-0.01,,\n',
    );
    expect(await run('decrypt --key k.key --stats count,mean', frozen('groups-total.box'))).toBe(
      'région,count,pay mean,pets [cat] mean,pets [dog] mean\nNord,2,6.245,1,1\nSud,1,,0,1\n',
    );
    expect(JSON.parse(await run('inspect --json', frozen('groups-total.box')))).toMatchObject({
      version: 3,
      terms: 3,
      by: ['région'],
      groups: ['Nord', 'Sud'],
    });
  });

  it.each([
    ['"Sud"', '"Est"'],
    ['"terms":2', '"terms":1'],
    ['{"group":["Sud"],"terms":1},', ''],
    ['"count"', '"choice"'],
    ['"version":3', '"version":2'],
  ])('are refused if %s becomes %j', (from, to) =>
    fails(batchesIn(frozen('groups-total.box').replace(from, to)), 'INVALID_CIPHERTEXT'),
  );

  it('keep a long total in one block, whose groups must add up', async () => {
    const groups = range(40_000).map((at) => ({ names: [`g${at}`], terms: 1 }));
    const total = {
      columns: ['n'],
      decimals: 0,
      by: ['g'],
      groups,
      cells: groups.map(() => Uint8Array.of(1)),
    };
    const [{ blocks }] = await batchesIn(await textOf({ ...total, terms: 40_000 }));
    expect([blocks.length, blocks[0].groups.length]).toEqual([1, 40_000]);
    await fails(batchesIn(await textOf({ ...total, terms: 7 })), 'INVALID_CIPHERTEXT');
  });
});

describeWith(['../shared'], 'real measurements', () => {
  it('have the count and sums of each diagnosis', async () => {
    const box = await encrypt(
      `--by Diagnosis --columns 3-5 --decimals 3 ${sharedPath('data/wdbc.data')}`,
    );
    const expected = ['B', 'M'].map((diagnosis) => {
      const rows = readCsv('wdbc.data').rows.filter((row) => row[1] === diagnosis);
      const sums = [2, 3, 4].map((at) => rows.reduce((sum, row) => sum + Number(row[at]), 0));
      return [diagnosis, rows.length, ...sums.map((sum) => sum.toFixed(3))].join();
    });
    expect((await stats('count,sum', box)).trim().split('\n').slice(1)).toEqual(expected);
  });
});
