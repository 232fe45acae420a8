// The bids that count, in the order in which they came, and one for each bidder.
import { Transcript } from '../proofs/transcript.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { AuctionSpec } from './auction.js';
import { MAX_BIDS, nameKey } from './terms.js';
import type { Bidder, Ticket } from './ticket.js';

/** A bid's entry in the list. It shows nothing of the amount. */
export interface ListedBid extends Bidder {
  /** The bid's place in the list, from 0. Among equal bids, the lowest place wins. */
  place: number;
  /** The `code` that `sealBid` gave the bidder. */
  code: string;
}

export class BidList {
  readonly tickets: Ticket[] = [];
  readonly #spec: AuctionSpec;
  readonly #places = new Map<string, number>();
  readonly #credentials = new Set<string>();
  readonly #names = new Set<string>();

  constructor(spec: AuctionSpec) {
    this.#spec = spec;
  }

  /** The place of this very bid, if it is in the list already. */
  placeOf({ code }: Ticket): number | undefined {
    return this.#places.get(code);
  }

  refusalOf({ credential, name }: Ticket): BlindsumError | undefined {
    if (this.#credentials.has(credential))
      return new BlindsumError(
        'DUPLICATE_BID',
        'This bidder has bid already, and that bid stands.',
      );
    if (this.#names.has(nameKey(name))) {
      const problem = 'There is a bid under this name already.';
      return new BlindsumError('DUPLICATE_BID', problem, 'If it is not yours, choose another.');
    }
    if (this.tickets.length < MAX_BIDS) return undefined;
    return new BlindsumError('LIMIT_EXCEEDED', `An auction takes ${MAX_BIDS} bids at most.`);
  }

  /** Adds a bid and gives its place, or throws its refusal. */
  add(ticket: Ticket): number {
    const refusal = this.refusalOf(ticket);
    if (refusal) throw refusal;
    this.#places.set(ticket.code, this.tickets.length);
    this.#credentials.add(ticket.credential);
    this.#names.add(nameKey(ticket.name));
    return this.tickets.push(ticket) - 1;
  }

  entryAt(place: number): ListedBid {
    const { name, credential, code } = this.tickets[place] as Ticket;
    return { place, name, credential, code };
  }

  entries(count = this.tickets.length): ListedBid[] {
    return Array.from({ length: count }, (_, place) => this.entryAt(place));
  }

  /** The hash of the auction, and of every bid in order. */
  id(): Bytes {
    const { algebra, id } = this.#spec;
    const digests = this.tickets.map(({ digest }) => digest);
    return Transcript.hash(algebra, 'auction/list', [id, ...digests]);
  }
}
