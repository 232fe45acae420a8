import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { useServer } from '../demo/process.js';
import { atKeyboard, numbersIn, vault } from '../demo/visitor.js';
import { ROOT } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import { useChromium } from '../support/site.js';

describeWith(['Chromium'], "the demo's election", () => {
  const open = useChromium();
  const demo = useServer();

  it('reads what version 1 kept in a browser, and loses no vote to a bad connection', async () => {
    const { url } = demo;
    const { link, entries } = JSON.parse(
      readFileSync(join(ROOT, 'tests/fixtures/v1/demo-browser.json'), 'utf8'),
    );
    const { page } = await open(url + link.slice(0, -4));
    const { press, sees } = atKeyboard(page);
    await sees('[role=alert]', 'cut or damaged');
    await page.goto(`${url}election.html`);
    await sees('legend', 'Question 1');
    await page.evaluate(vault, entries);
    await page.reload();
    await sees('#elections', 'Frozen');
    expect(await page.inputValue('#voters')).toBe('First\nSecond, 2');
    await page.goto(url + link);

    // The first replacement never arrives. The second does, and its acknowledgement is lost.
    for (const [key, arrives] of [
      ['Space', false],
      ['ArrowDown', true],
    ]) {
      await press('Replace my ballot');
      await press('Yes', 'radio', key);
      await press('Encrypt my ballot');
      await sees('h2:focus', 'Cast it');
      const code = await page.textContent('#prepared-code');
      await page.route('**/ballots', async (route) => {
        if (arrives) expect((await route.fetch()).status()).toBe(200);
        await route.abort();
      });
      await press('Cast this ballot');
      await sees('h2:focus', arrives ? 'in the box' : 'No answer');
      await page.unrouteAll();
      if (!arrives) await page.reload();
      await sees('#receipt-code', code);
    }

    await press('Find it on', 'link');
    page.once('dialog', (dialog) => dialog.accept());
    for (const name of ['Close the election', 'trustee 2', 'trustee 3', 'Decrypt with both'])
      await press(name);
    await sees('h2:focus', 'Result');
    expect(await numbersIn(page, '#chart')).toEqual([0, 1, 0]);
  });
});
