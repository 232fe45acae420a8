// Opens an auction that version 1 stored, and moves an unsettled one onto a board.
import { readCode } from '../../board/fields.js';
import { asLog, type BallotLog } from '../../board/log.js';
import { headerOf } from '../../board/submission.js';
import { TERMS_FIELDS, type TermsInput } from '../../board/terms.js';
import { concatenateAll, sameBytes, startsWith } from '../../core/bytes.js';
import { withJson } from '../../core/json.js';
import type { KeySource } from '../../core/key-source.js';
import type { SecretKey } from '../../core/secret-key.js';
import { fromHex, fromText, toHex, toText } from '../../core/text.js';
import { openPoint } from '../../group/key-point.js';
import type { Scalar } from '../../group/scalars.js';
import { verifySignatures } from '../../proofs/sigma/schnorr.js';
import { Activity } from '../../runtime/activity.js';
import {
  type Bytes,
  checkOptions,
  copyFields,
  isBytes,
  wrongType,
} from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { TrusteeStore } from '../../threshold/store.js';
import { Auction } from '../auction.js';
import { type Bid, type BidSpec, bidSpecOf, checkSeals, readBid } from '../bid.js';
import type { ListedBid } from '../outcome.js';
import { PRICING_FIELDS } from '../pricing.js';
import { type AuctionTerms, buildTerms } from '../terms.js';
import {
  HolderNotes,
  listIdOf,
  openingOf,
  readVersion1,
  type StoredTerms,
  type Version1,
} from './format.js';

/** A stored box of bids. */
export interface StoredBox {
  /** Whether it was closed. */
  state: 'open' | 'closed';
  /** Its bids, in order. */
  bids: ListedBid[];
  /** The hash of the bids, in hex. */
  listId: string;
  /** The bytes of each bid, to `send` to the board that resumes the auction. */
  entries: Bytes[];
}

/** What a stored auction's two parties opened. Nothing proves it. */
export interface StoredOutcome {
  /** The winning bids, in the order of the list. */
  winners: ListedBid[];
  /** What each winner pays, or is paid. Null if nobody wins. */
  price: bigint | null;
}

/** The options of a stored auction's `dealKey`. */
export interface DealKeyOptions {
  /** The key holder's store, which keeps it to one list of bids. */
  store: TrusteeStore;
  /** The new auction's `id`, as its trustees announce it. Anyone can make a board that looks like it. */
  auctionId: string;
  /** Refuses any list but this one, such as the one that was published at the close. */
  listId?: string | undefined;
}

const damaged = (fault: string, cause?: unknown): BlindsumError =>
  new BlindsumError('INVALID_RECORD', `The box's log ${fault}`, {
    hint: "Check that it is this auction's, or restore it from a copy.",
    cause,
  });

const mismatch = (problem: string, hint: string): BlindsumError =>
  new BlindsumError('KEY_MISMATCH', problem, hint);

/** An auction under one holder's key, as version 1 stored it. */
export class StoredAuction {
  /** The hash of its terms and its key, in hex. */
  readonly id: string;
  /** Its terms. */
  readonly terms: StoredTerms;
  readonly #auction: Version1;
  readonly #spec: BidSpec;

  private constructor(auction: Version1) {
    this.id = toHex(auction.id);
    this.terms = auction.terms;
    this.#auction = auction;
    const key = openPoint(auction.algebra.module, auction.key);
    this.#spec = bidSpecOf({ ...auction, key }, auction.terms.bits, true);
  }

  /** Takes the bytes of a stored auction, or their text. */
  static async import(source: KeySource): Promise<StoredAuction> {
    return new StoredAuction(await readVersion1(source));
  }

  /** Reads the log of its box, and checks each bid's signature. It changes nothing. */
  async readBox(log: BallotLog): Promise<StoredBox> {
    const { algebra, id } = this.#auction;
    const spec = this.#spec;
    const header = headerOf(algebra, 'auction', id);
    const bids: Bid[] = [];
    const seen = new Set<string | undefined>();
    let mark: Uint8Array | undefined;
    for await (const entry of asLog(log).read()) {
      if (isBytes(entry) && startsWith(entry, header)) {
        mark = entry;
        break;
      }
      let bid: Bid;
      try {
        bid = readBid(spec, entry);
      } catch (error) {
        if (error instanceof BlindsumError && error.code === 'UNSUPPORTED_VERSION') throw error;
        throw damaged(`has a damaged entry after bid ${bids.length}.`, error);
      }
      // A write that failed and was made again leaves a bidder in the log twice.
      const keys = [`credential ${bid.bidder.credential}`, `name ${bid.name}`];
      if (keys.some((one) => seen.has(one))) continue;
      for (const one of keys) seen.add(one);
      bids.push(bid);
    }
    const signed = bids.map(({ code, point, signature }) => ({ digest: code, point, signature }));
    const holds = await Activity.run({}, (activity) => verifySignatures(algebra, signed, activity));
    if (holds.includes(false)) throw damaged(`has damaged bid ${holds.indexOf(false) + 1}.`);
    const listId = listIdOf(
      this.#auction,
      bids.map(({ code }) => code),
    );
    if (mark && !sameBytes(mark, concatenateAll([header, listId])))
      throw damaged('no longer has the bids that it took.');
    return {
      state: mark ? 'closed' : 'open',
      bids: bids.map(({ bidder, code }, place) => ({ place, ...bidder, code: toHex(code) })),
      listId: toHex(listId),
      entries: bids.map(({ bytes }) => new Uint8Array(bytes)),
    };
  }

