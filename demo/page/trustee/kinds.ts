// What the trustee's page must know of each kind of board.
import type { Terms } from 'blindsum/board';
import type { Manifest } from 'blindsum/voting';
import type { BoardWords } from '../shared/progress.js';
import type { Fact } from '../shared/terms.js';

export interface Kind extends BoardWords {
  /** "voter" or "bidder". */
  sender: string;
  publicPage: string;
  /** The application's own part of the terms. */
  facts(terms: Terms): Promise<Fact[]>;
}

const KINDS: Record<string, Kind> = {
  election: {
    ...{ event: 'election', entry: 'ballot', activity: 'Voting', sender: 'voter' },
    publicPage: 'board.html',
    facts: async (terms) => (await import('../election/facts.js')).electionFacts(terms as Manifest),
  },
  auction: {
    ...{ event: 'auction', entry: 'bid', activity: 'Bidding', sender: 'bidder' },
    publicPage: 'lot.html',
    facts: async (terms) => (await import('../auction/facts.js')).auctionFacts(terms),
  },
};

export function kindOf({ kind }: Terms): Kind {
  const known = KINDS[kind];
  if (known) return known;
  throw new Error('This page cannot show these terms. Use the command line to act as a trustee.');
}
