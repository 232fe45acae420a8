// Checking a published record.
import { explainPrice, verifyAuction } from '../../../auction/index.js';
import { readCode } from '../../../board/fields.js';
import { BlindsumError } from '../../../runtime/errors.js';
import { printLines, writeText } from '../output.js';
import { checkRecordFile } from '../roles/records.js';
import { asVisibleJson } from '../roles/text.js';
import { sourceOf } from '../streams.js';
import { remark } from '../terminal.js';
import { outcomeCsv } from './report.js';

export async function verify(
  path: string | undefined,
  options: { auctionId?: string; code?: string[]; json?: boolean },
): Promise<void> {
  const wanted = (options.code ?? []).map((code) => readCode(code, "A bid's code"));
  const source = sourceOf(path);
  const verified = await checkRecordFile(source, (record, watch) =>
    verifyAuction(record, { ...watch, id: options.auctionId }),
  );
  const { auction, winners, price, reason, bids, trustees, find } = verified;
  const missing = wanted.find((code) => find(code) !== 'counted');
  if (missing)
    throw new BlindsumError(
      'INVALID_RECORD',
      `${source.name} agrees with itself, but no bid with the code ${missing} took part.`,
      'Show its receipt to the seller and the trustees.',
    );

  const { boardId: id, terms } = auction;
  if (options.json) {
    const outcome = { winners, price: price === null ? null : String(price), reason };
    return printLines(asVisibleJson({ id, terms, ...outcome, bids, trustees }));
  }
  await writeText([outcomeCsv(terms, verified)], {});
  remark(`Verified: auction ${id}. Bids: ${bids.length}. ${explainPrice(terms, verified)}`);
}
