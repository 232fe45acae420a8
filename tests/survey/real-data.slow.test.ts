// Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian, Street and Street.
import { send } from 'blindsum/board';
import { sealReport, verifySurvey } from 'blindsum/survey';
import { expect, it } from 'vitest';
import { describeWith, readCsv } from '../support/needs.js';
import { openSurvey } from '../support/survey.js';

const decimalsOf = (text) => text.split('.')[1]?.length ?? 0;
const unitsOf = (text, decimals) =>
  BigInt(text.replace('.', '') + '0'.repeat(decimals - decimalsOf(text)));

/** The float nearest to a positive fraction, by way of 60 decimals. */
const nearest = (numerator, denominator) => Number(`${(numerator * 10n ** 60n) / denominator}e-60`);

describeWith(['../shared'], 'wdbc.data', () => {
  it('gives the exact moments of every feature for each diagnosis, under 2 of 4 trustees', async () => {
    const { header, rows } = readCsv('wdbc.data');
    const features = header.slice(2).map((name, at) => {
      const cells = rows.map((row) => row[2 + at]);
      const decimals = Math.max(...cells.map(decimalsOf));
      const max = Math.ceil(Math.max(...cells.map(Number)));
      return { name: name.trim(), column: 2 + at, decimals, max };
    });
    const byName = (make) => Object.fromEntries(features.map((one) => [one.name, make(one)]));
    const fields = {
      diagnosis: { type: 'choice', options: ['B', 'M'] },
      ...byName(({ decimals, max }) => ({
        type: 'decimal',
        decimals,
        min: 0,
        max,
        variance: true,
      })),
    };
    const settings = { fields, groupBy: 'diagnosis' };
    const { board, survey, respondents, finish } = await openSurvey(rows.length, settings);
    const reports = [];
    for (const [at, row] of rows.entries()) {
      const answers = { diagnosis: row[1], ...byName(({ column }) => row[column]) };
      reports.push(await sealReport(survey, respondents[at], answers));
    }
    await Promise.all(reports.map((report) => send(board, report)));
    const { results, trustees } = await verifySurvey(await finish(), { id: survey.id });

    expect([features.length, results.count, results.diagnosis]).toEqual([30, 569, [357, 212]]);
    expect(trustees).not.toContain(4);
    for (const diagnosis of ['B', 'M']) {
      const own = rows.filter((row) => row[1] === diagnosis);
      const n = BigInt(own.length);
      const expected = byName(({ column, decimals }) => {
        const values = own.map((row) => unitsOf(row[column], decimals));
        const [sum, unit] = [values.reduce((a, b) => a + b), 10n ** BigInt(decimals)];
        const deviations = values.reduce((all, value) => all + (n * value - sum) ** 2n, 0n);
        const variance = nearest(deviations, n ** 3n * unit ** 2n);
        return { count: own.length, mean: nearest(sum, n * unit), variance };
      });
      expect(results.groups[diagnosis]).toMatchObject({ count: own.length, ...expected });
    }
  }, 900_000);
});
