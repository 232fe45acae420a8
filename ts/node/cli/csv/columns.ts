// Which columns of a table the flags pick, and for what.
import { invalid } from '../../../runtime/errors.js';
import { type Header, nameOf } from '../../csv/header.js';
import { quoted, quotedList } from '../../csv/messages.js';
import type { Row } from '../../csv/records.js';
import { isIdColumn, mayHoldIds } from './ids.js';

export interface ColumnFlags {
  columns?: readonly string[] | undefined;
  exclude?: readonly string[] | undefined;
  by?: readonly string[] | undefined;
  /** Each is a column, perhaps with "=" and its choices after it. */
  choices?: readonly string[] | undefined;
  ranks?: readonly string[] | undefined;
  /** Keeps ids out of the columns that are taken by default. */
  avoidIds?: boolean | undefined;
}

/** A column whose cells name choices. `listed` is the text that lists them all, if there is one. */
export interface Question {
  isRanking: boolean;
  listed: string | undefined;
}

/** Columns by their places. */
export interface PickedColumns {
  by: number[];
  /** The columns to encrypt, in order. */
  taken: number[];
  questions: Map<number, Question>;
  excluded: number[];
  /** The columns that were left out for their names. */
  ids: number[];
}

const RANGE = /\.\.|[:-]/g;
const LISTING = /=/g;

/** Each way to cut a text in two at a separator. A column's name may hold the separator too. */
const cuts = (text: string, separator: RegExp): [string, string][] =>
  [...text.matchAll(separator)].map(({ index, 0: found }) => [
    text.slice(0, index).trim(),
    text.slice(index + found.length).trim(),
  ]);

/** The names by which the header's row can be found, or `undefined` if the flags have none. */
export function namesIn(flags: ColumnFlags): string[] | undefined {
  const { columns = [], by = [], exclude = [], choices = [], ranks = [] } = flags;
  const names = [
    ...[...columns, ...by, ...exclude].flatMap((text) =>
      /^\d+(\.\.|[:-])\d+$/.test(text) ? [] : [text, ...cuts(text, RANGE).flat()],
    ),
    ...[...choices, ...ranks].flatMap((text) => [
      ...cuts(text, LISTING).map(([name]) => name),
      text,
    ]),
  ].filter(Boolean);
  return names.length > 0 || flags.columns ? names : undefined;
}

function rangeIn(header: Header, text: string): number[] | undefined {
  for (const ends of cuts(text, RANGE)) {
    const [from, to] = ends.map((name) => header.lookUp(name));
    if (from === undefined || to === undefined) continue;
    if (from > to) throw invalid(`The range ${quoted(text)} runs backwards.`, 'Swap its ends.');
    return Array.from({ length: to - from + 1 }, (_, at) => from + at);
  }
  return undefined;
}

/** The places of a list of names, numbers and ranges. A range skips the columns in `apart`. */
function placesOf(header: Header, texts: readonly string[], apart: number[] = []): number[] {
  const places: number[] = [];
  for (let at = 0; at < texts.length; at++) {
    const text = texts[at] as string;
    const place = header.lookUp(text);
    const range = place === undefined ? rangeIn(header, text) : undefined;
    if (range) places.push(...range.filter((one) => !apart.includes(one)));
    else if (place !== undefined) places.push(place);
    else {
      // The list was split at commas, which a question may have in it.
      const joined = (end: number): string => texts.slice(at, end + 1).join(', ');
      const last = texts.findIndex(
        (_, end) => end > at && header.lookUp(joined(end)) !== undefined,
      );
      places.push(header.find(last < 0 ? text : joined(last)));
      at = last;
    }
  }
  return places;
}

function questionsOf(
  header: Header,
  { choices = [], ranks = [] }: ColumnFlags,
): Map<number, Question> {
  const questions = new Map<number, Question>();
  for (const [at, text] of [...choices, ...ranks].entries()) {
    const ways: [string, string?][] = [[text], ...cuts(text, LISTING)];
    const [name, listed] = ways.find(([one]) => header.lookUp(one) !== undefined) ??
      ways[1] ?? [text];
    const place = header.find(name);
    if (questions.has(place))
      throw invalid(
        `--choices and --ranks name the column ${quoted(name)} twice.`,
        'Name it once.',
      );
    questions.set(place, { isRanking: at >= choices.length, listed });
  }
  return questions;
}

/** The columns among these that hold ids for certain. It refuses those that only may. */
function idsAmong(places: number[], { names, row }: Header, sample: readonly Row[]): number[] {
  if (row === 0) return [];
  const cellsAt = (place: number): string[] => sample.map(({ cells }) => cells[place] ?? '');
  const ids = places.filter((place) => isIdColumn(nameOf(names, place), cellsAt(place)));
  const doubtful = places
    .filter((place) => !ids.includes(place) && mayHoldIds(names, place, cellsAt(place)))
    .map((place) => nameOf(names, place));
  if (doubtful.length === 0 || names.filter(Boolean).length === 1) return ids;
  const hint = 'Pass --exclude to leave ids out, or name the columns to add up with --columns.';
  throw invalid(
    `The numbers in ${quotedList(doubtful)} may be ids, whose sum means nothing.`,
    hint,
  );
}

/** Takes what `--columns` names, or else every column that has a name. `sample` is the first rows. */
export function pickColumns(
  header: Header,
  sample: readonly Row[],
  flags: ColumnFlags,
): PickedColumns {
  const { names } = header;
  const by = placesOf(header, flags.by ?? []);
  const excluded = placesOf(header, flags.exclude ?? []);
  const questions = questionsOf(header, flags);
  const named = flags.columns
    ? placesOf(header, flags.columns, by)
    : names
        .filter(Boolean)
        .map((name) => header.find(name))
        .filter((place) => !by.includes(place));
  const wanted = named
    .concat([...questions.keys()].filter((place) => !named.includes(place)))
    .filter((place) => !excluded.includes(place));
  const both = wanted.find((place) => by.includes(place));
  if (both !== undefined) {
    const problem = `The column ${quoted(nameOf(names, both))} cannot both name the groups and be encrypted.`;
    throw invalid(problem, 'Name it only in --by.');
  }
  const amounts = wanted.filter((place) => !questions.has(place));
  const ids = flags.avoidIds && !flags.columns ? idsAmong(amounts, header, sample) : [];
  const taken = wanted.filter((place) => !ids.includes(place));
  if (taken.length === 0) {
    const hint = `Name one with --columns. The columns are ${quotedList(names)}.`;
    throw invalid(`No column is left to add up${ids.length > 0 ? ', but for ids' : ''}.`, hint);
  }
  return { by, taken, questions, excluded, ids };
}
