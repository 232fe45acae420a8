// What an application, such as an election or an auction, supplies to the board: its terms, the
// check of one entry, and what the trustees work out after the close.
import type { KeyPoint } from '../group/key-point.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { BlindsumError, ErrorCode } from '../runtime/errors.js';
import type { ElGamalTypes } from '../threshold/elgamal/deal.js';
import type { Run } from '../threshold/joint/run.js';
import type { Ceremony } from '../threshold/scheme.js';
import type { Roll } from './roll.js';
import type { CommonTerms } from './terms.js';

export interface Application {
  /** What messages and record lines call things, such as "election", "ballot" and "voter". */
  words: { event: string; entry: 'ballot' | 'bid' | 'report'; sender: string };
  /** The code of the error for a sender's second entry. */
  duplicateCode: ErrorCode;
  /** Checks terms that came through JSON, with or without the members of their roll. */
  readTerms(json: unknown): Promise<CheckedTerms>;
}

/** Finds the application that terms name as their `kind`. */
export type ApplicationOf = (kind: unknown) => Promise<Application>;

/** Whole terms, checked. `json` has the application's fields too, but not the roll's members. */
export interface CheckedTerms extends CommonTerms {
  application: Application;
  /** The board's id. */
  id: Uint8Array;
  /** The whole roll, if the terms came with its members. */
  roll: Roll | undefined;
  /** The fewest and the most senders whose entries may count. */
  minCount: number;
  maxCount: number;
  /** Whether a sender's later entry replaces an earlier one. */
  replace: boolean;
  /** Whether the organiser may close before the closing time, while some could still send. */
  mayCloseEarly: boolean;
  /** Whether the trustees take turns in a run after the close. */
  hasRun: boolean;
  /** What senders must be told beyond what holds for every board. */
  disclosures: readonly string[];
  rulesUnder(key: BoardKey): Rules;
  /** Turns a line of a record of version 1 into today's, and leaves any other as it is. */
  upgradeLine?(line: object): object;
}

/** The key that the trustees have made for some terms. */
export interface BoardKey {
  algebra: PrimeOrderGroup;
  /** The hash of the terms and the key, to which every entry is bound. */
  id: Uint8Array;
  key: KeyPoint;
  ceremony: Ceremony<ElGamalTypes>;
}

/** A ballot or a bid of the right length, whose signature and proof are yet to be checked. */
export interface Submission {
  bytes: Uint8Array;
  /** The sender's point. */
  point: Uint8Array;
  /** A hash of everything in it on which the result depends. It is the entry's leaf in the list. */
  code: Uint8Array;
  /** 0 for a sender's first entry, and one more for each that replaces it. */
  sequence: number;
  signature: Uint8Array;
  /** A name that no other sender may use, as `nameKey` gives it. */
  name?: string;
  /** In a list of version 1: a published audit, which counts for nothing. */
  isAudit?: boolean;
}

/** What the roll says of a sender. Where there is no roll, `number` is null and the weight is 1. */
export interface Sender {
  number: number | null;
  weight: number;
  budget?: number;
  name?: string;
  /** The notice, in base64, by which its credential took the place of a lost one. */
  replacement?: string;
}

export interface Sent<S extends Submission = Submission> {
  submission: S;
  sender: Sender;
}

/** What the check of one proof found. It has no error if the proof holds. */
export interface Finding {
  error?: BlindsumError;
  /** If they were asked for, the entry's points in the working form, its ciphertexts' first. */
  points?: Uint8Array | undefined;
}

export interface Checking {
  activity: Activity;
  wantsPoints?: boolean;
}

/** The entries that some terms allow under their key. */
export interface Rules<S extends Submission = Submission> {
  /** The length of the longest entry. */
  maxBytes: number;
  /** How many entries to check at once. */
  batchSize: number;
  /** Checks the header and the length, and gives the fields as views of `bytes`. */
  read(bytes: Uint8Array): S;
  /** The hash that the sender signed. It covers every byte but the signature. */
  digestOf(submission: S): Uint8Array;
  /** Checks entries whose signatures hold. An error's code must not be `UNAVAILABLE`. */
  checkProofs(batch: readonly Sent<S>[], checking: Checking): Promise<Finding[]>;
  /** What a worker needs to check proofs, and the fewest bytes of points that it must return. */
  job?: { spec: unknown; pointsBytes: number };
  startCount(): Count<S>;
  legacy?: LegacyList<S>;
}

/** Gathers the entries that count, and says what the trustees open. */
export interface Count<S extends Submission = Submission, Joint = unknown> {
  /** Takes entries that count, in the list's order. Their proofs hold. */
  add(batch: readonly (Sent<S> & { points: Uint8Array })[], activity: Activity): Promise<void>;
  /** The ciphertexts that trustees decrypt directly, if any, and the most that any total can be. */
  totals(): { ciphertexts: Uint8Array[]; max: number };
  /** The trustees' steps, where the terms have a run. It may be called again, for another run. */
  joint?(run: Run): Promise<Joint>;
  /** The points m·G of further totals m, which a run opened. They follow the others in the record. */
  totalsOpened?(joint: Joint): Uint8Array[];
  /** The result as plain JSON, from the decrypted totals and what the run gave. */
  result(totals: readonly number[], joint: Joint | undefined): unknown;
}

/** The statement that makes a list final. Until it is signed, it is called a summary. */
export interface Closing {
  summary: Uint8Array;
  /** It is empty in a summary. */
  signature: Uint8Array;
  /** The hash that is signed. */
  digest: Uint8Array;
  /** The number of entries in the list. Version 1 does not state it. */
  size: number | undefined;
  /** The number of senders. */
  count: number;
  /** The root of the list's Merkle tree, or in version 1 the end of its hash chain. */
  root: Uint8Array;
  /** When the list closed, in milliseconds. */
  time: number;
  /** The organiser's order to close, where the board signs on the strength of that. */
  order: Uint8Array;
}

/** How version 1 closed a list: by a hash chain over its audits and the entries that count. */
export interface LegacyList<S extends Submission = Submission> {
  chain(hash: Uint8Array, submission: S): Uint8Array;
  writeSummary(count: number, hash: Uint8Array): Bytes;
  readClosing(bytes: Uint8Array): Closing;
}
