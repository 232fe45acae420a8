// Checking a published record.
import { explainPrice, type VerifiedAuction, verifyAuction } from '../../../auction/index.js';
import { readCode } from '../../../board/fields.js';
import { BlindsumError } from '../../../runtime/errors.js';
import type { OutputOptions } from '../options.js';
import { printLines, writeText } from '../output.js';
import type { NetworkOptions } from '../roles/board.js';
import { checkOutput } from '../roles/outputs.js';
import { readReceipts } from '../roles/receipts.js';
import { checkClaims, checkRecordFile, describeTurnout, withRecord } from '../roles/records.js';
import { asVisibleJson } from '../roles/text.js';
import { outcomeCsv } from './report.js';

interface Flags extends NetworkOptions, OutputOptions {
  auctionId?: string;
  code?: string[];
  receipt?: string[];
  json?: boolean;
}

/** The result as the record's last line has it. */
function resultOf({ winners, price, reason, bids }: VerifiedAuction): object {
  return { winners, price: price === null ? null : String(price), reason, count: bids.length };
}

function describeVerified(verified: VerifiedAuction): string[] {
  const { auction, bids } = verified;
  const members = auction.terms.bidders?.map((bidder) => ({ ...bidder, weight: 1 })) ?? null;
  return [
    `auction: ${auction.id}`,
    `bids: ${bids.length}`,
    `reason: ${explainPrice(auction.terms, verified)}`,
    ...describeTurnout(verified, members),
  ];
}

export async function verify(argument: string | undefined, flags: Flags): Promise<void> {
  await checkOutput(flags);
  const held = await readReceipts(flags.receipt);
  const given = [...(flags.code ?? []), ...held.map(({ trackingCode }) => trackingCode)];
  const codes = given.map((code) => readCode(code, "A bid's code"));
  // One that is not signed is as good as its code.
  const receipts = held.filter(({ signature }) => signature !== null);
  const verified = await withRecord(argument, flags, async (source, claims) => {
    const proved = await checkRecordFile(source, (record, watch) =>
      verifyAuction(record, { ...watch, id: flags.auctionId, receipts }),
    );
    checkClaims(claims, { id: proved.auction.boardId, result: resultOf(proved) });
    const missing = codes.find((code) => proved.find(code) !== 'counted');
    if (!missing) return proved;
    const problem = `${source.name} agrees with itself, but no bid with the code ${missing} took part.`;
    throw new BlindsumError(
      'INVALID_RECORD',
      problem,
      'Show its receipt to the seller and the trustees.',
    );
  });
  const { auction, bids, closedAt, objections, statements, replacedMembers } = verified;
  const { id, boardId, terms } = auction;
  if (flags.json) {
    const list = { bids, closedAt, objections, statements, replacedMembers };
    return printLines(asVisibleJson({ id, boardId, terms, ...resultOf(verified), ...list }));
  }
  // The output is the table alone, as that of "rehearse" is.
  console.error(describeVerified(verified).join('\n'));
  await writeText([outcomeCsv(terms, verified)], {});
}
