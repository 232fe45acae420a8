// The ways in which spreadsheets spell a number: -1234.5 may be "(1,234.50)" or "1 234,5- €".
import { commonCurrency, isCurrency } from './currencies.js';

export type Mark = '.' | ',';

export interface Numeral {
  negative: boolean;
  digits: string;
  /** How many of the digits are decimals. */
  places: number;
  /** The decimal mark that this reading takes the file to have, if it matters. */
  mark: Mark | undefined;
  hasThousands: boolean;
  /** The currency's sign or code, or ''. */
  currency: string;
  /** Whether it is written as a percentage. `places` allows for that: 12.5% has three. */
  isPercentage: boolean;
}

const FULL_WIDTH = /[！-～]/g;
/** What may be a currency, on either side of the digits and within or outside their sign. */
const UNIT_BEFORE = /^([-+−(]?)([\p{L}\p{Sc}]{1,3})(?![\p{L}\p{Sc}])(?:(?<=kr)\.)? ?/u;
const UNIT_AFTER = / ?(?<![\p{L}\p{Sc}])([\p{L}\p{Sc}]{1,3})(?:(?<=kr)\.)?(?=\)?$)/u;
const PERCENT = / ?%(?=[-−)]?$)/;
const PLAIN = /^(?=[.,]?\d)(\d*)(?:([.,])(\d{0,100}))?(?:e([-+]?\d{1,3}))?$/i;
const IN_THREES = /[1-9]\d{0,2}(?<between>[., '’])\d{3}(?:\k<between>\d{3}){0,99}/.source;
/** Indian grouping, as in 12,34,567. */
const IN_TWOS = /[1-9]\d?(?:,\d\d){1,99}(,)\d{3}/.source;
const GROUPED = new RegExp(`^(${IN_THREES}|${IN_TWOS})(?:([.,])(\\d{1,100}))?$`);
const OTHER_MARK: Record<string, Mark> = { '.': ',', ',': '.' };
const WHOLE = {
  negative: false,
  places: 0,
  mark: undefined,
  hasThousands: false,
  currency: '',
  isPercentage: false,
};

type Unsigned = Omit<Numeral, 'negative' | 'currency' | 'isPercentage'>;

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

/** Takes the currency off a number, and gives both. It may be named twice, as in "$5 USD". */
function splitCurrency(text: string): [number: string, currency: string] {
  const [, , before = ''] = UNIT_BEFORE.exec(text) ?? [];
  const [rest, first] = isCurrency(before) ? [text.replace(UNIT_BEFORE, '$1'), before] : [text, ''];
  const [, after = ''] = UNIT_AFTER.exec(rest) ?? [];
  const both = isCurrency(after) && after !== first && commonCurrency(first, after);
  return both ? [rest.replace(UNIT_AFTER, ''), both] : [rest, first];
}

/** Every way to read a cell as a number. 1,234 has two: with decimals, and then with thousands. */
export function readingsOf(cell: string): Numeral[] {
  if (/^\d+$/.test(cell)) return [{ ...WHOLE, digits: cell }];
  const text = cell.replace(FULL_WIDTH, (wide) => wide.normalize('NFKC')).replace(/\p{Zs}+/gu, ' ');
  const isPercentage = PERCENT.test(text);
  const [number, currency] = isPercentage ? [text.replace(PERCENT, ''), ''] : splitCurrency(text);
  // The accounting format of spreadsheets writes zero as a currency and a dash.
  const signed = currency && number === '-' ? '0' : number;
  const [, sign = '', rest = signed] = /^([-+−])(.*)$/.exec(signed) ?? [];
  const [, bracketed, trailed] = (!sign && /^\((.*)\)$|^(.*)[-−]$/.exec(rest)) || [];
  const body = bracketed ?? trailed ?? rest;
  const negative = body !== signed && sign !== '+';
  return [...plainReadings(body), ...groupedReadings(body)].map(
    ({ digits, places, mark, hasThousands }) => ({
      negative,
      digits,
      places: isPercentage ? places + 2 : places,
      mark,
      hasThousands,
      currency,
      isPercentage,
    }),
  );
}
