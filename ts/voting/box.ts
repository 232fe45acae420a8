// The ballot box: an election's board over a log of two functions, for a program that carries the
// trustees' messages itself.
import type { Board, BoardOptions } from '../board/board.js';
import { openBox, sendMany } from '../board/box.js';
import { checkOrganiser, signSummary } from '../board/closing.js';
import { type Credential, readPublicCredential } from '../board/credential.js';
import { readCode } from '../board/fields.js';
import type { BoardLink, Membership } from '../board/link.js';
import type { BallotLog } from '../board/log.js';
import type { Receipt as BoardReceipt } from '../board/receipt.js';
import type { KeySource } from '../core/key-source.js';
import { type Bytes, checkOptions, isBytes } from '../runtime/arguments.js';
import type { BlindsumError } from '../runtime/errors.js';
import { Election } from './election.js';

/** The box's word that a ballot is stored. It is signed if the manifest names a `board`. */
export interface Receipt extends BoardReceipt {
  /** The voter's place in the manifest from 0, or null if anyone may vote. */
  voter: number | null;
  /** The code of the ballot that no longer counts. */
  replaces?: string;
}

/** What became of a ballot. Only a box of version 1 can have an `audited` one. */
export type BallotStatus = 'counted' | 'replaced' | 'audited';

/** The options of `BallotBox.open`. */
export type BoxOptions = BoardOptions;

/** Checks ballots and keeps them in a log, until the organiser closes it. It cannot read them. */
export class BallotBox {
  /** The election whose ballots it takes. */
  readonly election: Election;
  readonly #board: Board;
  readonly #options: BoxOptions;

  private constructor(election: Election, board: Board, options: BoxOptions) {
    this.election = election;
    this.#board = board;
    this.#options = options;
  }

  /** Opens an election's box on whatever its log holds. */
  static async open(
    election: Election,
    log: BallotLog,
    options: BoxOptions = {},
  ): Promise<BallotBox> {
    checkOptions(options, ['workers', 'credential']);
    const board = await openBox(Election.openingOf(election), log, options);
    return new BallotBox(election, board, { ...options });
  }

  /** The same box for the functions of `blindsum/board`, such as `checkReceipt` and `follow`. */
  get board(): BoardLink {
    return this.#board;
  }

  /** The box's stage. Once `stopped`, it takes no ballots and awaits the organiser's signature. */
  get state(): 'open' | 'stopped' | 'closed' | 'cancelled' {
    const { stage } = this.#board;
    return stage === 'finished' ? 'closed' : (stage as BallotBox['state']);
  }

  /** How many ballots count. */
  get size(): number {
    return this.#board.head.list.count;
  }

  /** What became of the ballot with this code. A ballot that is not yet durable is not found. */
  async find(trackingCode: string): Promise<BallotStatus | undefined> {
    const code = readCode(trackingCode);
    const { status, ledger } = await this.#board.find(code);
    return status ?? (ledger.list.placementOf(code)?.isAudit ? 'audited' : undefined);
  }

  /** A voter's place, budget and next sequence number, for `encryptBallot`. */
  async membership(publicCredential: KeySource): Promise<Membership | undefined> {
    const { text } = readPublicCredential(this.#board.terms.algebra, publicCredential);
    return this.#board.membership(text);
  }

  /**
   * Resolves once the ballot is checked and durable. Ballots that arrive together share the work.
   * The same ballot again counts once, and gives its receipt again.
   */
  async cast(ballot: Uint8Array): Promise<Receipt> {
    const { receipt, number, replaces } = await this.#board.take(ballot);
    return { ...receipt, voter: number, ...(replaces && { replaces }) };
  }

  /** A receipt for each ballot, or the error for which it was refused, with its `index`. */
  async castMany(ballots: Iterable<Uint8Array>): Promise<(Receipt | BlindsumError)[]> {
    const { batchSize } = Election.openingOf(this.election).rules;
    const pace = { batchSize, workers: this.#options.workers, name: 'ballots' };
    return sendMany(ballots, pace, (ballot) => this.cast(ballot));
  }

  /** Takes no more ballots, for good, and gives the summary of its list for `signClosing`. */
  stop(): Promise<Bytes> {
    return this.#board.stop();
  }

  /** Ends the election, given the organiser's credential or, after `stop`, what `signClosing` made. */
  async close(organiser: Credential | Uint8Array): Promise<void> {
    if (isBytes(organiser)) return this.#board.close(organiser);
    checkOrganiser(this.#board.terms, organiser);
    return this.#board.close(await signClosing(this.election, organiser, await this.stop()));
  }

  /** The record of the closed election, line by line, for the trustees. */
  record(): AsyncGenerator<string> {
    return this.#board.record();
  }
}

/** Signs the summary that `box.stop()` gave, for `box.close`. An organiser signs only one, ever. */
export async function signClosing(
  election: Election,
  organiser: Credential,
  summary: Uint8Array,
): Promise<Bytes> {
  const opening = Election.openingOf(election);
  checkOrganiser(opening.terms, organiser);
  return signSummary(opening, organiser, summary);
}
