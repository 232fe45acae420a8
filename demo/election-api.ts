// What the election's pages and its server agree on (docs/formats/demo.md).
import type { BallotBox, QuestionResult } from 'blindsum/voting';

export interface ElectionStatus {
  state: BallotBox['state'] | 'published';
  /** The places in the manifest of those who have voted. Their links are used. */
  voted: number[];
  /** The results, once they are published. */
  results?: QuestionResult[];
}

/** Voters, weight and points keep every total within the built-in table's 32 bits. */
export const LIMITS = {
  voters: 1000,
  weight: 10_000,
  points: 100,
  questions: 10,
  options: 100,
  trustees: 10,
  elections: 500,
  /** The most ballots of one voter, and the most audits. */
  entries: 50,
  databaseBytes: 2 ** 30,
};

export type Limits = typeof LIMITS;

/** The server's "no". `code` is one of the library's error codes, `NOT_FOUND` or `LINK_USED`. */
export class Refusal extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export const LINK_USED =
  'This link has been used: a ballot was cast with it in another browser. If that was not you, tell the organiser.';

/**
 * A view of the voter's point in a ballot, an audit or a public credential
 * (docs/formats/record.md).
 */
export function voterPointIn(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(14, 47);
}

export function checkLimit(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  const [most, given] = [limit, count].map((number) => number.toLocaleString('en'));
  throw new Refusal('LIMIT_EXCEEDED', `The demo takes up to ${most} ${what}, not ${given}.`);
}
