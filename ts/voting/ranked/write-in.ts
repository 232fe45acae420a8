// The text of a write-in. What decides a count here names its characters by number, so that
// verifiers with different versions of Unicode agree.

/** Control characters, line breaks, the byte order mark, and what overrides the text's direction. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it is they that are refused
const FORBIDDEN = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff]/;
const STRAY_SPACE = /^ | $| {2}/;
/** The blocks of Latin, Greek, Cyrillic and Armenian letters. */
const CASED = /[\u0041-\u0586\u1e00-\u1eff]/g;

/** Text as a voter's device writes it: composed (NFC), with single spaces and none at the ends. */
export function tidy(text: string): string {
  return text.normalize('NFC').replace(/\s+/g, ' ').trim();
}

/** Whether a ballot may hold this text. */
export function isWriteIn(text: string): boolean {
  return text !== '' && !FORBIDDEN.test(text) && !STRAY_SPACE.test(text);
}

/** The text without its case. Names that fold alike are one candidate. */
export function fold(text: string): string {
  return text.replace(CASED, (letter) => letter.toLowerCase()).replaceAll('ς', 'σ');
}
