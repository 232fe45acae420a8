// What the tests of the election's pages share: a server, links, and each person's usual steps.
import { readFileSync } from 'node:fs';
import { closeBoard, memoryStorage } from 'blindsum/board';
import { connectHost } from 'blindsum/client';
import { afterAll, beforeAll } from 'vitest';
import { startDemo } from '../../demo/server/app.js';
import { openOnBoard, publishElection } from '../support/board.js';

export const PASSPHRASE = 'correct horse battery staple';
export const MARKUP = `<img src=x onerror=alert(1)>${'W'.repeat(50)}`;

/** Adds the links of an election that the test itself has published. */
export function withLinks(url, parties) {
  const { board, voters, invitations, organiser } = parties;
  const link = (page, credential) => {
    const secret = credential ? `.${Buffer.from(credential.toBytes()).toString('base64url')}` : '';
    return new URL(`${page}.html#${board.id}${secret}`, url).href;
  };
  return {
    ...parties,
    publicLink: link('board', undefined),
    ballotLink: (at) => link('ballot', voters[at]),
    trusteeLink: (number) => link('trustee', invitations[number - 1]),
    close: () => closeBoard(board, organiser),
  };
}

/** The pages and their boards, in this process, for a suite. */
export function useDemo() {
  let server = null;
  const settingsOf = (settings) => ({ host: connectHost(demo.url), ...settings });
  const demo = {
    url: '',
    storage: memoryStorage(),
    publish: async (settings) => withLinks(demo.url, await publishElection(settingsOf(settings))),
    open: async (settings = {}) => withLinks(demo.url, await openOnBoard(settingsOf(settings))),
  };
  beforeAll(async () => {
    server = await startDemo({ storage: demo.storage });
    demo.url = `${server.url}/`;
  });
  afterAll(() => server.close());
  return demo;
}

/** The bytes of the file that pressing this button saves. */
export async function savedBy({ page, press }, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(name)]);
  return readFileSync(await download.path());
}

export const give = ({ page }, label, content) =>
  page
    .getByLabel(label)
    .setInputFiles({ name: 'file', mimeType: 'text/plain', buffer: Buffer.from(content) });

export const unfold = ({ page }, summary) => page.locator('summary', { hasText: summary }).click();

/** A trustee saves a backup and approves the terms. Gives the backup. */
export async function join(trustee) {
  await trustee.fill('A passphrase', PASSPHRASE);
  await trustee.fill('The same again', PASSPHRASE);
  const backup = await savedBy(trustee, 'Save my backup');
  await trustee.press('Approve, and make the key');
  return backup;
}

export async function restore(trustee, backup, passphrase = PASSPHRASE) {
  await give(trustee, 'The backup file', backup);
  await trustee.fill('Its passphrase', passphrase);
  await trustee.press('Restore my key');
}

export async function voteFor(voter, option) {
  await voter.page.getByLabel(option, { exact: true }).check();
  await voter.press('Encrypt my ballot');
  await voter.press('Cast this ballot');
}

export async function linksIn({ page }, list) {
  const rows = page.locator(`${list} li[data-link]`);
  await rows.first().waitFor();
  return rows.evaluateAll((all) => all.map((row) => row.dataset.link));
}

export const totalsIn = async ({ page }, chart = '#chart') =>
  (await page.locator(`${chart} .tally strong`).allTextContents()).map((text) =>
    Number(text.replaceAll(',', '')),
  );

/** Adds entries to a browser's IndexedDB, and gives all that it then holds. */
export const storeOf = ({ page }, added = {}) =>
  page.evaluate(
    (entries) =>
      new Promise<Record<string, unknown>>((resolve) => {
        const opening = indexedDB.open('blindsum-demo');
        opening.onsuccess = () => {
          const store = opening.result.transaction('entries', 'readwrite').objectStore('entries');
          for (const [name, value] of Object.entries(entries)) store.put(value, name);
          const [names, values] = [store.getAllKeys(), store.getAll()];
          store.transaction.oncomplete = () =>
            resolve(Object.fromEntries(names.result.map((name, at) => [name, values.result[at]])));
        };
      }),
    added,
  );
