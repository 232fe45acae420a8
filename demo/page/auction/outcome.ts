// Who has won, at what price, and why.
import { type AuctionResult, type AuctionTerms, explainPrice } from 'blindsum/auction';
import { element, factList, isolated } from '../shared/dom.js';
import { verdict } from '../shared/verdict.js';
import { formatAmount } from './amounts.js';

function ownOutcome(
  terms: AuctionTerms,
  { winners, price }: AuctionResult,
  code: string,
): HTMLElement {
  if (price === null || !winners.some((winner) => winner.code === code))
    return verdict('warn', 'Your bid did not win');
  const amount = formatAmount(price, terms);
  return verdict('good', 'Your bid won', `You ${terms.lowest ? 'are paid' : 'pay'} ${amount}.`);
}

/** `ownCode` is that of the reader's own bid, if they made one. */
export function outcomeOf(
  terms: AuctionTerms,
  result: AuctionResult,
  ownCode?: string,
): HTMLElement {
  const { winners, price, count } = result;
  const names = winners.flatMap(({ name }, at) => [at > 0 ? '\n' : '', isolated(name)]);
  const facts: Parameters<typeof factList>[0] = [
    [
      winners.length > 1 ? 'Winners' : 'Winner',
      element('strong', {}, ...(price === null ? ['Nobody'] : names)),
    ],
  ];
  if (price !== null) facts.push(['Price', element('strong', {}, formatAmount(price, terms))]);
  facts.push(['Why', explainPrice(terms, result)], ['Bids', count.toLocaleString('en')]);
  return element('div', {}, ownCode ? ownOutcome(terms, result, ownCode) : '', factList(facts));
}
