// The ballot box. Its log holds ballots and audits, then the summary of the list, then the closing
// message; all else is rebuilt from the log when the box opens.
import type { Credential } from '../board/credential.js';
import { readCode } from '../board/fields.js';
import { Intake } from '../board/intake.js';
import { asLog, type BallotLog } from '../board/log.js';
import { LogGuard } from '../board/log-guard.js';
import { toHex, toText } from '../core/text.js';
import { Activity } from '../runtime/activity.js';
import { asList, type Bytes, checkOptions, isBytes } from '../runtime/arguments.js';
import { BlindsumError, reindex } from '../runtime/errors.js';
import { type BoxContents, finalList, listedIn, readContents } from './box-contents.js';
import {
  type BallotWorkers,
  batchSize,
  checkForBox,
  type Finding,
  THIS_PROCESS,
  type WorkersOption,
  workersIn,
} from './check.js';
import { checkClosing, checkMinBallots, checkOrganiser, signClosing } from './closing.js';
import { Election, type ElectionTerms } from './election.js';
import { copyEntry, type Entry, type EntryKind } from './entry.js';
import { writeLine } from './lines.js';
import type { BallotStatus } from './poll-book.js';

/** The box's acknowledgement that a ballot or an audit is stored. It is not signed. */
export interface Receipt {
  /** The code that the voter was shown. */
  trackingCode: string;
  /** The voter's place in the manifest, from 0. */
  voter: number;
  /** The code of the ballot that no longer counts. */
  replaces?: string;
}

/** The most that may wait to be checked, past which a box tells callers to try again later. */
const MAX_WAITING_BYTES = 2 ** 28;

/** Checks ballots and keeps them in a log, until the organiser closes it. It holds no secret. */
export class BallotBox {
  /** The election whose ballots it takes. */
  readonly election: Election;
  readonly #terms: ElectionTerms;
  readonly #log: BallotLog;
  readonly #guard: LogGuard;
  readonly #workers: BallotWorkers;
  readonly #intake: Intake<Entry, Finding, Receipt>;
  #contents!: BoxContents; // `open` reads it from the log
  #waitingBytes = 0;

