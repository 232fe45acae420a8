// Who has voted, and which tracking codes are taken: the only state that grows with the ballots.
import { BlindsumError } from '../runtime/errors.js';
import type { Entry } from './entry.js';

/** What became of a ballot. It is `replaced` if a later one of its voter counts instead. */
export type BallotStatus = 'counted' | 'replaced' | 'audited';

/** The most ballots, and the most audits, of one voter, who could otherwise fill the disk. */
const MAX_ENTRIES_PER_VOTER = 1000;

interface Voter {
  ballots: number;
  audits: number;
  sequence: number;
  counted: string | undefined;
}

const duplicate = (problem: string, hint?: string): BlindsumError =>
  new BlindsumError('DUPLICATE_BALLOT', problem, hint);

export class PollBook {
  /** The number of ballots that count. */
  size = 0;
  audits = 0;
  readonly #replaces: boolean;
  readonly #statuses = new Map<string, BallotStatus>();
  readonly #voters = new Map<number, Voter>();

  constructor(replaces: boolean) {
    this.#replaces = replaces;
  }

  statusOf(trackingCode: string): BallotStatus | undefined {
    return this.#statuses.get(trackingCode);
  }

  /** Why an entry cannot be added, if it cannot. */
  refusalOf({ kind, voter, sequence, trackingCode }: Entry): BlindsumError | undefined {
    const status = this.#statuses.get(trackingCode);
    if (status === 'audited')
      return duplicate(
        'This ballot was audited, so it can never be cast or listed again.',
        'Encrypt a new one.',
      );
    if (status)
      return duplicate(
        'This ballot was cast already, and is not taken twice.',
        'Look up its tracking code.',
      );
    const known = this.#voters.get(voter);
    if (!known) return undefined;
    if (kind === 'ballot' && known.counted) {
      if (!this.#replaces)
        return duplicate('This voter has voted already, and only one ballot of each counts.');
      if (sequence <= known.sequence)
        return duplicate(
          'This voter has cast a later ballot.',
          `To replace it, encrypt one with a sequence above ${known.sequence}.`,
        );
    }
    if ((kind === 'ballot' ? known.ballots : known.audits) < MAX_ENTRIES_PER_VOTER)
      return undefined;
    return new BlindsumError(
      'LIMIT_EXCEEDED',
      `A voter may hand in ${MAX_ENTRIES_PER_VOTER} of each ${kind} at most.`,
    );
  }

  /** Adds an entry that has no refusal, and gives the code of the ballot that it replaces. */
  add({ kind, voter, sequence, trackingCode }: Entry): string | undefined {
    const known = this.#voters.get(voter) ?? {
      ballots: 0,
      audits: 0,
      sequence: 0,
      counted: undefined,
    };
    this.#voters.set(voter, known);
    this.#statuses.set(trackingCode, kind === 'ballot' ? 'counted' : 'audited');
    if (kind !== 'ballot') {
      known.audits++;
      this.audits++;
      return undefined;
    }
    const replaced = known.counted;
    if (replaced) this.#statuses.set(replaced, 'replaced');
    else this.size++;
    known.ballots++;
    known.sequence = sequence;
    known.counted = trackingCode;
    return replaced;
  }
}
