// Starting an auction's board, and saying what one is.
import { Auction, type AuctionTerms, createTerms } from '../../../auction/index.js';
import { MAX_BIDS } from '../../../auction/pricing.js';
import { onlyAuctions } from '../../../auction/terms.js';
import { termsAt } from '../../../board/link.js';
import type { TermsInput } from '../../../board/terms.js';
import { asCount } from '../../../runtime/arguments.js';
import { BlindsumError, formatPath, invalid } from '../../../runtime/errors.js';
import type { CsvRow } from '../../csv/cells.js';
import type { CsvOptions } from '../../csv/options.js';
import { printLines } from '../output.js';
import { type BoxOptions, type NetworkOptions, withBoard } from '../roles/board.js';
import { checkPublishable } from '../roles/files.js';
import { publishTo, withReceiptKey } from '../roles/host.js';
import { readObject, readTrustees } from '../roles/objects.js';
import { describeDisclosures, describeTerms } from '../roles/terms.js';
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';
import { pricingOf, type TermFlags } from './inputs.js';
import { readColumns } from './table.js';

/** Who runs a new board. */
export interface PartyFlags extends BoxOptions {
  organiser: string;
  trustees: string[];
  trusteeNames?: string[];
  threshold: number;
  complaintSeconds?: number;
}

interface CreateFlags extends PartyFlags, TermFlags {
  title: string;
  description?: string;
  currency?: string;
  bidders?: string;
  closesAt?: string;
  mayCloseEarly?: boolean;
}

/** Publishes the terms that `termsOf` makes for these parties, and prints the board's address. */
export async function startBoard(
  flags: PartyFlags,
  termsOf: (parties: Omit<TermsInput, 'title' | 'closesAt'>) => Promise<AuctionTerms>,
): Promise<void> {
  const { box, threshold, complaintSeconds } = flags;
  const trusteeNames = flags.trusteeNames?.map((name) => checkPublishable(name, '--trustee-names'));
  const trustees = await readTrustees(flags.trustees);
  const organiser = await readObject(flags.organiser, 'public credential');
  await withReceiptKey(box, flags, async (board) => {
    const terms = await termsOf({
      organiser,
      board,
      trustees,
      trusteeNames,
      threshold,
      complaintSeconds,
    });
    await publishTo(box, terms, flags, ({ name }) => printLines(name));
  });
}

async function readBidders(path: string, options: CsvOptions): Promise<CsvRow[]> {
  const columns = { texts: ['name', 'credential'], amounts: [] };
  const lines: CsvRow[] = [];
  for await (const line of readColumns(sourceOf(path), columns, options))
    asCount(lines.push(line), 'The number of bidders', 1, MAX_BIDS);
  if (lines.length > 0) return lines;
  throw invalid(`${path} has no bidders below its header.`, 'Add a row for each.');
}

/** Calls each bidder in a failure by its row of the file. */
function byRows(error: unknown, file: string | undefined, lines: CsvRow[] | null): unknown {
  if (!(error instanceof BlindsumError) || error.path?.[0] !== 'bidders') return error;
  return error.renamed((path) => {
    const line = path[0] === 'bidders' && lines?.[Number(path[1])];
    return line ? `${file}, row ${line.number}` : formatPath(path);
  });
}

export async function create(flags: CreateFlags): Promise<void> {
  const { description = '', currency, closesAt, mayCloseEarly } = flags;
  if (closesAt !== undefined && Date.parse(closesAt) <= Date.now())
    throw invalid('--closes-at has passed.', 'Give a later time, like 2030-05-01T18:00+02:00.');
  const lines = flags.bidders === undefined ? null : await readBidders(flags.bidders, flags);
  const lot = {
    ...(await pricingOf(flags)),
    ...{ currency, closesAt, mayCloseEarly },
    title: checkPublishable(flags.title, '--title'),
    description: checkPublishable(description, '--description'),
    bidders: lines?.map(({ texts: [name = '', credential = ''] }) => ({
      name: checkPublishable(name, "A bidder's name"),
      credential,
    })),
  };
  await startBoard(flags, (parties) =>
    createTerms({ ...lot, ...parties }).catch((error) =>
      Promise.reject(byRows(error, flags.bidders, lines)),
    ),
  );
}

export function show(argument: string, options: NetworkOptions): Promise<void> {
  return withBoard(argument, options, async ({ link }) => {
    const { json } = await termsAt(link, onlyAuctions, { signal });
    const auction = (await link.opening({ signal })).id
      ? await Auction.fetch(link, { signal })
      : undefined;
    await printLines(
      `auction: ${auction?.id ?? 'its trustees have not made its key yet'}`,
      ...(await describeTerms(json)),
      ...describeDisclosures(auction?.disclosures ?? []),
    );
  });
}
