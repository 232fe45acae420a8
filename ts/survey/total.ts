// The running sum of checked reports. Apart from the index of senders, its memory is flat.
import { inBatches } from '../board/batches.js';
import { pieces, sameBytes } from '../core/bytes.js';
import type { AggregateProof, Points } from '../proofs/aggregate/index.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import {
  asBytes,
  type Bytes,
  checkCallback,
  checkOptions,
  isBytes,
  snapshot,
  wrongType,
} from '../runtime/arguments.js';
import type { Part } from '../runtime/engine.js';
import { BlindsumError } from '../runtime/errors.js';
import { Mutex } from '../runtime/mutex.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { MAX_REPORTS } from './layout.js';
import type { Report, ReportSpec } from './report.js';
import { damagedTotal, otherSurvey, readTotal, writeTotal } from './saved-total.js';
import { decodeSender } from './sender.js';

/** A report, alone or with the sender whom the caller has authenticated and whom it must name. */
export type ReportInput = Uint8Array | { report: Uint8Array; sender: string };

/** Reports in a list or in a stream. */
export type Reports = Iterable<ReportInput> | AsyncIterable<ReportInput>;

/** The options of `survey.aggregate` and `total.add`. */
export interface AggregateOptions extends CallOptions {
  /**
   * Hears of each bad or repeated report, in order, with its position in `index`. The others are
   * then all added. Default: the first such error is thrown.
   */
  onRefusal?: ((error: BlindsumError) => void) | undefined;
}

type Named = Report & { name: string };

/** A report with its position, or why it could not even be read. */
interface Arrival {
  index: number;
  report: Named | BlindsumError;
}

function tooMany(): BlindsumError {
  const problem = `A total may have ${MAX_REPORTS} reports at most.`;
  return new BlindsumError('LIMIT_EXCEEDED', problem, 'Decrypt it, and start another.');
}

function readInput(spec: ReportSpec, input: ReportInput): Named {
  const isPair = typeof input === 'object' && input !== null && 'report' in input;
  const report = snapshot(spec.read(isPair ? input.report : input));
  const name = decodeSender(report.sender);
  if (!isPair || name === input.sender) return { ...report, name };
  const problem = 'The report was made for another sender than the one who sent it.';
  throw new BlindsumError('UNAUTHORIZED', problem, 'Make one under your own name.');
}

async function* arrivals(
  spec: ReportSpec,
  reports: Reports,
  activity: Activity,
): AsyncGenerator<Arrival> {
  let index = 0;
  for await (const input of reports) {
    activity.check();
    let report: Arrival['report'];
    try {
      report = readInput(spec, input);
    } catch (error) {
      if (!(error instanceof BlindsumError)) throw error;
      report = error;
    }
    yield { index: index++, report };
    await yieldIfDue();
  }
}

function checkReports(reports: Reports): void {
  const isList = typeof reports === 'object' && reports !== null && !isBytes(reports);
  if (!isList || !(Symbol.iterator in reports || Symbol.asyncIterator in reports))
    throw wrongType('reports', 'a list or a stream of reports', reports);
}

/** The encrypted sum of some checked reports, and who sent them. It holds no secret. */
export class SurveyTotal {
  readonly #spec: ReportSpec;
  readonly #proof: AggregateProof;
  readonly #senders: Set<string>;
  readonly #changing = new Mutex();
  #points: Points;

  private constructor(
    spec: ReportSpec,
    proof: AggregateProof,
    points: Points,
    senders: Set<string>,
  ) {
    this.#spec = spec;
    this.#proof = proof;
    this.#points = points;
    this.#senders = senders;
  }

  /** @internal */
  static async empty(spec: ReportSpec): Promise<SurveyTotal> {
    const proof = await spec.proof();
    const zeros = await Activity.run({}, (activity) => proof.sum([], { activity }));
    return new SurveyTotal(spec, proof, zeros, new Set());
  }

  /** @internal */
  static async restore(spec: ReportSpec, bytes: Uint8Array): Promise<SurveyTotal> {
    const copy = new Uint8Array(asBytes(bytes, 'A saved total', 'INVALID_MESSAGE'));
    const proof = await spec.proof();
    const { ciphertexts, senders } = readTotal(spec, copy, proof.ciphertextBytes);
    const points = await Activity.run({}, (activity) => proof.fromRaw(ciphertexts, { activity }));
    if (!points || senders.size > MAX_REPORTS) throw damagedTotal();
    return new SurveyTotal(spec, proof, points, senders);
  }

