// Whole numbers of any length, as people type them.

const MAX_VALUES = 50;
const THOUSANDS = /^-?[1-9]\d{0,2}(,\d{3})+$/;

/** One number, with or without commas between its thousands. */
export function wholeNumber(text: string, name: string): bigint {
  const plain = text.trim().replace('−', '-');
  if (/^-?\d+$/.test(plain) || THOUSANDS.test(plain)) return BigInt(plain.replaceAll(',', ''));
  throw new Error(`${name} must be a whole number, such as 1250.`);
}

/** A comma parts two numbers or the thousands of one. Where it could do either, this asks. */
function splitAtCommas(word: string): string[] {
  const parts = word.split(',').filter(Boolean);
  if (!THOUSANDS.test(word)) return parts;
  if (parts.some((part) => part.startsWith('0'))) return [word];
  throw new Error(
    `“${word}” could be one number or ${parts.length}. Write ${parts.join('')}, or ${parts.join(' ')}.`,
  );
}

/** A list parted by spaces, semicolons or commas. */
export function wholeNumbers(text: string): bigint[] {
  const words = text
    .replaceAll('−', '-')
    .split(/,?[\s;]+|,$/)
    .flatMap(splitAtCommas);
  if (words.length < 1 || words.length > MAX_VALUES)
    throw new Error(`Give from 1 to ${MAX_VALUES} numbers.`);
  return words.map((word) => wholeNumber(word, `“${word}”`));
}
