import { it } from 'vitest';
import { everyList, everyTerms } from '../support/plain-auction.js';
import { expectSettlement } from '../support/settlement.js';

// Two bits and three bids give every order, every kind of tie and every position of the reserve.
it.each(everyTerms(2, [null, 2]))(
  'settles every list of up to 3 two-bit bids: %j',
  async (terms) => {
    for (const amounts of everyList(2, 3)) await expectSettlement(terms, amounts);
  },
);

it.each(everyTerms(2, [0, 1, 3]))(
  'settles every list of up to 2 two-bit bids: %j',
  async (terms) => {
    for (const amounts of everyList(2, 2)) await expectSettlement(terms, amounts);
  },
);
