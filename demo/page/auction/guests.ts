// The seller's lists of trustees and bidders, with their links and how far each is.
import { type BoardState, fetchMembership, replaceCredential } from 'blindsum/board';
import { button, confirmed } from '../shared/actions.js';
import { element, isolated } from '../shared/dom.js';
import { fileName } from '../shared/files.js';
import { invitationList } from '../shared/invitations.js';
import { linkTo } from '../shared/links.js';
import { trusteeStandings } from '../shared/progress.js';
import { credentialFrom, newCredential } from '../shared/secrets.js';
import { say } from '../shared/status.js';
import { badge, type Standing } from '../shared/steps.js';
import type { Lot } from './address.js';
import { type Invitee, keepSale, recallSale, type Sale } from './kept.js';

export function trusteeList(
  { board, terms }: Lot,
  { trustees }: Sale,
  state: BoardState,
): HTMLElement {
  if (trustees.length === 0)
    return element(
      'p',
      { className: 'note warn' },
      'Their links are only in the browser that created the auction.',
    );
  const standings = trusteeStandings(terms, state);
  return invitationList(
    trustees.map(({ name, email, secret = '' }, at) => ({
      ...standings[at],
      name,
      email,
      link: linkTo('trustee.html', board.id, secret),
    })),
    {
      subject: `Please be a trustee of “${terms.title}”`,
      text: 'This link lets you hold one part of the key of a sealed-bid auction. It is for you alone.',
      file: fileName(terms.title, 'trustee-links.csv'),
    },
  );
}

export class BidderList {
  readonly #lot: Lot;
  readonly #redraw: () => Promise<void>;
  /** The places on the roll of those who are known to have bid. */
  readonly #haveBid = new Set<number>();
  /** The places of those whose link was replaced in another browser, which alone has the new one. */
  readonly #replaced = new Set<number>();

  constructor(lot: Lot, redraw: () => Promise<void>) {
    [this.#lot, this.#redraw] = [lot, redraw];
  }

  async draw(state: BoardState): Promise<HTMLElement[]> {
    const { board, terms } = this.#lot;
    const { bidders } = await this.#change(async (sale) => {
      for (const [at, bidder] of sale.bidders.entries()) await this.#catchUp(bidder, at, state);
    });
    const rows = bidders.map((bidder, at) => {
      if (this.#replaced.has(at))
        return {
          name: bidder.name,
          secret: undefined,
          state: 'Has a new link',
          tone: undefined,
          controls: [],
        };
      const hasBid = this.#haveBid.has(at);
      const standing: Omit<Standing, 'name'> = hasBid
        ? { state: 'Has bid', tone: 'good' }
        : { state: 'Has not bid' };
      const renew = button('New link', () => this.#renew(bidder.name, at), 'small');
      renew.ariaLabel = `New link for ${bidder.name}`;
      return { ...bidder, ...standing, controls: hasBid ? [] : [renew] };
    });
    const linked = rows.flatMap((row) =>
      row.secret ? { ...row, link: linkTo('lot.html', board.id, row.secret) } : [],
    );
    const unlinked = rows
      .filter(({ secret }) => !secret)
      .map(({ name, state, tone, controls }) =>
        element(
          'li',
          {},
          element('span', {}, isolated(name), ' ', badge(state, tone)),
          ...controls,
        ),
      );
    const letter = {
      subject: `Your invitation to bid for “${terms.title}”`,
      text: 'This link lets you make one sealed bid, and later shows the result. It is for you alone.',
      file: fileName(terms.title, 'bidder-links.csv'),
    };
    return [
      ...(linked.length > 0 ? [invitationList(linked, letter)] : []),
      ...(unlinked.length > 0 ? [element('ul', { className: 'rows' }, ...unlinked)] : []),
    ];
  }

  /** Changes what is kept now, so that a second tab cannot bring back an older credential. */
  #change(work: (sale: Sale) => Promise<void>): Promise<Sale> {
    const { id } = this.#lot.board;
    return navigator.locks.request(`sale/${id}`, async () => {
      const sale = await recallSale(id);
      if (!sale) throw new Error('This browser has forgotten the auction. Open your private link.');
      await work(sale);
      await keepSale(id, sale);
      return sale;
    });
  }

  /** Takes up a new link that the board has accepted, and finds out whether the bidder has bid. */
  async #catchUp(bidder: Invitee, at: number, state: BoardState): Promise<void> {
    const { board } = this.#lot;
    if (bidder.next && (await fetchMembership(board, bidder.next.credential)))
      Object.assign(bidder, bidder.next, { next: undefined });
    const isAllKnown = this.#haveBid.size === state.count && state.replacedCredentials === 0;
    if (isAllKnown || this.#haveBid.has(at)) return;
    const membership = await fetchMembership(board, bidder.credential);
    if (membership?.isRevoked) this.#replaced.add(at);
    else if (membership?.code) this.#haveBid.add(at);
  }

  async #renew(name: string, at: number): Promise<void> {
    const consequence =
      'Their old link stops working. The trustees and the record will show that you replaced it.';
    if (!(await confirmed(`Make a new link for ${name}?`, consequence, 'Make a new link'))) return;
    const { secret, bidders } = await this.#change(async (sale) => {
      (sale.bidders[at] as Invitee).next ??= await newCredential();
    });
    const { credential: lost, next } = bidders[at] as Invitee;
    const credential = next?.credential as string;
    await replaceCredential(this.#lot.board, await credentialFrom(secret), { lost, credential });
    await this.#redraw();
    say(`${name} has a new link. Send it to them.`);
  }
}
