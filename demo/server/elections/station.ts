// One election on the server: its ballot box, the door in front of it, and its published outcome.

import {
  BallotBox,
  type Election,
  type Outcome,
  type Receipt,
  tallyElection,
} from 'blindsum/voting';
import pLimit, { type LimitFunction } from 'p-limit';
import { type ElectionStatus, LINK_USED, type Limits, Refusal } from '../../election-api.js';
import type { Database } from './database.js';
import { type EntryKind, SqliteLog } from './log.js';

export interface Premises {
  database: Database;
  limits: Limits;
}

/** Only new elections and entries ask this, so a full database can still close and publish. */
export function checkRoom({ database, limits }: Premises): void {
  const bytes = database.number('PRAGMA page_count') * database.number('PRAGMA page_size');
  if (bytes > limits.databaseBytes)
    throw new Refusal('LIMIT_EXCEEDED', "The server's database is full. Tell whoever runs it.");
}

export class Station {
  readonly box: BallotBox;
  readonly log: SqliteLog;
  readonly #premises: Premises;
  /** A lock for each voter, by their place in the manifest. */
  readonly #locks = new Map<number, LimitFunction>();

  private constructor(premises: Premises, box: BallotBox, log: SqliteLog) {
    this.#premises = premises;
    this.box = box;
    this.log = log;
  }

  static async open(premises: Premises, election: Election): Promise<Station> {
    const log = new SqliteLog(premises.database, election.id, election.manifest);
    return new Station(premises, await BallotBox.open(election, log), log);
  }

  status(): ElectionStatus {
    const [outcome, voted] = [this.#outcome(), this.log.voted()];
    return outcome
      ? { state: 'published', voted, results: outcome.results }
      : { state: this.box.state, voted };
  }

  /**
   * Hands a ballot or an audit to the box, and resolves once it is durable. The first ballot that
   * the box takes uses up the link: from then on only its sender, the holder, gets this far.
   */
  submit(kind: EntryKind, entry: Uint8Array, holderHash: string): Promise<Receipt> {
    const handIn = (): Promise<Receipt> =>
      kind === 'ballot' ? this.box.cast(entry) : this.box.audit(entry);
    const voter = this.log.voterOf(entry);
    if (voter === undefined) return handIn(); // which says what is wrong with it

    // One of a voter's entries at a time, or two browsers could both find the link unused.
    const lock = this.#locks.get(voter) ?? pLimit(1);
    this.#locks.set(voter, lock);
    return lock(() => {
      // A repeat goes on to the box, whose refusal tells the sender that it had arrived.
      if (!this.log.has(kind, voter, entry)) this.#admit(kind, voter, holderHash);
      this.log.senders.set(voter, holderHash);
      return handIn().finally(() => this.log.senders.delete(voter));
    });
  }

  #admit(kind: EntryKind, voter: number, holderHash: string): void {
    if (this.log.isUsedByAnother(voter, holderHash)) throw new Refusal('LINK_USED', LINK_USED);
    const { entries } = this.#premises.limits;
    if (this.log.countOf(kind, voter) >= entries)
      throw new Refusal('LIMIT_EXCEEDED', `The demo takes up to ${entries} ${kind}s from a voter.`);
    checkRoom(this.#premises);
  }

  /** Combines the trustees' shares. The first outcome stands, so the record never changes. */
  async publish(shares: Uint8Array[]): Promise<void> {
    if (this.#outcome()) return;
    const outcome = await (await tallyElection(this.record())).finish(shares);
    this.#premises.database.run(
      'UPDATE elections SET outcome = ? WHERE id = ? AND outcome IS NULL',
      JSON.stringify(outcome),
      this.box.election.id,
    );
  }

  /** The closed record, and with `whole` the shares and the result too. */
  record({ whole = false } = {}): AsyncGenerator<string> {
    if (this.box.state !== 'closed')
      throw new Refusal('WRONG_STATE', 'There is no record until the election is closed.');
    const ending = whole ? this.#outcome()?.ending : '';
    if (ending === undefined)
      throw new Refusal(
        'WRONG_STATE',
        'The record is not whole until the trustees have decrypted.',
      );
    const closed = this.box.record();
    return (async function* () {
      yield* closed;
      if (ending) yield ending;
    })();
  }

  #outcome(): Outcome | null {
    const [row] = this.#premises.database.rows<{ outcome: string | null }>(
      'SELECT outcome FROM elections WHERE id = ?',
      this.box.election.id,
    );
    return JSON.parse(row?.outcome ?? 'null');
  }
}
