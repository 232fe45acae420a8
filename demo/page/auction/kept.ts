// What a seller's or a bidder's browser keeps of an auction (docs/formats/demo.md).
import { keep, recall, recallAll } from '../shared/store.js';

export interface Invitee {
  name: string;
  email?: string | undefined;
  /** The public credential. */
  credential: string;
  /** The secret one. A browser that has only the seller's private link lacks it. */
  secret?: string | undefined;
  /** What is to replace both. It is kept before the board hears of it. */
  next?: { credential: string; secret: string } | undefined;
}

export interface Kept {
  title: string;
  startedAt: number;
  /** The seller's or the bidder's secret credential, as a link holds it. */
  secret: string;
}

export interface Sale extends Kept {
  trustees: Invitee[];
  bidders: Invitee[];
}

const [SALES, BIDS] = ['sale/', 'bid/'];

export const keepSale = (id: string, sale: Sale): Promise<void> => keep(SALES + id, sale);
export const recallSale = (id: string): Promise<Sale | undefined> => recall(SALES + id);
export const allSales = (): Promise<Map<string, Sale>> => recallAll(SALES);

export const keepBid = (id: string, bid: Kept): Promise<void> => keep(BIDS + id, bid);
export const allBids = (): Promise<Map<string, Kept>> => recallAll(BIDS);
