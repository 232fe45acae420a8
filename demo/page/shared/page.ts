// The life of a page: starting it, and keeping it up to date.
import { element } from './dom.js';
import { isConnectionFailure, plainly } from './failure.js';
import { complain, reportConnection } from './status.js';
import { verdict } from './verdict.js';

const REFRESH_MS = 2000;
const OUT_OF_TOUCH = 'No connection to the server, so this page may be out of date. Trying again…';

/** Runs a page about whatever its fragment names. If `start` fails, the page says only why. */
export async function startPage(start: () => unknown): Promise<void> {
  addEventListener('hashchange', () => location.reload());
  // The back button may bring back a page as it was before a vote or a bid.
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  addEventListener('unhandledrejection', ({ reason }) => complain(reason));
  try {
    await start();
  } catch (error) {
    const again = element('button', { onclick: () => location.reload() }, 'Try again');
    const banner = verdict('bad', 'This page could not be opened', plainly(error));
    banner.role = 'alert';
    document.querySelector('main')?.replaceChildren(banner, element('p', {}, again));
  }
}

/**
 * Calls `refresh` now, and then every few seconds while the page is in view, until it gives
 * `'done'`. Calls never overlap. Only the first call's failure is thrown; later ones are shown until
 * a call succeeds. Resolves to a function that refreshes at once, for use after an action.
 */
export async function keepFresh(refresh: () => Promise<unknown>): Promise<() => Promise<void>> {
  let isDone = (await refresh()) === 'done';
  let last = Promise.resolve();
  const refreshNow = (): Promise<void> => {
    last = last.then(async () => {
      try {
        isDone = (await refresh()) === 'done';
        reportConnection('');
      } catch (error) {
        reportConnection(isConnectionFailure(error) ? OUT_OF_TOUCH : plainly(error));
      }
    });
    return last;
  };
  const tick = async (): Promise<void> => {
    if (!isDone && !document.hidden) await refreshNow();
    setTimeout(tick, REFRESH_MS);
  };
  setTimeout(tick, REFRESH_MS);
  return refreshNow;
}
