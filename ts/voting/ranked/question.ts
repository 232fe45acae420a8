// The questions whose answers are mixed and then decrypted one by one, in place of being added up.
import { asText, inField } from '../../board/fields.js';
import {
  asChoice,
  asCount,
  asFlag,
  asList,
  checkOptions,
  wrongType,
} from '../../runtime/arguments.js';
import { invalid, type Path, phrase } from '../../runtime/errors.js';
import { RANKED_METHODS, type RankedMethod } from './methods.js';
import { fold, tidy } from './write-in.js';

export const RANKED_TYPES = ['ranked', 'write-in'] as const;

/** A ranked or write-in question of a manifest, with its defaults filled in. */
export interface RankedQuestion {
  /** `ranked` puts names in order. `write-in` takes one name, which need not be an option. */
  type: (typeof RANKED_TYPES)[number];
  /** What is asked. */
  title: string;
  /** The options' names. Their order breaks the ties that nothing else does, so draw it by lot. */
  options: readonly string[];
  /** How the answers are counted. A write-in question is counted by `plurality`. */
  method: RankedMethod | 'plurality';
  /** How many win. Only `stv` fills more than one seat. */
  seats: number;
  /** The fewest names in an answer. */
  min: number;
  /** The most names in an answer. */
  max: number;
  /** Whether an empty answer is allowed, whatever `min`. */
  blank: boolean;
  /** Whether one name of an answer may be the voter's own text. */
  writeIn: boolean;
  /** The longest write-in, in bytes of UTF-8. It is 0 where there is none. */
  maxBytes: number;
}

/**
 * A ranked or write-in question as given. By default `method` is `irv`, `seats` is 1, `min` is 0,
 * `max` is every name, `blank` and `writeIn` are false, and a write-in may have 80 bytes. Only a
 * write-in question may leave out `options`.
 */
export type RankedQuestionInput = Pick<RankedQuestion, 'type' | 'title'> & {
  [Field in Exclude<keyof RankedQuestion, 'type' | 'title'>]?: RankedQuestion[Field] | undefined;
};

/** Names in order of preference, the best first. A name that is no option's is a write-in. */
export type Ranking = readonly string[];

/** A row has one byte for each rank. */
export const MAX_RANKED_OPTIONS = 250;
const USUAL_WRITE_IN_BYTES = 80;
const MAX_WRITE_IN_BYTES = 1000;
// biome-ignore format: one row
const FIELDS = ['type', 'title', 'options', 'method', 'seats', 'min', 'max', 'blank', 'writeIn', 'maxBytes'] as const;

function readOptions(given: RankedQuestionInput['options'], fewest: number, path: Path): string[] {
  const list = asList(given as readonly string[], path);
  asCount(list.length, phrase`The length of ${path}`, fewest, MAX_RANKED_OPTIONS);
  const options = list.map((option, at) => asText(option, [...path, at]));
  const folded = options.map((option) => fold(tidy(option)));
  const twice = folded.findIndex((option, at) => folded.indexOf(option) !== at);
  if (twice < 0) return options;
  const problem = phrase`${[...path, twice]} repeats an earlier option, if case and spaces are ignored.`;
  throw invalid(problem, 'Give each its own name.');
}

/** Checks a question, and fills in its defaults. `path` is its place in the caller's input. */
export function readRankedQuestion(input: RankedQuestionInput, path: Path): RankedQuestion {
  if (typeof input !== 'object' || input === null) throw wrongType(path, 'an object', input);
  inField(path, () => checkOptions(input, FIELDS), path);
  const field = (name: string): Path => [...path, name];
  const type = asChoice(input.type, field('type'), RANKED_TYPES);
  const title = asText(input.title, field('title'));
  const isText = type === 'write-in';
  const options = Object.freeze(
    readOptions(input.options ?? (isText ? [] : undefined), isText ? 0 : 1, field('options')),
  );
  const methods = isText ? (['plurality'] as const) : RANKED_METHODS;
  const method = asChoice(input.method ?? methods[0], field('method'), methods);
  const writeIn = asChoice(input.writeIn ?? isText, field('writeIn'), [true, isText]);
  const names = options.length + Number(writeIn);

  if (method !== 'stv' && (input.seats ?? 1) !== 1)
    throw invalid(phrase`${field('seats')} must be 1, unless the method is "stv".`);
  if (!writeIn && input.maxBytes)
    throw invalid(phrase`${field('maxBytes')} limits a write-in.`, 'Add writeIn: true.');
  const seats = asCount(input.seats ?? 1, field('seats'), 1, names);
  const most = isText ? 1 : names;
  const max = asCount(input.max ?? most, field('max'), 1, most);
  const min = asCount(input.min ?? 0, field('min'), 0, max);
  const blank = asFlag(input.blank ?? false, field('blank'));
  const maxBytes = writeIn
    ? asCount(input.maxBytes ?? USUAL_WRITE_IN_BYTES, field('maxBytes'), 1, MAX_WRITE_IN_BYTES)
    : 0;
  return Object.freeze({ type, title, options, method, seats, min, max, blank, writeIn, maxBytes });
}