  private constructor(election: Election, log: BallotLog, workers: BallotWorkers) {
    this.election = election;
    this.#terms = Election.termsOf(election);
    this.#log = asLog(log);
    this.#guard = new LogGuard(log, () => this.#reload(), 'Send it again.');
    this.#workers = workers;
    this.#intake = new Intake(this.#guard, {
      batchSize: batchSize(this.#terms),
      batchesAtOnce: workers.batchesAtOnce,
      check: (entries) =>
        Activity.run({}, (activity) => checkForBox(this.#terms, entries, workers, activity)),
      admit: (entries, findings) => this.#admit(entries, findings),
    });
  }

  /** Opens an election's box on whatever its log holds. `stop` checks those proofs again. */
  static async open(
    election: Election,
    log: BallotLog,
    options: WorkersOption = {},
  ): Promise<BallotBox> {
    checkOptions(options, ['workers']);
    const box = new BallotBox(election, log, workersIn(options));
    return box.#guard.run(() => box);
  }

  /** The box's stage. Once `stopped`, it takes no ballots and awaits the organiser's signature. */
  get state(): 'open' | 'stopped' | 'closed' {
    const { summary, closing } = this.#contents;
    return closing ? 'closed' : summary ? 'stopped' : 'open';
  }

  /** How many ballots count. */
  get size(): number {
    return this.#contents.size;
  }

  /** What became of the ballot with this code. A ballot that is not yet durable is not found. */
  async find(trackingCode: string): Promise<BallotStatus | undefined> {
    const code = readCode(trackingCode);
    return this.#guard.run(() => this.#contents.pollBook.statusOf(code));
  }

  /** Resolves once the ballot is checked and durable. Ballots that arrive together share the work. */
  cast(ballot: Uint8Array): Promise<Receipt> {
    return this.#submit('ballot', ballot);
  }

  /** Publishes an audit, so that the box refuses its ballot and the record shows it. */
  audit(audit: Uint8Array): Promise<Receipt> {
    return this.#submit('ballot audit', audit);
  }

  /** A receipt for each ballot, or the error for which it was refused, with its `index`. */
  async castMany(ballots: Iterable<Uint8Array>): Promise<(Receipt | BlindsumError)[]> {
    const list = asList(ballots, 'ballots');
    const window = (this.#workers.batchesAtOnce() + 1) * batchSize(this.#terms);
    const outcomes: Promise<Receipt | BlindsumError>[] = [];
    for (const [index, ballot] of list.entries()) {
      if (index >= window) await outcomes[index - window];
      outcomes.push(
        this.cast(ballot).catch((error) => reindex(error, () => index) as BlindsumError),
      );
    }
    return Promise.all(outcomes);
  }

  /**
   * Takes no more ballots, for good, and gives the summary of its list for `signClosing`. It first
   * checks the proofs that it has not checked itself, and leaves out any entry that fails.
   */
  stop(): Promise<Bytes> {
    this.#intake.cut();
    return this.#guard.run(async () => {
      if (!this.#contents.summary) {
        checkMinBallots(this.#terms, this.size);
        const { contents, summary } = await finalList(this.#terms, this.#log, this.#contents);
        this.#contents = contents;
        checkMinBallots(this.#terms, this.size);
        await this.#guard.append([summary]);
        this.#contents.summary = summary;
      }
      return this.#contents.summary.slice();
    });
  }

  /** Ends the election, given the organiser's credential or, after `stop`, what `signClosing` made. */
  async close(organiser: Credential | Uint8Array): Promise<void> {
    if (!isBytes(organiser)) checkOrganiser(this.#terms, organiser);
    const closing = isBytes(organiser)
      ? new Uint8Array(organiser)
      : await signClosing(this.election, organiser, await this.stop());
    return this.#guard.run(async () => {
      const { summary } = this.#contents;
      if (!summary) {
        const problem = 'The box is still open.';
        throw new BlindsumError('WRONG_STATE', problem, 'Stop it, and sign what that gives.');
      }
      await Activity.run({}, (activity) => checkClosing(this.#terms, closing, summary, activity));
      if (this.#contents.closing) return;
      await this.#guard.append([closing]);
      this.#contents.closing = closing;
    });
  }

  /** The record of the closed election, line by line, for the trustees. */
  async *record(): AsyncGenerator<string> {
    const contents = await this.#guard.run(() => this.#contents);
    const { closing } = contents;
    if (!closing) {
      const problem = 'There is no record until the election is closed.';
      throw new BlindsumError('WRONG_STATE', problem, 'Close it first.');
    }
    const { id, manifest, deals, confirmations } = this.election.toJSON();
    yield writeLine({ type: 'manifest', id: toHex(this.#terms.manifestHash), manifest });
    yield writeLine({ type: 'key', id, deals, confirmations });
    for await (const { kind, trackingCode, bytes } of listedIn(this.#terms, this.#log, contents)) {
      const type = kind === 'ballot' ? 'ballot' : 'audit';
      yield writeLine({ type, code: trackingCode, bytes: toText(bytes) });
    }
    yield writeLine({ type: 'close', ballots: this.size, bytes: toText(closing) });
  }

  async #submit(kind: EntryKind, bytes: Uint8Array): Promise<Receipt> {
    const entry = copyEntry(this.#terms, kind, bytes);
    if (this.#waitingBytes > MAX_WAITING_BYTES) {
      const problem = 'Too many ballots are waiting to be checked.';
      throw new BlindsumError('UNAVAILABLE', problem, 'Try again shortly.');
    }
    this.#waitingBytes += entry.bytes.length;
    return this.#intake.submit(entry).finally(() => {
      this.#waitingBytes -= entry.bytes.length;
    });
  }

  async #admit(
    entries: Entry[],
    check: () => Promise<Finding[]>,
  ): Promise<(Receipt | BlindsumError)[]> {
    const { pollBook, summary } = this.#contents;
    if (summary)
      throw new BlindsumError('WRONG_STATE', 'The election is closed, and takes no more ballots.');
    const findings = await check();
    const taken: Uint8Array[] = [];
    const outcomes = entries.map((entry, at) => {
      const refusal = findings[at]?.error ?? pollBook.refusalOf(entry);
      if (refusal) return refusal;
      const replaces = pollBook.add(entry);
      taken.push(entry.bytes);
      const { trackingCode, voter } = entry;
      return { trackingCode, voter, ...(replaces && { replaces }) };
    });
    await this.#guard.append(taken);
    if (this.#workers !== THIS_PROCESS) this.#contents.unchecked = Infinity;
    this.#contents.size = pollBook.size;
    return outcomes;
  }

  async #reload(): Promise<void> {
    this.#contents = await readContents(this.#terms, this.#log);
  }
}
