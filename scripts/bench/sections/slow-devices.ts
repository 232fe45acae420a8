// A voter's whole wait, from opening the page to a signed ballot, on a slowed processor.
import { fromText } from 'blindsum';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../../chromium.js';
import { duration } from '../cells.js';
import { hasChromium } from '../in-chromium.js';
import { printRow, printTable } from '../report.js';
import { withSite } from '../site.js';
import { median, sized } from '../timing.js';

const SLOWDOWNS = [1, 4, 10];
const VISITS = 5;

/** Runs in the page, and marks the moment at which the ballot appears. */
function markOutput(): void {
  const observer = new MutationObserver(() => {
    if (document.querySelector('output')) performance.mark('ballot');
  });
  observer.observe(document, { childList: true, subtree: true });
}

/** A first visit: each page has a context, and so a cache, of its own. */
async function visit(browser: Browser, url: string, rate: number): Promise<[number, Uint8Array]> {
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setCPUThrottlingRate', { rate });
  await page.addInitScript(markOutput);
  await page.goto(url);
  const ballot = fromText(await page.locator('output').innerText());
  const ms = await page.evaluate(() => performance.getEntriesByName('ballot')[0]?.startTime);
  await page.close();
  return [ms as number, ballot];
}

export async function slowDevices(): Promise<void> {
  if (!hasChromium('Slow devices')) return;
  const { invite } = await import('../download.js');
  const [invitation, check] = await invite();
  await withSite('./ballot-page', { file: invitation }, async (url) => {
    const browser = await launchChromium();
    printTable('From opening a page to a signed ballot', ['processor', 'median']);
    try {
      for (const rate of SLOWDOWNS) {
        const times: number[] = [];
        while (times.length < sized(VISITS, 1)) {
          const [ms, ballot] = await visit(browser, url, rate);
          await check(ballot);
          times.push(ms);
        }
        printRow(rate === 1 ? 'as it is' : `${rate}× slower`, duration(median(times)));
      }
    } finally {
      await browser.close();
    }
  });
}
