import { follow, memoryStore } from 'blindsum/board';
import { connectHost } from 'blindsum/client';
import { expect, it } from 'vitest';
import { useBrowsers } from '../demo/browsers.js';
import {
  give,
  linksIn,
  MARKUP,
  savedBy,
  storeOf,
  totalsIn,
  unfold,
  useDemo,
  voteFor,
} from '../demo/election.js';
import { byKeyboard } from '../demo/keyboard.js';
import { describeWith } from '../support/needs.js';

describeWith(['Chromium'], "an election's organiser", () => {
  const demo = useDemo();
  const arrive = useBrowsers();
  const boardOf = ({ page }) => connectHost(demo.url).board(page.url().split('#')[1]);

  async function draft(voters) {
    const organiser = await arrive(`${demo.url}election.html`);
    await organiser.fill('Title', 'The club');
    await organiser.fill('What is asked', 'Well?');
    await organiser.fill('Options, one', 'yes\nno');
    await organiser.fill('Voters, one', voters);
    await organiser.page.fill('#trustees', 'Tam\nUla');
    await organiser.page.getByLabel('Time for complaints').selectOption('0');
    return organiser;
  }

  /** Has the test play the trustees. Gives a function with which they count. */
  async function seatTrustees(organiser) {
    const trustees = (await linksIn(organiser, '#trustee-links')).map((link) => ({
      store: memoryStore(),
      invitation: Buffer.from(link.split('.').at(-1), 'base64url'),
      approve: () => true,
    }));
    const board = boardOf(organiser);
    await Promise.all(trustees.map((one) => follow(board, { ...one, untilOpen: true })));
    return () => Promise.all(trustees.map((one) => follow(board, one)));
  }

  async function open(voters) {
    const organiser = await draft(voters);
    await organiser.press('Review the election');
    await organiser.press('Create the election');
    const count = await seatTrustees(organiser);
    return { organiser, count, links: await linksIn(organiser, '#voter-links') };
  }

  it('sets one up by keyboard, reviews it, and gets exactly the voters listed', async () => {
    const organiser = await arrive(`${demo.url}election.html`);
    const { press, type } = byKeyboard(organiser);
    await press('Review the election');
    await organiser.seesInView('Give the election a title');
    await type('Title', MARKUP);
    await type('Description', `First line\n${MARKUP}`);
    await type('What is asked', 'Who chairs?');
    await type('Options, one', `${MARKUP}\nNobody`);
    await press('Add a question');
    await organiser.page.keyboard.insertText('Sell the boat?');
    await organiser.page.getByLabel('How voters answer').last().selectOption('budget');
    await type('Options, one', 'For\nAgainst');
    await type('Voters, one', `name,email,votes\nAnn,ann@example.org,45\nBob,,2\n${MARKUP},,1`);
    await type(/^Trustees/, 'Tam\nUla\nVic\nWen');
    await organiser.page.fill('#closes', '2099-05-01T18:00');
    await organiser.sees('3 voters, with 48 votes in all');
    await organiser.page.reload(); // the draft is kept
    await press('Review the election');
    for (const text of [
      'Check it before it is fixed',
      '45 votes to split',
      '1 May 2099',
      'Tam, Ula',
    ])
      await organiser.sees(text);
    expect(Object.keys(await storeOf(organiser))).toEqual(['draft']);
    await press('Create the election');
    await organiser.sees('Tick the box');
    await organiser.page.keyboard.press('Space');
    await press('Create the election');
    await organiser.sees('Next, invite the trustees');
    await organiser.sees('Has not joined');

    const board = boardOf(organiser);
    expect((await board.rollPage(0)).members).toEqual(
      [
        ['Ann', 45],
        ['Bob', 2],
        [MARKUP, 1],
      ].map(([name, weight]) => ({
        name,
        weight,
        budget: weight,
        credential: expect.any(String),
      })),
    );
    await seatTrustees(organiser);
    await organiser.sees('0 of 3 voters voted');
    await organiser.sees('It closes by itself');
    expect(await organiser.text()).not.toMatch(/sample|rehearsal|Close the election/i);
  });

  it('is asked about a list that can be read in two ways, and told of a repeat', async () => {
    const organiser = await draft('Ann Lee\nBob\nann  lee');
    await organiser.press('Review the election');
    await organiser.seesInView('is on lines 1 and 3');
    for (const [list, answer, names] of [
      ['Ann, Bob, Cy', 'Several people', ['Ann', 'Bob', 'Cy']],
      ['Ann Lee\t1042\nBob\t7\nCy\t8', 'Part of the name', ['Ann Lee 1042', 'Bob 7', 'Cy 8']],
    ]) {
      await organiser.fill('Voters, one', list);
      await organiser.press('Review the election');
      await organiser.page.getByLabel(String(answer)).check();
      await organiser.press('Review the election');
      await organiser.sees('Check it before it is fixed');
      expect(await organiser.page.locator('#review details li').allTextContents()).toEqual(names);
      await organiser.press('Change something');
    }
  });

  it('creates one election across a lost connection', async () => {
    const organiser = await draft('Ann\nBob\nCy');
    await organiser.page.getByLabel('Put the names in the record').uncheck();
    await organiser.press('Review the election');
    await organiser.page.route('**/messages', (route) => route.abort());
    await organiser.press('Create the election');
    await organiser.sees('cannot be reached');
    await organiser.page.unrouteAll();
    await organiser.page.reload();
    await organiser.page.getByRole('link', { name: 'The club' }).click();
    await organiser.sees('Next, invite the trustees');
    const { members } = await boardOf(organiser).rollPage(0);
    expect(members.map(({ name }) => name)).toEqual([undefined, undefined, undefined]);
  });

  it('replaces a link, loses the browser, and closes from the saved key', async () => {
    const { organiser, count, links } = await open('Ann\nBob\nCy\nDee\nEd');
    await organiser.press('Replace the link of Ed');
    await organiser.press('Replace the link');
    await organiser.sees('Ed has a new link');
    // This time the board takes the new credential, and its answer is lost.
    await organiser.page.route('**/messages', (route) => route.fetch().then(() => route.abort()));
    await organiser.press('Replace the link of Ann');
    await organiser.press('Replace the link');
    await organiser.sees('cannot be reached');
    await expect
      .poll(async () => (await linksIn(organiser, '#voter-links'))[0], { timeout: 60_000 })
      .not.toBe(links[0]);
    await (await arrive(links[0])).sees('The organiser has replaced this link');
    const key = await savedBy(organiser, "Save the organiser's key");
    await organiser.sees('You have saved it');
    for (const link of (await linksIn(organiser, '#voter-links')).slice(0, 4))
      await voteFor(await arrive(link), 'yes');
    await organiser.sees('4 of 5 voters voted');
    const badges = () => organiser.page.locator('#voter-links .badge').allTextContents();
    await expect
      .poll(badges, { timeout: 60_000 })
      .toEqual([...Array(4).fill('Voted'), 'Not voted']);

    const elsewhere = await arrive(organiser.page.url());
    await organiser.page.context().close();
    await elsewhere.sees("does not have the organiser's key");
    expect(await elsewhere.downloaded()).toBeLessThan(100_000);
    for (const [file, problem] of [
      [key.subarray(0, 200), "not a whole organiser's key"],
      [String(key).replace('"version":1', '"version":2'), 'later release'],
      [String(key).replace('"voters":[', '"voters":[7,'), 'damaged'],
    ]) {
      await give(elsewhere, "The organiser's key", file);
      await elsewhere.sees(problem);
    }
    await give(elsewhere, "The organiser's key", `\ufeff${key}`);
    await elsewhere.press('Close the election');
    await elsewhere.sees('1 voter has not voted');
    await elsewhere.press('Close it');
    await elsewhere.sees('Remind the trustees');
    await elsewhere.page.close(); // the count needs no organiser
    expect((await count())[0].result).toEqual([{ totals: [4, 0], blank: 0 }]);
  });

  it('cancels one that has too few ballots', async () => {
    const { organiser, links } = await open('Ann\nBob\nCy');
    const voter = await arrive(links[0]);
    await voteFor(voter, 'no');
    await organiser.sees('It takes 3 ballots to close');
    await unfold(organiser, 'Cancel the election');
    await organiser.fill('Why it is cancelled', MARKUP);
    await organiser.press('Cancel it for good');
    await organiser.press('Yes, cancel it');
    await voter.sees('This election was cancelled');
    await voter.sees(MARKUP);
    await unfold(organiser, 'Remove it from this browser');
    await organiser.press('Remove it');
    await organiser.press('Yes, remove it');
    await organiser.sees('A real election');
    expect(Object.keys(await storeOf(organiser)).filter((name) => name !== 'draft')).toEqual([]);
  });

  it('rehearses in one click, marked on every page, with cheats and forgeries', async () => {
    const person = await arrive(`${demo.url}election.html`);
    const { page, press, sees } = person;
    const follows = (name) => page.getByRole('link', { name }).click();
    const tries = async (name, refusal) => {
      await press(name);
      await page.locator('li', { hasText: name }).getByText(refusal).waitFor();
    };
    await press('Rehearse an election');
    await sees('12 of 13 voters voted');
    await sees('This is a rehearsal');
    await follows('Vote as You');
    await sees('This is a rehearsal');
    await tries('Vote 1,000 times over', /Caught.*option 1 takes from 0 to 1/);
    await tries('Cast a negative vote', /Caught.*option 1 takes from 0 to 1/);
    await tries('Vote without an invitation', /Caught.*list of voters/);
    await tries('Alter a ballot on its way', /Caught/);
    await person.fill('Benches', '3');
    await voteFor(person, 'A park');
    await sees('Your ballot is in');
    await follows("Back to the organiser's page");
    for (const name of ['Close the election', 'Close it', 'Act as the trustees']) await press(name);
    await sees('added up in the clear');
    const own = [0, 1, 0, 0, 0, 0, 0, 0, 3, 0];
    const sums = await totalsIn(person, '#sample-chart');
    await follows('See the result');
    await sees('This is a rehearsal');
    await sees('Yours is counted');
    expect(await totalsIn(person)).toEqual(own.map((points, at) => points + sums[at]));
    for (const name of ['Raise a total', 'Drop a ballot', 'Alter a ballot', 'Change a weight'])
      await tries(name, /Caught. That record is not valid/);
  });
});
