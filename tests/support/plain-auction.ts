// The answer that an auction should give, by sorting, and inputs to try.
import fc from 'fast-check';
import { range } from './helpers.js';

/** The rules of docs/guides/auctions.md, on plain amounts. */
export function plainOutcome({ rule, lowest = false, units = 1, reserve = null }, amounts) {
  const sign = lowest ? 1 : -1;
  const ranked = amounts
    .map((amount, place) => ({ amount, place }))
    .filter(({ amount }) => reserve === null || sign * amount <= sign * reserve)
    .sort((a, b) => sign * (a.amount - b.amount));
  const winners = ranked.slice(0, units);
  if (winners.length === 0) return { winners: [], price: null };
  const worst = winners.at(-1).amount;
  return {
    winners: winners.map(({ place }) => place).sort((a, b) => a - b),
    price: rule === 'first-price' ? worst : (ranked[units]?.amount ?? reserve ?? worst),
  };
}

/** Every list of up to `most` amounts of so many bits. */
export const everyList = (bits, most) =>
  range(most + 1).flatMap((length) =>
    range(2 ** (bits * length)).map((digits) =>
      range(length).map((place) => (digits >> (bits * place)) % 2 ** bits),
    ),
  );

export const everyTerms = (bits, reserves, units = [2]) =>
  [
    { rule: 'first-price' },
    { rule: 'second-price' },
    ...units.map((count) => ({ rule: 'uniform-price', units: count })),
  ].flatMap((rule) =>
    [false, true].flatMap((lowest) =>
      reserves.map((reserve) => ({ ...rule, lowest, reserve, bits })),
    ),
  );

/** Terms and 40-bit amounts, among which ties, near ties and the ends of the range are common. */
export const realSized = (most) =>
  fc.integer({ min: 1, max: 2 ** 40 - 2 }).chain((middle) => {
    const amount = fc.oneof(
      fc.constantFrom(0, middle - 1, middle, middle + 1, 2 ** 40 - 1),
      fc.integer({ min: 0, max: 2 ** 40 - 1 }),
    );
    const terms = fc.tuple(
      fc.constantFrom(...everyTerms(40, [null], [2, 3])),
      fc.option(amount, { freq: 2 }),
    );
    return fc.tuple(
      terms.map(([rest, reserve]) => ({ ...rest, reserve })),
      fc.array(amount, { minLength: 1, maxLength: most }),
    );
  });
