// A ranking as the bytes that a ballot encrypts. Its length depends on the question alone:
//
//   a byte for each of `max` ranks | the write-in, in UTF-8 | zeros, up to a whole number of blocks
//
// A rank's byte is its option's number from 1, or 255 for the write-in, or 0 once the ranking ends.
import { sameBytes } from '../../core/bytes.js';
import { isWellFormed } from '../../core/framing.js';
import { BLOCK_BYTES } from '../../group/embedding.js';
import { asList, type Bytes, wrongType } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { RankedQuestion, Ranking } from './question.js';
import { fold, isWriteIn, tidy } from './write-in.js';

const WRITE_IN = 255;
/** No text this long, in UTF-16 units, is an option or tidies into a write-in that people type. */
const MAX_NAME_LENGTH = 4000;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** The number of blocks in a row, and so of its ciphertexts. */
export function rowWidthOf({ max, maxBytes }: RankedQuestion): number {
  return Math.ceil((max + maxBytes) / BLOCK_BYTES);
}

/** Writes and reads the rows of one question. */
export class RowCodec {
  readonly question: RankedQuestion;
  readonly width: number;
  /** Each option's place, by its name. */
  readonly #places: Map<string, number>;
  readonly #foldedPlaces: Map<string, number>;

  constructor(question: RankedQuestion) {
    const { options } = question;
    this.question = question;
    this.width = rowWidthOf(question);
    this.#places = new Map(options.map((option, at) => [option, at]));
    this.#foldedPlaces = new Map(options.map((option, at) => [fold(tidy(option)), at]));
  }

  /**
   * A caller's answer, with each option spelt as in the question and any write-in tidied. `name` is
   * what messages call the question. They give the rule that is broken, and not what the answer holds.
   */
  read(answer: Iterable<unknown>, name: string, unchecked = false): Ranking {
    if (typeof answer !== 'object')
      throw wrongType(`The answer to ${name}`, 'a list of names, the best first', answer);
    const ranking = asList(answer, `The answer to ${name}`).map((given) => {
      if (typeof given !== 'string')
        throw wrongType(`Each choice in the answer to ${name}`, "an option's name", given);
      if (this.#places.has(given) || given.length > MAX_NAME_LENGTH) return given;
      const text = tidy(given);
      return this.question.options[this.#foldedPlaces.get(fold(text)) ?? -1] ?? text;
    });
    const broken = this.#brokenRule(ranking);
    if (broken === undefined || unchecked) return ranking;
    throw new BlindsumError(
      'OUT_OF_RANGE',
      `The answer to ${name} breaks the rule that ${broken}.`,
    );
  }

  /** The row of a ranking. What does not fit is cut off, so `read` it first. */
  encode(ranking: Ranking): Bytes {
    const { max } = this.question;
    const row = new Uint8Array(this.width * BLOCK_BYTES);
    for (const [rank, name] of ranking.slice(0, max).entries()) {
      const place = this.#places.get(name);
      row[rank] = place === undefined ? WRITE_IN : place + 1;
      if (place === undefined) encoder.encodeInto(name, row.subarray(max));
    }
    return row;
  }

  /** The ranking of a row, or `undefined` unless the row is exactly that of a valid ranking. */
  decode(row: Uint8Array): Ranking | undefined {
    const { options, max } = this.question;
    const text = decoder.decode(untilZero(row.subarray(max)));
    const ranking = Array.from(
      untilZero(row.subarray(0, max)),
      (byte) => options[byte - 1] ?? text,
    );
    const isValid = this.#brokenRule(ranking) === undefined && sameBytes(this.encode(ranking), row);
    return isValid ? ranking : undefined;
  }

  #brokenRule(ranking: Ranking): string | undefined {
    const { min, max, blank, writeIn, maxBytes } = this.question;
    if (ranking.length === 0 && blank) return undefined;
    if (ranking.length < min || ranking.length > max)
      return `it names ${min === max ? `exactly ${max}` : `from ${min} to ${max}`}`;
    if (new Set(ranking).size < ranking.length) return 'no name comes twice';
    const [text, another] = ranking.filter((name) => !this.#places.has(name));
    if (text === undefined) return undefined;
    if (!writeIn) return "every name is an option's";
    if (another !== undefined) return "at most one name is not an option's";
    if (text.length > maxBytes || encoder.encode(text).length > maxBytes)
      return `a write-in has at most ${maxBytes} bytes of UTF-8`;
    if (!isWellFormed(text) || !isWriteIn(text)) return 'a write-in is plain text, and not empty';
    return this.#foldedPlaces.has(fold(text)) ? "a write-in is not an option's name" : undefined;
  }
}

function untilZero(bytes: Uint8Array): Uint8Array {
  const end = bytes.indexOf(0);
  return end < 0 ? bytes : bytes.subarray(0, end);
}
