// What the roles of an auction read: its terms as flags, and amounts.
import { type Pricing, type Rule, readPricing } from '../../../auction/pricing.js';
import { formatScaled } from '../../../encoding/digits.js';
import { BlindsumError, invalid, withPlace } from '../../../runtime/errors.js';
import { type AmountStyle, looksLikeAmount, parseAmount } from '../../csv/amounts.js';
import type { AmountFlags } from '../csv/amounts.js';

export interface TermFlags extends AmountFlags {
  rule: Rule;
  lowest?: boolean;
  units: number;
  /** It is false for --no-reserve. */
  reserve?: string | false;
  bits: number;
}

export const largestAmount = ({ bits, decimals }: Pick<Pricing, 'bits' | 'decimals'>): string =>
  formatScaled(2n ** BigInt(bits) - 1n, decimals);

export function checkAmount(amount: bigint, terms: Pick<Pricing, 'bits' | 'decimals'>): bigint {
  if (amount === BigInt.asUintN(terms.bits, amount)) return amount;
  throw new BlindsumError('OUT_OF_RANGE', `An amount must be from 0 to ${largestAmount(terms)}.`);
}

/** Parses an amount that was typed on its own, outside any table. */
export function typedAmount(text: string, style: AmountStyle): bigint {
  if (looksLikeAmount(text)) return parseAmount(text, style);
  throw invalid('This is not a plain number.', 'Remove any words and units.');
}

export async function pricingOf(flags: TermFlags): Promise<Pricing> {
  const { rule, lowest, units, bits, decimals, decimalMark, reserve } = flags;
  const pricing = readPricing({ rule, lowest, units, bits, decimals, reserve: null });
  if (reserve === undefined && rule !== 'first-price')
    throw invalid(
      `A ${rule} auction needs --reserve: with none, a lone bidder pays their own bid, and everyone sees it.`,
      'Give one, which may be 0, or pass --no-reserve.',
    );
  if (typeof reserve !== 'string') return pricing;
  const read = (): bigint => checkAmount(typedAmount(reserve, { decimals, decimalMark }), pricing);
  return { ...pricing, reserve: String(await withPlace('--reserve', read)) };
}
