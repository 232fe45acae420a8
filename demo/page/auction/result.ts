// The section `#ended`, which the seller's and the bidders' pages share.
import type { AuctionResult, AuctionTerms } from 'blindsum/auction';
import type { BoardState, Receipt } from 'blindsum/board';
import type { RemoteBoard } from 'blindsum/client';
import { byId } from '../shared/dom.js';
import { verifierPanel } from '../shared/verifier-panel.js';
import { outcomeOf } from './outcome.js';

/** Shows the result once there is one. Later calls leave it, and any verdict on it, alone. */
export function drawResult(
  board: RemoteBoard,
  terms: AuctionTerms,
  state: BoardState,
  own?: Receipt,
): void {
  if (state.stage !== 'finished' || !byId('ended').hidden) return;
  const show = (source?: { result: unknown }): void =>
    byId('result').replaceChildren(
      source ? outcomeOf(terms, source.result as AuctionResult, own?.trackingCode) : '',
    );
  show(state);
  const receipts = own ? [own] : [];
  byId('verifier').replaceChildren(
    verifierPanel({
      board,
      title: terms.title,
      noun: 'bid',
      claimed: state.result,
      receipts,
      show,
    }),
  );
  byId('ended').hidden = false;
}
