// Reads what a board has stored. All of it is written once, so none of it needs a transaction.
import { readHeader } from '../core/header.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { fromText, toHex } from '../core/text.js';
import { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { memoizeAsync } from '../runtime/memoize.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { sharing } from '../threshold/elgamal/deal.js';
import type { Plan } from '../threshold/plan.js';
import type { CheckedTerms, Submission } from './application.js';
import { type Head, KEYS, Ledger, type Step } from './ledger.js';
import { noKeyYet } from './link.js';
import { codeKey, senderKey } from './list.js';
import { rootOfPeaks, subtreesOf } from './merkle.js';
import { jsonIn, readNotice } from './notice.js';
import { type Opening, openingFrom, setupOf } from './opening.js';
import type { RollPage } from './roll.js';
import type { BoardLog } from './storage.js';

const ENTRIES_PER_LOOKUP = 256;

/** An entry of the list. A replacement of a credential has no `submission`. */
export interface Listed {
  bytes: Uint8Array;
  submission?: Submission;
  counts: boolean;
}

export const damagedLog = (fault: string): BlindsumError =>
  new BlindsumError('INVALID_RECORD', `The board's log ${fault}.`, 'Restore it from a copy.');

export class Archive {
  readonly terms: CheckedTerms;
  readonly log: BoardLog;

  /** The trustees' committee, once all have joined. */
  readonly plan: () => Promise<Plan> = memoizeAsync<void, Plan>(async () => {
    const setup = await setupOf(this.terms, await this.messages('join'));
    const plan = await Activity.run({}, (activity) => sharing.readSetup(setup, activity));
    return { ...plan, isPinned: true };
  });

  /** The key, once the trustees have made it. */
  readonly opening: () => Promise<Opening> = memoizeAsync<void, Opening>(async () => {
    if (!(await this.ledger()).head.key) throw noKeyYet(this.terms);
    return this.openingWith([]);
  });

  constructor(terms: CheckedTerms, log: BoardLog) {
    this.terms = terms;
    this.log = log;
  }

  ledger(keys: readonly string[] = [], now?: number): Promise<Ledger> {
    return Ledger.read(this.terms, this.log, keys, now);
  }

  async notes<Value>(keys: readonly string[]): Promise<(Value | undefined)[]> {
    const values = keys.length > 0 ? await this.log.lookup(keys) : [];
    return values.map((value) => value && JSON.parse(value));
  }

  /** Each trustee's message of one step in base64, in their order, with gaps for those who lack one. */
  texts(step: Step): Promise<(string | undefined)[]> {
    return this.notes(this.terms.seats.map((_, at) => KEYS.step(step, at + 1)));
  }

  async messages(step: Step): Promise<Bytes[]> {
    return (await this.texts(step)).flatMap((text) => (text ? [fromText(text)] : []));
  }

  /** The key that the stored messages make, with some confirmations that are not yet stored. */
  async openingWith(more: readonly Uint8Array[]): Promise<Opening> {
    const messages = {
      joins: await this.messages('join'),
      deals: await this.messages('deal'),
      confirmations: [...(await this.messages('confirmation')), ...more],
    };
    return Activity.run({}, (activity) => openingFrom(this.terms, messages, activity));
  }

  /** The entry of the log whose position a note holds. */
  async entryAt(key: string): Promise<Bytes | undefined> {
    const [position] = await this.notes<number>([key]);
    if (position === undefined) return undefined;
    for await (const entry of this.log.read(position, position + 1)) return new Uint8Array(entry);
    throw damagedLog(`lacks entry ${position + 1}`);
  }

  async page(page: number): Promise<RollPage | undefined> {
    const entry = await this.entryAt(KEYS.page(page));
    return entry && (jsonIn(readNotice(this.terms, entry, 'page')) as RollPage);
  }

  async complaints(count: number): Promise<string[]> {
    const keys = Array.from({ length: count }, (_, number) => KEYS.complaint(number));
    return (await this.notes<string>(keys)) as string[];
  }

  /** The root of the list's tree over each range of its leaves. */
  async roots(ranges: readonly [start: number, end: number][]): Promise<Uint8Array[]> {
    const subtrees = ranges.map((range) => subtreesOf(...range));
    const keys = subtrees.flat().map(({ last }) => KEYS.nodes(last));
    const notes = (await this.notes<string>(keys)).values();
    const peakAt = ({ level }: { level: number }): Uint8Array =>
      fromText(notes.next().value as string).subarray(
        level * SHA256_BYTES,
        (level + 1) * SHA256_BYTES,
      );
    return subtrees.map((own) => rootOfPeaks(this.terms.algebra.engine, own.map(peakAt)));
  }

  /** The entries of the list, as of `head`. A log of two functions may hold others too. */
  async *listed(head: Head): AsyncGenerator<Listed> {
    const { rules } = await this.opening();
    let batch: { bytes: Uint8Array; source: number; code: string; submission?: Submission }[] = [];
    let found = 0;
    const flush = async (): Promise<Listed[]> => {
      const keys = batch.flatMap(({ code, submission }) =>
        submission ? [codeKey(code), senderKey(submission.point)] : [codeKey(code)],
      );
      const { list } = await this.ledger(keys);
      const listed = batch
        .filter(({ code, source }) => list.placementOf(code)?.source === source)
        .map((entry) => ({ ...entry, counts: list.statusOf(entry.code) === 'counted' }));
      [batch, found] = [[], found + listed.length];
      await yieldIfDue();
      return listed;
    };
    let source = head.key?.from as number;
    for await (const bytes of this.log.read(source, head.stop?.to ?? head.length)) {
      if (readHeader(bytes).kind === 'notice') {
        batch.push({ bytes, source, code: toHex(readNotice(this.terms, bytes).digest) });
      } else {
        const submission = rules.read(bytes);
        batch.push({ bytes, source, code: toHex(submission.code), submission });
      }
      source++;
      if (batch.length === ENTRIES_PER_LOOKUP) yield* await flush();
    }
    yield* await flush();
    const { size } = head.list;
    if (found !== size) throw damagedLog(`gives only ${found} of the list's ${size} entries`);
  }
}
