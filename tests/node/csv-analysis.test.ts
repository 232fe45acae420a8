// What `encrypt` makes of a table before it encrypts: columns, missing values, choices and faults.
import { readFileSync } from 'node:fs';
import { readCsv } from 'blindsum/node';
import { writeXlsx } from 'hucre/xlsx';
import { describe, expect, it, vi } from 'vitest';
import { readAmounts } from '../../dist/node/cli/csv/amounts.js';
import { parseAmount } from '../../dist/node/csv/amounts.js';
import { fails, range } from '../support/helpers.js';

const notices = vi.spyOn(console, 'error').mockImplementation(() => {});
const file = (name) => readFileSync(new URL(`files/${name}`, import.meta.url));

/** The table as one object, from each column's name to its numbers. */
async function read(content, flags = {}) {
  const source = { name: 'f', chunks: [Buffer.from(content)] };
  const table = {};
  const add = (name, value) => {
    table[name] = [...(table[name] ?? []), value];
  };
  for await (const batch of readAmounts(source, { decimals: 0, avoidIds: true, ...flags })) {
    const { columns, kinds, cells, groups = [] } = batch;
    for (const { names } of groups) add('group', names.join('/'));
    for (const [at, cell] of cells.entries()) {
      const column = at % columns.length;
      add(columns[column] + (kinds?.[column] === 'count' ? '?' : ''), Number(cell));
    }
  }
  return table;
}
const refusal = async (content, flags?, code = 'INVALID_ARGUMENT') =>
  (await fails(read(content, flags), code)).message;

describe('columns', () => {
  const table = 'Jan,Feb,Mar,Jan-Feb,"Size, in m"\n5,3,1,9,4\n';

  it.each([
    [{ columns: ['Feb:Jan-Feb'] }, ['Feb', 'Mar', 'Jan-Feb']],
    [{ columns: ['jan..mar'] }, ['Jan', 'Feb', 'Mar']],
    [{ columns: ['3', '1-2'] }, ['Mar', 'Jan', 'Feb']],
    [{ columns: ['Jan-Feb'] }, ['Jan-Feb']],
    [{ columns: ['Size', 'in m', 'Mar'] }, ['Size, in m', 'Mar']],
    [{ columns: ['1-3'], exclude: ['feb'] }, ['Jan', 'Mar']],
    [{ columns: ['1-3'], by: ['Feb'] }, ['group', 'Jan', 'Mar']],
    [{ exclude: ['2:5'] }, ['Jan']],
  ])('are picked by %j', async (flags, names) => {
    expect(Object.keys(await read(table, flags))).toEqual(names);
  });

  it.each([
    [{ columns: ['Mar:Jan'] }, /runs backwards/],
    [{ columns: ['Jan:Dec'] }, /no column "Jan:Dec"/],
    [{ columns: ['1-3', 'Feb'] }, /each once/],
    [{ exclude: ['Apr'] }, /no column "Apr"/],
    [{ exclude: ['1-5'] }, /No column is left/],
    [{ columns: ['Jan'], by: ['Jan'] }, /cannot both/],
  ])('are refused for %j', async (flags, pattern) => {
    expect(await refusal(table, flags)).toMatch(pattern);
  });

  it('may be excluded though they have no name', async () => {
    expect(await read(',a\n0,5\n1,7\n', { exclude: ['1'] })).toEqual({ a: [5, 7] });
  });

  it('do not hide a bare thousands comma behind an excluded one', async () => {
    expect(await refusal('a,note\n5,x\n1,234,\n', { exclude: ['note'] })).toMatch(/more cells/);
  });
});

it('takes the spellings of a group for one', async () => {
  const { group } = await read('g,n\nNew York,1\nnew  york.,1\nＮＥＷ York,1\nYork,1\n', {
    by: ['g'],
  });
  expect(group).toEqual(['New York', 'New York', 'New York', 'York']);
});

describe('ids', () => {
  it.each(['id', 'Voter ID', 'voter_id', 'ResponseId', 'Postcode'])(
    'under %s are left out',
    async (name) => {
      const table = `${name},n\n17,5\n4,8\n`;
      expect(await read(table)).toEqual({ n: [5, 8] });
      expect(notices).toHaveBeenLastCalledWith(expect.stringContaining(`Left out "${name}"`));
      expect((await read(table, { columns: ['1-2'] }))[name]).toEqual([17, 4]);
    },
  );

  it.each(['Staff no.,n\n17,5\n4,8\n', 'Matricule,n\n1001,5\n1002,8\n1003,2\n'])(
    'are asked about in %j',
    async (table) => {
      expect(await refusal(table)).toMatch(/may be ids.*--exclude/);
    },
  );

  it.each(['yes,no', 'paid,valid', 'email,phone', 'votes_yes,votes_no'])(
    'are not seen in %s',
    async (names) => {
      expect(Object.keys(await read(`${names}\n17,5\n4,8\n`)).join()).toBe(names);
    },
  );
});

