// A link is `page#ID.SECRET`: a board's id, and perhaps a credential. Browsers never send a fragment.
import { element } from './dom.js';
import { moment } from './words.js';

/** The address of another of these pages. */
export const linkTo = (page: string, ...fragment: string[]): string =>
  new URL(`${page}#${fragment.join('.')}`, location.href).href;

/** The parts that `linkTo` put in this page's fragment. */
export const fragmentParts = (): string[] => location.hash.slice(1).split('.').filter(Boolean);

/** Leaves the page. It never resolves, so the action that called it cannot run again meanwhile. */
export function goTo(link: string): Promise<never> {
  location.assign(link);
  return new Promise(() => {});
}

/** A row for each board that was started in this browser, the latest first. */
export function ownLinks<Own extends { title: string; startedAt: number }>(
  boards: Map<string, Own>,
  linkOf: (id: string, own: Own) => string,
): HTMLElement[] {
  return [...boards]
    .sort(([, a], [, b]) => b.startedAt - a.startedAt)
    .map(([id, own]) =>
      element(
        'li',
        {},
        element('a', { href: linkOf(id, own), dir: 'auto' }, own.title),
        element('span', { className: 'hint' }, moment(own.startedAt)),
      ),
    );
}
