import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatScaled } from '../../dist/encoding/digits.js';
import { readAmounts } from '../../dist/node/cli/csv/amounts.js';
import { parseAmount } from '../../dist/node/csv/amounts.js';
import { fails, range } from '../support/helpers.js';

async function read(content, options = {}) {
  const batches = [];
  for await (const batch of readAmounts(
    { name: 'f.csv', chunks: [Buffer.from(content)] },
    { decimals: 2, ...options },
  ))
    batches.push(batch);
  return { columns: batches[0].columns, cells: batches.flatMap(({ cells }) => cells) };
}

const CLEAN = 'café,rent\n12.50,-3\n0,1000.01\n';
const cells = [1250n, -300n, 0n, 100_001n];

describe('a file gives the clean result with', () => {
  it.each([
    ['nothing changed', CLEAN],
    ['no last line break', CLEAN.trim()],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['a BOM', `\ufeff${CLEAN}`],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
    ['tabs', CLEAN.replaceAll(',', '\t')],
    ['bars', CLEAN.replaceAll(',', '|')],
    ['semicolons and decimal commas', CLEAN.replaceAll(',', ';').replaceAll('.', ',')],
    ['a sep= line', `sep=;\n${CLEAN.replaceAll(',', ';')}`],
    ['quotes', '"café","rent"\n"12,50","-3"\n"0","1000,01"\n'],
    ['spaces', ' café , rent\n 12.50 ,\u00a0-3\n0, 1000.01 \n'],
    ['other spellings', 'café,rent\n+012.5,\u22123.000000\n.0,1000.010\n'],
    ['exponents', 'café,rent\n1.25E+01,-300e-2\n0.000e+00,1.00001e3\n'],
    ['full-width digits', 'café,rent\n１２．５０,－３\n０,１０００.01\n'],
    ['negatives in brackets', CLEAN.replace('-3', '(3)')],
    ['a minus sign at the end', CLEAN.replace('-3', '3-')],
    ['commas between thousands', CLEAN.replace('1000.01', '"1,000.01"')],
    ['points between thousands', 'café;rent\n12,50;-3\n0;1.000,01\n'],
    ['spaces between thousands', CLEAN.replace('1000', '1\u202f000')],
    ['apostrophes between thousands', CLEAN.replace('1000', "1'000")],
    ['a currency for each column', 'café;rent\n12.50 €;($3)\n0;$ 1,000.01\n'],
    ['cells filled up with NULs', CLEAN.replace(/[,\n]/g, '\0\0$&')],
    ['a code fence', `\`\`\`csv\n${CLEAN}\`\`\`\n`],
    ['empty rows', `\n\n${CLEAN.replaceAll('\n', '\n,\n\n')}`],
    ['separators at the ends of rows', CLEAN.replaceAll('\n', ',,\n')],
    ['an empty first column', CLEAN.replace(/^(?=.)/gm, ',')],
    ['a title', `Costs\n\n${CLEAN}`],
    ['padded titles', `Costs,\nAs of today,\n,\n${CLEAN}`],
    ['a title with a comma over semicolons', `Costs, 2026\n${CLEAN.replaceAll(',', ';')}`],
  ])('%s', async (_, content) => {
    expect(await read(content)).toEqual({ columns: ['café', 'rent'], cells });
  });
});

it.each([
  [
    'columns in any case and order',
    'Who,RENT,Café\na,-3,12.50\nb,1000.01,0\n',
    { columns: ['café', 'rent'] },
    ['Café', 'RENT'],
  ],
  ['no header', '12.50,-3\n0,1000.01\n', { header: false }, ['column 1', 'column 2']],
  ['a header of numbers', '2025,2026\n12.50,-3\n0,1000.01\n', { headerRow: 1 }, ['2025', '2026']],
  ['blanks', 'a,b\n12.50,-3\n,1000.01\n', { blankAsZero: true }, ['a', 'b']],
  ['one column of decimal commas', 'a\n12,50\n-3\n0\n1000,01\n', { separator: ';' }, ['a']],
  [
    'one column, with the comma as its mark',
    'a\n12,50\n-3\n0\n1000,01\n',
    { decimalMark: ',' },
    ['a'],
  ],
  ['quoted commas as marks', 'a,b\n"12,50",-3\n0,"1000,01"\n', { decimalMark: ',' }, ['a', 'b']],
  ['columns by number', 'x,a,b\n2,12.50,-3\n3,0,1000.01\n', { columns: ['2', '3'] }, ['a', 'b']],
  [
    'quotes and line breaks in notes',
    'x,a,b\n5" nail,12.50,-3\n"two\nlines",0,1000.01\n',
    { columns: ['a', 'b'] },
    ['a', 'b'],
  ],
  [
    'a bidder named Total',
    'x,a,b\nTotal,12.50,-3\ny,0,1000.01\n',
    { columns: ['a', 'b'], keepTotals: true },
    ['a', 'b'],
  ],
  ['a stated decimal mark', 'a\n12.500\n-3\n0\n1000.01\n', { decimalMark: '.' }, ['a']],
])('reads %s when told to', async (_, content, options, columns) => {
  expect(await read(content, options)).toEqual({ columns, cells });
});

