// From a closed record and the trustees' shares to the result.
import type { Solver } from '../core/search.js';
import { toText } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asList, checkOptions } from '../runtime/arguments.js';
import { senderOf } from '../threshold/committee.js';
import { ThresholdKey } from '../threshold/elgamal/key.js';
import { type WorkersOption, workersIn } from './check.js';
import { type CheckedList, readClosedList, readOpening } from './count.js';
import { Election } from './election.js';
import { LineReader, type RecordSource } from './line-reader.js';
import { type QuestionResult, writeLine } from './lines.js';
import { largestTotal } from './manifest.js';
import { widthOf } from './question.js';

/** What `tally.finish` gives. */
export interface Outcome {
  /** The result of each question. */
  results: QuestionResult[];
  /** The last lines of the record: append them to the closed one, and publish the whole. */
  ending: string;
}

/** The bits that the built-in table of discrete logarithms covers. */
const BUILT_IN_BITS = 32;
const TABLE_BYTES = 32e6;

/** The checked and added ballots of a closed election, still encrypted. */
export class Tally {
  /** The election that the record describes. */
  readonly election: Election;
  /** How many ballots count. */
  readonly ballots: number;
  readonly #count: CheckedList;

  /** Tallies come from `tallyElection`. */
  constructor(count: CheckedList) {
    this.election = new Election(count.terms);
    this.ballots = count.list.ballots;
    this.#count = count;
  }

  /**
   * Decrypts the totals with the shares of enough trustees, in any order. Totals that may pass 32
   * bits get a table of their own, unless one is given.
   */
  async finish(
    shares: Iterable<Uint8Array>,
    options: CallOptions & { table?: Solver | undefined } = {},
  ): Promise<Outcome> {
    checkOptions(options, ['table', ...CALL_OPTIONS]);
    const { terms, totals, list } = this.#count;
    const { manifest } = terms;
    const given = asList(shares, 'shares');
    const key = new ThresholdKey(terms.ceremony);
    const max = largestTotal(manifest);
    const bits = max.toString(2).length;
    const context = list.hash;

    let own: (Solver & { dispose(): void }) | undefined;
    if (!options.table && bits > BUILT_IN_BITS) {
      await key.unmask(totals, given, { context, signal: options.signal }); // bad shares need no table
      const { DlogTable } = await import('../dlog/entry.js');
      own = await DlogTable.create({ bits, maxBytes: TABLE_BYTES, signal: options.signal });
    }
    const values = await key
      .combine(totals, given, { ...options, table: options.table ?? own, context, min: 0, max })
      .finally(() => own?.dispose());

    const results = manifest.questions.map((question) => {
      const totals = values.splice(0, widthOf(question)).map(Number);
      return { totals, blank: question.blank ? (totals.pop() as number) : 0 };
    });
    const lines = given
      .sort((a, b) => senderOf(a) - senderOf(b))
      .map((share) => writeLine({ type: 'share', trustee: senderOf(share), bytes: toText(share) }));
    return { results, ending: lines.join('') + writeLine({ type: 'result', questions: results }) };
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
  const tally = async (activity: Activity): Promise<Tally> =>
    new Tally(await readClosedList(reader, await readOpening(reader, activity), activity, workers));
  return Activity.run(options, tally).finally(() => reader.close());
}
