import { verifyElection } from 'blindsum/voting';
import { expect, it } from 'vitest';
import { useBrowsers } from '../demo/browsers.js';
import {
  give,
  MARKUP,
  savedBy,
  storeOf,
  totalsIn,
  unfold,
  useDemo,
  voteFor,
} from '../demo/election.js';
import { byKeyboard } from '../demo/keyboard.js';
import { textOf } from '../support/board.js';
import { describeWith } from '../support/needs.js';

const QUESTIONS = [
  { type: 'single', title: MARKUP, options: [MARKUP, 'Other'], blank: true },
  { type: 'approval', title: 'Days', options: ['Friday', 'Saturday', 'Sunday'], max: 2 },
  { type: 'budget', title: 'Sell?', options: ['For', 'Against'] },
];

describeWith(['Chromium'], "an election's ballot and public page", () => {
  const demo = useDemo();
  const arrive = useBrowsers();
  const open = (settings = {}) => demo.open({ trustees: 2, minBallots: 1, ...settings });
  const postsOf = ({ page }) => {
    const posts = [];
    page.on('request', (request) => request.method() === 'POST' && posts.push(request.url()));
    return posts;
  };

  it('goes by keyboard from the paper, through an audit, to a receipt and the result', async () => {
    const election = await open({
      questions: QUESTIONS,
      voters: 2,
      members: [{ name: 'Ann', budget: 45 }, { budget: 3 }],
      trusteeNames: ['Tam', 'Ula'],
      weightsMayShowVotes: true,
    });
    const voter = await arrive(election.ballotLink(0));
    const { press, type } = byKeyboard(voter);
    await voter.sees('Tam and Ula could open your ballot');
    await voter.sees('the totals alone may show how you voted');
    await voter.sees(election.election.id.slice(0, 8));
    const posts = postsOf(voter);
    await press('Encrypt my ballot');
    await voter.seesInView(/: Choose one/);
    await press(MARKUP, 'radio', 'Space');
    await press('Sunday', 'checkbox', 'Space');
    await type('For', '30');
    for (const [points, problem] of [
      ['1.5', 'whole number'],
      ['16', 'You have given 46'],
      ['15', 'Check your answers, and cast'],
    ]) {
      await type('Against', points);
      await press('Encrypt my ballot');
      await voter.sees(problem);
    }
    const answers = [MARKUP, 'Sunday', 'For: 30\nAgainst: 15'];
    expect(await voter.page.locator('#answers dd').allInnerTexts()).toEqual(answers);
    const auditedCode = await voter.page.textContent('#prepared-code');
    await unfold(voter, 'Test this device');
    await press('Audit this ballot');
    await voter.sees('You have not cast it');
    const audit = await savedBy(voter, 'Save the audit');

    const other = await arrive(election.publicLink);
    const otherPosts = postsOf(other);
    await other.sees('Check a ballot');
    expect(await other.downloaded()).toBeLessThan(100_000);
    await unfold(other, 'Check an audit');
    await give(other, 'The audit file', audit);
    await other.sees(auditedCode);
    expect(await other.page.locator('#opened dd').allInnerTexts()).toEqual(answers);
    await give(other, 'The audit file', audit.subarray(0, -9));
    await other.sees('This audit is not valid');
    expect([posts, otherPosts]).toEqual([[], []]);

    await press('Back to my ballot');
    await press('Encrypt my ballot');
    await press('Cast this ballot');
    await voter.seesInView('Your ballot is in');
    expect(await voter.page.content()).not.toContain('Sunday');
    const receipt = await savedBy(voter, 'Save my receipt');
    await (await arrive(election.ballotLink(0))).sees('used from another browser');
    const late = await arrive(election.ballotLink(1));
    await late.sees('Mark your ballot');

    const record = await election.finish([1, 2]);
    await late.sees('No ballot was cast with this link');
    await other.sees('The result is valid');
    expect(await totalsIn(other)).toEqual([1, 0, 0, 0, 0, 1, 30, 15]);
    expect(String(await savedBy(other, 'Save the result as a spreadsheet'))).toContain(
      '"Against",15',
    );
    await give(other, 'A saved receipt', receipt);
    await other.sees('Your ballot is on the final list');
    await give(other, 'A saved receipt', audit);
    await other.sees('not a whole receipt');
    await other.fill("ballot's code", auditedCode);
    await other.press('Find it');
    await other.sees('No ballot has this code');
    expect((await verifyElection(record)).find(JSON.parse(String(receipt)).trackingCode)).toBe(
      'counted',
    );
  });

  it('loads no roll, and under 100 kB up to the receipt', async () => {
    const election = await open({ voters: 600 });
    const voter = await arrive(election.ballotLink(599));
    await voteFor(voter, 'yes');
    await voter.sees('Your ballot is in');
    const fetched = await voter.page.evaluate(() =>
      performance.getEntries().map(({ name }) => name),
    );
    expect(fetched.filter((url) => /\/(roll|record)\b/.test(url))).toEqual([]);
    expect(await voter.downloaded()).toBeLessThan(100_000);
  });

  it('is neither cast nor audited by the second click of a double click', async () => {
    const election = await open();
    const voter = await arrive(election.ballotLink(0));
    const { mouse } = voter.page;
    const clickOn = async (name, clickCount) => {
      await voter.control(name).hover();
      await mouse.down({ clickCount });
      await mouse.up({ clickCount });
    };
    await voter.page.getByLabel('yes').check();
    await clickOn('Encrypt my ballot', 1);
    await voter.sees('Check your answers, and cast');
    await voter.page.evaluate(() => document.querySelector('details').setAttribute('open', ''));
    await clickOn('Audit this ballot', 2);
    await clickOn('Cast this ballot', 2);
    await clickOn('Change my answers', 1);
    await voter.sees('Mark your ballot');
    expect([(await election.board.state()).count, await storeOf(voter)]).toEqual([0, {}]);
    expect(await voter.page.innerHTML('#opened')).toBe('');
  });

  it('shows without a reload that a ballot was replaced, and takes a complaint', async () => {
    const election = await open({ replace: true });
    const voter = await arrive(election.ballotLink(0));
    await voteFor(voter, 'yes');
    await voter.sees('Your ballot is in');
    await election.vote(0, [[0, 1]]);
    await voter.sees('This ballot was replaced');
    await voter.sees('used again from another browser');
    await voter.press('Vote again');
    await voteFor(voter, 'yes');
    await voter.sees('Your ballot is in');
    await election.close();
    await unfold(voter, 'Tell the trustees');
    await voter.fill('Your complaint', 'Someone had my link.');
    await voter.press('Send my complaint');
    await voter.sees('Your complaint is on the board');
    const { results, objections } = await verifyElection(await election.finish([1, 2]));
    expect([results[0], objections[0].text]).toEqual([
      { totals: [1, 0], blank: 0 },
      'Someone had my link.',
    ]);
  });

  it('claims no ballot while the server fails, and loses none', async () => {
    const election = await open();
    const voter = await arrive(election.ballotLink(0).slice(0, -4));
    const { page } = voter;
    await voter.sees('cut or damaged');
    await page.route('**/state*', (route) => route.fulfill({ status: 502, body: '<h1>Bad</h1>' }));
    await page.goto(election.ballotLink(0));
    await voter.sees('cannot be reached');
    expect(await voter.text()).not.toMatch(/kept|confirmed|Bad/);
    await page.unrouteAll();
    await voter.press('Try again');

    // The ballot arrives, and every answer is lost. The tab is then closed.
    await page.route('**/entries', (route) =>
      route
        .fetch()
        .then(() => route.abort())
        .catch(() => {}),
    );
    await voteFor(voter, 'no');
    await voter.seesInView('Your ballot is not confirmed yet');
    await page.close();
    const again = await arrive(election.ballotLink(0), { beside: voter });
    await again.sees('Your ballot is in');
    expect(await again.text()).not.toContain('another browser');
    expect(await verifyElection(await election.finish([1, 2]))).toMatchObject({
      ballots: 1,
      replaced: 0,
    });
  });

  it('never charts totals that are unverified, false or forged', async () => {
    const election = await open();
    await election.vote(0, [[0, 1]]);
    await election.finish([1, 2]);
    const record = await textOf(election.board.record());
    const forged = record.replaceAll('"totals":[0,1]', '"totals":[7,1]');
    const reader = await arrive(`${demo.url}board.html`);
    const { page } = reader;
    for (const [file, verdict, totals] of [
      [record, 'The result is valid', [0, 1]],
      [forged, 'This record is not valid', []],
    ]) {
      await give(reader, 'The file of the record', file);
      await reader.sees(verdict);
      expect(await totalsIn(reader)).toEqual(totals);
    }

    const state = { ...(await election.board.state()), result: [{ totals: [7, 1], blank: 0 }] };
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    await page.route('**/state*', (route) => route.fulfill({ json: state }));
    await page.route('**/record', (route) => released.then(() => route.continue()));
    await page.goto(election.publicLink);
    await reader.sees('Checking every proof');
    expect(await totalsIn(reader)).toEqual([]);
    release();
    await reader.sees('The server showed a false result');
    expect(await totalsIn(reader)).toEqual([0, 1]);

    await page.route('**/record', async (route) =>
      route.fulfill({ response: await route.fetch(), body: forged }),
    );
    await reader.press('Verify the result');
    await reader.sees('This record is not valid');
    expect([await totalsIn(reader), await reader.text()]).toEqual([
      [],
      expect.not.stringMatching(/Line \d/),
    ]);
  });
});
