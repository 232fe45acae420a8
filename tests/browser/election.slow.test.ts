import { existsSync, readFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import {
  Credential,
  checkReceipt,
  follow,
  memoryStore,
  restoreTrustee,
  send,
} from 'blindsum/board';
import { connectHost } from 'blindsum/client';
import { Election, encryptBallot, verifyElection } from 'blindsum/voting';
import { expect, it } from 'vitest';
import { useBrowsers } from '../demo/browsers.js';
import {
  give,
  join,
  linksIn,
  PASSPHRASE,
  savedBy,
  storeOf,
  totalsIn,
  voteFor,
  withLinks,
} from '../demo/election.js';
import { arriveInFirefox } from '../demo/in-firefox.js';
import { useServer } from '../demo/process.js';
import { publishElection } from '../support/board.js';
import { ROOT } from '../support/helpers.js';
import { describeWith, expected, readCsv } from '../support/needs.js';

const demo = useServer();
const pageAt = (path) => new URL(path, demo.url).href;
const secretIn = (link) => Buffer.from(link.split('.').at(-1), 'base64url');

/** Whether `haystack` has these bytes, raw or in hex, or in either base64 at any alignment. */
function holds(haystack, bytes) {
  const texts = [0, 1, 2].flatMap((skip) =>
    (['base64', 'base64url'] as const).map((form) =>
      bytes.subarray(skip, skip + 18).toString(form),
    ),
  );
  return [bytes, bytes.toString('hex'), ...texts].some((needle) => haystack.includes(needle));
}

describeWith(['Chromium', '../shared'], 'Toulouse 2022 in the pages', () => {
  const arrive = useBrowsers();

  it('reaches its totals with one of four trustees gone, whose secrets stay their own', async () => {
    const { header, rows } = readCsv('toulouse-2022.csv');
    const { min, max, totals } = expected('toulouse-2022.csv');
    const organiser = await arrive(pageAt('election.html'));
    await organiser.fill('Title', 'Toulouse 2022');
    await organiser.fill('What is asked', 'Which projects?');
    await organiser.page.getByLabel('How voters answer').selectOption('approval');
    await organiser.fill('Options, one', header.join('\n'));
    await organiser.fill('At least', String(min));
    await organiser.fill('At most', String(max));
    await organiser.fill('Voters, one', rows.map((_, at) => `Resident ${at + 1}`).join('\n'));
    await organiser.page.fill('#trustees', 'North\nEast\nSouth\nWest');
    await organiser.page.getByLabel('Time for complaints').selectOption('0');
    await organiser.press('Review the election');
    await organiser.press('Create the election');
    const invitations = await linksIn(organiser, '#trustee-links');
    const storedAtFirst = await storeOf(organiser);
    const board = connectHost(demo.url).board(organiser.page.url().split('#')[1]);

    const trustees = [];
    for (const link of invitations) {
      trustees.push(await arrive(link));
      await trustees.at(-1).sees('972 voters');
      await join(trustees.at(-1));
    }
    for (const trustee of trustees) await trustee.sees('Announce the key');
    const trusteeStores = await Promise.all(trustees.map((trustee) => storeOf(trustee)));
    await trustees[1].page.context().close();
    for (const trustee of trustees.slice(1)) await trustee.page.close(); // the first stays

    await organiser.sees('0 of 972 voters voted');
    const sheet = String(await savedBy(organiser, 'Save all links as a spreadsheet'));
    const links = sheet.match(/http[^"]+/g);
    const voter = await arrive(links[0]);
    for (const name of header.filter((_, at) => rows[0][at] === '1'))
      await voter.page.getByLabel(name, { exact: true }).check();
    for (const name of ['Encrypt my ballot', 'Cast this ballot']) await voter.press(name);
    await voter.sees('Your ballot is in');
    const election = await Election.fetch(board);
    const waiting = [...rows.entries()].slice(1).values();
    const cast = async () => {
      for (const [at, row] of waiting) {
        const credential = await Credential.import(secretIn(links[at]));
        await send(
          board,
          await (await encryptBallot(election, credential, [row.map(Number)])).cast(),
        );
      }
    };
    await Promise.all(Array.from({ length: 16 }, cast));
    await organiser.sees('972 of 972 voters voted');
    await organiser.press('Check who has voted');
    await organiser.sees('now shows who has voted');
    await organiser.fill('Find a name', 'Resident 972');
    await organiser.sees('Resident 972 Voted');
    for (const name of ['Close the election', 'Close it']) await organiser.press(name);
    await organiser.sees('Remind the trustees');

    // The invitations that the organiser once had are of no more use.
    for (const link of invitations)
      await expect(
        follow(board, { store: memoryStore(), invitation: secretIn(link), approve: () => true }),
      ).rejects.toThrow('taken up already');

    const reminders = await linksIn(organiser, '#trustee-links');
    for (const at of [0, 2, 3]) {
      const trustee =
        at === 0 ? trustees[0] : await arrive(reminders[at], { beside: trustees[at] });
      await trustee.sees('972 ballots, from 972 voters');
      await trustee.press('Approve this list');
    }
    await organiser.sees('The election is counted');
    await voter.page.getByRole('link', { name: 'See the result' }).click();
    await voter.sees('Yours is counted');
    expect(await totalsIn(voter)).toEqual(totals);
    expect((await verifyElection(board.record())).trustees).not.toContain(2);

    // A trustee's share follows from its two secret scalars and the public deals, and from nothing less.
    const stored = await storeOf(organiser);
    const files = ['', '-wal'].map((end) => demo.database + end).filter((path) => existsSync(path));
    const together = Buffer.concat([
      Buffer.from(JSON.stringify([storedAtFirst, stored])),
      ...files.map((path) => readFileSync(path)),
    ]);
    const scalars = trusteeStores.flatMap((store) => {
      const [name] = Object.keys(store).filter((one) => one.endsWith('-identity'));
      const secret = Buffer.from(String(store[name]), 'base64');
      return [secret.subarray(-64, -32), secret.subarray(-32)];
    });
    const foundIn = (haystack) => scalars.filter((scalar) => holds(haystack, scalar)).length;
    expect(foundIn(Buffer.from(JSON.stringify(trusteeStores)))).toBe(8);
    expect(foundIn(together)).toBe(0);
    const deal = Buffer.from((await board.opening()).deals[0], 'base64');
    expect(holds(together, deal.subarray(-32))).toBe(true);
    expect(Object.keys(stored).filter((name) => name !== 'draft')).toEqual([
      `organiser/${board.id}`,
    ]);
  }, 600_000);
});

describeWith(['Chromium'], 'what the first release kept in a browser', () => {
  const arrive = useBrowsers();

  it('opens, and its election is finished from a saved key and verified', async () => {
    const fixture = readFileSync(joinPath(ROOT, 'tests/fixtures/v1/demo-browser.json'), 'utf8');
    const { link, entries } = JSON.parse(fixture);
    const person = await arrive(pageAt('election.html'));
    const { page, press, sees } = person;
    await sees('A real election');
    await storeOf(person, entries);
    await page.reload();
    await sees('Your elections');
    expect(await page.inputValue('#voters')).toBe('First\nSecond, 2');
    expect(await page.getByLabel('Options, one').inputValue()).toBe('Yes\nNo');

    await page.goto(pageAt(link));
    await sees("The organiser's browser plays all the trustees");
    await sees('a854 367f');
    expect(await person.text()).not.toMatch(/another browser|has signed/);
    await press('Vote again');
    await voteFor(person, 'Yes');
    await sees('Your ballot is in');
    await page.getByRole('link', { name: "Back to the organiser's page" }).click();
    const [first, second] = await linksIn(person, '#voter-links');
    expect(first).toBe(pageAt(link));
    await voteFor(await arrive(second), 'No');
    await sees('2 of 2 voters voted');
    const key = readFileSync(joinPath(ROOT, 'tests/fixtures/v2/organiser-key.json'), 'utf8');
    const saved = await savedBy(person, "Save the organiser's key");
    expect(JSON.parse(String(saved))).toEqual(JSON.parse(key));

    const elsewhere = await arrive(pageAt('election.html'));
    await elsewhere.sees('Already under way');
    await give(elsewhere, "Restore an organiser's key", key);
    for (const name of ['Close the election', 'Close it', 'Act as the trustees'])
      await elsewhere.press(name);
    await elsewhere.sees('The election is counted');
    await page.getByRole('link', { name: 'See the public page' }).click();
    await sees('The result is valid');
    expect(await totalsIn(person)).toEqual([1, 2, 0]);
  });
});

describeWith(['Firefox'], 'an election in Firefox', () => {
  it('has a trustee and a voter, each in a profile of their own', async () => {
    const settings = { host: connectHost(demo.url), trustees: 2, minBallots: 1 };
    const election = withLinks(demo.url, await publishElection(settings));
    const { board } = election;
    const trustee = await arriveInFirefox(election.trusteeLink(1));
    await trustee.fill('A passphrase', PASSPHRASE);
    await trustee.fill('The same again', PASSPHRASE);
    await trustee.press('Save my backup');
    expect(await restoreTrustee(memoryStore(), await trustee.saved(), PASSPHRASE)).toBe(board.id);
    await trustee.press('Approve, and make the key');
    const other = election.trustee(2);
    await trustee.sees('The key is made');

    const voter = await arriveInFirefox(election.ballotLink(0));
    for (const name of ['yes', 'Encrypt my ballot', 'Test this device', 'Audit this ballot'])
      await voter.press(name);
    expect(await voter.sees('You have not cast it')).toMatch(/Well\?\s+yes/);
    for (const name of [
      'Back to my ballot',
      'Encrypt my ballot',
      'Cast this ballot',
      'Save my receipt',
    ])
      await voter.press(name);
    const receipt = JSON.parse(String(await voter.saved()));
    expect((await checkReceipt(board, receipt)).status).toBe('counted');

    await election.close();
    await trustee.visit();
    await trustee.sees('1 ballot, from 5 voters');
    await trustee.press('Approve this list');
    expect((await other).result).toEqual([{ totals: [1, 0], blank: 0 }]);
    for (const name of ['Destroy my key', 'Destroy it']) await trustee.press(name);
    await trustee.sees('You have destroyed your key');
    await voter.visit(`board.html#${board.id}`);
    expect(await voter.sees('The result is valid')).toContain('Yours is counted');
  }, 600_000);
});
