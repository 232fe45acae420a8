import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { useBrowsers } from '../demo/browsers.js';
import { startServer, useServer } from '../demo/process.js';
import { scratchFolder } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';

describeWith(['Chromium'], 'the quick vote', () => {
  const arrive = useBrowsers();
  const demo = useServer();
  const folder = scratchFolder();
  const BAD_GATEWAY = { status: 502, contentType: 'text/html', body: '<h1>502 Bad Gateway</h1>' };

  async function startVote(url = demo.url) {
    const host = await arrive(url);
    await host.sees('blindsum runs secret ballots and sealed-bid auctions');
    await host.page.getByRole('link', { name: 'Take a quick vote' }).click();
    await host.fill('Question', 'Where <b>to</b>?');
    await host.fill('Answers', 'Park\n\n<img src=x>\nLake');
    await host.control('Start the vote').dblclick();
    await host.sees('Open, with 0 votes');
    return { host, link: await host.page.innerText('#link') };
  }

  async function vote(person, answer) {
    await person.page.getByLabel(answer).check();
    await person.press('Cast my vote');
  }

  async function close(host) {
    await host.press('Close and count');
    await host.press('Close it');
    await host.sees('Verify the result');
  }

  const totalsOf = async ({ page }) =>
    (await page.locator('.tally strong').allInnerTexts()).map(Number);

  it('counts each browser once, is closed only by its host, and verifies', async () => {
    const { host, link } = await startVote();
    await host.press('Close and count');
    await host.seesInView('Nobody has voted yet');

    const [first, second, late] = [
      await arrive(link),
      await arrive(link, { hasTouch: true }),
      await arrive(link),
    ];
    await first.sees('Whoever started this vote could open your ballot, acting alone');
    expect(await first.text()).not.toContain('Close and count');
    await first.page.getByLabel('Lake').focus();
    await first.page.keyboard.press('Space');
    await first.page.keyboard.press('Enter');
    await first.seesInView('Your vote is in');
    expect(await first.downloaded()).toBeLessThan(100_000);
    const receipt = JSON.parse(await first.saves(first.control('Save my receipt')));
    expect(receipt).toMatchObject({ position: 0, board: link.split('#')[1] });
    await first.page.reload();
    await first.sees('Your vote is in');
    expect(await first.text()).not.toContain('Cast my vote');

    await second.page.getByLabel('Lake').tap();
    await second.control('Cast my vote').dblclick();
    await second.seesInView('Your vote is in');
    await vote(host, 'Park');
    await host.sees('Open, with 3 votes');

    // This tab hears nothing of the close.
    await late.page.getByLabel('Park').check();
    await late.page.route('**/state', (route) => route.abort());
    await close(host);
    await late.press('Cast my vote');
    await late.seesInView(/takes no more ballots/);
    await late.page.unrouteAll();
    await late.sees('Closed, with 3 votes');
    expect(await late.text()).not.toContain('Your vote');

    await first.press('Verify the result');
    await first.seesInView('The result is valid');
    await first.sees('Yours is counted');
    await first.sees('Your vote is on the final list');
    expect(await totalsOf(first)).toEqual([1, 0, 2]);

    await host.page.goto(`${demo.url}vote.html`);
    await host.page.getByRole('link', { name: 'Where <b>to</b>?' }).click();
    await host.sees('Closed, with 3 votes');
  });

  it('loses and doubles no vote on a bad connection, and says so plainly', async () => {
    const { host, link } = await startVote();
    const [unanswered, unsent] = [await arrive(link), await arrive(link)];
    await unanswered.page.route('**/entries', async (route) => {
      await route.fetch();
      await route.abort();
    });
    await unsent.page.route('**/entries', (route) => route.fulfill(BAD_GATEWAY));
    await Promise.all([vote(unanswered, 'Park'), vote(unsent, 'Lake')]);
    for (const person of [unanswered, unsent]) {
      await person.seesInView('Your vote is not confirmed yet');
      expect(await person.text()).not.toMatch(/fetch|502|<h1>/i);
    }
    await host.sees('Open, with 1 vote ');
    await unanswered.page.unrouteAll({ behavior: 'ignoreErrors' });
    await unanswered.sees('Your vote is in');
    await unsent.page.close();
    await (await arrive(link, { beside: unsent })).sees('Your vote is in');
    await close(host);
    expect(await totalsOf(host)).toEqual([1, 0, 1]);

    await unanswered.page.route('**/v1/**', (route) => route.fulfill(BAD_GATEWAY));
    await unanswered.page.reload();
    await unanswered.seesInView('The server cannot be reached just now');
  });

  it('takes a vote from a tab that was open before the server restarted', async () => {
    const database = ['--db', join(folder, 'restart.sqlite')];
    let server = startServer(database);
    onTestFinished(() => server.child.kill());
    const url = await server.url();
    const { host } = await startVote(url);
    server.child.kill();
    await server.ended;
    await host.seesInView('No connection to the server');
    expect(await host.text()).not.toContain('Your vote is not confirmed');
    server = startServer(database, { PORT: new URL(url).port });
    await server.url();
    await vote(host, 'Lake');
    await host.sees('Your vote is in');
    await close(host);
    expect(await totalsOf(host)).toEqual([0, 0, 1]);
  });

  it('says when the totals are false or the record is forged, and shows neither', async () => {
    const { host, link } = await startVote();
    await vote(host, 'Park');
    await host.sees('Your vote is in');
    await close(host);
    await host.page.route('**/state', async (route) => {
      const state = await (await route.fetch()).json();
      await route.fulfill({ json: { ...state, result: [{ totals: [0, 9, 0], blank: 0 }] } });
    });
    await host.page.reload();
    await host.sees("only the server's word");
    expect(await totalsOf(host)).toEqual([0, 9, 0]);
    await host.press('Verify the result');
    await host.seesInView('The server showed a false result');
    expect(await totalsOf(host)).toEqual([1, 0, 0]);

    const reader = await arrive(link);
    const record = await reader.saves(reader.page.getByRole('link', { name: 'Save the record' }));
    const buffer = Buffer.from(record.replace('[1,0,0]', '[0,0,1]'));
    await reader.page.getByText('Verify a saved record').click();
    await reader.page.setInputFiles('[type=file]', {
      name: 'record.jsonl',
      mimeType: 'text/plain',
      buffer,
    });
    await reader.seesInView('This record is not valid');
    expect(await totalsOf(reader)).toEqual([]);
  });

  it('names a bad answer and a cut link, and can be cancelled', async () => {
    const { host, link } = await startVote();
    await host.press('Cancel the vote');
    await host.press('Cancel it');
    await host.seesInView('This vote was cancelled');
    await (await arrive(link.slice(0, -3))).sees('This link is cut or damaged');

    await host.page.goto(`${demo.url}vote.html`);
    await host.fill('Question', 'Again?');
    await host.fill('Answers', 'Yes\nNo\nyes');
    await host.press('Start the vote');
    await host.seesInView('“yes” is there twice');
    expect(await host.page.locator('#answers:focus[aria-invalid]').count()).toBe(1);
  });
});
