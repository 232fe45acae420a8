// Keeps text that was decoded in the wrong encoding from being used.
import { invalid } from '../../runtime/errors.js';

/** What a decoder gives for bytes that are invalid or unassigned in its encoding. */
const GARBLED = /[\ufffd\u0080-\u009f]/;

/** Refuses garbled text. Only the cells that are read are checked, so notes may be in any code page. */
export function checkDecoded(text: string, encoding = 'UTF-8'): string {
  if (!GARBLED.test(text)) return text;
  const hint =
    'Save the file as CSV in UTF-8, or pass its --encoding: spreadsheets on Windows use windows-1252 in Western Europe and the Americas, windows-1250 in Central Europe, and windows-1251 for Cyrillic.';
  throw invalid(`This is not valid ${encoding} text.`, hint);
}
