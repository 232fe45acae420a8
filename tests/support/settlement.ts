// A settlement of plain amounts by 2 of 3 trustees, without a board.
import { expect } from 'vitest';
import { settle } from '../../dist/auction/settlement.js';
import { range } from './helpers.js';
import { jointKey, played, rawsOf } from './joint.js';
import { plainOutcome } from './plain-auction.js';

export const joint = await jointKey(2, 3);

export function settlementOf({ reserve = null, ...terms }, amounts) {
  const rules = {
    lowest: false,
    units: 1,
    ...terms,
    reserve: reserve === null ? null : String(reserve),
  };
  const bitsOf = (amount) => range(rules.bits).map((bit) => (BigInt(amount) >> BigInt(bit)) & 1n);
  const bids = amounts.map((amount) => rawsOf(joint, bitsOf(amount)));
  return (run) => settle(run, rules, bids);
}

export async function expectSettlement(terms, amounts) {
  const { result } = await played(joint, settlementOf(terms, amounts));
  const { winners, price } = plainOutcome(terms, amounts);
  expect(result, JSON.stringify([terms, amounts])).toEqual({
    winners,
    price: price === null ? null : BigInt(price),
    atPrice: winners.filter((place) => amounts[place] === price),
  });
}
