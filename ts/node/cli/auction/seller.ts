// Making an auction, and saying what one is.
import { Auction } from '../../../auction/index.js';
import { MAX_BIDS } from '../../../auction/terms.js';
import type { PublicKey } from '../../../core/public-key.js';
import { formatScaled } from '../../../encoding/digits.js';
import { asCount } from '../../../runtime/arguments.js';
import { BlindsumError, invalid, located } from '../../../runtime/errors.js';
import type { CsvRow } from '../../csv/cells.js';
import type { CsvOptions } from '../../csv/options.js';
import { readPublicKey } from '../keys.js';
import type { KeyOptions, OutputOptions } from '../options.js';
import { printLines } from '../output.js';
import { writeObject } from '../roles/objects.js';
import { checkOutput } from '../roles/outputs.js';
import { asVisibleJson } from '../roles/text.js';
import { sourceOf } from '../streams.js';
import { remark } from '../terminal.js';
import { largestAmount, readAuction, type TermFlags, termsOf } from './inputs.js';
import { readColumns } from './table.js';

async function readBidders(path: string, options: CsvOptions): Promise<CsvRow[]> {
  const columns = { texts: ['name', 'credential'], amounts: [] };
  const lines: CsvRow[] = [];
  for await (const line of readColumns(sourceOf(path), columns, options))
    asCount(lines.push(line), 'The number of bidders', 1, MAX_BIDS);
  if (lines.length > 0) return lines;
  throw invalid(`${path} has no bidders below its header.`, 'Add a row for each.');
}

export async function create(
  options: TermFlags & KeyOptions & OutputOptions & { title: string; bidders?: string },
): Promise<void> {
  await checkOutput(options);
  const terms = await termsOf(options, options.title);
  const publicKey = (await readPublicKey(options)) as PublicKey;
  const lines = options.bidders === undefined ? null : await readBidders(options.bidders, options);
  const bidders = lines?.map(({ texts: [name = '', credential = ''] }) => ({ name, credential }));
  const auction = await Auction.create({ ...terms, publicKey, bidders }).catch((error) => {
    const line = error instanceof BlindsumError && lines?.[error.index ?? -1];
    throw line ? located(error, `${options.bidders}, row ${line.number}`) : error;
  });
  await writeObject(auction.toBytes(), options);
  remark(`The auction's id is ${auction.id}.`);
}

export async function show(path: string | undefined): Promise<void> {
  const { id, terms, publicKey } = await readAuction({ auction: path });
  const { title, rule, lowest, units, reserve, decimals, bidders } = terms;
  await printLines(
    `Auction: ${id}`,
    `Key: ${publicKey.fingerprint}`,
    `Title: ${asVisibleJson(title)}`,
    `Rule: ${rule}, and the ${lowest ? 'lowest' : 'highest'} bid wins`,
    `Units: ${units}`,
    `Reserve: ${reserve === null ? 'none' : formatScaled(reserve, decimals)}`,
    `Amounts: up to ${largestAmount(terms)}`,
    `Bidders: ${bidders?.map(({ name }) => asVisibleJson(name)).join(', ') ?? 'anyone'}`,
  );
}
