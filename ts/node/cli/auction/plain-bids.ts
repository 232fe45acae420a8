// The plain bids of a rehearsal: rows of auction, bidder and amount, in any order.
import { MAX_BIDS } from '../../../auction/pricing.js';
import { asSeen, nameKey } from '../../../board/fields.js';
import { asCount } from '../../../runtime/arguments.js';
import { invalid, withPlace } from '../../../runtime/errors.js';
import type { Source } from '../../text.js';
import { checkAmount, type TermFlags } from './inputs.js';
import { readColumns } from './table.js';

export interface Lot {
  name: string;
  row: number;
  /** The bids in the order of the file, keyed by each bidder's `nameKey`. */
  bids: Map<string, { bidder: string; amount: bigint; row: number }>;
}

export interface BidOptions extends TermFlags {
  allowZero?: boolean;
}

const COLUMNS = { texts: ['auction', 'bidder'], amounts: ['amount'] };
const MAX_ROWS = 1_000_000;
/** A long number that a spreadsheet has rounded, after which different ones look alike. */
const ROUNDED = /^\d([.,]\d+)?E\+\d+$/;

/** Reads the auctions, in the order of their first rows. */
export async function readPlainBids(source: Source, options: BidOptions): Promise<Lot[]> {
  const lots = new Map<string, Lot>();
  let count = 0;
  for await (const { number: row, texts, amounts } of readColumns(source, COLUMNS, options)) {
    const [name = '', bidder = ''] = texts;
    const key = nameKey(name).replace(/\.$/, '');
    const lot = lots.get(key) ?? { name, row, bids: new Map() };
    lots.set(key, lot);
    await withPlace(`${source.name}, row ${row}`, () => {
      if (texts.some((text) => ROUNDED.test(text))) {
        const problem = 'A spreadsheet has rounded the number of this auction or bidder.';
        throw invalid(problem, 'Save that column as text.');
      }
      if (asSeen(lot.name) !== asSeen(name))
        throw invalid(
          `This auction differs from that of row ${lot.row} only in the case or form of its letters, or a final period.`,
          'Spell them alike, or tell them apart.',
        );
      const earlier = lot.bids.get(nameKey(bidder));
      if (earlier) {
        const problem = `This bidder has bid in this auction in row ${earlier.row}.`;
        throw invalid(problem, 'Keep one bid for each bidder.');
      }
      const amount = checkAmount(amounts[0] as bigint, options);
      if (amount === 0n && options.lowest && !options.allowZero) {
        const problem =
          'This bid is zero, which often stands for no bid, and under --lowest it would win.';
        throw invalid(problem, 'Remove the row, or if it is a bid, pass --allow-zero.');
      }
      lot.bids.set(nameKey(bidder), { bidder, amount, row });
      asCount(lot.bids.size, 'The number of bids in one auction', 1, MAX_BIDS);
      asCount(++count, 'The number of bids', 1, MAX_ROWS);
    });
  }
  if (lots.size > 0) return [...lots.values()];
  throw invalid(`${source.name} has no bids below its header.`, 'Add a row for each.');
}
