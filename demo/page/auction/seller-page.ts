// The seller invites, follows, closes and cancels. The seller holds no part of the key.
import { toText } from 'blindsum';
import type { AuctionTerms } from 'blindsum/auction';
import { type BoardState, cancelBoard, closeBoard, type Member } from 'blindsum/board';
import { confirmed, onPress, onSubmit } from '../shared/actions.js';
import { BROKEN_LINK, isOver, watchBoard } from '../shared/board.js';
import { byId, element, focusOn, setContent, setText } from '../shared/dom.js';
import { copy, fileName, saveFile } from '../shared/files.js';
import { fragmentParts, linkTo } from '../shared/links.js';
import { startPage } from '../shared/page.js';
import { progressOf } from '../shared/progress.js';
import { credentialFrom } from '../shared/secrets.js';
import { termsInFull } from '../shared/terms.js';
import { verdict } from '../shared/verdict.js';
import { counted } from '../shared/words.js';
import { type Lot, openLot } from './address.js';
import { AUCTION_WORDS, auctionFacts } from './facts.js';
import { BidderList, trusteeList } from './guests.js';
import { keepSale, recallSale, type Sale } from './kept.js';
import { drawResult } from './result.js';

/** The sale as this browser keeps it, or else as far as a private link and the roll tell it. */
async function findSale({ board, terms }: Lot): Promise<Sale> {
  const [, secret] = fragmentParts();
  // The address bar is what people share.
  if (secret) history.replaceState(null, '', linkTo('seller.html', board.id));
  const kept = await recallSale(board.id);
  if (kept) return kept;
  if (!secret)
    throw new Error(
      'This page is for the seller. Open it in the browser that created the auction, or with the private link that you saved.',
    );
  if (toText((await credentialFrom(secret)).publicCredential) !== terms.organiser)
    throw new Error(BROKEN_LINK);
  const members: Member[] = [];
  for (let page = 0; members.length < (terms.roll?.size ?? 0); page++)
    members.push(...(await board.rollPage(page)).members);
  const bidders = members.map(({ name = '', credential }) => ({ name, credential }));
  const sale = { title: terms.title, startedAt: Date.now(), secret, trustees: [], bidders };
  await keepSale(board.id, sale);
  return sale;
}

function nextStep({ stage }: BoardState): HTMLElement | string {
  if (stage === 'roll' || stage === 'key')
    return verdict(
      'warn',
      'Next: invite the trustees',
      'Bidding opens once they have made the key. Save your private link too.',
    );
  if (stage === 'open') return verdict('good', 'Bidding is open');
  if (stage === 'cancelled') return verdict('warn', 'This auction is cancelled');
  if (stage === 'finished') return '';
  return verdict(
    'wait',
    'Bidding has closed',
    'Ask the trustees to open their pages, approve the list, and keep them open until the result is here.',
  );
}

const mayClose = (
  { closesAt, mayCloseEarly, roll }: AuctionTerms,
  { count }: BoardState,
): boolean => !closesAt || mayCloseEarly || count === roll?.size;

function drawProgress({ board, terms }: Lot, state: BoardState): void {
  const isOpen = state.stage === 'open';
  const waits = isOpen && !mayClose(terms, state);
  setContent(byId('next'), nextStep(state));
  setContent(byId('progress'), progressOf(terms, state, AUCTION_WORDS));
  setText(
    byId('closing-hint'),
    waits ? 'It closes by itself. You promised bidders not to close it sooner.' : '',
  );
  byId('close').hidden = !isOpen || waits;
  byId('remind').hidden = state.stage !== 'closed';
  byId('keeping').hidden = isOver(state);
  byId('following').hidden = false;
  drawResult(board, terms, state);
}

function offerControls({ board, terms }: Lot, { secret }: Sale, redraw: () => Promise<void>): void {
  const showChange = async (): Promise<void> => {
    await redraw();
    focusOn(byId('next'));
  };
  onPress(byId('share'), () => copy(linkTo('lot.html', board.id), 'the public link'));
  onPress(byId('remind'), () =>
    copy(linkTo('trustee.html', board.id), "the address of the trustees' page"),
  );
  onPress(byId('save'), () => {
    const text = `The seller's private link for “${terms.title}”. Keep it to yourself.\n\n${linkTo('seller.html', board.id, secret)}\n`;
    saveFile(fileName(terms.title, 'private-link.txt'), text);
  });
  onPress(byId('close'), async () => {
    const consequence = `It has ${counted((await board.state()).count, 'bid')}, and cannot be reopened.`;
    if (!(await confirmed('Close the bidding?', consequence, 'Close it'))) return;
    await closeBoard(board, await credentialFrom(secret));
    await showChange();
  });
  onSubmit(byId('cancel'), async () => {
    if (
      !(await confirmed(
        'Cancel the auction?',
        'Nobody will win, and no bid will be opened.',
        'Cancel it',
      ))
    )
      return;
    await cancelBoard(
      board,
      await credentialFrom(secret),
      byId<HTMLInputElement>('reason').value.trim() || 'The seller gave no reason.',
    );
    await showChange();
  });
}

startPage(async () => {
  const lot = await openLot();
  const { board, terms } = lot;
  const sale = await findSale(lot);
  const publicLink = linkTo('lot.html', board.id);
  const members = terms.roll && sale.bidders.map(({ name }) => ({ name, weight: 1 }));
  byId<HTMLAnchorElement>('public').href = publicLink;
  byId('terms').append(termsInFull(terms, auctionFacts(terms), members, 'bidder'));
  byId('bidders-hint').textContent = terms.roll
    ? 'Send each bidder their own link. Whoever has a link can bid with it, once.'
    : 'Anyone who has this link can bid.';

  const bidders = new BidderList(lot, () => redraw());
  const redraw: () => Promise<void> = await watchBoard(board, async (state) => {
    const [isEarly, isOpen] = [
      state.stage === 'roll' || state.stage === 'key',
      state.stage === 'open',
    ];
    if (isEarly) setContent(byId('trustee-links'), trusteeList(lot, sale, state));
    if (isOpen) {
      const links = terms.roll
        ? await bidders.draw(state)
        : [element('code', { className: 'code' }, publicLink)];
      setContent(byId('bidder-links'), ...links);
    }
    byId('inviting-trustees').hidden = !isEarly;
    byId('inviting-bidders').hidden = !isOpen;
    drawProgress(lot, state);
  });
  offerControls(lot, sale, redraw);
});
