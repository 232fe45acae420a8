// Ranges of plaintexts, in the units of a box and short enough for a message.
import type { Range } from '../../core/plaintexts.js';
import { formatScaled } from '../../encoding/digits.js';
import { BlindsumError } from '../../runtime/errors.js';

const MAX_SHOWN_DIGITS = 40;

function abbreviated(value: bigint, decimals: number): string {
  const digits = String(value < 0n ? -value : value);
  if (digits.length <= MAX_SHOWN_DIGITS) return formatScaled(value, decimals);
  const exponent = digits.length - 1 - decimals;
  return `about ${value < 0n ? '-' : ''}${digits[0]}.${digits[1]}e${exponent}`;
}

export const between = ({ min, max }: Range, decimals: number): string =>
  `between ${abbreviated(min, decimals)} and ${abbreviated(max, decimals)}`;

export interface Explanation {
  problem: string;
  hint: string;
}

/** Replaces the text of an `OUT_OF_RANGE` error. Other errors pass unchanged. */
export function explainOutOfRange(error: unknown, { problem, hint }: Explanation): unknown {
  if (!(error instanceof BlindsumError) || error.code !== 'OUT_OF_RANGE') return error;
  return new BlindsumError(error.code, problem, { hint, index: error.index });
}
