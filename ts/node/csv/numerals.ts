// The ways in which spreadsheets spell a number: -1234.5 may be "(1,234.50)" or "1 234,5- €".

export type Mark = '.' | ',';

export interface Numeral {
  negative: boolean;
  digits: string;
  /** How many of the digits are decimals. */
  places: number;
  /** The decimal mark that this reading takes the file to have, if it matters. */
  mark: Mark | undefined;
  hasThousands: boolean;
  /** The currency sign, or ''. */
  currency: string;
}

const FULL_WIDTH = /[！-～]/g;
/** A currency sign at either end. ¢ is left out, since it would change the amount's scale. */
const CURRENCY = /^([-+−(]?)([^\P{Sc}¢]) ?| ?([^\P{Sc}¢])(?=\)?$)/u;
const PLAIN = /^(?=[.,]?\d)(\d*)(?:([.,])(\d{0,100}))?(?:e([-+]?\d{1,3}))?$/i;
const IN_THREES = /[1-9]\d{0,2}(?<between>[., '’])\d{3}(?:\k<between>\d{3}){0,99}/.source;
/** Indian grouping, as in 12,34,567. */
const IN_TWOS = /[1-9]\d?(?:,\d\d){1,99}(,)\d{3}/.source;
const GROUPED = new RegExp(`^(${IN_THREES}|${IN_TWOS})(?:([.,])(\\d{1,100}))?$`);
const OTHER_MARK: Record<string, Mark> = { '.': ',', ',': '.' };
const WHOLE = { negative: false, places: 0, mark: undefined, hasThousands: false, currency: '' };

type Unsigned = Omit<Numeral, 'negative' | 'currency'>;

function plainReadings(text: string): Unsigned[] {
  const [matched, whole, mark, fraction = '', exponent = '0'] = PLAIN.exec(text) ?? [];
  if (matched === undefined) return [];
  const places = fraction.length - Number(exponent);
  return [
    { digits: whole + fraction, places, mark: mark as Mark | undefined, hasThousands: false },
  ];
}

function groupedReadings(text: string): Unsigned[] {
  const [, whole, inThrees, inTwos, mark, fraction = ''] = GROUPED.exec(text) ?? [];
  const separator = inThrees ?? inTwos ?? '';
  if (whole === undefined || mark === separator) return [];
  const digits = whole.replaceAll(separator, '') + fraction;
  const decimalMark = (mark as Mark) ?? OTHER_MARK[separator];
  return [{ digits, places: fraction.length, mark: decimalMark, hasThousands: true }];
}

/** Every way to read a cell as a number. 1,234 has two: with decimals, and then with thousands. */
export function readingsOf(cell: string): Numeral[] {
  if (/^\d+$/.test(cell)) return [{ ...WHOLE, digits: cell }];
  const text = cell.replace(FULL_WIDTH, (wide) => wide.normalize('NFKC')).replace(/\p{Zs}+/gu, ' ');
  const [, , before, after] = CURRENCY.exec(text) ?? [];
  // The accounting format of spreadsheets writes zero as a currency sign and a dash.
  const signed = /^(\p{Sc} ?-|- \p{Sc})$/u.test(text) ? '0' : text.replace(CURRENCY, '$1');
  const [, sign = '', rest = signed] = /^([-+−])(.*)$/.exec(signed) ?? [];
  const [, bracketed, trailed] = (!sign && /^\((.*)\)$|^(.*)[-−]$/.exec(rest)) || [];
  const body = bracketed ?? trailed ?? rest;
  const common = { negative: body !== signed && sign !== '+', currency: before ?? after ?? '' };
  return [...plainReadings(body), ...groupedReadings(body)].map((reading) => ({
    ...reading,
    ...common,
  }));
}
