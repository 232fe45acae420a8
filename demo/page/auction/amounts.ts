// Amounts of money, as the pages print them and as people type them. They never pass through a float.
import type { AuctionTerms } from 'blindsum/auction';

export type Money = Pick<AuctionTerms, 'currency' | 'decimals' | 'bits'>;

const WITH_POINT = /^(\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d*))?$/;
/** A lone point, as in 1.200, is not taken for a separator of thousands. */
const WITH_COMMA = /^(\d+|[1-9]\d{0,2}(?:\.\d{3})+(?=,)|[1-9]\d{0,2}(?:\.\d{3}){2,})(?:,(\d+))?$/;
const SPACED_THOUSANDS = /^[1-9]\d{0,2}(?:[\s'’]\d{3})+(?!\d)/;

export function formatAmount(amount: bigint | string, { currency, decimals }: Money): string {
  const [value, unit] = [BigInt(amount), 10n ** BigInt(decimals)];
  const fraction = decimals > 0 ? `.${String(value % unit).padStart(decimals, '0')}` : '';
  const space = /\p{L}$/u.test(currency) ? '\u00a0' : '';
  return `${currency}${space}${(value / unit).toLocaleString('en')}${fraction}`;
}

function withoutCurrency(text: string, currency: string): string {
  const [typed, sign] = [text.trim().toLowerCase(), currency.toLowerCase()];
  if (typed.startsWith(sign)) return typed.slice(sign.length).trim();
  return typed.endsWith(sign) ? typed.slice(0, -sign.length).trim() : typed;
}

/** In the smallest unit. It reads 1,200.50 and 1.200,50 and 1 200,50, and whatever is printed. */
export function parseAmount(text: string, money: Money): bigint {
  const { currency, decimals, bits } = money;
  const plain = withoutCurrency(text, currency).replace(SPACED_THOUSANDS, (digits) =>
    digits.replace(/\D/g, ''),
  );
  const readings = [WITH_POINT, WITH_COMMA].flatMap((form) => {
    const [, whole, fraction = ''] = (/\d/.test(plain) && form.exec(plain)) || [];
    if (whole === undefined || fraction.length > decimals) return [];
    return BigInt(whole.replace(/\D/g, '') + fraction.padEnd(decimals, '0'));
  });
  const [amount, other = amount] = readings;
  if (amount === undefined) {
    const example =
      decimals > 0
        ? `1200.${'5'.padEnd(decimals, '0')}, with at most ${decimals} digits after the point`
        : '1200';
    throw new Error(`Write the amount like ${example}.`);
  }
  if (other !== amount)
    throw new Error(`“${plain}” can be read in two ways. Write it without a comma.`);
  const limit = 2n ** BigInt(bits) - 1n;
  if (amount > limit)
    throw new Error(`The largest possible amount is ${formatAmount(limit, money)}.`);
  return amount;
}
