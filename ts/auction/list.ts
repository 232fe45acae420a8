// The bids that count, in the order in which they came, and one for each bidder.
import { Transcript } from '../proofs/transcript.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Setting } from './auction.js';
import { MAX_BIDS, nameKey } from './terms.js';
import type { Bidder, Ticket } from './ticket.js';

/** A bid's entry in the list. It shows nothing of the amount. */
export interface ListedBid extends Bidder {
  /** From 0. Of equal bids, the one with the lower place wins. */
  place: number;
  /** The `code` that `sealBid` gave the bidder. */
  code: string;
}

export class BidList {
  readonly tickets: Ticket[] = [];
  readonly #setting: Setting;
  readonly #places = new Map<string, number>();
  readonly #credentials = new Set<string>();
  readonly #names = new Set<string>();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  /** The place of this very bid. */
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
      const reason = 'There is a bid under this name already. If it is not yours, choose another.';
      return new BlindsumError('DUPLICATE_BID', reason);
    }
    if (this.tickets.length < MAX_BIDS) return undefined;
    return new BlindsumError('LIMIT_EXCEEDED', `An auction takes ${MAX_BIDS} bids at most.`);
  }

  /** Gives the bid's place. */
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
  id(): Uint8Array {
    const { algebra, id } = this.#setting;
    return Transcript.hash(algebra, 'auction/list', [
      id,
      ...this.tickets.map(({ digest }) => digest),
    ]);
  }
}
