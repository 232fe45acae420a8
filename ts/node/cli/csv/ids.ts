// Columns that say whose a row is, and that nobody means to add up.
import { looksLikeAmount } from '../../csv/amounts.js';

const ID = /(^| )(id|uuid|guid|ssn|iban|zip|zipcode|postcode|(zip|postal) code|phone number)$|^id /;
/** What Google Forms and Microsoft Forms write beside the answers. */
const BOOKKEEPING =
  /^(timestamp|(start|completion|last modified) time|e ?mail( address)?|(user)?name)$/;
/** These may name a quantity too, as "guest number" does. */
const PERHAPS_ID = /(^| )(number|num|nr|no|code|key|index|#)$|(nummer|nr)$/;

/** A name in lower case, with a space between its words: `voter id` for voterId or VOTER_ID. */
const wordsOf = (name: string): string =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?=#)/gu, ' ')
    .toLowerCase()
    .replace(/[\s_.:-]+/g, ' ')
    .trim();

/** Whether a column's name shows that it holds no amounts. `cells` is its first cells. */
export const isIdColumn = (name: string, cells: readonly string[]): boolean =>
  ID.test(wordsOf(name)) || (BOOKKEEPING.test(wordsOf(name)) && !cells.some(looksLikeAmount));

/**
 * Whether a column may hold ids: different whole numbers under a name such as "staff no.", or in any
 * language, a first column that counts up by one for longer than amounts do by chance.
 */
export function mayHoldIds(
  names: readonly string[],
  place: number,
  cells: readonly string[],
): boolean {
  const numbers = cells.filter(looksLikeAmount);
  if (numbers.length < 2 || !numbers.every((cell) => /^\d+$/.test(cell))) return false;
  const countsVotes = names.some((name) => /\byes\b/.test(wordsOf(name)));
  if (PERHAPS_ID.test(wordsOf(names[place] ?? '')) && !countsVotes)
    return new Set(numbers).size === numbers.length;
  const start = Number(numbers[0]);
  const isFirst = place === names.findIndex(Boolean);
  const isLong = numbers.length >= (start > 100 ? 3 : 6);
  return isFirst && isLong && start > 0 && numbers.every((cell, at) => Number(cell) === start + at);
}
