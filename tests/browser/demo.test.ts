import { expect, it } from 'vitest';
import { useServer } from '../demo/process.js';
import { describeWith } from '../support/needs.js';
import { useChromium } from '../support/site.js';

describeWith(['Chromium'], 'the demo', () => {
  const open = useChromium();
  const TOKEN = 'token-of-the-demo-test';
  const demo = useServer({ BLINDSUM_TOKEN: TOKEN });

  const click = (page, name) => page.getByRole('button', { name }).click();
  const post = (path, body) =>
    fetch(demo.url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });

  it('tells a program which header it lacks', async () => {
    const response = await fetch(`${demo.url}api/vote/close`, { method: 'POST', body: '{}' });
    expect([response.status, await response.text()]).toEqual([
      403,
      expect.stringContaining('Content-Type: application/json'),
    ]);
  });

  it('counts a vote, and shows the very bytes that left the page', async () => {
    const { page, requests, problems, fetched } = await open(`${demo.url}vote.html`);
    for (const [cast, option] of ['A park', 'Cycle lanes', 'A park'].entries()) {
      await page.getByLabel(option).check();
      await click(page, 'Encrypt and cast');
      await page.getByText(new RegExp(`^${cast + 1} ballots? so far`)).waitFor();
    }
    const sent = requests.findLast((request) => request.url().endsWith('/ballots')).postData();
    expect(await page.textContent('#wire')).toBe(`POST /api/vote/ballots\n\n${sent}`);

    const [ballot] = JSON.parse(sent).ballots;
    for (const bad of [ballot.slice(1), ballot.with(3, 'AAAA'), ballot.with(0, 5)])
      expect((await post('api/vote/ballots', { ballots: [bad] })).status).toBe(400);
    await click(page, 'Close the vote');
    await page.getByText('3 ballots counted').waitFor();
    expect(await page.locator('.tally strong').allTextContents()).toEqual(['0', '2', '1', '0']);
    expect((await post('api/vote/ballots', { ballots: [ballot] })).status).toBe(409);

    expect([problems, fetched()]).toEqual([[], expect.not.stringMatching(/dlog|default-table/)]);
    for (const request of requests)
      expect(await (await fetch(request.url())).text()).not.toContain(TOKEN);
  });

  it('counts a thousand ballots after starting again', async () => {
    await post('api/vote/reset', {});
    const { page } = await open(`${demo.url}vote.html`);
    await click(page, 'Cast 1,000 random ballots');
    await page.getByText('1,000 ballots so far').waitFor();
    await click(page, 'Close the vote');
    await page.getByText('1,000 ballots counted').waitFor();
    expect(
      (await page.locator('.tally strong').allTextContents()).reduce(
        (sum, total) => sum + Number(total),
        0,
      ),
    ).toBe(1000);
  });

  it('settles sealed bids, shows what each side sees, and shows names as text', async () => {
    const { page, problems } = await open(`${demo.url}bid.html`);
    expect(await page.textContent('.trust')).toContain('This one server plays both parties');
    const bid = async (name, amount) => {
      await page.fill('#name', name);
      await page.fill('#amount', amount);
      await click(page, 'Encrypt and bid');
    };
    await bid('first', '1,000');
    await page.getByRole('alert').getByText('two decimals at most').waitFor();
    for (const [made, [name, amount]] of [
      ['first', '12.01'],
      ['<i>second</i>', '9876543210.01'],
      ['third', '9876543210,01'],
    ].entries()) {
      await bid(name, amount);
      await page.getByText(new RegExp(`^${made + 1} bids? so far`)).waitFor();
    }
    const rowsOf = (id) => page.locator(`#${id} li`).allTextContents();
    expect([await rowsOf('codes'), (await rowsOf('own'))[0]]).toEqual([[], 'first12.01']);
    await click(page, 'Close and settle');
    await page.getByText('3 bids settled with 5 comparisons in 6 rounds').waitFor();
    expect(await page.textContent('#result')).toBe(
      '<i>second</i> wins, at a price of 9,876,543,210.01.',
    );
    const views = await Promise.all(['sealed', 'codes', 'answers', 'tosses'].map(rowsOf));
    expect(views.map(({ length }) => length)).toEqual([3, 3, 4, 4]);
    expect(views[3][0]).toMatch(/^Round 2tosses [01], bits [01]{12}…$/);

    await page.selectOption('#kind', 'uniform-price');
    await click(page, 'Start again');
    await click(page, 'Add 5 random bids');
    await page.getByText('5 bids so far').waitFor();
    const amounts = (await page.locator('#own code').allTextContents()).toSorted((a, b) => b - a);
    await click(page, 'Close and settle');
    await page.getByText(`win, at a price of ${amounts[3]}.`).waitFor();
    expect([await page.locator('#result strong').count(), problems]).toEqual([3, []]);
  });

  it('serves the service, which needs its token', async () => {
    expect([
      (await fetch(`${demo.url}healthz`)).status,
      (await post('v1/decrypt', { ciphertexts: [] })).status,
    ]).toEqual([200, 401]);
  });
});