describe('amounts', () => {
  it.each([
    ['USD 1,200.50', 12_005_000n],
    ['1.200,50 EUR', 12_005_000n],
    ['-CHF 5', -50_000n],
    ['(R$ 5)', -50_000n],
    ['$5 USD', 50_000n],
    ['kr. 5,50', 55_000n],
    ['EUR -', 0n],
    ['12.5%', 1250n],
    ['-0,25 %', -25n],
    ['(100%)', -10_000n],
  ])('include %s', (text, amount) => expect(parseAmount(text, { decimals: 4 })).toBe(amount));

  it.each(['5 KGM', '5 all', '€5 USD', 'USD', '5 USDT', 'USD 5%', '%5'])('exclude %s', (text) =>
    fails(() => parseAmount(text, { decimals: 4 }), 'INVALID_ARGUMENT'),
  );

  it('have one currency in a column, under any of its names', async () => {
    expect(await read('a\n€5\n7 EUR\n20 €\n')).toEqual({ a: [5, 7, 20] });
    expect(await refusal('a\n$5\n7 USD\n20 CAD\n')).toMatch(/^f, row 4, .*another currency[^\n]*$/);
  });

  it('are percentages throughout a column, or not at all', async () => {
    expect(await read('a\n5%\n0\n70%\n', { decimals: 2 })).toEqual({ a: [5, 0, 70] });
    expect(await refusal('a\n5%\n15\n', { decimals: 2 })).toMatch(/row 3, .*mixes percentages/);
    expect(await refusal('a\n5%\n12.5%\n')).toMatch(/--decimals 3/);
  });
});

describe('missing values', () => {
  const table = 'a,b\nn/a,N/A\n,-99\n5,0\n';

  it('are marks and empty cells, unless those are zeros', async () => {
    const na = ['N/A', '-99'];
    const rest = { a: [0, 0, 5], b: [0, 0, 0], 'b?': [0, 0, 1] };
    const columns = ['a', 'b'];
    expect(await read(table, { na, columns })).toEqual({ ...rest, 'a?': [0, 0, 1] });
    expect(await read(table, { na, columns, blankAsZero: true })).toEqual({
      ...rest,
      'a?': [0, 1, 1],
    });
  });

  it('are given to a program', async () => {
    const source = { name: 'f', chunks: [Buffer.from('a,b\n5,?\n?,2\n')] };
    const rows = [];
    for await (const row of readCsv(source, () => ({ amounts: [0], floats: [1] }), { na: ['?'] }))
      rows.push(row);
    expect(rows).toMatchObject([
      { amounts: [5n], missing: [], floats: [Number.NaN] },
      { amounts: [0n], missing: [0], floats: [2] },
    ]);
  });
});

describe('choices', () => {
  it('are read from Google Forms', async () => {
    expect(await read(file('google-forms.csv'), { choices: ['Which ones?'] })).toEqual({
      'Which ones? [Path]': [1, 1, 0],
      'Which ones? [Pond]': [1, 1, 0],
      'Which ones? [Shed]': [1, 0, 1],
      'Rate them [Pond]': [3, 2, 1],
      'Rate them [Shed, large]': [1, 5, 4],
      'How many guests?\nCount yourself.': [2, 1, 3],
    });
  });

  it('are ranked in Microsoft Forms', async () => {
    const table = await read(file('ms-forms.csv'), { ranks: ['Rank them'] });
    expect(table).toMatchObject({ 'Rank them [Pond]': [1, 2], 'Rank them [Bench]': [5, 6] });
    expect(Object.keys(table)).toHaveLength(7);
  });

  it('may have commas between them and in them, if they are listed', async () => {
    const table = 'Q=1\n"Shed, large, Pond"\n"shed,pond"\n';
    expect(await read(table, { choices: ['Q=1=Shed;Shed, large;Pond;<=5'] })).toEqual({
      'Q=1 [Shed]': [0, 1],
      'Q=1 [Shed, large]': [1, 0],
      'Q=1 [Pond]': [1, 1],
      'Q=1 [<=5]': [0, 0],
    });
    expect(await refusal(table, { choices: ['Q=1'] })).toMatch(/A comma may separate/);
  });

  it('are found in the last of many batches', async () => {
    const source = { name: 'f', chunks: [Buffer.from(`q\n${'b\n'.repeat(99)}a\n`)] };
    const cells = [];
    for await (const batch of readAmounts(source, { choices: ['q'] }, 10))
      cells.push(...batch.cells);
    expect(cells).toEqual([...range(99).flatMap(() => [0n, 1n]), 1n, 0n]);
  });

  it.each([
    ['that would show the only answer', 'a;b', { choices: ['q'] }, /would show/],
    ['that would show every answer', 'a;b,1\nb;a', { choices: ['q'] }, /would show.*--ranks/],
    ['that are not listed', 'a;secret', { choices: ['q=a;b'] }, /^(?!.*secret).*does not list/],
    ['that are listed twice', 'a', { choices: ['q=a;A'] }, /each choice once/],
    ['that are named twice', 'a;A', { ranks: ['q'] }, /row 2, .*twice/],
    ['that a ranking lacks', 'a,1\nb;a', { ranks: ['q'] }, /row 2, .*leaves out/],
    ['of an empty ranking', ',1\nb;a', { ranks: ['q'] }, /row 2, .*--na/],
  ])('are refused: those %s', async (_, rows, flags, pattern) => {
    expect(await refusal(`q,n\n${rows},1\n`, { separator: ',', ...flags })).toMatch(pattern);
  });
});