it.each([
  ['a fraction too fine', 'a,b\n1,2\n\n3,4.5678\n', /row 4, column "b": .*--decimals 4/],
  ['a word', 'a,b\n1,NaN\n', /row 2, column "b": This is not a plain number/],
  ['an exponent that hides digits', 'a,b\n1,1.23E+11\n', /row 2, column "b": .*rounded away/],
  ['an exponent too fine', 'a,b\n1,5e-3\n', /row 2, column "b": .*--decimals 3/],
  ['two currencies', 'a,b\n1,$5\n1,6\n2,€5\n', /row 4, column "b": .*another currency/],
  ['what may be a mistyped mark', 'a;b\n1.5;3,500\n', /row 2, column "b": .*decimals or thousands/],
  ['thousands under two marks', 'a;b\n1,5;1,234.50\n', /row 2, column "b": .*one mark/],
  ['a row of units', 'a,b\nEUR,%\n1,2\n', /Rows 1 and 2/],
  ['a row that numbers the columns', 'a,b\n(1),(2)\n1,2\n', /row 2: .*number the columns/],
  ['what may be thousands', 'a;b\n1;1.000\n', /row 2, column "b": .*decimals or thousands/],
  ['an empty cell', 'a,b\n1,2\n3\n', /row 3, column "b": .*--blank-as-zero/],
  ['a cell too many', 'a,b\n1,2\n3,4,50\n', /row 3: Cell 3 has no name/],
  ['one column of decimal commas', 'a\n12,50\n3,10\n', /row 2: Cell 2 has no name.*--separator/],
  ['no header', '1,2\n3,4\n', /Row 1 holds numbers.*--no-header/],
  ['a first row that is all words', 'a,b\nx,y\n1,2\n', /Rows 1 and 2.*--header-row/],
  ['a first row that is partly filled with words', 'a,b\nx,\n1,2\n', /row 2, column "a"/],
  ['a second header', 'a,b\n1,2\na,b\n3,4\n', /row 3: This repeats the header/],
  ['twin names', 'a,A\n1,2\n', /Columns 1 and 2 are both named/],
  ['an open quote', 'a,b\n1,2\n"3,4\n', /row 3: A quote/],
  ['nothing', '\n\n', /empty/],
  ['a tail of NULs', 'a,b\n1,2\0\0', /not a text file/],
  ['a hole of NULs', `a,b\n1${'\0'.repeat(512)},2\n`, /not a text file/],
  ['a damaged workbook', 'PK\u0003\u0004\0\0', /not an .xlsx workbook/],
  ['an older spreadsheet', Buffer.from('d0cf11e0a1b11ae10000', 'hex'), /not a text file/],
])('refuses %s', async (_, content, pattern) => {
  expect((await fails(read(content), 'INVALID_ARGUMENT')).message).toMatch(pattern);
});

it.each([
  ['a quote that swallows rows', 'x,a\n"p,5\nq,6\n"r",7\ns,8\n', {}, /row 2: A quote/],
  ['a bare thousands comma', 'x,a,note\np,1,234.50,\nq,5,z\n', {}, /row 2: This has more cells/],
  ['a later one', 'x,a,note\nq,5,z\np,1,234.50,\n', {}, /row 3: This has more cells/],
  [
    'two decimal marks',
    'a\n1.234\n5,5\n',
    { decimals: 3, separator: ';' },
    /row 3, column "a": .*thousands/,
  ],
  ['commas that may be either', 'a, EUR\n12,50\n', { decimalMark: ',' }, /--separator/],
  ['a total with a longer label', 'x,a\np,5\nq,6\nTotal (EUR),11\n', {}, /row 4: .*counted twice/],
  ['a total with its label last', 'a,x\n5,p\n6,q\n11,Total\n', {}, /row 4: .*counted twice/],
  ['a total with no label', 'x,a\np,5\nq,6\n,11\n', {}, /row 4: .*counted twice/],
  ['a number that only data holds', 'a,b\n7,0\n1,1\n', { columns: ['7'] }, /no column "7"/],
  ['a number among numeric names', '0,1\n5,6\n', { columns: ['2'], headerRow: 1 }, /no column "2"/],
  [
    'words among the data',
    'a,b,c\n1,,\nx,y,z\n0,1,0\n',
    { columns: undefined, blankAsZero: true },
    /row 3, column "a"/,
  ],
  ['units', 'x,a,b\n,EUR,kg\np,1,2\n', { columns: ['a', 'b'] }, /row 2: .*row of units/],
  ['one line of text', 'a password\n', { columns: undefined }, /in the clear.*--header-row 1/],
])('refuses %s rather than count it wrongly', async (_, content, options, pattern) => {
  const reading = read(content, { columns: ['a'], ...options });
  expect((await fails(reading, 'INVALID_ARGUMENT')).message).toMatch(pattern);
});

