import type { BoardLink, BoardState } from '../board/link.js';
import { followBoard } from '../board/trustee/follow.js';
import type { FollowOptions } from '../board/trustee/options.js';
import { applicationOf } from './applications.js';

/**
 * Acts as one trustee of an election or an auction, until it is finished or cancelled. It asks
 * `approve` before it deals and before it endorses, and rejects with `ABORTED` if that says no. It
 * waits out a lost connection, and can be stopped at any moment and called again with the same store.
 *
 * @example
 * await follow(board, { store, invitation, approve: (request) => askTheOwner(request) });
 */
export function follow(link: BoardLink, options: FollowOptions): Promise<BoardState> {
  return followBoard(applicationOf, link, options);
}
