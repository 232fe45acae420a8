// A board that finishes an auction of version 1. Its terms name the stored bids, which keep their
// first id and key. Its one other entry is the deal by which the key's holder shares that key.
import type { BoardKey, Finding, Sent, Submission } from '../../board/application.js';
import { asText, readCode } from '../../board/fields.js';
import { headerOf } from '../../board/submission.js';
import { startsWith } from '../../core/bytes.js';
import { decodeText, fromHex, fromText, toText } from '../../core/text.js';
import { openPoint } from '../../group/key-point.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { asCount, asList, checkOptions, isBytes } from '../../runtime/arguments.js';
import { invalid, phrase } from '../../runtime/errors.js';
import type { Run } from '../../threshold/joint/run.js';
import { type Bid, bidSpecOf } from '../bid.js';
import { MAX_BIDS, type Pricing } from '../pricing.js';
import { BidCount, type BidRules, bidRulesOf } from '../rules.js';
import type { Settlement } from '../settlement.js';
import { invalidBid } from '../ticket.js';
import { checkDeal, type KeyDeal, readDeal } from './deal.js';

/** What the terms of a resumed auction say of the stored one. */
export interface Resumption {
  /** Its id, in hex. */
  readonly id: string;
  /** The point of its public key, in base64. */
  readonly key: string;
  /** The code of each of its bids, in base64 and in their order. */
  readonly codes: readonly string[];
}

export function readResumption(algebra: PrimeOrderGroup, given: Resumption): Resumption {
  checkOptions(given, ['id', 'key', 'codes']);
  const key = decodeText(given.key, 'The stored key', 'INVALID_KEY');
  if (key.length !== algebra.pointBytes || !algebra.isKey(key))
    throw invalid(phrase`${['resumes', 'key']} is not a public key.`);
  const codes = asList(given.codes, 'codes').map((code) => asText(code, ['resumes', 'codes'], 44));
  asCount(codes.length, 'The number of stored bids', 0, MAX_BIDS);
  const id = readCode(given.id, ['resumes', 'id']);
  return Object.freeze({ id, key: toText(key), codes: Object.freeze(codes) });
}

const isDeal = (submission: Submission): submission is KeyDeal => 'commitments' in submission;

export function resumedRulesOf(terms: Pricing, stored: Resumption, board: BoardKey): BidRules {
  const { algebra } = board;
  const key = openPoint(algebra.module, fromText(stored.key));
  const bids = bidRulesOf(
    terms,
    bidSpecOf({ algebra, id: fromHex(stored.id), key }, terms.bits, true),
  );
  const places = new Map(stored.codes.map((code, place) => [code, place]));
  const dealHeader = headerOf(algebra, 'auction', board.id);

  /** Its bids are in their stored order, in whichever order the board took them. */
  class ResumedCount extends BidCount {
    #deal: KeyDeal | undefined;

    override async add(batch: readonly Sent<Bid>[]): Promise<void> {
      for (const sent of batch) {
        const entry: Submission = sent.submission;
        if (isDeal(entry)) this.#deal = entry;
        else this.put(places.get(toText(entry.code)) as number, sent);
      }
    }

    override async joint(run: Run): Promise<Settlement> {
      const { underDealtKey } = await import('./dealt-key.js');
      return super.joint(await underDealtKey(run, board.id, this.#deal as KeyDeal));
    }
  }

  function read(bytes: Uint8Array): Submission {
    if (isBytes(bytes) && startsWith(bytes, dealHeader)) return readDeal(board, key.point, bytes);
    const bid = bids.read(bytes);
    if (places.has(toText(bid.code))) return bid;
    throw invalidBid('is not one of the stored bids that this auction finishes.');
  }

  return {
    ...bids,
    read: read as BidRules['read'],
    async checkProofs(batch, checking) {
      const sealed = batch.filter(({ submission }) => !isDeal(submission));
      const findings = (await bids.checkProofs(sealed, checking)).values();
      return Promise.all(
        batch.map(({ submission }: Sent) =>
          isDeal(submission)
            ? checkDeal(algebra, submission, checking.activity)
            : (findings.next().value as Finding),
        ),
      );
    },
    startCount: () => new ResumedCount(terms, bids.spec),
  };
}
