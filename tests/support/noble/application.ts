// What an application supplies, by the start of docs/formats/record.md.
import type { Key } from './key.js';
import type { Ciphertext, Point } from './notation.js';
import type { Run } from './run.js';
import type { Member } from './terms.js';

/** An entry whose signature holds. */
export interface Entry<Contents> {
  readonly sender: Point;
  readonly code: Buffer;
  readonly sequence: bigint;
  /** A name that no other sender may have. */
  readonly name?: string;
  /** Checks the rest of it, and throws if it is void. */
  open(member: Member): Contents;
}

export interface Application<Contents = unknown> {
  readonly entryType: 'ballot' | 'bid';
  readonly minimum: number;
  readonly maximum: number;
  readonly replace: boolean;
  readonly earlyClose: boolean;
  readonly hasRun: boolean;
  readEntry(key: Key, bytes: Buffer): Entry<Contents>;
  /** `counted` has the entries that count and are not void, in order. */
  totals(counted: readonly Contents[]): Ciphertext[];
  /** Takes the steps of the run, if there is one, and says what the totals' numbers then give. */
  finish(counted: readonly Contents[], run: Run | undefined): (numbers: number[]) => unknown;
}

/** What a whole record has been shown to say. */
export interface Verified {
  readonly id: string;
  readonly keyId: string;
  readonly counted: number;
  readonly voided: number;
  readonly result: unknown;
}
