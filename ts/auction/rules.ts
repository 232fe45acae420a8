// What a board needs to know of bids: how to check one, and what the trustees do with them all.
import type { Count, Rules, Sent } from '../board/application.js';
import { toHex } from '../core/text.js';
import { pageSize } from '../proofs/sigma/verifier.js';
import type { Run } from '../threshold/joint/run.js';
import { type Bid, type BidSpec, checkSeals, readBid } from './bid.js';
import { type AuctionResult, type ListedBid, resultOf } from './outcome.js';
import type { Pricing } from './pricing.js';
import type { Settlement } from './settlement.js';
import { maxTicketBytes } from './ticket.js';

export interface BidRules extends Rules<Bid> {
  spec: BidSpec;
}

/** The bids that count. Of each it keeps the bidder and the ciphertexts, and not the proof. */
export class BidCount implements Count<Bid, Settlement> {
  readonly bids: ListedBid[] = [];
  readonly #ciphertexts: Uint8Array[] = [];
  readonly #terms: Pricing;
  readonly #spec: BidSpec;

  constructor(terms: Pricing, spec: BidSpec) {
    this.#terms = terms;
    this.#spec = spec;
  }

  async add(batch: readonly Sent<Bid>[]): Promise<void> {
    for (const sent of batch) this.put(this.bids.length, sent);
  }

  protected put(place: number, { submission: { bidder, code, seal }, sender }: Sent<Bid>): void {
    const name = sender.name ?? bidder.name;
    this.bids[place] = { place, name, credential: bidder.credential, code: toHex(code) };
    this.#ciphertexts[place] = new Uint8Array(seal.subarray(0, this.#spec.ciphertextBytes));
  }

  totals(): { ciphertexts: Uint8Array[]; max: number } {
    return { ciphertexts: [], max: 0 };
  }

  async joint(run: Run): Promise<Settlement> {
    // A bidder needs none of that code.
    const { settle } = await import('./settlement.js');
    return settle(run, this.#terms, this.#ciphertexts);
  }

  result(_: readonly number[], settlement: Settlement | undefined): AuctionResult {
    return resultOf(this.#terms, this.bids, settlement as Settlement);
  }
}

export function bidRulesOf(terms: Pricing, spec: BidSpec): BidRules {
  return {
    spec,
    maxBytes: maxTicketBytes(spec.algebra) + spec.sealBytes,
    batchSize: pageSize(spec.rules),
    read: (bytes) => readBid(spec, bytes),
    digestOf: ({ code }) => code,
    checkProofs: (batch, { activity }) =>
      checkSeals(
        spec,
        batch.map(({ submission }) => submission),
        activity,
      ),
    startCount: () => new BidCount(terms, spec),
  };
}
