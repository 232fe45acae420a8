// "Resuming" in docs/formats/auction-version-1.md.
import type { Application } from './application.js';
import { type AuctionApplication, type Counted, entryOf } from './auction.js';
import { readBid } from './bid.js';
import { fields, list, text } from './json.js';
import { type Key, verificationPointsOf } from './key.js';
import { check, fromBase64, H, header, hex, KIND, type Point, Reader } from './notation.js';
import { readSigned } from './proof.js';

/** The commitments of the deal, from P on. */
type Deal = Point[];

function readDeal({ id, terms }: Key, P: Point, bytes: Buffer): { code: Buffer; deal: Deal } {
  const codeOf = (unsigned: Buffer): Buffer => H('auction/deal', [id, unsigned]);
  const reader = readSigned(bytes, P, codeOf);
  reader.expect(header(KIND.auction, id), 'header');
  const [, ...commitments] = reader.points(terms.threshold);
  reader.take(32 * terms.seats.length);
  reader.end();
  return { code: codeOf(bytes.subarray(0, -97)), deal: [P, ...commitments] };
}

export function resume(auction: AuctionApplication): Application<Counted | Deal> {
  const json = fields(auction.resumes, 'id', 'key', 'codes');
  const id = Buffer.from(text(json.id), 'hex');
  const stored = { id, key: new Reader(fromBase64(json.key)).point() };
  const codes = list(json.codes, 0).map((code) => hex(fromBase64(code)));
  return {
    ...auction,
    minimum: codes.length + 1,
    maximum: codes.length + 1,
    readEntry(key, bytes) {
      if (bytes[3] === KIND.auction) {
        const { code, deal } = readDeal(key, stored.key, bytes);
        return { sender: stored.key, code, sequence: 0n, open: () => deal };
      }
      const bid = readBid(stored, auction.pricing.bits, bytes);
      check(codes.includes(hex(bid.code)), 'the bid is not a stored one');
      return entryOf(bid);
    },
    totals: () => [],
    finish(entries, run) {
      const deal = entries.find((entry) => Array.isArray(entry));
      check(deal && run, 'the list has no deal');
      const verificationPoints = verificationPointsOf(deal, run.key.signers.length);
      run.key = { ...run.key, key: stored.key, verificationPoints };
      const placeOf = ({ bidder }: Counted): number => codes.indexOf(bidder.code);
      const bids = entries.flatMap((entry) => (Array.isArray(entry) ? [] : [entry]));
      bids.sort((a, b) => placeOf(a) - placeOf(b));
      return auction.finish(bids, run);
    },
  };
}
