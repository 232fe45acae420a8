// What the roles of an auction read: its file, its terms as flags, and amounts.
import { Auction, type Rule, type Terms } from '../../../auction/index.js';
import { readTerms, type TermsInput } from '../../../auction/terms.js';
import { GROUP } from '../../../board/credential.js';
import { formatScaled } from '../../../encoding/digits.js';
import { PrimeOrderGroup } from '../../../group/prime-order-group.js';
import { asCount } from '../../../runtime/arguments.js';
import { BlindsumError, invalid, withPlace } from '../../../runtime/errors.js';
import { type AmountStyle, looksLikeAmount, parseAmount } from '../../csv/amounts.js';
import type { AmountFlags } from '../csv/amounts.js';
import { checkId } from '../roles/files.js';
import { readObject } from '../roles/objects.js';

export interface AuctionOptions {
  auction: string | undefined;
  auctionId?: string;
}

export interface TermFlags extends AmountFlags {
  rule: Rule;
  lowest?: boolean;
  units: number;
  reserve?: string;
  bits: number;
}

const MAX_TIMEOUT_SECONDS = 86_400;

export const timeoutOf = ({ timeout }: { timeout: number }): number =>
  1000 * asCount(timeout, '--timeout', 1, MAX_TIMEOUT_SECONDS);

export async function readAuction({ auction: path, auctionId }: AuctionOptions): Promise<Auction> {
  const bytes = await readObject(path, 'auction');
  const auction = await withPlace(path ?? 'standard input', () => Auction.import(bytes));
  checkId('auction', auction.id, auctionId);
  return auction;
}

export const largestAmount = ({ bits, decimals }: Pick<Terms, 'bits' | 'decimals'>): string =>
  formatScaled(2n ** BigInt(bits) - 1n, decimals);

export function checkAmount(amount: bigint, terms: Pick<Terms, 'bits' | 'decimals'>): bigint {
  if (amount === BigInt.asUintN(terms.bits, amount)) return amount;
  throw new BlindsumError('OUT_OF_RANGE', `An amount must be from 0 to ${largestAmount(terms)}.`);
}

/** Parses an amount that was typed on its own, outside any table. */
export function typedAmount(text: string, style: AmountStyle): bigint {
  if (looksLikeAmount(text)) return parseAmount(text, style);
  throw invalid('This is not a plain number.', 'Remove any words and units.');
}

export async function termsOf(flags: TermFlags, title: string): Promise<TermsInput> {
  const { rule, lowest, units, bits, decimals, decimalMark, reserve } = flags;
  const given = { title, rule, lowest, units, bits, decimals };
  const terms = readTerms(await PrimeOrderGroup.of(GROUP), given);
  if (reserve === undefined) return terms;
  const read = (): bigint => checkAmount(typedAmount(reserve, { decimals, decimalMark }), terms);
  return { ...terms, reserve: await withPlace('--reserve', read) };
}
