import { readCsv } from 'blindsum/node';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fails, range } from '../support/helpers.js';

/** Reads every column but the one named `name`. Rows are given with spaces between them. */
async function count(table, options = {}, individual = false) {
  const file = { name: 'f.csv', chunks: [Buffer.from(table.replaceAll(' ', '\n'))] };
  const select = ({ names }) => ({
    amounts: [...names.keys()].filter((place) => names[place] !== 'name'),
    individual,
  });
  let rows = 0;
  for await (const _ of readCsv(file, select, { decimals: 2, ...options })) rows++;
  return rows;
}

const rowsIn = (table) => table.split(' ').length - 1;
const ballots = (length) => range(length).map((i) => ((i * i) % 7 < 2 ? '1,0' : '0,1'));
const tally = (rows) => ['1,0', '0,1'].map((vote) => rows.filter((row) => row === vote).length);
const precinct = (length) => [...ballots(length), tally(ballots(length))].join(' ');

it.each([
  ['last', 'name,a,b itä,1100,320 länsi,970,14 etelä,405,76 Yhteensä,2475,410', 5],
  ['first', 'name,a 合計,90 東,20 西,30 南,40', 2],
  ['of two small rows', 'name,a Ann,1 Bob,2 Итого,3', 4],
  ['of one row', 'name,a,b north,1200.50,310 Razem,1200.50,310', 3],
  ['rounded', 'name,a p,6.67 q,6.67 r,6.67 Summa,20.00', 5],
  ['rounded to whole units', 'name,a p,120.40 q,310.35 Somme,431', 4],
  ['without labels', 'a,b 1100,320 970,14 2070,334', 4],
  ['with an average in one column', 'name,a,b p,1100,30 q,970,40 r,405,50 Toplam,2475,40', 5],
  ['above an average', 'name,a p,113 q,970 r,405 Summe,1488 Mittel,496', 5],
  ['with a negative term', 'name,a p,1100 q,-970 r,405 Saldo,535', 5],
  ['of ballots', 'a,b 1,0 0,1 1,0 2,1', 5],
  ['of a long file', `a,b ${precinct(5000)}`, 5002],
  ['of each precinct', `a,b ${precinct(90)} ${precinct(70)}`, 92],
  ['below each group', 'name,a ash,10 oak,20 trees,30 cod,5 eel,15 fish,20', 4],
  ['below each group and all', 'name,a ash,10 oak,20 trees,30 cod,5 eel,15 fish,20 all,50', 4],
  ['above each group', 'name,a trees,47 ash,12 oak,35 fish,29 cod,8 eel,21', 2],
  ['after a group of one', 'name,a ash,70 trees,70 cod,512 eel,137 fish,649', 3],
  ['of a single amount', 'name,a p,1200 Total,1200', 3],
  ['below an average', 'name,a p,1210 q,2045 r,3033 Average,2096 Total,6288', 6],
  ['before a tax', 'name,a p,100 q,200 Subtotal,300 Tax,30 Total,330', 4],
  ['that are stale', 'name,a p,1043 q,2071 r,3512 TOTAL:,6000', 5],
  ['of one vote each', 'name,a,b,c Ann,1,0,0 Bob,0,1,0 Cy,0,0,1 Total,1,1,1', 5],
  ['in the middle', 'name,a,b p,9,4 q,1,7 r,3,3 s,4127.15,312 t,977.40,145 ,5104.55,457 u,2,2', 7],
])('refuses totals %s, and takes them when told to', async (_, table, row) => {
  const { message } = await fails(count(table), 'INVALID_ARGUMENT');
  expect(message).toMatch(new RegExp(`^f.csv, row ${row}: .*counted twice.*--keep-totals`));
  expect(await count(table, { keepTotals: true })).toBe(rowsIn(table));
});

it.each([
  ['a voter named Sum', 'name,a Ann,3 Bob,4 Sum,5'],
  ['a bidder named Total', 'name,a Shell,410 Total,395'],
  ['equal weights', 'name,a Ann,1 Sum,1'],
  ['1, 2, 3', 'a 1 2 3'],
  ['a series of names', 'name,a a,10 b,20 c,30'],
  ['numbered names', 'name,a flat1,5 flat2,6 flat3,11'],
  ['a ballot that approves of both', 'name,a,b Ann,1,0 Bob,0,1 Cy,1,1'],
  ['rankings', 'a,b,c 1,2,3 2,1,3 3,2,1 1,2,3'],
  ['equal rows', 'name,a Ann,1234.56 Bob,1234.56 Cy,1234.56 Di,1234.56'],
  ['multiples of a price', 'a,b 7,7 9,1 19.99,3.80 19.99,3.80 39.98,7.60 4,4 8,1 2,9'],
  ['a refund', 'a 8421.17 310.55 -310.55 8421.17'],
  ['counting', `a ${range(3000, 1).join(' ')}`],
])('takes %s as data', async (_, table) => {
  expect(await count(table)).toBe(rowsIn(table));
});

it.each([
  ['points', 0, 3],
  ['salaries', 20_000, 90_000],
  ['gains and losses', -1000, 1000],
])('takes 20,000 random rows of %s, and refuses them with their total', async (_, min, max) => {
  let state = 1;
  const values = range(20_000).map(() => {
    state = (state * 48_271) % (2 ** 31 - 1);
    return min + (state % (max - min + 1));
  });
  const table = `name,a ${values.map((value, i) => `p${i.toString(36)},${value}`).join(' ')}`;
  expect(await count(table)).toBe(20_000);
  await fails(count(`${table} All,${values.reduce((a, b) => a + b)}`), 'INVALID_ARGUMENT');
});

it('takes a bid that happens to be the sum of two others, but not a plain total of bids', async () => {
  expect(await count('name,a Ann,100 Bob,150 Cy,250', {}, true)).toBe(3);
  for (const last of ['Gesamt,6626.75', 'Total,7000'])
    await fails(
      count(`name,a Ann,1043.50 Bob,2071.25 Cy,3512 ${last}`, {}, true),
      'INVALID_ARGUMENT',
    );
});

it('refuses any named total of two or more positive amounts, first or last', async () => {
  const amounts = fc.array(fc.integer({ min: 1, max: 1e9 }), { minLength: 2, maxLength: 80 });
  const property = fc.asyncProperty(amounts, fc.boolean(), async (values, isFirst) => {
    const rows = values.map((value, i) => `p${i},${value}`);
    rows.splice(isFirst ? 0 : rows.length, 0, `Jumla,${values.reduce((a, b) => a + b)}`);
    await fails(count(`name,a ${rows.join(' ')}`), 'INVALID_ARGUMENT');
  });
  await fc.assert(property, { seed: 13, numRuns: 300 });
});
