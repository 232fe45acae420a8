// One election's rows of `entries`: the ballot box's log, and with it the use of each link.
import { fromText, inspect, toText } from 'blindsum';
import type { BallotLog, Manifest } from 'blindsum/voting';
import { voterPointIn } from '../../election-api.js';
import type { Database } from './database.js';

export type EntryKind = 'ballot' | 'ballot audit';

const ROWS_AT_ONCE = 64;

export class SqliteLog implements BallotLog {
  /** The hash of the sender's token, for each voter whose entry the box is checking. */
  readonly senders = new Map<number, string>();
  readonly #database: Database;
  readonly #id: string;
  readonly #roll: Map<string, number>;

  constructor(database: Database, id: string, { voters }: Manifest) {
    this.#database = database;
    this.#id = id;
    this.#roll = new Map(
      voters.map(({ credential }, voter) => [toText(voterPointIn(fromText(credential))), voter]),
    );
  }

  /** The voter whom an entry names. Only the box can tell whether that voter made it. */
  voterOf(entry: Uint8Array): number | undefined {
    return this.#roll.get(toText(voterPointIn(entry)));
  }

  /** A ballot and the use of its link are one row, so no crash leaves one without the other. */
  append(entries: readonly Uint8Array[]): void {
    this.#database.atomically(() => {
      for (const entry of entries) {
        const voter = this.voterOf(entry);
        this.#database.run(
          'INSERT INTO entries (election, kind, voter, holder_hash, bytes) VALUES (?, ?, ?, ?, ?)',
          this.#id,
          inspect(entry).kind,
          voter ?? null,
          this.senders.get(voter ?? -1) ?? null,
          entry,
        );
      }
    });
  }

  /** Reads the log in pages, since an open cursor would be in the way of appends. */
  *read(): Generator<Uint8Array> {
    for (let last = 0; ; ) {
      const rows = this.#database.rows<{ position: number; bytes: ArrayBuffer }>(
        'SELECT position, bytes FROM entries WHERE election = ? AND position > ? ORDER BY position LIMIT ?',
        this.#id,
        last,
        ROWS_AT_ONCE,
      );
      if (rows.length === 0) return;
      for (const { position, bytes } of rows) {
        last = position;
        yield new Uint8Array(bytes);
      }
    }
  }

  voted(): number[] {
    return this.#database
      .rows<{ voter: number }>(
        "SELECT DISTINCT voter FROM entries WHERE election = ? AND kind = 'ballot' ORDER BY voter",
        this.#id,
      )
      .map(({ voter }) => voter);
  }

  /** How many of a voter's entries of one kind meet a condition. */
  #count(
    kind: EntryKind,
    voter: number,
    condition = '',
    ...values: (string | Uint8Array)[]
  ): number {
    const sql = `SELECT count(*) FROM entries WHERE election = ? AND kind = ? AND voter = ? ${condition}`;
    return this.#database.number(sql, this.#id, kind, voter, ...values);
  }

  countOf(kind: EntryKind, voter: number): number {
    return this.#count(kind, voter);
  }

  has(kind: EntryKind, voter: number, entry: Uint8Array): boolean {
    return this.#count(kind, voter, 'AND bytes = ?', entry) > 0;
  }

  isUsedByAnother(voter: number, holderHash: string): boolean {
    return this.#count('ballot', voter, 'AND holder_hash IS NOT ?', holderHash) > 0;
  }

  latestBallot(exceptVoter: number): Uint8Array | undefined {
    const [row] = this.#database.rows<{ bytes: ArrayBuffer }>(
      "SELECT bytes FROM entries WHERE election = ? AND kind = 'ballot' AND voter != ? ORDER BY position DESC LIMIT 1",
      this.#id,
      exceptVoter,
    );
    return row && new Uint8Array(row.bytes);
  }
}