it.each([
  ['an earlier amount', 'a;b\n1,200.50;15,000\n', {}, [120_050n, 1_500_000n]],
  ['a later amount', 'a;b\n15.000;1\n2;1.000.000\n', {}, [1_500_000n, 100n, 200n, 100_000_000n]],
  ['the same as decimals', 'a;b\n1.200,5;15,000\n', {}, [120_050n, 1500n]],
  ['--decimal-mark', 'a;b\n1,500;1.500\n', { decimalMark: '.' }, [150_000n, 150n]],
])('learns what 15,000 means from %s', async (_, content, options, expected) => {
  expect((await read(content, options)).cells).toEqual(expected);
});

it('reads what Intl writes, and nothing that only looks like it', async () => {
  const marks = { en: '.', 'en-IN': '.', 'de-CH': '.', de: ',', fr: ',', sv: ',' };
  const accounting = { style: 'currency', currency: 'EUR', currencySign: 'accounting' };
  for (const [locale, decimalMark] of Object.entries(marks)) {
    const styles = [{ maximumFractionDigits: 2 }, ...(locale === 'de-CH' ? [] : [accounting])];
    for (const { format } of styles.map((style) => new Intl.NumberFormat(locale, style)))
      for (const cents of [0, 5, -100_000, 99_999, 123_456_789, -98_765_432_100])
        expect(parseAmount(format(cents / 100), { decimals: 2, decimalMark })).toBe(BigInt(cents));
  }
  const odd =
    '1,23,4|12,34.5|1.234.56|1,234,5|1 23|1\n200|--5|-(5)|(-5)|5--|(5|$5$|50¢|5%%|$5%|5²|()|-|$';
  for (const text of odd.split('|'))
    await fails(() => parseAmount(text, { decimals: 2 }), 'INVALID_ARGUMENT');
});

it('refuses a column that is not there', async () => {
  expect((await fails(read(CLEAN, { columns: ['tax'] }), 'INVALID_ARGUMENT')).message).toMatch(
    /no column "tax".*"café", "rent"/,
  );
});

it('reads a long file in batches, and refuses rows past its limits', async () => {
  expect(
    (
      await read(
        `a,b\n${range(50_000)
          .map((i) => `${i}\0\0\0,1\0\0\0\n`)
          .join('')}`,
        { decimals: 0 },
      )
    ).cells,
  ).toEqual(range(50_000).flatMap((i) => [BigInt(i), 1n]));
  await fails(read(`a\n"${'1'.repeat(5e6)}`), 'LIMIT_EXCEEDED');
  await fails(
    read(
      range(20_000)
        .map((i) => `c${i}`)
        .join(),
    ),
    'LIMIT_EXCEEDED',
  );
});

it.each([
  ['bare', ','.repeat(65_536)],
  ['with quoted line breaks among them', `${','.repeat(65_532)}"\n",`],
])('refuses a row of 60 million commas, %s, after reading a tenth of it', async (_, piece) => {
  let bytes = 0;
  function* chunks() {
    for (; bytes < 60e6; bytes += piece.length) yield Buffer.from(piece);
  }
  const reading = readAmounts({ name: 'f.csv', chunks: chunks() }, {}).next();
  expect((await fails(reading, 'LIMIT_EXCEEDED')).message).toMatch(/row 1: A row may hold/);
  expect(bytes).toBeLessThan(6e6);
});

