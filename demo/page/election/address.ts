// Finds the board that an election's link names.
import { fetchTerms } from 'blindsum/board';
import type { RemoteBoard } from 'blindsum/client';
import { Election, type Manifest } from 'blindsum/voting';
import { BROKEN_LINK, host } from '../shared/board.js';
import { codeOf } from '../shared/failure.js';

export interface Found {
  board: RemoteBoard;
  /** The manifest, which has no voters. */
  terms: Manifest;
}

export const WORDS = { event: 'election', entry: 'ballot', activity: 'Voting' };

async function open(id: string): Promise<Found> {
  const board = host().board(id);
  const { terms } = await fetchTerms(board);
  if (terms.kind === 'election') return { board, terms: terms as Manifest };
  throw new Error('This link is not that of an election. Ask for it again.');
}

/** Links of the first release hold the hash of the manifest and the key, and not a board's id. */
async function openFormer(id: string): Promise<Found> {
  const response = await fetch(`former/${id}`);
  const moved = await response.json().catch(() => undefined);
  const found = typeof moved?.id === 'string' ? await open(moved.id) : undefined;
  if (found && (await Election.fetch(found.board)).id === id) return found;
  throw new Error('This server has no such election. Check that the link was copied whole.');
}

export async function findElection(id = ''): Promise<Found> {
  if (!/^[0-9a-f]{64}$/.test(id)) throw new Error(BROKEN_LINK);
  return open(id).catch((error) => {
    if (codeOf(error) === 'INVALID_ARGUMENT') return openFormer(id);
    throw error;
  });
}
