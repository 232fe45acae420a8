// Runs jobs in Chromium, each in a cross-origin isolated page of its own.
import { chromiumPath, launchChromium } from '../chromium.js';
import type { PortableJob } from './jobs/portable.js';
import { type Measure, measurer } from './measure.js';
import { printSkipped } from './report.js';
import { currentResults } from './results.js';
import { withSite } from './site.js';

/** If there is none, it says that `what` is skipped. */
export function hasChromium(what: string): boolean {
  if (!chromiumPath) printSkipped(what, 'Chromium is not on PATH, nor named by CHROMIUM');
  return Boolean(chromiumPath);
}

export function inChromium(use: (measure: Measure<PortableJob>) => Promise<void>): Promise<void> {
  const site = { isolated: true, alias: { '@solana/zk-sdk/node': 'zk-sdk.ts' } };
  return withSite('./job-page', site, async (url) => {
    const browser = await launchChromium();
    const results = currentResults();
    if (results) results.machine.chromium = browser.version();
    const measure = measurer<PortableJob>('chromium', async (request) => {
      const page = await browser.newPage();
      await page.goto(url);
      await page.waitForFunction('window.runJob !== undefined');
      return page.evaluate((asked) => window.runJob(asked), request).finally(() => page.close());
    });
    await use(measure).finally(() => browser.close());
  });
}
