// The ways in which a file names a currency: by a sign such as € or R$, or by a code such as EUR.

const CODES = new Set(Intl.supportedValuesOf('currency'));
/** ¢ is left out, since it would change the amount's scale. */
const SIGN = /^([A-Z]{0,2}[^\P{Sc}¢]|kr|zł|Kč|Ft|lei)$/u;

export const isCurrency = (text: string): boolean => CODES.has(text) || SIGN.test(text);

const signs = new Map<string, (string | undefined)[]>();

/** The signs that may stand for a code: CA$ and $ for CAD. */
function signsOf(currency: string): (string | undefined)[] {
  if (!CODES.has(currency)) return [currency.replace(/^[A-Z]+(?=\p{Sc})/u, '')];
  const found =
    signs.get(currency) ??
    (['symbol', 'narrowSymbol'] as const).map(
      (currencyDisplay) =>
        new Intl.NumberFormat('en-001', { style: 'currency', currency, currencyDisplay })
          .formatToParts(1)
          .find(({ type }) => type === 'currency')?.value,
    );
  signs.set(currency, found);
  return found;
}

/**
 * The more exact of two names for one currency, such as USD for $ and USD, or `undefined` if they
 * name two. The name '' goes with any.
 */
export function commonCurrency(a: string, b: string): string | undefined {
  if (a === b || !a || !b) return a || b;
  if (signsOf(a).includes(b)) return a;
  return signsOf(b).includes(a) ? b : undefined;
}
