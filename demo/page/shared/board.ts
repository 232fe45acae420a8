// How a page reaches its board, and follows it.
import { configure } from 'blindsum';
import type { BoardLink, BoardState } from 'blindsum/board';
import { connectHost, type RemoteBoard, type RemoteHost } from 'blindsum/client';
import { fragmentParts } from './links.js';
import { keepFresh } from './page.js';

/** Long enough for a hiccup. After that, somebody who is waiting should be told. */
const RETRY_SECONDS = 3;

export const BROKEN_LINK =
  'This link is cut or damaged. Copy the whole of it, or ask for it again.';

/** For a page with little to compute: the build without SIMD and threads is 19 kB less to download. */
export const useSmallestBuild = (): void => configure({ simd: false });

const FEW_ENTRIES = 20;

/** Whether checking this board's list is worth the download of SIMD and threads. */
export const hasMuchToCheck = ({ stage, count }: BoardState): boolean =>
  (stage === 'closed' || stage === 'finished') && count > FEW_ENTRIES;

/** Picks the build for a page that checks the list. Gives whether it is the smallest. */
export async function useFittingBuild(board: BoardLink): Promise<boolean> {
  // The page's own first call reports any failure.
  const isSmall = !(await board.state().then(hasMuchToCheck, () => false));
  if (isSmall) useSmallestBuild();
  return isSmall;
}

/** The server that these pages came from. */
export function host(): RemoteHost {
  if (!isSecureContext)
    throw new Error('These pages are safe only over HTTPS. Open them that way.');
  return connectHost(new URL('.', location.href), { retrySeconds: RETRY_SECONDS });
}

/** The board that this page's link names. Call it once: a link caches the terms that it has checked. */
export function boardInLink(): RemoteBoard {
  const [id = ''] = fragmentParts();
  if (!/^[0-9a-f]{64}$/.test(id)) throw new Error(BROKEN_LINK);
  return host().board(id);
}

export const isOver = ({ stage }: BoardState): boolean =>
  stage === 'finished' || stage === 'cancelled';

/**
 * Calls `draw` now, and after each change until the board is finished or cancelled. A `draw` that
 * fails is called again. Resolves to a function that draws at once, for use after an action.
 */
export async function watchBoard(
  board: BoardLink,
  draw: (state: BoardState) => unknown,
): Promise<() => Promise<void>> {
  let [drawn, requests] = ['', 0];
  const refresh = await keepFresh(async () => {
    const request = requests;
    const state = await board.state();
    const version = `${state.length} ${state.stage} ${request}`;
    if (version !== drawn) await draw(state);
    drawn = version;
    return isOver(state) && 'done';
  });
  return () => {
    requests++;
    return refresh();
  };
}
