// blindsum/paillier-bigint in a page, whose synchronous calls can fetch nothing.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, scratchFolder } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import { buildSite, serveSite, useChromium } from '../support/site.js';

const folder = scratchFolder();

describeWith(['Chromium'], 'paillier-bigint in Chromium', () => {
  const open = useChromium();

  it("works on the page's thread without a download, and makes keys on others", async () => {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(ROOT, join(folder, 'node_modules/blindsum'));
    const site = await buildSite(
      folder,
      "import * as dropIn from 'blindsum/paillier-bigint'; window.dropIn = dropIn;",
    );
    const { page, problems, fetched } = await open(await serveSite(site, { isolated: true }));

    const product = await page.evaluate(() => {
      const { publicKey, privateKey } = dropIn.generateRandomKeysSync(2048);
      return privateKey.decrypt(publicKey.multiply(publicKey.encrypt(6n), 10n ** 20n));
    });
    expect(product).toBe(6n * 10n ** 20n);
    expect(fetched()).not.toContain('.wasm');

    const r = await page.evaluate(async () => {
      const { publicKey, privateKey } = await dropIn.generateRandomKeys(2048, true);
      return privateKey.getRandomFactor(publicKey.encrypt(1n, 99n));
    });
    expect(r).toBe(99n);
    expect(fetched()).toMatch(/residue-rings\.threads.*\.wasm/);
    expect(problems).toEqual([]);
  });
});
