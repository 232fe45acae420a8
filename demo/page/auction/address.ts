import type { AuctionTerms } from 'blindsum/auction';
import { fetchTerms } from 'blindsum/board';
import type { RemoteBoard } from 'blindsum/client';
import { boardInLink, useFittingBuild } from '../shared/board.js';
import { showTitle } from '../shared/dom.js';

export interface Lot {
  board: RemoteBoard;
  terms: AuctionTerms;
}

/** The auction that this page's link names. It gives the page its title. */
export async function openLot(): Promise<Lot> {
  const board = boardInLink();
  await useFittingBuild(board);
  const { terms } = await fetchTerms(board);
  if (terms.kind !== 'auction')
    throw new Error('This link is not that of an auction. Ask for it again.');
  showTitle(terms.title);
  return { board, terms: terms as AuctionTerms };
}
