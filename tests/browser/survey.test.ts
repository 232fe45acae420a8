import { verifySurvey } from 'blindsum/survey';
import { expect, it } from 'vitest';
import { useBrowsers } from '../demo/browsers.js';
import { useDemo } from '../demo/election.js';
import { describeWith } from '../support/needs.js';

describeWith(['Chromium'], "the survey's page", () => {
  const arrive = useBrowsers();
  const demo = useDemo();

  it('charts what its record proves, and withholds the small team', async () => {
    const visitor = await arrive(demo.url);
    const { page } = visitor;
    await page.getByRole('link', { name: 'Try a private survey' }).click();
    await page.selectOption('#team', 'Support');
    await visitor.fill('Yearly salary', '250000');
    for (const wish of ['More pay', 'More holiday', 'Training'])
      await page.getByLabel(wish).check();
    await visitor.press('Encrypt and send');
    await visitor.seesInView('Choose two wishes at most');
    await page.getByLabel('Training').uncheck();
    await visitor.control('Encrypt and send').dblclick();
    await visitor.sees(/41 reports on the list. Yours is counted/);
    expect(await page.locator('.badge').allInnerTexts()).toEqual(['Refused', 'Refused']);

    const { results } = await verifySurvey(await visitor.saves(visitor.control('Save the record')));
    expect(results.team).toEqual([16, 12, 10, 3]);
    const columns = async () =>
      (await page.locator('.histogram strong').allInnerTexts()).map(Number);
    expect(results.salary).toMatchObject({ count: 38, histogram: await columns() });
    await page.selectOption('#group', 'Support');
    expect(results.groups.Support.salary).toMatchObject({ histogram: await columns() });
    expect((await columns()).at(-1)).toBe(1); // no sample in that team earns as much as the visitor
    await page.selectOption('#group', 'Legal');
    await visitor.sees('Its answers were never decrypted');
    expect(await columns()).toEqual([]);
  });
});
