// Works out a board's result once its trustees have done their part, and names any who cheated.
import { fromText } from '../core/text.js';
import { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { TrusteeError } from '../threshold/errors.js';
import type { Archive } from './archive.js';
import { type Head, KEYS } from './ledger.js';
import { writeNotice } from './notice.js';
import { replayRun, solveTotals, unmaskTotals } from './record/ending.js';
import { LineReader, RecordError } from './record/line-reader.js';
import { type CheckedList, readClosedList, readHead } from './record/read.js';
import { closedRecord, type StoredResult } from './record/write.js';
import { type Release, readRelease } from './release.js';

/** How long to wait after a failure that was nobody's cheating, such as the storage's. */
const RETRY_MS = 2000;

const inGoodStanding = ({ steps, faults }: Head): number[] =>
  steps.release
    .filter((trustee) => !faults.some((fault) => fault.trustee === trustee))
    .sort((a, b) => a - b);

const endsOf = ({ run }: Head): string => `${run?.id} ${run?.ends}`;

export class Finisher {
  readonly #archive: Archive;
  readonly #publish: (notice: Uint8Array) => Promise<void>;
  #list: CheckedList | undefined;
  #working: Promise<void> | undefined;
  /** The run and its count of ends when it last proved incomplete. Only another end can change that. */
  #incomplete: string | undefined;
  #tried = { length: 0, at: 0 };

  /** `publish` appends a result or a fault to the log. */
  constructor(archive: Archive, publish: (notice: Uint8Array) => Promise<void>) {
    this.#archive = archive;
    this.#publish = publish;
  }

  /** Starts the work in the background, if it is due and not under way. */
  prompt(head: Head): void {
    const isFresh = head.length > this.#tried.length || Date.now() > this.#tried.at + RETRY_MS;
    if (this.#working || !isFresh || !this.#isDue(head)) return;
    this.#working = this.#work()
      .catch(() => {}) // the next prompt tries again
      .finally(() => {
        this.#tried.at = Date.now();
        this.#working = undefined;
      });
  }

  async idle(): Promise<void> {
    await this.#working;
  }

  #isDue(head: Head): boolean {
    const { json, hasRun } = this.#archive.terms;
    if (head.isFinished || head.faults.some(({ trustee }) => trustee === null)) return false;
    const hasEnded = (head.run?.ends ?? 0) > 0 && endsOf(head) !== this.#incomplete;
    return inGoodStanding(head).length >= json.threshold && (!hasRun || hasEnded);
  }

  async #work(): Promise<void> {
    for (let length = 0; ; ) {
      const { head } = await this.#archive.ledger();
      if (head.isFinished) this.#list = undefined;
      if (head.length === length || !this.#isDue(head)) return;
      length = this.#tried.length = head.length;
      const notice = await Activity.run({}, (activity) => this.#verdictOn(head, activity));
      if (notice) await this.#publish(notice);
      else this.#incomplete = endsOf(head);
    }
  }

  /** The notice of the result or of a fault, unless a trustee has ended the run too early. */
  async #verdictOn(head: Head, activity: Activity): Promise<Bytes | undefined> {
    const { terms } = this.#archive;
    try {
      const json = JSON.stringify(await this.#resultOf(head, activity));
      return writeNotice(terms, 'result', { json });
    } catch (error) {
      if (error instanceof RecordError || error instanceof TrusteeError) {
        const trustee = error instanceof TrusteeError ? error.trustee : 0;
        return writeNotice(terms, 'fault', { trustee, reason: error.message });
      }
      if (error instanceof BlindsumError && error.code === 'WRONG_STATE') return undefined;
      throw error;
    }
  }

  async #readList(head: Head, activity: Activity): Promise<CheckedList> {
    const reader = new LineReader(closedRecord(this.#archive, head), undefined);
    try {
      const start = await readHead(reader, async () => this.#archive.terms.application, activity);
      // A worker that lied could get honest trustees named as cheats, so none is asked.
      return await readClosedList(reader, start, activity);
    } finally {
      reader.close();
    }
  }

  async #resultOf(head: Head, activity: Activity): Promise<StoredResult> {
    this.#list ??= await this.#readList(head, activity);
    const list = this.#list;
    const trustees = inGoodStanding(head);
    const texts = await this.#archive.texts('release');
    const releases: Release[] = [];
    for (const trustee of trustees)
      releases.push(await readRelease(list.opening, fromText(texts[trustee - 1] ?? ''), activity));
    const points = await unmaskTotals(list, releases, activity);
    if (!head.run) {
      const totals = await solveTotals(list, points, {});
      return { totals, result: list.count.result(totals, undefined), trustees, run: null };
    }

    const { id, offers } = head.run;
    const senders: number[] = [];
    const get = async (trustee: number, part: number): Promise<Uint8Array> => {
      senders.push(trustee);
      const bytes = await this.#archive.entryAt(KEYS.part(id, trustee, part));
      if (bytes) return bytes;
      throw new BlindsumError('WRONG_STATE', 'The run is not complete.');
    };
    const { joint } = await replayRun(list, offers.map(fromText), get, activity);
    const all = [...points, ...(list.count.totalsOpened?.(joint) ?? [])];
    const totals = await solveTotals(list, all, {});
    const result = list.count.result(totals, joint);
    return { totals, result, trustees, run: { id, offers, senders } };
  }
}
