// The plain ballots of a rehearsal: a CSV file in which every row keeps the rules.

import { MAX_MEMBERS } from '../../../board/roll.js';
import { asCount } from '../../../runtime/arguments.js';
import { BlindsumError, invalid, type Path } from '../../../runtime/errors.js';
import { MAX_OPTIONS, type PointsQuestion, readPointsQuestion } from '../../../voting/points.js';
import { placeOf } from '../../csv/messages.js';
import type { CsvOptions } from '../../csv/options.js';
import type { Source } from '../../text.js';
import { readAmounts } from '../csv/amounts.js';
import { flagOf } from '../options.js';

export interface BallotRules extends CsvOptions {
  min: number;
  max?: number;
  maxPoints: number;
}

/** Names a field of the rehearsal's question after the flag or the column that it came from. */
const originOf = ([, field, option]: Path): string =>
  option === undefined ? flagOf(String(field)) : `the name of option ${Number(option) + 1}`;

function questionOf(options: string[], { min, max, maxPoints }: BallotRules): PointsQuestion {
  asCount(options.length, 'The number of columns', 1, MAX_OPTIONS);
  const type = maxPoints > 1 ? 'points' : 'approval';
  try {
    return readPointsQuestion({ type, title: 'Rehearsal', options, min, max, maxPoints }, [
      'question',
    ]);
  } catch (error) {
    throw error instanceof BlindsumError ? error.renamed(originOf) : error;
  }
}

function checkRow(question: PointsQuestion, cells: bigint[], name: string, row: number): void {
  const source = { name, byLine: true };
  const { options, min, max, maxPoints } = question;
  const broken = cells.findIndex((points) => points < 0n || points > maxPoints);
  if (broken >= 0) {
    const problem = `${placeOf(source, row, options[broken] ?? '')}: An option takes from 0 to ${maxPoints}.`;
    throw new BlindsumError('OUT_OF_RANGE', problem, 'Correct the ballot, or --max-points.');
  }
  const sum = cells.reduce((total, points) => total + points, 0n);
  if (sum >= min && sum <= max) return;
  const fault = sum < min ? `less than --min ${min}` : `more than --max ${max}`;
  const problem = `${placeOf(source, row)}: The ballot adds up to ${fault}.`;
  throw new BlindsumError('OUT_OF_RANGE', problem, 'Correct the one or the other.');
}

/** Reads to the end, or to the first invalid row, whose line it names. */
export async function readPlainBallots(
  source: Source,
  rules: BallotRules,
): Promise<{ question: PointsQuestion; ballots: number[][] }> {
  // Where empty cells are zeros, a row of them is a blank ballot, and must keep the rules too.
  const style = { ...rules, keepEmptyRows: rules.blankAsZero, byLine: true };
  const ballots: number[][] = [];
  let question: PointsQuestion | undefined;
  for await (const { columns, cells, rows } of readAmounts(source, style, 1)) {
    question ??= questionOf(columns, rules);
    if (rows[0] === undefined) break;
    checkRow(question, cells, source.name, rows[0]);
    asCount(ballots.push(cells.map(Number)), 'The number of ballots', 1, MAX_MEMBERS);
  }
  if (question && ballots.length > 0) return { question, ballots };
  throw invalid(`${source.name} has no ballots below its header.`, 'Add a row for each.');
}
