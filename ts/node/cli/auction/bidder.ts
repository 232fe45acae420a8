// Sealing a bid, and handing bids from files to a board.
import { Auction, type AuctionTerms, canWin, sealBid } from '../../../auction/index.js';
import type { BoardLink } from '../../../board/link.js';
import { send } from '../../../parties/sender.js';
import { BlindsumError, invalid, withPlace } from '../../../runtime/errors.js';
import type { OutputOptions } from '../options.js';
import { printLines } from '../output.js';
import { type BoxOptions, withBoard, withCredential } from '../roles/board.js';
import { checkId, checkPublishable } from '../roles/files.js';
import { checkOutput } from '../roles/outputs.js';
import { ask } from '../roles/prompts.js';
import {
  checkNothingUnsent,
  makeReceiptFolder,
  saveReceiptIn,
  sendAndKeep,
} from '../roles/receipts.js';
import { submitAll } from '../roles/submissions.js';
import { describeDisclosures } from '../roles/terms.js';
import { asVisibleJson } from '../roles/text.js';
import { remark, signal } from '../terminal.js';
import { checkAmount, typedAmount } from './inputs.js';
import { describeLot } from './report.js';

interface BidFlags extends BoxOptions, OutputOptions {
  out: string;
  auctionId?: string;
  credential?: string;
  name?: string;
  evenIfItCannotWin?: boolean;
}

export async function fetchAuction(link: BoardLink, id: string | undefined): Promise<Auction> {
  const auction = await Auction.fetch(link, { signal });
  checkId('auction', auction.id, id);
  return auction;
}

/** The usual hints name flags such as --decimals, but a bidder cannot change the auction's terms. */
function parseBid(text: string, { decimals }: AuctionTerms): bigint {
  try {
    return typedAmount(text, { decimals });
  } catch (error) {
    const hint = `Write it in full, with no thousands separators and ${decimals ? `at most ${decimals}` : 'no'} decimals.`;
    throw error instanceof BlindsumError ? error.with({ hint }) : error;
  }
}

async function amountOf(
  given: string | undefined,
  terms: AuctionTerms,
  flags: BidFlags,
): Promise<bigint> {
  const text = (given ?? (await ask('Type the amount:')))?.trim();
  if (!text) throw invalid('There is no amount.', 'Give it on standard input, or as an argument.');
  const amount = await withPlace('The amount', () => checkAmount(parseBid(text, terms), terms));
  if (canWin(terms, amount) || flags.evenIfItCannotWin) return amount;
  throw invalid(
    `This bid is ${terms.lowest ? 'above' : 'below'} the reserve, so it cannot win, and a bidder bids only once.`,
    'Change it, or pass --even-if-it-cannot-win.',
  );
}

export async function bid(given: string | undefined, flags: BidFlags): Promise<void> {
  checkNothingUnsent(flags, 'submit');
  await checkOutput(flags);
  const name = flags.name === undefined ? undefined : checkPublishable(flags.name, '--name');
  await withBoard(flags.box, flags, async (board) => {
    const auction = await fetchAuction(board.link, flags.auctionId);
    const { terms, disclosures } = auction;
    const title = `title: ${asVisibleJson(terms.title)}`;
    console.error([title, ...describeLot(terms), ...describeDisclosures(disclosures)].join('\n'));
    const amount = await amountOf(given, terms, flags);
    const { bytes, code } = await withCredential(board, flags, (credential) =>
      sealBid(auction, credential, amount, { name, signal }),
    );
    await sendAndKeep(board.link, bytes, flags, 'submit');
    await printLines(code);
    remark(`The bid counts. Keep its receipt ${flags.out}, and "find" it after the close.`);
  });
}

export async function submit(
  paths: string[],
  flags: BoxOptions & { receipts?: string },
): Promise<void> {
  const { receipts } = flags;
  if (flags.box === '-' && (paths.length === 0 || paths.includes('-')))
    throw invalid('Standard input cannot hold both the link and bids.', 'Name files.');
  await withBoard(flags.box, flags, async ({ link }) => {
    await Auction.fetch(link, { signal });
    if (receipts !== undefined) await makeReceiptFolder(receipts);
    await submitAll(paths, {
      kinds: ['bid'],
      header: ['file', 'code'],
      code: 'INVALID_MESSAGE',
      group: 1, // their order decides ties
      async submit({ bytes }) {
        const receipt = await send(link, bytes, { signal });
        if (receipts !== undefined) await saveReceiptIn(receipts, receipt);
        return [receipt.trackingCode];
      },
    });
  });
}
