// Text for a person to read.
import { jsonEscape } from '../box/format.js';

/** A stranger's text on one line, in which nothing is hidden or obeyed by a terminal. */
export const asVisibleText = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (found) => found.split('').map(jsonEscape).join(''));

/** The same in JSON, whose quotes show where a stranger's text ends. */
export const asVisibleJson = (value: unknown): string => asVisibleText(JSON.stringify(value));