describe('a header of several rows', () => {
  const ballots = '1,7,1,0,0\n2,7,0,1,0\n3,7,1,0,0\n4,7,0,0,1\n';
  const castVotes = `Vote,5.1.1,,,\n,,Red,Green,Blue\nRecord,Machine,P1,P2,\n${ballots}`;
  const survey = 'A,B\nFirst?,Second?\n"{""Id"":""A""}","{""Id"":""B""}"\n5,6\n7,8\n';
  const years = 'name,a,b\nyear,2023,2023\np,5,6\nq,7,8\n';
  const marks = [1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1];

  it.each([
    ['names above parties', castVotes, { columns: ['Red', 'Green', 'Blue'] }, marks],
    ['the same with blanks', castVotes, { columns: ['Blue'], blankAsZero: true }, [0, 0, 0, 1]],
    ['an unnamed column', castVotes, { columns: ['3', '4', '5'] }, marks],
    ["a survey's metadata", survey, {}, [5, 6, 7, 8]],
    ['the same by name', survey, { columns: ['B'], blankAsZero: true }, [6, 8]],
    ['years, with --first-row', years, { columns: ['a', 'b'], firstRow: 3 }, [5, 6, 7, 8]],
    ['years that are data', years, { columns: ['a'], firstRow: 2 }, [2023, 5, 7]],
    ['a column of years', 'a\n2023\n2021\n', {}, [2023, 2021]],
    ['a title with a year', 'Votes,2022\nx,a,b\np,5,6\n', { columns: ['a'] }, [5]],
    ['titles and no header', 'Title\n5,6\n', { header: false, firstRow: 2 }, [5, 6]],
  ])('leaves just the data under %s', async (_, content, options, expected) => {
    const { cells } = await read(content, { decimals: 0, ...options });
    expect(cells).toEqual(expected.map(BigInt));
  });

  it.each([
    ['years', years, ['a', 'b'], /row 2: .*second row of the header.*--first-row 3/],
    ['one year', years, ['b'], /row 2: .*second row of the header/],
    ['column numbers', 'x,a,b\n1,2,3\np,5,6\n', ['a', 'b'], /row 2: .*number the columns/],
    ['faulty data', 'id,n,a,b\n1,2,n/a,none\n3,4,5,6\n', ['a', 'b'], /row 2: .*faulty data/],
    ['data above it', 'p,1,2\nx,a,b\nq,3,4\n', ['a'], /row 1: .*above the header.*--header-row 2/],
    ['a table above it', 'c,d\n1,2\na,b\n3,4\n', ['a', 'b'], /row 2: .*above the header/],
  ])('is refused where it may have %s', async (_, content, columns, pattern) => {
    expect((await fails(read(content, { columns }), 'INVALID_ARGUMENT')).message).toMatch(pattern);
  });

  it('refuses a repeated header of years', async () => {
    const reading = read('2025,2026\n1,2\n2025,2026\n3,4\n', { headerRow: 1 });
    expect((await fails(reading, 'INVALID_ARGUMENT')).message).toMatch(/row 3: This repeats/);
  });
});

describe('the advice on decimals works for the whole file', () => {
  it.each([
    ['"$52,300.50"\n"$48,120.75"', '--decimals 2', [5_230_050n, 4_812_075n]],
    ['1199891.9999999998\n784844.0000000001', '--decimals 0 --round', [1_199_892n, 784_844n]],
    ['0.30000000000000004\n-7.25', '--decimals 2 --round', [30n, -725n]],
    ['66.66666666666667\n1', '--decimals 2 --round', [6667n, 100n]],
    [`0.5\n${'0\n'.repeat(200_000)}0.0625`, '--decimals 4', [5000n, 625n]],
  ])('file %#', async (rows, flags, expected) => {
    const options = { separator: ';', decimals: 0 };
    const { message } = await fails(read(`a\n${rows}\n`, options), 'INVALID_ARGUMENT');
    expect(message).toMatch(new RegExp(`row 2, .* pass ${flags}\\.$`));
    const advised = { decimals: Number(flags.split(' ')[1]), round: flags.endsWith('--round') };
    const { cells } = await read(`a\n${rows}\n`, { ...options, ...advised });
    expect(cells.filter(Boolean)).toEqual(expected);
  });

  it('rounds halves away from zero', async () => {
    const { cells } = await read('a\n1.005\n-1.005\n2.0049\n $- \n', {
      round: true,
      decimalMark: '.',
    });
    expect(cells).toEqual([101n, -101n, 200n, 0n]);
  });

  it('tells choices from fractions by the numbers that stand alone', async () => {
    const [votes, columns] = ['id;vote\n1;11\n2;11,12\n3;12\n', ['vote']];
    expect((await fails(read(votes, { columns }), 'INVALID_ARGUMENT')).message).toMatch(/list of/);
    expect((await read(votes, { columns, decimalMark: ',' })).cells).toEqual([1100n, 1112n, 1200n]);
    expect((await read(votes.replace(',12', ',50'), { columns })).cells[1]).toBe(1150n);
  });

  it.each(['11,12', '11,12,15', '"Pond;Shed"'])('says that %s may be a list', async (vote) => {
    const reading = read(`id;vote\n1;11\n2;${vote}\n`, { columns: ['vote'], decimals: 0 });
    expect((await fails(reading, 'INVALID_ARGUMENT')).message).toMatch(/list of choices/);
  });
});

it('writes amounts that it reads back', () => {
  expect([201n, -5n, 0n].map((value) => formatScaled(value, 2))).toEqual(['2.01', '-0.05', '0.00']);
  fc.assert(
    fc.property(
      fc.bigInt(-(10n ** 30n), 10n ** 30n),
      fc.nat(18),
      (value, decimals) => parseAmount(formatScaled(value, decimals), { decimals }) === value,
    ),
  );
});
