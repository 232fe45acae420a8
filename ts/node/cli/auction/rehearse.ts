// Every role of each auction in a file, in one process: real bids and proofs, on a board in memory.
import { join } from 'node:path';
import { Auction, type AuctionResult, createTerms, sealBid } from '../../../auction/index.js';
import { MAX_BITS, type Pricing } from '../../../auction/pricing.js';
import { asName } from '../../../board/fields.js';
import {
  type BoardHost,
  type BoardLink,
  Credential,
  closeBoard,
  endorsementsNeeded,
  hostBoards,
  memoryStorage,
  memoryStore,
  publish,
} from '../../../parties/index.js';
import { asCount } from '../../../runtime/arguments.js';
import { invalid } from '../../../runtime/errors.js';
import { MAX_TRUSTEES } from '../../../threshold/committee.js';
import { writeAtomically } from '../../files.js';
import { safeCsv } from '../csv/output.js';
import { writeText } from '../output.js';
import type { Quorum } from '../roles/flags.js';
import { mapConcurrently } from '../roles/map-concurrently.js';
import { fillNewFolder } from '../roles/outputs.js';
import { followAll } from '../roles/rehearsal.js';
import { sourceOf } from '../streams.js';
import { remark, signal, withProgress } from '../terminal.js';
import { pricingOf } from './inputs.js';
import { type BidOptions, type Lot, readPlainBids } from './plain-bids.js';
import { OUTCOME_HEADER, outcomeRows } from './report.js';

/** Enough auctions to keep the threads busy while the trustees of one wait for each other. */
const AUCTIONS_AT_ONCE = 4;
const BIDS_AT_ONCE = 16;

interface Options extends Omit<BidOptions, 'bits'> {
  trustees: Quorum;
  bits?: number;
  out?: string;
}

interface Cast {
  pricing: Pricing;
  threshold: number;
  seller: Credential;
  invitations: Credential[];
  /** One credential for each place in a list of bids, shared by all auctions. */
  bidders: Promise<Credential>[];
}

/** A record takes only a name of one visible line. Any other goes by its row. */
function nameInRecord(text: string, row: number): string {
  try {
    return asName(text, 'name');
  } catch {
    return `Row ${row}`;
  }
}

async function play(host: BoardHost, cast: Cast, lot: Lot): Promise<BoardLink> {
  const { pricing, threshold, seller, invitations, bidders } = cast;
  const terms = await createTerms({
    ...pricing,
    title: nameInRecord(lot.name, lot.row),
    description: 'A rehearsal, in which one program played every role.',
    organiser: seller.publicCredential,
    board: await host.credential(),
    trustees: invitations.map(({ publicCredential }) => publicCredential),
    threshold,
    complaintSeconds: 0,
  });
  const board = await publish(host, terms, { signal });
  const trustees = invitations.map((one) => ({ store: memoryStore(), invitation: one.toBytes() }));
  await followAll(board, trustees, true);

  const auction = await Auction.fetch(board);
  const bids = await mapConcurrently([...lot.bids.values()], BIDS_AT_ONCE, async (bid, place) => {
    bidders[place] ??= Credential.generate();
    const name = nameInRecord(bid.bidder, bid.row);
    return sealBid(auction, await bidders[place], bid.amount, { name, signal });
  });
  // Calls that are made at once keep their order, which decides ties.
  await Promise.all(bids.map(({ bytes }) => board.submit(bytes)));
  await closeBoard(board, seller);
  const needed = endorsementsNeeded(threshold, trustees.length);
  await followAll(board, trustees.slice(0, needed), false);
  return board;
}

/** The fewest bits that hold the reserve and every amount. */
function bitsFor({ reserve }: Pricing, lots: Lot[]): number {
  let all = BigInt(reserve ?? 0);
  for (const { bids } of lots) for (const { amount } of bids.values()) all |= amount;
  return all.toString(2).length;
}

/** Such as 007-clock.jsonl, for the seventh of some hundreds of auctions. */
function recordName({ name }: Lot, index: number, count: number): string {
  const number = String(index + 1).padStart(String(count).length, '0');
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return `${[number, ...words].join('-').slice(0, 60)}.jsonl`;
}

export async function rehearse(path: string | undefined, options: Options): Promise<void> {
  const { trustees, out } = options;
  asCount(trustees.count, 'The number of trustees', 1, MAX_TRUSTEES);
  if (out !== undefined && (out === '-' || /\.csv$/i.test(out)))
    throw invalid(
      '--out names a new folder, for the records.',
      'Redirect the output to keep the CSV.',
    );
  const flags = { ...options, bits: options.bits ?? MAX_BITS, reserve: options.reserve ?? false };
  const widest = await pricingOf(flags);
  const lots = await readPlainBids(sourceOf(path), flags);
  const pricing = { ...widest, bits: options.bits ?? bitsFor(widest, lots) };
  const cast: Cast = {
    pricing,
    threshold: trustees.threshold,
    seller: await Credential.generate(),
    invitations: await Promise.all(Array.from({ length: trustees.count }, Credential.generate)),
    bidders: [],
  };

  async function rowsOf(lot: Lot, index: number): Promise<string[][]> {
    const host = await hostBoards(memoryStorage());
    try {
      const board = await play(host, cast, lot);
      if (out)
        await writeAtomically(join(out, recordName(lot, index, lots.length)), board.record(), {});
      const { winners, price } = (await board.state()).result as AuctionResult;
      const bids = [...lot.bids.values()];
      const names = winners.map(({ place }) => bids[place]?.bidder as string);
      return outcomeRows(lot.name, names, price === null ? null : BigInt(price), pricing.decimals);
    } finally {
      await host.close();
    }
  }

  let rows: string[][] = [];
  const playAll = (): Promise<void> =>
    withProgress('Rehearsing', async ({ onProgress }) => {
      rows = (await mapConcurrently(lots, AUCTIONS_AT_ONCE, rowsOf, onProgress)).flat();
    });
  await (out ? fillNewFolder(out, 0o777, playAll) : playAll());
  await writeText([safeCsv([OUTCOME_HEADER, ...rows])], {});
  remark(`Auctions: ${lots.length}. Bids: ${lots.reduce((sum, { bids }) => sum + bids.size, 0)}.`);
}
