// From a closed record and the trustees' shares to the result, with no board.
import { type WorkersOption, workersIn } from '../board/check.js';
import { shareLine, solveTotals, unmaskTotals } from '../board/record/ending.js';
import { LineReader, type RecordSource } from '../board/record/line-reader.js';
import { writeLine } from '../board/record/lines.js';
import {
  type CheckedList,
  readClosedList,
  readComplaints,
  readHead,
} from '../board/record/read.js';
import { weighComplaint } from '../board/record/weigh.js';
import { type Release, readRelease } from '../board/release.js';
import type { Solver } from '../core/search.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asCount, asList, checkOptions } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { MAX_TRUSTEES } from '../threshold/committee.js';
import type { QuestionResult } from './count.js';
import { type Election, electionOf } from './election.js';
import { onlyElections } from './manifest.js';

/** What `tally.finish` gives. */
export interface Outcome {
  /** The result of each question. */
  results: QuestionResult[];
  /** The last lines of the record: append them to the closed one, and publish the whole. */
  ending: string;
}

/** The checked and added ballots of a closed election, still encrypted. */
export class Tally {
  /** The election that the record describes. */
  readonly election: Election;
  /** How many ballots count. */
  readonly ballots: number;
  readonly #list: CheckedList;

  /** Tallies come from `tallyElection`. */
  constructor(list: CheckedList) {
    this.election = electionOf(list);
    this.ballots = list.size.count - list.voided.size;
    this.#list = list;
  }

  /**
   * Decrypts the totals with what enough trustees' `decrypt` gave, in any order. Totals that may
   * pass 32 bits get a table of their own, unless one is given.
   */
  async finish(
    shares: Iterable<Uint8Array>,
    options: CallOptions & { table?: Solver | undefined } = {},
  ): Promise<Outcome> {
    checkOptions(options, ['table', ...CALL_OPTIONS]);
    const list = this.#list;
    const given = asList(shares, 'shares');
    asCount(given.length, 'The number of shares', 0, MAX_TRUSTEES);
    if (list.opening.terms.hasRun) {
      const problem = "This election's ballots must be mixed, which its trustees do in turns.";
      throw new BlindsumError('WRONG_STATE', problem, 'Have each of them follow its board.');
    }
    return Activity.run(options, async (activity) => {
      const releases: Release[] = [];
      for (const share of given) releases.push(await readRelease(list.opening, share, activity));
      releases.sort((a, b) => a.trustee - b.trustee);
      const totals = await solveTotals(list, await unmaskTotals(list, releases, activity), options);
      const results = list.count.result(totals, undefined) as QuestionResult[];
      const lines = releases.map(({ trustee, bytes }) => shareLine(trustee, bytes));
      const ending = lines.join('') + writeLine({ type: 'result', totals, result: results });
      return { results, ending };
    });
  }
}

/** Checks a closed record and adds up its ballots, in memory that holds only a few hundred. */
export async function tallyElection(
  record: RecordSource,
  options: CallOptions & WorkersOption = {},
): Promise<Tally> {
  checkOptions(options, ['workers', ...CALL_OPTIONS]);
  const workers = workersIn(options);
  const reader = new LineReader(record, options.signal);
  return Activity.run(options, async (activity) => {
    const head = await readHead(reader, onlyElections, activity);
    const list = await readClosedList(reader, head, activity, workers);
    await readComplaints(reader, (bytes) => weighComplaint(list, bytes));
    return new Tally(list);
  }).finally(() => reader.close());
}
