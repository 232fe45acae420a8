// People at their own phones: one browser profile each, so that nobody shares storage.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/chromium.js';

const PHONE = { width: 360, height: 700 };

/** Runs in a page. */
function layoutFaults() {
  const { scrollWidth, clientWidth } = document.documentElement;
  const fields = [...document.querySelectorAll('input, select, textarea')];
  return {
    overflow: scrollWidth - clientWidth,
    unlabelled: fields.filter((one) => !one.labels.length && !one.ariaLabel).length,
    images: document.images.length,
  };
}

function personAt(page, errors) {
  const fetched = new Set();
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('request', (request) => request.method() === 'GET' && fetched.add(request.url()));
  const find = (text) => page.getByText(text).filter({ visible: true }).first();
  const control = (name) => page.getByRole('button', { name, exact: true });
  const sees = async (text) => {
    await find(text)
      .waitFor()
      .catch(async () => expect(await page.innerText('body')).toMatch(text));
    expect(await page.evaluate(layoutFaults)).toEqual({ overflow: 0, unlabelled: 0, images: 0 });
  };
  return {
    page,
    control,
    sees,
    press: (name) => control(name).click(),
    fill: (label, text) => page.getByLabel(label).filter({ visible: true }).first().fill(text),
    text: () => page.innerText('body'),
    /** Like `sees`, and the text needs no scrolling. */
    async seesInView(text) {
      await sees(text);
      const isInView = () =>
        page
          .getByText(text)
          .evaluateAll((all) =>
            all
              .map((one) => one.getBoundingClientRect())
              .some(({ top, bottom }) => top >= 0 && top < bottom && bottom <= innerHeight),
          );
      await expect.poll(isInView, { timeout: 20_000, message: `${text} is in view` }).toBe(true);
    },
    /** The text of the file that pressing `target` saves. */
    async saves(target) {
      const [download] = await Promise.all([page.waitForEvent('download'), target.click()]);
      return readFileSync(await download.path(), 'utf8');
    },
    /** The gzipped bytes of all that was fetched so far, each address counted once. */
    async downloaded() {
      const bodies = await Promise.all(
        [...fetched].map(async (url) => (await fetch(url)).arrayBuffer()),
      );
      return bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
    },
  };
}

/**
 * One Chromium for a suite. Gives `arrive(url)`, which opens a page in a fresh profile, or with
 * `{ beside: person }` in another tab of theirs. An uncaught error in a page fails the test.
 */
export function useBrowsers() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
  return async (url, { beside = undefined, ...options } = {}) => {
    const profile =
      beside?.page.context() ?? (await browser.newContext({ viewport: PHONE, ...options }));
    const errors = [];
    const person = personAt(await profile.newPage(), errors);
    onTestFinished(async () => {
      await profile.close();
      expect(errors).toEqual([]);
    });
    await person.page.goto(url);
    return person;
  };
}