  /** The outcome in the key holder's store, or `undefined` if the auction was never settled. */
  async readOutcome(log: BallotLog, store: TrusteeStore): Promise<StoredOutcome | undefined> {
    const notes = new HolderNotes(store, this.#auction);
    const [{ bids, listId }, opening] = [await this.readBox(log), await notes.recall('outcome')];
    if (!opening) return undefined;
    if (toHex((await notes.recall('list')) ?? new Uint8Array()) !== listId)
      throw mismatch(
        'The key holder settled another list than this box has.',
        'Use the box that has it.',
      );
    const { price, places } = openingOf(this.terms, bids.length, opening);
    return withJson({ winners: places.map((place) => bids[place] as ListedBid), price });
  }

  /** The terms of a board that finishes this auction with the bids in its box, and no others. */
  async resume(
    log: BallotLog,
    input: Omit<TermsInput, 'title' | 'closesAt'>,
  ): Promise<AuctionTerms> {
    const fields = TERMS_FIELDS.filter((name) => name !== 'title' && name !== 'closesAt');
    checkOptions(input, fields);
    const { bidders: _, ...own } = this.terms;
    const given = { ...copyFields(input, fields), ...own } as Parameters<typeof buildTerms>[0];
    const { bids, entries } = await this.readBox(log);
    await this.#checkBids(entries.map((entry) => readBid(this.#spec, entry)));
    const codes = bids.map(({ code }) => toText(fromHex(code)));
    const resumes = { id: this.id, key: toText(this.#auction.key), codes };
    return (await buildTerms(given, { resumes })).whole;
  }

  /**
   * The key holder's step: it shares the key among the trustees of the board that resumes this
   * auction. `send` the result to that board, and destroy the key before the bids go there.
   */
  async dealKey(resumed: Auction, secretKey: SecretKey, options: DealKeyOptions): Promise<Bytes> {
    checkOptions(options, ['store', 'auctionId', 'listId']);
    const opening = Auction.openingOf(resumed);
    if (readCode(options.auctionId, 'auctionId') !== resumed.id)
      throw mismatch('That board has another key than its trustees announced.', 'Do not deal.');
    const { key } = this.#auction;
    const notes = new HolderNotes(options.store, this.#auction);
    const { resumes } = resumed.terms;
    const isSame = PRICING_FIELDS.every((name) => resumed.terms[name] === this.terms[name]);
    if (resumes?.id !== this.id || resumes.key !== toText(key) || !isSame)
      throw mismatch(
        'That board does not resume this auction on its terms.',
        'Check where it came from.',
      );
    const listId = listIdOf(this.#auction, resumes.codes.map(fromText));
    if (options.listId !== undefined && readCode(options.listId, 'listId') !== toHex(listId))
      throw mismatch(
        `That board has another list, whose id is ${toHex(listId)}.`,
        'Compare their bids.',
      );

    const secret = this.#secretOf(secretKey);
    try {
      if (await notes.recall('outcome'))
        throw new BlindsumError(
          'WRONG_STATE',
          'This auction is settled.',
          'Read its stored outcome.',
        );
      const pinned = await notes.pinList(listId);
      if (!sameBytes(pinned, listId)) {
        const problem = `The key holder has agreed to the list ${toHex(pinned)}, and settles no other.`;
        throw new BlindsumError('WRONG_STATE', problem, 'Resume from the box that has it.');
      }
      const { writeDeal } = await import('./dealt-key.js');
      return await Activity.run({}, (activity) =>
        writeDeal(opening, { secret, point: key }, activity),
      );
    } finally {
      secret.fill(0);
    }
  }

  /** The board must take every bid that its terms name, so none may be one that it would refuse. */
  async #checkBids(bids: Bid[]): Promise<void> {
    const { bidders } = this.terms;
    const names = bidders && new Map(bidders.map(({ credential, name }) => [credential, name]));
    const findings = await Activity.run({}, (activity) => checkSeals(this.#spec, bids, activity));
    const bad = bids.findIndex(
      ({ bidder }, at) =>
        findings[at]?.error || (names && names.get(bidder.credential) !== bidder.name),
    );
    if (bad >= 0)
      throw damaged(`has bid ${bad + 1}, whose proof fails or whose bidder is not listed.`);
  }

  #secretOf(secretKey: SecretKey): Scalar {
    if (typeof secretKey?.components !== 'function')
      throw wrongType('The secret key', 'a SecretKey', secretKey);
    const { algebra, key } = this.#auction;
    const { publicKey } = secretKey;
    const { point } = publicKey.components() as { point?: unknown };
    if (publicKey.scheme !== 'elgamal' || !isBytes(point) || !sameBytes(point, key))
      throw mismatch("The auction is under another key than the key holder's.", 'Use that one.');
    const { scalar } = secretKey.components() as { scalar: Uint8Array };
    const secret = algebra.scalars.decode(scalar) as Scalar;
    scalar.fill(0);
    return secret;
  }
}
