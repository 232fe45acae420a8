// An auction's public page. With a credential, in its link or of its own making, it takes a bid too.
import type { AuctionTerms } from 'blindsum/auction';
import { type BoardState, checkReceipt } from 'blindsum/board';
import { watchBoard } from '../shared/board.js';
import { byId, factList, setContent, setText } from '../shared/dom.js';
import { onFile } from '../shared/files.js';
import { fragmentParts } from '../shared/links.js';
import { startPage } from '../shared/page.js';
import { progressOf } from '../shared/progress.js';
import { receiptCard } from '../shared/receipt.js';
import { receiptIn } from '../shared/receipt-file.js';
import { newCredential } from '../shared/secrets.js';
import { keepFirst } from '../shared/store.js';
import { moment } from '../shared/words.js';
import { type Lot, openLot } from './address.js';
import { Bidder } from './bidder.js';
import { AUCTION_WORDS, auctionFacts } from './facts.js';
import { drawResult } from './result.js';

function standingOf({ closesAt }: AuctionTerms, { stage }: BoardState, mayBid: boolean): string {
  const open = `Open for bids until ${closesAt ? moment(closesAt) : 'the seller closes it'}.`;
  const early =
    'Not open yet: the trustees are still making its key. Come back to this link later.';
  const closed =
    'Bidding has closed. The result will appear here once the trustees have opened it.';
  return {
    roll: early,
    key: early,
    open: mayBid ? open : `${open} To bid, use your personal link from the seller.`,
    stopped: closed,
    closed,
    finished: 'This auction is over.',
    cancelled: 'This auction was cancelled.',
  }[stage];
}

async function bidderAt(lot: Lot): Promise<Bidder | undefined> {
  const [, secret] = fragmentParts();
  if (secret) return Bidder.open(lot, secret);
  if (lot.terms.roll) return undefined;
  return Bidder.open(
    lot,
    await keepFirst(`bidder/${lot.board.id}`, (await newCredential()).secret),
  );
}

startPage(async () => {
  const lot = await openLot();
  const { board, terms } = lot;
  const bidder = await bidderAt(lot);
  byId('description').textContent = terms.description;
  byId('facts').append(factList(auctionFacts(terms)));
  onFile(byId('receipt-file'), async (file) => {
    byId('checked').replaceChildren();
    const receipt = await receiptIn(file, board.id);
    const subject = { board, title: terms.title, noun: 'bid' };
    byId('checked').append(receiptCard(subject, receipt, await checkReceipt(board, receipt)));
  });
  const redraw = await watchBoard(board, async (state) => {
    setText(byId('standing'), standingOf(terms, state, bidder !== undefined));
    setContent(byId('progress'), progressOf(terms, state, AUCTION_WORDS));
    byId('about').hidden = byId('following').hidden = false;
    drawResult(board, terms, state, await bidder?.draw(state));
  });
  if (bidder) bidder.sender.onSent = redraw;
});
