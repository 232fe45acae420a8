// The rules of the list: who may send, how often, and which of a sender's entries counts. A board
// applies them to its index, and every reader of a record applies them again in memory.
import { toHex, toText } from '../core/text.js';
import { BlindsumError } from '../runtime/errors.js';
import type { CheckedTerms, Sender, Submission } from './application.js';
import { pointInNotice } from './credential.js';
import { checkSigner, type Notice, readNotice } from './notice.js';
import type { Member } from './roll.js';

/** The most entries of one sender, who could otherwise fill the disk. */
const MAX_ENTRIES_PER_SENDER = 1000;
const MAX_REPLACEMENTS = 100_000;

/** Values by key, which a `Map` can hold. */
export interface Notes {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
}

/** What is known of one credential. */
export interface Standing extends Sender {
  /** Whether the organiser has replaced it. */
  isRevoked?: boolean;
  /** The entry that counts, and how many the sender has sent. */
  last?: { code: string; sequence: number; sent: number };
}

/** Where an entry is. */
export interface Placement {
  /** Its place in the list, from 0. */
  position: number;
  /** Its place in the board's log, or in a record its line. */
  source: number;
  /** The key of its sender's standing, unless it is an audit or a replacement. */
  sender?: string;
  isAudit?: boolean;
}

export interface ListSize {
  /** The number of entries in the list. */
  size: number;
  /** The number of senders, and so of the entries that count. */
  count: number;
  /** The number of credentials that were replaced. */
  replacements: number;
  /** The number of senders whose credential took the place of a lost one. */
  standIns: number;
}

/** What became of an entry. It is `replaced` if a later one of its sender counts instead. */
export type EntryStatus = 'counted' | 'replaced';

export const senderKey = (point: Uint8Array): string => `s${toText(point)}`;
export const codeKey = (code: string): string => `c${code}`;
const nameKeyOf = (name: string): string => `u${toText(new TextEncoder().encode(name))}`;

/** The notes that `List.add` reads for an entry. */
export const keysOf = ({ point, code, name }: Submission): string[] => [
  senderKey(point),
  codeKey(toHex(code)),
  ...(name === undefined ? [] : [nameKeyOf(name)]),
];

export const senderFrom = ({ credential: _, ...rest }: Member, number: number): Sender => ({
  number,
  ...rest,
});

/** A replacement that the organiser has signed, with the points of its two credentials. */
export type Replacement = Notice<'replacement'> & {
  text: string;
  points: [old: Uint8Array, fresh: Uint8Array];
};

export async function readReplacement(
  terms: CheckedTerms,
  bytes: Uint8Array,
): Promise<Replacement> {
  const notice = readNotice(terms, bytes, 'replacement');
  // Its hash chain would not cover one, so trustees could endorse one hash for two sets of weights.
  if (terms.json.version === 1)
    throw new BlindsumError('INVALID_MESSAGE', 'Terms of version 1 let no credential be replaced.');
  await checkSigner(terms.algebra, notice, terms.organiserPoint, 'the organiser');
  const pointOf = (field: 'old' | 'credential'): Uint8Array =>
    pointInNotice(terms.algebra, notice[field], field);
  return { ...notice, text: toText(bytes), points: [pointOf('old'), pointOf('credential')] };
}

export class List {
  readonly #terms: CheckedTerms;
  readonly #notes: Notes;
  readonly #size: ListSize;

  /** It updates `notes` and `size`. A method that throws has changed neither. */
  constructor(terms: CheckedTerms, notes: Notes, size: ListSize) {
    this.#terms = terms;
    this.#notes = notes;
    this.#size = size;
  }

  placementOf(code: string): Placement | undefined {
    return this.#notes.get(codeKey(code)) as Placement | undefined;
  }

