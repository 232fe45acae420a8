// A whole auction on a board in this page's memory, with the same calls as a real one.
import { Auction, type AuctionResult, createTerms, sealBid } from 'blindsum/auction';
import {
  Credential,
  closeBoard,
  follow,
  hostBoards,
  memoryStorage,
  publish,
  send,
} from 'blindsum/board';
import { element, factList } from '../shared/dom.js';
import { credentials, makeKey } from '../shared/sample-people.js';
import { stepList } from '../shared/steps.js';
import { examine } from '../shared/verification.js';
import { formatAmount } from './amounts.js';
import { auctionFacts } from './facts.js';
import { outcomeOf } from './outcome.js';

const BIDDERS = ['A', 'B', 'C', 'D'].map((letter) => `Sample bidder ${letter}`);
const TRUSTEES = 3;
const LOT = {
  title: 'A rehearsal',
  rule: 'second-price',
  reserve: 2000,
  decimals: 2,
  bits: 16,
  currency: '€',
} as const;
const [LEAST_BID, SPREAD] = [2500, 10_000];
const STEPS = [
  'Three trustees make a key',
  'The sample bidders seal random amounts',
  'Two trustees find the winner, and open no bid',
  'This browser verifies the record',
].map((title) => ({ title }));

export async function rehearse(holder: HTMLElement): Promise<void> {
  const reach = (step: number, ...more: HTMLElement[]): void =>
    holder.replaceChildren(stepList(STEPS, step), ...more);
  reach(0);
  const host = await hostBoards(memoryStorage());
  try {
    const [seller, invitations, bidders] = [
      await Credential.generate(),
      await credentials(TRUSTEES),
      await credentials(BIDDERS.length),
    ];
    const terms = await createTerms({
      ...LOT,
      organiser: seller.publicCredential,
      board: await host.credential(),
      bidders: bidders.map((one, at) => ({
        name: BIDDERS[at] as string,
        credential: one.publicCredential,
      })),
      trustees: invitations.map((one) => one.publicCredential),
      threshold: 2,
      complaintSeconds: 0,
    });
    const board = await publish(host, terms);
    const trustees = await makeKey(board, invitations);

    reach(1);
    const auction = await Auction.fetch(board);
    const amounts: [name: string, amount: string][] = [];
    for (const [at, bidder] of bidders.entries()) {
      const amount = BigInt(
        LEAST_BID + ((crypto.getRandomValues(new Uint32Array(1))[0] as number) % SPREAD),
      );
      await send(board, (await sealBid(auction, bidder, amount)).bytes);
      amounts.push([BIDDERS[at] as string, formatAmount(amount, terms)]);
    }

    reach(2);
    await closeBoard(board, seller);
    await Promise.all(trustees.map((trustee) => follow(board, trustee)));

    reach(3);
    const { result } = await board.state();
    const { banner, verified } = await examine(board.record(), {
      id: board.id,
      noun: 'bid',
      claimed: result,
    });
    banner.role = 'status';
    reach(
      STEPS.length,
      factList(auctionFacts(terms)),
      element('h3', {}, 'The sample bids, which a real auction never shows'),
      factList(amounts),
      element('h3', {}, 'What the trustees found'),
      ...(verified ? [outcomeOf(terms, verified.result as AuctionResult)] : []),
      banner,
    );
  } finally {
    await host.close();
  }
}
