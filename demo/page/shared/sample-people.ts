// The made-up people of a rehearsal, all played by this page.
import {
  type BoardLink,
  Credential,
  type FollowOptions,
  follow,
  memoryStore,
} from 'blindsum/board';

export const credentials = (length: number): Promise<Credential[]> =>
  Promise.all(Array.from({ length }, () => Credential.generate()));

/** Has a trustee for each invitation make the board's key. It gives them, to follow it again later. */
export async function makeKey(
  board: BoardLink,
  invitations: Credential[],
): Promise<FollowOptions[]> {
  const trustees = invitations.map((one) => ({
    store: memoryStore(),
    invitation: one.toBytes(),
    approve: () => true,
  }));
  await Promise.all(trustees.map((trustee) => follow(board, { ...trustee, untilOpen: true })));
  return trustees;
}
