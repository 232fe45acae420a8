// Every role of an auction on one thread, and the answer that it should give.
import {
  Auction,
  BidBox,
  Credential,
  memoryLog,
  memoryStore,
  sealBid,
  settleAsKeyHolder,
} from 'blindsum/auction';
import { generateKeys } from 'blindsum/elgamal';
import { memoryChannels } from 'blindsum/protocols';
import fc from 'fast-check';
import { expect } from 'vitest';
import { range } from './helpers.js';

export const { publicKey, secretKey } = await generateKeys();

const credentials = [];
export const credentialOf = (place) => {
  credentials[place] ??= Credential.generate();
  return credentials[place];
};

export const auctionOf = (terms = {}) =>
  Auction.create({ title: 'A lot', rule: 'second-price', publicKey, ...terms });

export const bidOf = async (auction, place, amount) =>
  (await sealBid(auction, await credentialOf(place), amount, { name: `b${place}` })).bytes;

export async function closedBox(terms, amounts, log = memoryLog()) {
  const auction = await auctionOf(terms);
  const box = await BidBox.open(auction, log);
  const bids = await Promise.all(amounts.map((amount, place) => bidOf(auction, place, amount)));
  await Promise.all(bids.map((bid) => box.submit(bid)));
  await box.close();
  return box;
}

/** The evaluator's promise, and the key holder's. */
export function settling(box, holder = {}, evaluator = {}, [left, right] = memoryChannels()) {
  return [
    box.settle(left, evaluator),
    settleAsKeyHolder(right, box.auction, secretKey, { store: memoryStore(), ...holder }),
  ];
}

export const briefly = ({ winners, price }) => ({
  winners: winners.map(({ place }) => place),
  price: price === null ? null : Number(price),
});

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

/** Both parties must come to what the rules say. */
export async function expectPlainOutcome(terms, amounts) {
  const [evaluator, holder] = await Promise.all(settling(await closedBox(terms, amounts)));
  expect(holder).toEqual(evaluator);
  const wanted = plainOutcome({ rule: 'second-price', ...terms }, amounts);
  expect(briefly(evaluator), JSON.stringify([terms, amounts])).toEqual(wanted);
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

/** Two ends of a channel. `alter` gives what arrives in place of each message that one end sends. */
export function tapped(alter) {
  return memoryChannels().map((channel, side) => {
    let number = 0;
    return {
      receive: () => channel.receive(),
      close: () => channel.close(),
      async send(message) {
        const tap = { from: ['evaluator', 'key holder'][side], number: number++, channel };
        for (const each of alter(message, tap) ?? [message]) await channel.send(each);
      },
    };
  });
}