describe('faults', () => {
  it('are all reported in one run, and no cell is repeated', async () => {
    const rows = ['x,100,secret', 'y,2.5,secret', ',310,', 'x,1,2,3', 'y,$70,secret', 'x,€8,4'];
    const message = await refusal(`g,a,b\n${rows.join('\n')}\nTotal,9999,1`, { by: ['g'] });
    expect(message.split('\n')).toEqual(
      [
        /row 2, column "b": This is not a plain number. The same goes for rows 3, 6\./,
        /row 4, column "b": The cell is empty/,
        /row 4, column "g": The cell is empty/,
        /row 5: Cell 4 has no name/,
        /row 7, column "a": .*another currency/,
        /row 3, column "a": .*--decimals 1/,
        /row 8: .*total/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(message).not.toContain('secret');
  });

  it('are summed up when they are many', async () => {
    const rows = range(100).map((at) => `x,${at % 2 ? 'y' : 1}\n`);
    const message = await refusal(`a,b\n${rows.join('')}`, { columns: ['a', 'b'] });
    expect(message).toMatch(/rows 3 to 101\..*\n.*rows 5, 7, .* 43 and 29 more\./);
    const wide = [range(200).map((at) => `c${at}`), range(200).fill(1), range(200).fill('x')];
    const lines = (await refusal(wide.join('\n'))).split('\n');
    expect([lines.length, lines.at(-1)]).toEqual([101, expect.stringMatching(/stopped here/)]);
  });
});

describe('a workbook', () => {
  // XlsxWriter wrote this one, and openpyxl the form's.
  const accounts = file('accounts.xlsx');

  it('gives what its sheet shows', async () => {
    expect(await read(file('ms-forms.xlsx'))).toEqual({ Pond: [1], Shed: [0] });
    expect(
      await read(accounts, {
        sheet: 'payroll',
        by: ['Region', 'Paid'],
        choices: ['Left'],
        decimals: 3,
      }),
    ).toEqual({
      group: ['North/2026-03-01', 'North/2026-03-02', 'South/2026-03-01', 'South/2026-03-02'],
      Salary: [52_300_500, 61_000_000, 48_120_750, 39_999_990],
      Raise: [25, 300, 1234, 0],
      'Left [FALSE]': [1, 1, 1, 0],
      'Left [TRUE]': [0, 0, 0, 1],
    });
    const rounded = await read(accounts, {
      sheet: '1',
      columns: ['Raise'],
      decimals: 2,
      round: true,
    });
    expect(rounded).toEqual({ Raise: [3, 30, 123, 0] });
  });

  it('has its errors, currencies and rounded digits refused, even under --na', async () => {
    expect(await refusal(accounts, { sheet: 'Faults', na: [] })).toMatch(
      /"a": .*another currency.*\n.*"b": .*formula.*\n.*"c": .*rounded away/,
    );
    const cells = new Map([['2,0', { formula: 'A2*2' }]]);
    const uncalculated = await writeXlsx({
      sheets: [{ name: 'S', rows: [['a'], [1], [null]], cells }],
    });
    expect(await refusal(uncalculated, { na: [] })).toMatch(/row 3, .*formula without a result/);
  });

  it.each([
    ['of several sheets', accounts, {}, /sheets "Payroll", "Faults"\. .*--sheet/],
    ['without that sheet', accounts, { sheet: 'May' }, /no sheet "May"/],
    ['that is cut short', accounts.subarray(0, 3000), {}, /damaged/],
    ['that is CSV', 'a\n1\n', { sheet: '1' }, /Leave out --sheet/],
  ])('is refused: one %s', async (_, content, flags, pattern) => {
    expect(await refusal(content, flags)).toMatch(pattern);
  });

  it('may have notes beside its table', async () => {
    const sheets = [
      { name: 'Read me', rows: [['Costs in May']] },
      { name: 'Costs', rows: [['a'], [5]] },
    ];
    expect(await read(await writeXlsx({ sheets }))).toEqual({ a: [5] });
  });

  it('is refused past its limit', async () => {
    const large = Buffer.concat([accounts, Buffer.alloc(11e6)]);
    expect(await refusal(large, {}, 'LIMIT_EXCEEDED')).toMatch(/as CSV/);
  });
});
