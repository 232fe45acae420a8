// Which row of a table of rankings is its header, and which columns are its ranks. Both the header
// and the ballots are words, so the numbers by which other tables are read are no help.
import { invalid } from '../../../runtime/errors.js';
import { type CsvHeader, folded, nameOf } from '../../csv/header.js';
import { quoted } from '../../csv/messages.js';

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const RANK_WORD = /(?<![a-z])(rank|ranking|choice|pref|preference)(?![a-z])|^\d+(st|nd|rd|th)$/;
/** The names of a column that says how many ballots a row stands for. */
const COUNT = 'count';
const LIKE_COUNT = /^(n|votes|ballots|voters|frequency|weights?)$|^(count|number) of /;

type Cells = readonly string[];

/** The rank that a name such as "2nd", "Rank 2" or "Second choice" stands for, or else 0. */
export function rankNamed(name: string): number {
  const text = folded(name);
  const ordinal = 1 + ORDINALS.findIndex((word) => new RegExp(`\\b${word}\\b`).test(text));
  if (ordinal > 0 && (RANK_WORD.test(text) || ORDINALS.includes(text))) return ordinal;
  return RANK_WORD.test(text) ? Number(/\d{1,3}(?!.*\d)/.exec(text)?.[0] ?? 0) : 0;
}

/** The header is the row that names the ranks, or else the fullest, if no ballot has its words. */
export function findRankHeader(rows: readonly Cells[]): number {
  const filled = rows.map((cells) => cells.filter(Boolean).map(folded));
  const scores = filled.map((cells) => new Set(cells.map(rankNamed).filter(Boolean)).size);
  const best = Math.max(...scores);
  if (best > 0) return scores.indexOf(best);

  const recurring = (row: number): string[] =>
    (filled[row] ?? []).filter((cell) => filled.some((own, at) => at > row && own.includes(cell)));
  const widths = filled.map(({ length }) => length);
  const fullest = widths.indexOf(Math.max(...widths));
  if (recurring(0).length === 0 && recurring(fullest).length === 0) return fullest;
  const hint = 'Name the columns "1st", "2nd" and so on, or pass --header-row or --no-header.';
  throw invalid('The first rows may be ballots or a header.', hint);
}

/** The columns of the ranks, the best first, and that of the count if there is one. */
export function rankColumns(
  header: CsvHeader,
  { columns, countColumn }: { columns?: Cells | undefined; countColumn?: string | undefined },
): { ranks: number[]; count: number | undefined } {
  const { names } = header;
  const countName = countColumn ?? names.find((name) => folded(name) === COUNT);
  const count = countName === undefined ? undefined : header.find(countName);
  if (columns) return { ranks: columns.map((name) => header.find(name)), count };

  const others = [...names.keys()].filter((place) => place !== count && names[place]);
  const similar = others.find((place) => LIKE_COUNT.test(folded(nameOf(names, place))));
  if (similar !== undefined) {
    const problem = `The column ${quoted(nameOf(names, similar))} may say how many ballots a row stands for.`;
    throw invalid(problem, 'Pass it as --count-column, or else name the ranks with --columns.');
  }
  const rankAt = (place: number): number => rankNamed(nameOf(names, place));
  const ranks = others.filter(rankAt).sort((a, b) => rankAt(a) - rankAt(b));
  if (ranks.length === 0) return { ranks: others, count };
  // Ids and remarks are left out, but not what may be a later rank under a name that was not read.
  const mayBeRank = (name: string): boolean => RANK_WORD.test(folded(name)) || /\d/.test(name);
  const stray = others.find(
    (place) => place > Math.min(...ranks) && !rankAt(place) && mayBeRank(nameOf(names, place)),
  );
  const odd = stray ?? ranks.find((place, at) => rankAt(place) !== at + 1);
  if (odd === undefined) return { ranks, count };
  const problem = `The column ${quoted(nameOf(names, odd))} does not fit among the ranks.`;
  throw invalid(problem, 'Name the ranks with --columns, the best first.');
}
