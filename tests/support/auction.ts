// Plays every role of an auction on a board.
import { Auction, Credential, createTerms, sealBid, verifyAuction } from 'blindsum/auction';
import {
  closeBoard,
  follow,
  hostBoards,
  memoryStorage,
  memoryStore,
  publish,
  send,
} from 'blindsum/board';
import { credentials, textOf } from './board.js';
import { range } from './helpers.js';

/**
 * A board for the terms that `termsOf` makes of the parties, once 2 of 4 invited trustees have made
 * its key.
 */
export async function openBoard(termsOf, { seats = 4, threshold = 2, host = undefined } = {}) {
  host ??= await hostBoards(memoryStorage());
  const [seller, ...invitations] = await credentials(1 + seats);
  const terms = await termsOf({
    organiser: seller.publicCredential,
    board: await host.credential(),
    trustees: invitations.map(({ publicCredential }) => publicCredential),
    threshold,
    complaintSeconds: 0,
  });
  const board = await publish(host, terms);
  const stores = invitations.map(() => memoryStore());
  /** Has the trustee with this number follow the board, or another link to it. */
  const trustee = (number, options = {}, link = board) =>
    follow(link, {
      store: stores[number - 1],
      invitation: invitations[number - 1].toBytes(),
      approve: () => true,
      ...options,
    });
  await Promise.all(range(seats, 1).map((number) => trustee(number, { untilOpen: true })));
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
  /** Closes the list, has these trustees settle it, and gives the whole record. */
  async function finish(numbers = range(Math.min(seats, 3), 1)) {
    await closeBoard(board, seller);
    await Promise.all(numbers.map((number) => trustee(number)));
    return textOf(board.record());
  }
  return { host, board, terms, auction, seller, stores, trustee, bidAll, finish };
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
