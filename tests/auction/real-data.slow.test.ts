import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandLine } from '../support/election-cli.js';
import { describeWith } from '../support/needs.js';
import { sampleOfRealBids } from '../support/real-bids.js';

describeWith(['../shared'], 'real auctions', () => {
  const { cwd, run } = commandLine('auction');

  it.each([
    ['first-price', 'best'],
    ['second-price', 'second'],
  ])('give the expected winners under %s, in records that verify', async (rule, price) => {
    const { csv, wanted } = sampleOfRealBids(2, 12);
    const flags = `--rule ${rule} --decimals 2 --trustees 2/4 --out ${rule}`;
    expect(await run(`rehearse ${flags}`, csv)).toBe(wanted(price));
    const [header, ...rows] = wanted(price).split('\n');
    for (const [at, name] of readdirSync(join(cwd, rule)).entries())
      expect(await run(`verify ${rule}/${name}`)).toBe(`${header}\n${rows[at]}\n`);
  });
});
