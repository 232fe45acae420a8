import { explainPrice, verifyAuction } from 'blindsum/auction';
import { checkReceipt, verifyRecord } from 'blindsum/board';
import { expect, it } from 'vitest';
import { briefly, held, openAuction } from '../support/auction.js';
import { fails } from '../support/helpers.js';
import { plainOutcome } from '../support/plain-auction.js';

const ALONE = { seats: 1, threshold: 1 };

it('holds a second-price auction of 40-bit bids under 2 of 4 trustees', async () => {
  const { board, auction, bidAll, finish } = await openAuction({ bits: 40, reserve: 5000 });
  const receipts = await bidAll([9500, 2 ** 40 - 1, 11_500]);
  const record = await finish([1, 3, 4]);
  const verified = await verifyAuction(record, { id: auction.id, receipts });
  const winner = { place: 1, name: 'b1', code: receipts[1].trackingCode, isAtPrice: false };
  expect(verified).toMatchObject({ winners: [winner], price: 11_500n, reason: 'losing-bid' });
  expect(verified.bids.map(({ code }) => code)).toEqual(receipts.map((one) => one.trackingCode));
  expect(verified.auction.id).toBe(auction.id);
  expect(JSON.parse(JSON.stringify(verified)).price).toBe('11500');
  expect(await checkReceipt(board, receipts[0])).toEqual({ status: 'counted', isFinal: true });

  const result = { winners: verified.winners, price: '11500', reason: 'losing-bid', count: 3 };
  expect((await board.state()).result).toEqual(result);
  expect((await verifyRecord(record, { id: board.id })).result).toEqual(result);
  await fails(verifyAuction(record, { id: '0'.repeat(64) }), 'INVALID_RECORD');
});

it.each([
  [{ rule: 'first-price', reserve: 5 }, [5, 5], 'winning-bid', 'own bid, which was the highest'],
  [{ rule: 'second-price', lowest: true }, [6, 1, 4], 'losing-bid', 'lowest bid that did not win'],
  [{ rule: 'second-price' }, [2, 6, 6], 'tie', 'The earlier bid won'],
  [{ rule: 'second-price', reserve: 3 }, [2, 6], 'reserve', 'no losing bid was higher'],
  [{ rule: 'second-price' }, [5], 'no-losing-bid', 'one bid and no reserve'],
  [{ rule: 'uniform-price', units: 2 }, [5, 3], 'no-losing-bid', 'the lowest of them'],
  [{ rule: 'uniform-price', units: 3, reserve: 3 }, [7, 2, 4], 'reserve', 'is the reserve'],
  [{ rule: 'second-price', reserve: 7 }, [6, 0], 'reserve-not-met', 'nobody wins'],
  [{ rule: 'first-price' }, [], 'no-bids', 'no bids'],
])('gives the reason for the price of %j on %j', async (terms, amounts, reason, words) => {
  const outcome = await held(terms, amounts, ALONE);
  expect(briefly(outcome)).toEqual(plainOutcome(terms, amounts));
  expect(outcome.reason).toBe(reason);
  expect(explainPrice(outcome.auction.terms, outcome)).toContain(words);
});

it('takes 3 of 5 trustees', async () => {
  const { bidAll, finish } = await openAuction({ bits: 2 }, { seats: 5, threshold: 3 });
  await bidAll([1, 3, 2]);
  const outcome = await verifyAuction(await finish([1, 2, 4, 5]));
  expect(briefly(outcome)).toEqual({ winners: [1], price: 2 });
});
