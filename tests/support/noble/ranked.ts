// docs/formats/ranked.md, up to the count: the question, its rows, and their run.
import { decrypt, mix, type Vector } from './joint.js';
import { fields, flag, list, text, whole } from './json.js';
import { areDistinct, at, check, join, Point, pointBytes, repeat, ZERO } from './notation.js';
import type { Run } from './run.js';

export interface RankedQuestion {
  readonly method: string;
  readonly options: readonly string[];
  readonly min: number;
  readonly max: number;
  readonly seats: number;
  readonly blank: boolean;
  readonly maxBytes: number;
  readonly width: number;
}

/** Options by their numbers from 0, and a write-in as its text. */
export type Ranking = readonly (number | string)[];

const WRITE_IN = 255;

export const fold = (name: string): string =>
  name.replace(/[\u0041-\u0586\u1e00-\u1eff]/g, (one) => one.toLowerCase()).replaceAll('ς', 'σ');

const keyOf = (option: string): string => fold(option.normalize()).replace(/\s+/g, ' ').trim();

export function readRankedQuestion(value: unknown): RankedQuestion {
  const json = fields(
    value,
    ...(['type', 'title', 'options', 'method', 'writeIn'] as const),
    ...(['max', 'min', 'seats', 'blank', 'maxBytes'] as const),
  );
  text(json.title);
  const [method, writeIn] = [text(json.method), flag(json.writeIn)];
  const isRanked = json.type === 'ranked';
  check(
    isRanked ? ['irv', 'stv', 'schulze'].includes(method) : method === 'plurality' && writeIn,
    'the method does not fit the type',
  );
  const options = list(json.options, Number(isRanked), 250).map(text);
  check(areDistinct(options.map(keyOf)), 'an option is listed twice');
  const n = options.length + Number(writeIn);
  const max = whole(json.max, 1, isRanked ? n : 1);
  const maxBytes = writeIn ? whole(json.maxBytes, 1, 1000) : whole(json.maxBytes, 0, 0);
  return {
    ...{ method, options, max, maxBytes },
    min: whole(json.min, 0, max),
    seats: whole(json.seats, 1, method === 'stv' ? n : 1),
    blank: flag(json.blank),
    width: Math.ceil((max + maxBytes) / 30),
  };
}

function isValidWriteIn({ options, maxBytes }: RankedQuestion, name: string): boolean {
  const { length } = Buffer.from(name);
  const isPlain = !/[\p{Cc}\u2028-\u202e\u2066-\u2069\ufeff]|^ | $| {2}/u.test(name);
  const isOption = options.includes(name) || options.map(keyOf).includes(fold(name));
  return length >= 1 && length <= maxBytes && isPlain && !isOption;
}

export function embed(block: Buffer): Point {
  for (let counter = 0; counter < 64; counter++) {
    try {
      return Point.fromBytes(join(Buffer.of(2, 0), block, Buffer.of(counter)));
    } catch {
      // Half of all x are of no point.
    }
  }
  return ZERO;
}

function pointsOf({ max, width }: RankedQuestion, ranking: Ranking): Point[] {
  const row = Buffer.alloc(30 * width);
  for (const [rank, name] of ranking.entries()) {
    row[rank] = typeof name === 'number' ? name + 1 : WRITE_IN;
    if (typeof name === 'string') row.write(name, max);
  }
  return repeat(width, (k) => embed(row.subarray(30 * k, 30 * (k + 1))));
}

/** The ranking of a decrypted row, unless that is spoiled. */
export function readRow(question: RankedQuestion, points: readonly Point[]): Ranking | undefined {
  const { options, min, max, blank } = question;
  const row = join(...points.map((point) => pointBytes([point]).subarray(2, 32)));
  const writeIn = String(row.subarray(max)).replace(/\0+$/, '');
  const ranking = [...row.subarray(0, max)]
    .filter((byte) => byte !== 0)
    .map((byte) => (byte === WRITE_IN ? writeIn : byte - 1));
  const isValid =
    areDistinct(ranking) &&
    (ranking.length >= min || (blank && ranking.length === 0)) &&
    ranking.every((name) =>
      typeof name === 'number' ? name < options.length : isValidWriteIn(question, name),
    );
  if (!isValid) return undefined;
  const isExact = pointsOf(question, ranking).every((point, k) => point.equals(at(points, k)));
  return isExact ? ranking : undefined;
}

export function openRows(
  run: Run,
  question: RankedQuestion,
  rows: readonly Vector[],
): (Ranking | undefined)[] {
  const points = decrypt(run, mix(run, rows).flat());
  return rows.map(() => readRow(question, points.splice(0, question.width)));
}
