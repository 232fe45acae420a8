import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readDataset } from '../../examples/learning/dataset.js';
import { execute, fails, ROOT, range, scratchFolder } from '../support/helpers.js';

const ROWS = range(40).map((i) => `${i},${i % 7}.5,${(i % 2) * 10 - 4.25},${i % 2 ? 'yes' : 'no'}`);
const CLEAN = ['id,age,debt,paid', ...ROWS].join('\n');
const read = (text, layout = {}) =>
  readDataset({ name: 'f.csv', chunks: [Buffer.from(text)] }, layout);

describe('reading a file', () => {
  it('keeps the cells of a row together, and holds out a fifth', async () => {
    const { guest, host, truth } = await read(CLEAN);
    const [ids, ages] = guest.training;
    expect([...ids, ...guest.unseen[0]].sort((a, b) => a - b)).toEqual(range(40));
    expect(ages).toEqual(ids.map((i) => (i % 7) + 0.5));
    expect(host.training).toEqual([ids.map((i) => (i % 2) * 10 - 4.25)]);
    expect(guest.labels).toEqual(ids.map((i) => i % 2));
    expect(truth).toEqual(guest.unseen[0].map((i) => i % 2));
    expect(truth).toHaveLength(8);
  });

  it('takes columns by name or by number', async () => {
    const { guest, host } = await read(CLEAN, { label: 'PAID', ignore: ['1'], host: ['Age'] });
    expect(guest.training).toEqual((await read(CLEAN)).host.training);
    expect(host.training).toEqual((await read(CLEAN)).guest.training.slice(1));
  });

  it.each(
    Object.entries({
      'no header': ROWS.join('\n'),
      'a BOM and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}\r\n`,
      'mixed line ends': CLEAN.replace('\n', '\r\n'),
      'UTF-16': Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
      'decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ','),
      'a title and empty rows': `Loans, 2024\n,,,\n${CLEAN.replaceAll('\n', '\n\n')}`,
      'labels in mixed case': CLEAN.replace('yes', ' YES'),
      'a typeset minus sign': CLEAN.replaceAll('-', '−'),
      'negatives in brackets': CLEAN.replaceAll('-4.25', '(4.25)'),
      'a minus sign at the end': CLEAN.replaceAll('-4.25', '4.25-'),
      'full-width digits': CLEAN.replaceAll('-4.25', '－４．２５'),
      'a code fence': `\`\`\`csv\n${CLEAN}\n\`\`\``,
      'a title and no header': `Loans\n${ROWS.join('\n')}`,
      exponents: CLEAN.replaceAll('-4.25', '-0.0425E+002'),
      'a trailing separator': CLEAN.replaceAll('\n', ',\n'),
    }),
  )('reads the same with %s', async (_, text) => {
    expect(await read(text)).toEqual(await read(CLEAN));
  });

  it.each([
    ['1,200.5', '15,000', CLEAN],
    ['1 200.5', '15 000', CLEAN],
    ['1.200,5', '15.000', CLEAN.replaceAll('.', '·')],
  ])('reads thousands, as in %s and %s', async (first, second, text) => {
    const spelt = text.replaceAll(',', ';').replaceAll('·', ',');
    expect(await read(spelt.replace(/^0;0.5/m, `${second};${first}`))).toEqual(
      await read(CLEAN.replace('\n0,0.5', '\n15000,1200.5')),
    );
  });

  it.each([
    [CLEAN.replace('3,3.5', '3,'), {}, /row 5, column "age".*empty/],
    [CLEAN.replace('3,3.5', '3,"3,500"'), {}, /row 5, column "age".*thousands/],
    [CLEAN.replace(/\.\d+/g, '').replace('3,3', '3,3.500').replaceAll(',', ';'), {}, /thousands/],
    [CLEAN.replace('3,3.5', '3,3,5'), {}, /row 5: Cell 5 has no name/],
    [CLEAN.replace('3,3.5', '3,"3.5'), {}, /row 5: A quote/],
    [CLEAN.replace('0,0.5,-4.25', 'NA,NA,NA'), {}, /Rows 1 and 2 .*may be the header/],
    [`${CLEAN}\n780,135,30,`, {}, /row 42, column "paid".*empty/],
    [CLEAN.replace('yes', 'maybe'), {}, /Row 5 has a third label/],
    [CLEAN, { label: 'colour' }, /no column "colour"/],
    [CLEAN, { host: ['paid'] }, /names the label/],
    [CLEAN, { ignore: ['id', 'age'] }, /Each party needs/],
    [CLEAN, { headerRow: 41 }, /two labels/],
    [CLEAN.replaceAll('yes', 'no'), {}, /two labels/],
    [ROWS.slice(0, 4).join('\n'), {}, /10 rows/],
    ['', {}, /empty/],
  ])('names fault %#', async (text, layout, message) => {
    expect((await fails(() => read(text, layout), 'INVALID_ARGUMENT')).message).toMatch(message);
  });
});

describe('npm run learn', () => {
  const folder = scratchFolder();
  const learn = (...args) =>
    execute('npm', ['--prefix', ROOT, 'run', '-s', 'learn', '--', ...args], { cwd: folder });

  it("trains on a file in the caller's folder", async () => {
    writeFileSync(join(folder, 'loans.csv'), CLEAN);
    const { status, stdout } = await learn('loans.csv', '--ignore', 'id', '--iterations', '5');
    expect(stdout).toMatch(/32 to train on.*Accuracy: 100.0%, 8 of 8\nEach iteration: 2471 bytes/s);
    expect(status).toBe(0);
  });

  it('fails in one line', async () => {
    expect(await learn('missing.csv')).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^INVALID_ARGUMENT: Could not read .*missing.csv: .*\n$/),
    });
  });

  it('has every flag in docs/guides/learning.md', () => {
    const flagsIn = (path) => readFileSync(join(ROOT, path), 'utf8').match(/--[a-z][a-z-]+/g);
    expect(flagsIn('docs/guides/learning.md')).toEqual(
      expect.arrayContaining(flagsIn('examples/learning/main.ts')),
    );
  });
});