  /** The status of a sender's entry. It is undefined for any other code. */
  statusOf(code: string): EntryStatus | undefined {
    const sender = this.placementOf(code)?.sender;
    if (sender === undefined) return undefined;
    return (this.#notes.get(sender) as Standing).last?.code === code ? 'counted' : 'replaced';
  }

  /** The standing of a credential that may send. It throws for any other. */
  standingOf(point: Uint8Array): Standing {
    const { json, application } = this.#terms;
    const { event, sender } = application.words;
    const standing = this.#notes.get(senderKey(point)) as Standing | undefined;
    if (standing?.isRevoked) {
      const hint = 'Use the new one. If you did not ask for that, tell the trustees.';
      throw new BlindsumError('UNAUTHORIZED', 'The organiser has replaced this credential.', hint);
    }
    if (standing || !json.roll) return standing ?? { number: null, weight: 1 };
    const problem = `The credential is not on this ${event}'s list of ${sender}s.`;
    throw new BlindsumError('UNAUTHORIZED', problem, 'Use the one that was issued for it.');
  }

  #duplicate(problem: string, hint?: string): BlindsumError {
    return new BlindsumError(this.#terms.application.duplicateCode, problem, hint);
  }

  #checkSequence({ last }: Standing, { sequence }: Submission): void {
    const { json, replace, application } = this.#terms;
    const { entry, sender } = application.words;
    if (last && !replace)
      throw this.#duplicate(`This ${sender} has sent a ${entry} already, and only one counts.`);
    if (last?.sent === MAX_ENTRIES_PER_SENDER) {
      const problem = `A ${sender} may send ${MAX_ENTRIES_PER_SENDER} ${entry}s at most.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem);
    }
    const next = last ? last.sequence + 1 : 0;
    // In version 1 a sequence number was the time.
    if (sequence === next || (sequence > next && json.version === 1)) return;
    throw this.#duplicate(
      sequence < next
        ? `This ${sender} has sent a later ${entry}.`
        : `The ${entry}'s sequence number skips ahead.`,
      `Encrypt a new one with the sequence ${next}.`,
    );
  }

  #checkNewSender({ name }: Submission): void {
    const { maxCount, application } = this.#terms;
    const { event, entry, sender } = application.words;
    if (this.#size.count >= maxCount)
      throw new BlindsumError('LIMIT_EXCEEDED', `An ${event} takes ${maxCount} ${entry}s at most.`);
    if (name !== undefined && this.#notes.get(nameKeyOf(name)))
      throw this.#duplicate(`Another ${sender} has this name.`, 'Choose one that tells you apart.');
  }

  #place(code: string, rest: Omit<Placement, 'position'>): void {
    this.#notes.set(codeKey(code), { position: this.#size.size++, ...rest });
  }

  /** Adds an entry, and gives its sender's standing as it was before. */
  add(submission: Submission, source: number): Standing {
    const { point, sequence, name, isAudit } = submission;
    const code = toHex(submission.code);
    const standing = this.standingOf(point);
    if (this.placementOf(code)) {
      const { entry } = this.#terms.application.words;
      throw this.#duplicate(`This ${entry} is on the list already.`, 'Encrypt a new one.');
    }
    if (isAudit) {
      this.#place(code, { source, isAudit });
      return standing;
    }
    this.#checkSequence(standing, submission);
    if (!standing.last) {
      this.#checkNewSender(submission);
      this.#size.count++;
      if (standing.replacement) this.#size.standIns++;
      if (name !== undefined) this.#notes.set(nameKeyOf(name), true);
    }
    const key = senderKey(point);
    const last = { code, sequence, sent: (standing.last?.sent ?? 0) + 1 };
    this.#notes.set(key, { ...standing, last });
    this.#place(code, { source, sender: key });
    return standing;
  }

  /** Gives a member's place to a new credential, unless the old one has been used. */
  replace({ points: [old, fresh], number, text, digest }: Replacement, source: number): void {
    const { entry, sender } = this.#terms.application.words;
    const standing = this.standingOf(old);
    if (standing.number !== number)
      throw new BlindsumError('INVALID_MESSAGE', `The replacement is for another ${sender}.`);
    if (standing.last) {
      const problem = `This credential has sent a ${entry}, so it can no longer be replaced.`;
      throw new BlindsumError('WRONG_STATE', problem);
    }
    if (this.#notes.get(senderKey(fresh)))
      throw new BlindsumError('INVALID_KEY', 'The new credential is in use.', 'Make another.');
    if (this.#size.replacements === MAX_REPLACEMENTS) {
      const problem = `At most ${MAX_REPLACEMENTS} credentials can be replaced.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem);
    }
    this.#notes.set(senderKey(old), { ...standing, isRevoked: true });
    this.#notes.set(senderKey(fresh), { ...standing, replacement: text });
    this.#size.replacements++;
    this.#place(toHex(digest), { source });
  }
}
