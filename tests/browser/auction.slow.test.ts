import { verifyAuction } from 'blindsum/auction';
import { follow, memoryStore } from 'blindsum/board';
import { connectHost } from 'blindsum/client';
import { expect, it, onTestFinished, vi } from 'vitest';
import { useBrowsers } from '../demo/browsers.js';
import { give, join, linksIn, MARKUP, unfold, useDemo } from '../demo/election.js';
import { byKeyboard } from '../demo/keyboard.js';
import { describeWith } from '../support/needs.js';

describeWith(['Chromium'], "the auction's pages", () => {
  const arrive = useBrowsers();
  const demo = useDemo();

  const choose = ({ page }, label) => page.getByLabel(label).check();

  async function draft({ trustees = 'First trustee\nSecond trustee', ...options } = {}) {
    const seller = await arrive(`${demo.url}auction.html`, options);
    await seller.fill('Title', 'A telescope');
    await seller.fill(/^\s*Trustees/, trustees);
    await seller.page.selectOption('#complaints', 'None');
    return seller;
  }

  async function create(seller) {
    await seller.press('Review the auction');
    await seller.control('Create the auction').dblclick();
    await seller.sees('Next: invite the trustees');
    return linksIn(seller, '#trustee-links');
  }

  /** Trustees outside any browser. It gives a function that has them finish the auction. */
  async function makeKey(links) {
    const trustees = links.map((link) => {
      const [id, secret] = new URL(link).hash.slice(1).split('.');
      const options = {
        store: memoryStore(),
        invitation: Buffer.from(secret, 'base64url'),
        approve: () => true,
      };
      return (more) => follow(connectHost(demo.url).board(id), { ...options, ...more });
    });
    await Promise.all(trustees.map((act) => act({ untilOpen: true })));
    return () => Promise.all(trustees.map((act) => act({})));
  }

  async function bid(bidder, amount) {
    await bidder.fill('Amount', amount);
    await bidder.press('Review my bid');
    await bidder.press('Seal and send my bid');
  }

  async function close(seller) {
    await seller.press('Close the bidding');
    await seller.press('Close it');
    await seller.seesInView('Bidding has closed');
  }

  it('holds an auction in which each person has a browser of their own', async () => {
    const seller = await draft({ trustees: 'T1\nT2\nT3\nT4' });
    await seller.fill('Description', MARKUP);
    await seller.fill('Currency', '€');
    await seller.fill('Bidders to invite', 'North, South, <i>East</i>\nWest\nwest');
    await seller.press('Review the auction');
    await seller.seesInView('Give a reserve, which may be 0');
    await seller.fill(/^\s*Reserve/, '1,000.00');
    await seller.press('Review the auction');
    await seller.seesInView('can be read in two ways');
    await choose(seller, 'Several people');
    await seller.press('Review the auction');
    await seller.seesInView('“west” is on lines 2 and 3');
    await seller.fill('Bidders to invite', 'North, South, <i>East</i>\nWest');
    await seller.press('Review the auction');
    await seller.sees('€1,000.00. A lower bid cannot win');
    await seller.sees('4 bidders');
    await seller.press('Change something');

    const trustees = [];
    for (const link of await create(seller)) trustees.push(await arrive(link));
    for (const trustee of trustees) {
      await trustee.sees('pays the second-highest bid');
      await join(trustee);
    }
    await seller.sees('Bidding is open');
    for (const trustee of trustees) await trustee.sees('The key is made');
    await trustees.pop().page.close();

    const links = await linksIn(seller, '#bidder-links');
    const [north, south, east] = [
      await arrive(links[0]),
      await arrive(links[1]),
      await arrive(links[2]),
    ];
    await north.fill('Amount', '999.99');
    await north.page.keyboard.press('Enter');
    await north.seesInView('This bid cannot win');
    await north.sees('Any 2 of T1, T2, T3 and T4 could open your bid');
    await north.press('Change it');
    await bid(north, '1,200.00');
    await north.seesInView('Your bid is in');
    expect(await north.downloaded()).toBeLessThan(100_000);
    const receipt = JSON.parse(await north.saves(north.control('Save my receipt')));
    await bid(east, '1.500,25');
    await east.sees('You bid €1,500.25');

    // The second half of a double click sends nothing.
    await south.fill('Amount', '1100');
    await south.control('Review my bid').dblclick();
    await south.sees('Check your bid');
    await seller.sees('2 bids from 4 invited');
    expect(await seller.page.locator('#bidder-links .badge').allInnerTexts()).toEqual([
      'Has bid',
      'Has not bid',
      'Has bid',
      'Has not bid',
    ]);

    const stranger = await arrive(seller.page.url());
    await stranger.sees('This page is for the seller');
    expect(await north.text()).not.toMatch(/Close the|Start again/);

    await south.page.route('**/state', (route) => route.abort());
    await close(seller);
    await south.press('Seal and send my bid');
    await south.seesInView('takes no more bids');
    await south.page.unrouteAll();
    await south.sees('Bidding has closed');
    expect(await south.text()).not.toMatch(/Your bid|Seal and send/);

    for (const trustee of trustees) await trustee.press('Approve this list');
    await east.page.locator('#ended').waitFor({ timeout: 150_000 });
    await east.sees('You pay €1,200.00');
    await north.page.goto(`${demo.url}auction.html`);
    await north.page.getByRole('link', { name: 'A telescope' }).click();
    await north.sees('Your bid did not win');
    await north.sees('The price is the highest bid that did not win');
    await north.press('Verify the result');
    await north.seesInView('The result is valid');
    await north.sees('Yours is counted');

    await unfold(south, 'Check a saved receipt');
    await give(south, 'The file of the receipt', JSON.stringify(receipt));
    await south.sees('Your bid is on the final list');
    await south.page.route('**/entries/*', (route) => route.fulfill({ json: { inclusion: null } }));
    await give(south, 'The file of the receipt', JSON.stringify(receipt));
    await south.sees('Your bid is missing from the list');

    const record = await seller.saves(seller.page.getByRole('link', { name: 'Save the record' }));
    expect(await verifyAuction(record, { id: receipt.board, receipts: [receipt] })).toMatchObject({
      price: 120_000n,
      winners: [{ name: '<i>East</i>' }],
    });
    await unfold(seller, 'Verify a saved record');
    await give(
      seller,
      'The file of the record',
      record.replace('"price":"120000"', '"price":"150000"'),
    );
    await seller.seesInView('This record is not valid');
    expect(await seller.page.innerText('#result')).toBe('');
  }, 300_000);

  it('holds an open tender, which only the clock closes, and loses no bid on the way', async () => {
    const seller = await draft({ timezoneId: 'UTC' });
    await choose(seller, 'The lowest');
    await choose(seller, "The winner's own bid");
    await choose(seller, 'Anyone with the link');
    await seller.fill(/^\s*Reserve/, '900');
    await seller.fill('Closing time', '2001-01-01T12:00');
    await seller.press('Review the auction');
    await seller.seesInView('That closing time has passed');
    const closesAt = new Date(Date.now() + 3_600_000);
    await seller.fill('Closing time', closesAt.toISOString().slice(0, 16));
    const finish = await makeKey(await create(seller));
    await seller.sees('You promised bidders not to close it sooner');
    expect(await seller.text()).not.toContain('Close the bidding');

    const link = await seller.page.innerText('#bidder-links');
    const [first, second] = [await arrive(link), await arrive(link)];
    await first.page.route('**/entries', async (route) => {
      await route.fetch();
      await route.abort();
    });
    await first.fill('Your name', 'North');
    await bid(first, '750');
    await first.seesInView('Your bid is not confirmed yet');
    await first.page.unrouteAll({ behavior: 'ignoreErrors' });
    await first.sees('Your bid is in');

    await second.fill('Your name', 'north');
    await bid(second, '800');
    await second.page.locator('#problem', { hasText: 'name' }).waitFor();
    await second.press('Change it');
    await second.fill('Your name', 'South');
    await second.fill('Amount', '901');
    await second.press('Review my bid');
    await second.seesInView('It is above the reserve of 900.00');
    await second.press('Send it anyway');
    await second.sees('Your bid is in');

    // The server is in this process, so this is its clock.
    const now = Date.now;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + 3_600_000);
    onTestFinished(() => clock.mockRestore());
    await finish();
    await first.sees('You are paid 750.00');
    await seller.sees('2 bids. Closed');
  });

  it('lets the seller go on from another browser, replace a link and cancel', async () => {
    const seller = await draft();
    await choose(seller, 'Go without a reserve');
    await seller.fill('Bidders to invite', 'North\n=1+1');
    await makeKey(await create(seller));
    const [lost] = await linksIn(seller, '#bidder-links');
    expect(await seller.saves(seller.control('Save all links as a spreadsheet'))).toContain(
      `"North","","${lost}"\n"'=1+1"`,
    );
    const [privateLink] = /http\S+/.exec(
      await seller.saves(seller.control('Save my private link')),
    );

    const elsewhere = await arrive(privateLink);
    await elsewhere.press('New link for North');
    await elsewhere.press('Make a new link');
    await elsewhere.sees('North has a new link');
    expect(await elsewhere.downloaded()).toBeLessThan(100_000);
    expect(elsewhere.page.url()).toBe(seller.page.url());
    await (await arrive(lost)).sees('The seller has replaced this link');
    await seller.sees('Has a new link');
    expect(await linksIn(seller, '#bidder-links')).not.toContain(lost);
    const [fresh] = await linksIn(elsewhere, '#bidder-links');
    const north = await arrive(fresh);
    const keys = byKeyboard(north);
    await keys.type('Amount', '5');
    await keys.press('Review my bid');
    await north.sees('If yours is the only bid, it is the price');
    await keys.press('Seal and send my bid');
    await north.page.locator('#own h2:focus').waitFor();
    await north.sees('Your bid is in');
    await (await arrive(fresh)).sees('This link has bid from another browser');

    await unfold(elsewhere, 'Cancel the auction');
    await elsewhere.fill('Why it is cancelled', 'The lens cracked.');
    await elsewhere.press('Cancel it for good');
    await elsewhere.press('Cancel it');
    await north.sees('The lens cracked.');
    expect(await north.text()).not.toContain('Your bid is in');
  });

  it('rehearses in one click, apart from the server', async () => {
    const visitor = await arrive(`${demo.url}auction.html`);
    await visitor.sees('Watch a rehearsal first');
    expect(await visitor.downloaded()).toBeLessThan(100_000);
    const requests = [];
    visitor.page.on('request', (request) => requests.push(request.url()));
    await visitor.press('Rehearse an auction');
    await visitor.sees('The result is valid');
    const text = await visitor.page.innerText('.rehearsal');
    const bids = [...text.matchAll(/(Sample bidder \w)\s+€([\d.]+)/g)].sort((a, b) => b[2] - a[2]);
    expect(bids).toHaveLength(4);
    expect(text).toContain(`Winner\n${bids[0][1]}\nPrice\n€${bids[1][2]}`);
    expect(requests.filter((url) => url.includes('/v1/'))).toEqual([]);
  });
});