  /** @internal Throws unless this is a total of that survey. */
  static of(spec: ReportSpec, total: unknown): SurveyTotal {
    if (!(total instanceof SurveyTotal))
      throw wrongType('The total', 'a SurveyTotal, from aggregate or restore', total);
    if (!sameBytes(total.#spec.id, spec.id)) throw otherSurvey();
    return total;
  }

  /** @internal The raw ciphertext at each place. */
  static rawsOf(total: SurveyTotal): Bytes[] {
    return pieces(total.#proof.toRaw(total.#points), 2 * total.#spec.algebra.pointBytes);
  }

  /** The number of reports in it. */
  get count(): number {
    return this.#senders.size;
  }

  /** Whether it has a report of this sender. */
  has(sender: string): boolean {
    return this.#senders.has(sender);
  }

  /**
   * Checks reports in batches, and adds them. If a bad report is thrown, those before it have been
   * added and none after it. After any other failure, `has` says which are in.
   */
  async add(reports: Reports, options: AggregateOptions = {}): Promise<void> {
    checkOptions(options, ['onRefusal', ...CALL_OPTIONS]);
    checkCallback(options.onRefusal, 'onRefusal');
    checkReports(reports);
    const length = Array.isArray(reports) ? reports.length : Infinity;
    const pace = { size: this.#proof.batchSize, atOnce: () => 1 };
    await Activity.run(options, (activity) =>
      inBatches(arrivals(this.#spec, reports, activity), pace, async (batch) => {
        if (batch.length === 0) return;
        await this.#addBatch(batch, { activity, share: batch.length / length }, options);
      }),
    );
  }

  async #addBatch(batch: Arrival[], part: Part, { onRefusal }: AggregateOptions): Promise<void> {
    const read = batch.flatMap(({ report }) => (report instanceof BlindsumError ? [] : [report]));
    const verdicts = (await this.#spec.check(read, part)).values();
    const refusals: BlindsumError[] = [];
    await this.#changing.run(async () => {
      const accepted = new Map<string, Points>();
      // Only a report that holds uses up its sender, so a forgery cannot keep the true one out.
      const admit = ({ name }: Named): BlindsumError | undefined => {
        const verdict = verdicts.next().value as Points | BlindsumError;
        if (verdict instanceof BlindsumError) return verdict;
        if (this.#senders.has(name) || accepted.has(name))
          return new BlindsumError('DUPLICATE_REPORT', 'Its sender has a report in this total.');
        if (this.count + accepted.size === MAX_REPORTS) return tooMany();
        accepted.set(name, verdict);
        return undefined;
      };
      for (const { index, report } of batch) {
        const error = report instanceof BlindsumError ? report : admit(report);
        if (error) refusals.push(error.with({ index }));
        if (error && !onRefusal) break;
      }
      await this.#include([...accepted.values()], accepted.keys(), part.activity);
    });
    for (const error of refusals) {
      if (!onRefusal) throw error;
      onRefusal(error);
    }
  }

  /** The sum and the senders change together, or not at all. */
  async #include(vectors: Points[], senders: Iterable<string>, activity: Activity): Promise<void> {
    this.#points = await this.#proof.sum([this.#points, ...vectors], { activity });
    for (const sender of senders) this.#senders.add(sender);
  }

  /**
   * Adds another total of the same survey, or the bytes that one was saved as. If a sender is in
   * both it throws `DUPLICATE_REPORT` and changes nothing, so divide reports by their senders.
   */
  async merge(other: SurveyTotal | Uint8Array): Promise<void> {
    const spec = this.#spec;
    const total = isBytes(other)
      ? await SurveyTotal.restore(spec, other)
      : SurveyTotal.of(spec, other);
    const [points, senders] = [total.#points, [...total.#senders]];
    await this.#changing.run(() => {
      const shared = senders.filter((sender) => this.#senders.has(sender));
      if (shared.length > 0) {
        const problem = `Both totals have a report of ${shared.length} of the senders, such as ${JSON.stringify(shared[0])}.`;
        throw new BlindsumError('DUPLICATE_REPORT', problem, "Give each sender's to one total.");
      }
      if (this.count + senders.length > MAX_REPORTS) throw tooMany();
      return Activity.run({}, (activity) => this.#include([points], senders, activity));
    });
  }

  /** Its state, for `survey.restore` or `merge`. Whoever loads it trusts that it was checked. */
  toBytes(): Bytes {
    return writeTotal(this.#spec, this.#proof.toRaw(this.#points), this.#senders);
  }
}
