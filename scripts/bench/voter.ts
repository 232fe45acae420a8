// A voter's first visit in Chromium: from opening a link to a signed ballot, which the board takes.
import { join } from 'node:path';
import { fromText, toText } from 'blindsum';
import { send } from 'blindsum/board';
import { sqliteStorage } from 'blindsum/node';
import { createBoard } from 'blindsum/server';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../chromium.js';
import { APPROVAL, type HeldElection, holdElection, serving } from './board.js';
import { withFolder } from './folder.js';
import { scaleOn } from './scale.js';
import { withSite } from './site.js';

export interface Visit {
  ms: number;
  /** All that the page fetched, gzipped. */
  bytes: number;
}

/** Opens an election of so many voters, and gives the way for the next of them to vote. */
type Elect = (voters: number) => Promise<(slowdown?: number) => Promise<Visit>>;

const MOST_VISITS = 16;

/** Runs in the page, and marks the moment at which the ballot appears. */
function markOutput(): void {
  const observer = new MutationObserver(() => {
    if (document.querySelector('output')) performance.mark('ballot');
  });
  observer.observe(document, { childList: true, subtree: true });
}

/** Each page has a context, and so a cache, of its own. */
async function visit(
  browser: Browser,
  url: string,
  rate: number,
  held: HeldElection,
): Promise<Visit> {
  const page = await browser.newPage();
  const weight = scaleOn(page);
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setCPUThrottlingRate', { rate });
  await page.addInitScript(markOutput);
  await page.goto(url);
  const ballot = fromText(await page.locator('output').innerText());
  const ms = await page.evaluate(() => performance.getEntriesByName('ballot')[0]?.startTime);
  const bytes = await weight();
  await page.close();
  await send(held.link, ballot);
  return { ms: ms as number, bytes };
}

export function withVoters<T>(use: (elect: Elect) => Promise<T>): Promise<T> {
  const onSite = async (folder: string, site: string): Promise<T> => {
    const storage = await sqliteStorage(join(folder, 'boards.sqlite'));
    const server = createBoard({ storage, origins: [site] });
    const browser = await launchChromium();
    const electAt =
      (origin: string): Elect =>
      async (voters) => {
        const held = await holdElection(server, APPROVAL, voters, MOST_VISITS);
        let next = 0;
        return (slowdown = 1) => {
          const link = `${origin}/v1/boards/${held.link.id}!${toText(held.secretOf(next++))}`;
          return visit(browser, `${site}#${link}`, slowdown, held);
        };
      };
    return serving(server.fetch, (origin) => use(electAt(origin))).finally(() =>
      Promise.all([browser.close(), server.close().then(storage.close)]),
    );
  };
  return withFolder((folder) => withSite('./ballot-page', {}, (site) => onSite(folder, site)));
}
