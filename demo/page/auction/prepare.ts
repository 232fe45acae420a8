// Turns a seller's plan into terms, for review and then for the board.
import { createTerms } from 'blindsum/auction';
import { publish } from 'blindsum/board';
import { host, useSmallestBuild } from '../shared/board.js';
import { element } from '../shared/dom.js';
import type { Person } from '../shared/people.js';
import { newCredential } from '../shared/secrets.js';
import { termsInFull } from '../shared/terms.js';
import { consequencesOf } from '../shared/trustees-field.js';
import type { Plan } from './draft.js';
import { auctionFacts } from './facts.js';
import { type Invitee, keepSale } from './kept.js';

export interface Prepared {
  review: HTMLElement[];
  /** Gives the board's id. After a failure it can be called again, and makes no second auction. */
  create(): Promise<string>;
}

const invite = (people: Person[]): Promise<Invitee[]> =>
  Promise.all(people.map(async ({ name, email }) => ({ name, email, ...(await newCredential()) })));

export async function prepare(plan: Plan): Promise<Prepared> {
  useSmallestBuild();
  const server = host();
  const seller = await newCredential();
  const [bidders, trustees] = [
    await invite(plan.bidders ?? []),
    await invite(plan.trustees.people),
  ];
  const terms = await createTerms({
    ...plan,
    organiser: seller.credential,
    board: await server.credential(),
    bidders: plan.bidders && bidders.map(({ name, credential }) => ({ name, credential })),
    trustees: trustees.map(({ credential }) => credential),
    trusteeNames: trustees.map(({ name }) => name),
    threshold: plan.trustees.threshold,
  });
  const consequences = consequencesOf(plan.trustees, 'bid').map((text) => element('p', {}, text));
  return {
    review: [
      termsInFull(terms, auctionFacts(terms), plan.bidders, 'bidder'),
      element('div', { className: 'note' }, ...consequences),
    ],
    async create() {
      if (plan.closesAt && plan.closesAt.getTime() <= Date.now())
        throw new Error('The closing time has passed. Go back and choose a later one.');
      const { id } = await publish(server, terms);
      const { title } = terms;
      await keepSale(id, {
        title,
        startedAt: Date.now(),
        secret: seller.secret,
        trustees,
        bidders,
      });
      return id;
    },
  };
}
