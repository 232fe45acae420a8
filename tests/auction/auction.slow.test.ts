import fc from 'fast-check';
import { expect, it } from 'vitest';
import { everyList, everyTerms, expectPlainOutcome, realSized } from '../support/auction.js';
import { commandLine } from '../support/election-cli.js';
import { describeWith } from '../support/needs.js';
import { sampleOfRealBids } from '../support/real-bids.js';

it.each(everyTerms(2, [null, 2]))(
  'settles every list of up to 3 two-bit bids: %j',
  async (terms) => {
    await Promise.all(everyList(2, 3).map((amounts) => expectPlainOutcome(terms, amounts)));
  },
);

it('settles 40-bit bids under any terms', () =>
  fc.assert(
    fc.asyncProperty(realSized(9), ([terms, amounts]) => expectPlainOutcome(terms, amounts)),
    { numRuns: 25 },
  ));

describeWith(['../shared'], 'real auctions', () => {
  const { run } = commandLine('auction', 'rehearse');

  it.each([
    ['first-price', 'best'],
    ['second-price', 'second'],
  ])('give the expected winners under %s', async (rule, price) => {
    const { csv, wanted } = sampleOfRealBids(5, 12);
    expect(await run(`--rule ${rule} --decimals 2`, csv)).toBe(wanted(price));
  });
});
