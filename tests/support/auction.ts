// Plays every role of an auction on a board.
import { Auction, Credential, createTerms, sealBid, verifyAuction } from 'blindsum/auction';
import { send } from 'blindsum/board';
import { openBoard as openAnyBoard } from './board.js';

/** The board of the auction that `termsOf` makes of the parties, once its key is made. */
export async function openBoard(termsOf, options = {}) {
  const { organiser: seller, ...parties } = await openAnyBoard(termsOf, options);
  const { board } = parties;
  const auction = await Auction.fetch(board);

  /** Seals and sends the amounts in order, as the bidders b0, b1 and so on. */
  async function bidAll(amounts) {
    const receipts = [];
    for (const [place, amount] of amounts.entries()) {
      const bid = await sealBid(auction, await Credential.generate(), amount, {
        name: `b${place}`,
      });
      receipts.push(await send(board, bid.bytes));
    }
    return receipts;
  }
  return { ...parties, auction, seller, bidAll };
}

/** An open auction, by default of second price, with 3-bit bids and no reserve. */
export const openAuction = (settings = {}, options = {}) =>
  openBoard(
    (parties) =>
      createTerms({
        title: 'A lot',
        rule: 'second-price',
        reserve: null,
        bits: 3,
        ...parties,
        ...settings,
      }),
    options,
  );

/** The verified outcome of a whole auction. */
export async function held(settings, amounts, options = {}) {
  const { bidAll, finish, auction } = await openAuction(settings, options);
  await bidAll(amounts);
  return verifyAuction(await finish(), { id: auction.id });
}

export const briefly = ({ winners, price }) => ({
  winners: winners.map(({ place }) => place),
  price: price === null ? null : Number(price),
});

/** A link to the board with some of its methods replaced. */
export const linkWith = (board, methods) =>
  new Proxy(board, {
    get: (_, name) =>
      methods[name] ?? (typeof board[name] === 'function' ? board[name].bind(board) : board[name]),
  });
