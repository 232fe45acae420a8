// Text for a person to read.
import { jsonEscape } from '../box/format.js';

/** A stranger's text in full, as JSON in which nothing is hidden or obeyed by a terminal. */
export function asVisibleJson(value: unknown): string {
  return JSON.stringify(value).replace(/[\p{Cc}\p{Cf}]/gu, (found) =>
    found.split('').map(jsonEscape).join(''),
  );
}
