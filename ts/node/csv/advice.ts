// What to tell a user whose amounts have more decimals than were asked for.
import { invalid } from '../../core/failures.js';
import { decimalsNeeded } from '../../encoding/digits.js';
import type { BlindsumError } from '../../runtime/errors.js';
import { decimalsMeant } from './amounts.js';
import type { Numeral } from './numerals.js';

export const LIST_ADVICE = 'give each choice a column of its own, with 0 or 1 in it';

/** Gathers what the rest of a file needs, once an amount has had too many decimals. */
export class DecimalsAdvice {
  readonly #place: string;
  readonly #allowed: number;
  readonly #mayBeList: boolean;
  #meant: number;
  #needed = 0;

  constructor(place: string, text: string, allowed: number) {
    this.#place = place;
    this.#allowed = allowed;
    this.#meant = allowed;
    this.#mayBeList = allowed === 0 && /^[1-9]\d*,[1-9]\d*$/.test(text);
  }

  add(numeral: Numeral): void {
    if (decimalsNeeded(numeral) <= this.#meant) return;
    this.#needed = Math.max(this.#needed, decimalsNeeded(numeral));
    this.#meant = Math.max(this.#meant, decimalsMeant(numeral));
  }

  refusal(): BlindsumError {
    const flags = `--decimals ${this.#meant}${this.#needed > this.#meant ? ' --round' : ''}`;
    return invalid(
      this.#mayBeList
        ? `${this.#place}: This may be a list of choices, or a fraction. If it is a list, ${LIST_ADVICE}. Only if it is a fraction, pass ${flags}.`
        : `${this.#place}: This is a fraction with more than ${this.#allowed} decimals. For all the amounts in this file, pass ${flags}.`,
    );
  }
}
