// An auction whose key has been made: all that a bidder needs, and all public.
import { disclosuresOf } from '../board/disclosures.js';
import { type BoardLink, openingAt } from '../board/link.js';
import { type KeyJson, keyJsonOf, type Opening, readKeyJson } from '../board/opening.js';
import { toHex } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions, type Cancellable } from '../runtime/activity.js';
import { checkOptions, copyFields, wrongType } from '../runtime/arguments.js';
import { type AuctionTerms, type CheckedAuction, checkTerms, onlyAuctions } from './terms.js';

/** What `JSON.stringify` makes of an auction. Messages are in base64. */
export interface AuctionJson extends KeyJson {
  /** Its terms. */
  terms: AuctionTerms;
}

/** An auction's terms with its trustees' key: all that a bidder needs but a credential. */
export class Auction {
  /**
   * The hash of the terms and the key, in hex. Anyone can make an auction that looks like this one,
   * so bidders and verifiers compare it with the one that a trustee has announced.
   */
  readonly id: string;
  /** The hash of the terms, in hex, by which a server knows the auction. */
  readonly boardId: string;
  /** Its terms, with the defaults filled in. */
  readonly terms: AuctionTerms;
  /** What a bidder must be told, as sentences: above all, who could open their bid. */
  readonly disclosures: readonly string[];
  readonly #opening: Opening;

  /** Auctions come from `fetch`, `fromJSON` and `verifyAuction`. */
  constructor(opening: Opening) {
    const { id, terms } = opening;
    this.id = toHex(id);
    this.boardId = toHex(terms.id);
    this.terms = (terms as CheckedAuction).whole;
    this.disclosures = Object.freeze(disclosuresOf(terms, this.id));
    this.#opening = opening;
  }

  /** The auction on a board, checked against the board's id. Its trustees must have made its key. */
  static async fetch(board: BoardLink, options: Cancellable = {}): Promise<Auction> {
    checkOptions(options, ['signal']);
    return new Auction(await openingAt(board, onlyAuctions, options));
  }

  /** Reads what `toJSON` gave, and checks the terms, the trustees' messages and the id. */
  static async fromJSON(json: AuctionJson, options: CallOptions = {}): Promise<Auction> {
    checkOptions(options, CALL_OPTIONS);
    if (typeof json !== 'object' || json === null)
      throw wrongType('The auction', 'parsed JSON', json);
    return Activity.run(options, async (activity) => {
      const given = { ...json, ...copyFields(json, ['id', 'joins', 'deals', 'confirmations']) };
      // The terms have the version, and a later one may bring other fields.
      const checked = await checkTerms(json.terms);
      checkOptions(given, ['id', 'terms', 'joins', 'deals', 'confirmations']);
      return new Auction(await readKeyJson(checked, given, activity));
    });
  }

  /** Plain data, for `fromJSON`. `JSON.stringify` calls it. */
  toJSON(): AuctionJson {
    const { id, ...messages } = keyJsonOf(this.#opening);
    return { id, terms: this.terms, ...messages };
  }

  /** @internal */
  static openingOf(auction: unknown): Opening {
    if (auction instanceof Auction) return auction.#opening;
    throw wrongType('The auction', 'an Auction, from Auction.fetch or fromJSON', auction);
  }
}
