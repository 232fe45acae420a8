// docs/formats/auction.md: an auction as an application of the record. One that resumes a stored
// auction is in resumed-auction.ts.
import type { Application, Entry } from './application.js';
import { type Bid, checkName, nameKey, readBid } from './bid.js';
import type { Vector } from './joint.js';
import { fields, flag, text, whole } from './json.js';
import { at, check, hex } from './notation.js';
import type { Run } from './run.js';
import { type Pricing, type Settlement, settle } from './settlement.js';
import type { Terms } from './terms.js';

/** A bid that counts. */
export interface Counted {
  readonly bidder: { readonly name: string; readonly credential: string; readonly code: string };
  readonly ciphertexts: Vector;
}

export interface AuctionApplication extends Application<Counted> {
  readonly pricing: Pricing;
  readonly resumes: unknown;
}

function readPricing(json: Record<keyof Pricing, unknown>): Pricing {
  const [rule, bits] = [text(json.rule), whole(json.bits, 1, 40)];
  check(['first-price', 'second-price', 'uniform-price'].includes(rule), 'the rule is unknown');
  const reserve = json.reserve === null ? undefined : BigInt(text(json.reserve));
  check(
    reserve === undefined || String(BigInt.asUintN(bits, reserve)) === json.reserve,
    'the reserve is no amount',
  );
  const units = whole(json.units, 1, rule === 'uniform-price' ? 1_000_000 : 1);
  return { rule, lowest: flag(json.lowest), units, bits, reserve };
}

function reasonFor(pricing: Pricing, count: number, { price, winners }: Settlement): string {
  if (count === 0) return 'no-bids';
  if (winners.length === 0) return 'reserve-not-met';
  if (pricing.rule === 'first-price') return 'winning-bid';
  if (price === pricing.reserve) return 'reserve';
  if (count <= pricing.units) return 'no-losing-bid';
  return winners.some(({ isAtPrice }) => isAtPrice) ? 'tie' : 'losing-bid';
}

export function entryOf({ sender, credential, name, code, open }: Bid): Entry<Counted> {
  return {
    ...{ sender, code, sequence: 0n },
    ...(name !== '' && { name: nameKey(name) }),
    open: (member) => ({
      bidder: { name: member.name ?? name, credential, code: hex(code) },
      ciphertexts: open(),
    }),
  };
}

export function readAuction({ roll }: Terms, own: object): AuctionApplication {
  const json = fields(
    own,
    ...(['rule', 'lowest', 'units', 'bits', 'reserve'] as const),
    ...(['decimals', 'currency', 'mayCloseEarly', 'resumes'] as const),
  );
  const pricing = readPricing(json);
  whole(json.decimals, 0, 18);
  check(json.currency === '' || text(json.currency).length <= 16, 'the currency is too long');
  check(!roll || (roll.maxWeight === 1 && roll.maxBudget === 0), 'a bidder has a weight or budget');
  return {
    pricing,
    resumes: json.resumes,
    entryType: 'bid',
    minimum: 0,
    maximum: 10_000,
    replace: false,
    earlyClose: flag(json.mayCloseEarly),
    hasRun: true,
    readEntry(key, bytes) {
      const bid = readBid(key, pricing.bits, bytes);
      if (roll) check(bid.name === '', 'an invited bidder gives a name');
      else checkName(bid.name);
      return entryOf(bid);
    },
    totals: () => [],
    finish(bids, run) {
      const amounts = bids.map(({ ciphertexts }) => ciphertexts);
      const settlement = settle(run as Run, pricing, amounts);
      return () => ({
        winners: settlement.winners.map((one) => ({ ...one, ...at(bids, one.place).bidder })),
        price: settlement.price?.toString() ?? null,
        reason: reasonFor(pricing, bids.length, settlement),
        count: bids.length,
      });
    },
  };
}
