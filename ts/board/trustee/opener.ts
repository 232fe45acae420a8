// A trustee's steps after the close: it checks the list, asks its owner, waits for complaints,
// endorses, and once enough others have, releases its share and takes its turns.
import { sameBytes } from '../../core/bytes.js';
import { toHex } from '../../core/text.js';
import { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Objection } from '../complaint.js';
import type { BoardLink, BoardState, TrusteeState } from '../link.js';
import { decodeMessages, type Opening } from '../opening.js';
import { LineReader } from '../record/line-reader.js';
import { type CheckedList, readClosedList, readComplaints, readHead } from '../record/read.js';
import { turnoutOf } from '../record/verify.js';
import type { TrusteeKey } from './key.js';
import type { Approval, FollowStatus } from './options.js';
import { Runner } from './runner.js';

export interface OpenerSetup {
  link: BoardLink;
  opening: Opening;
  key: TrusteeKey;
  number: number;
  receipts: readonly Uint8Array[];
  gone: readonly number[];
  patience: number | undefined;
  signal: AbortSignal | undefined;
  /** Resolves if the owner approves. */
  ask(request: Approval): Promise<void>;
  report(step: FollowStatus['step'], message: string): void;
}

export class Opener {
  readonly #setup: OpenerSetup;
  #list: CheckedList | undefined;
  /** The objections that the owner saw when they approved, as JSON. */
  #approved: string | undefined;
  #runner: Runner | undefined;

  constructor(setup: OpenerSetup) {
    this.#setup = setup;
  }

  /** Does whichever step is due. It gives a time at which to call again, if there is one. */
  async step(state: BoardState): Promise<number | undefined> {
    const { link, key, number, opening, gone, signal, report } = this.#setup;
    const own = state.trustees[number - 1] as TrusteeState;
    if (own.endorsement === null || !(await key.endorsed())) return this.#endorse();
    if (own.hasReleased && !opening.terms.hasRun) {
      report('decrypting', 'This trustee has done its part. Waiting for the result.');
      return undefined;
    }
    if (state.complaints > 0 || this.#setup.receipts.length > 0) await this.#weighComplaints();
    const given = await this.#quorumIn(state);
    if (!given) return undefined;
    report('decrypting', 'Decrypting, together with the other trustees.');
    if (!own.hasReleased) {
      const release = await Activity.run({ signal }, (activity) =>
        key.release(opening, { endorsements: given, gone }, activity),
      );
      await link.post(release, { signal });
    }
    if (!opening.terms.hasRun) return undefined;
    this.#runner ??= await this.#newRunner();
    await this.#runner.step(state);
    return undefined;
  }

  async #checkedList(): Promise<CheckedList> {
    const { link, opening, key, signal, report } = this.#setup;
    if (this.#list) return this.#list;
    const { terms } = opening;
    report('checking', `Checking every ${terms.application.words.entry}.`);
    const reader = new LineReader(link.record({ signal }), signal);
    const read = async (activity: Activity): Promise<CheckedList> => {
      const head = await readHead(reader, async () => terms.application, activity);
      if (!sameBytes(head.opening.id, opening.id))
        throw new BlindsumError('INVALID_RECORD', "The board gave another board's record.");
      const list = await readClosedList(reader, head, activity);
      await readComplaints(reader, (bytes) => key.weigh(list, bytes));
      return list;
    };
    this.#list = await Activity.run({ signal }, read).finally(() => reader.close());
    return this.#list;
  }

  /** Gives the objections on the board. It throws if there is evidence, there or from the owner. */
  async #weighComplaints(): Promise<Objection[]> {
    const { link, key, receipts, signal } = this.#setup;
    await key.checkNoEvidence();
    const list = await this.#checkedList();
    const objections: Objection[] = [];
    for (const receipt of receipts) await key.weigh(list, receipt);
    for (const bytes of decodeMessages(await link.complaints({ signal }), 'complaints'))
      objections.push(...(await key.weigh(list, bytes)));
    return objections;
  }

  async #endorse(): Promise<number | undefined> {
    const { link, key, opening, number, signal, ask, report } = this.#setup;
    const objections = await this.#weighComplaints();
    const list = await this.#checkedList();
    const end = await key.windowEnd(list);
    const windowEndsAt = new Date(end).toISOString();
    if (this.#approved !== JSON.stringify(objections) && !(await key.endorsed())) {
      await ask({
        step: 'endorse',
        id: toHex(opening.terms.id),
        terms: opening.terms.json,
        members: list.roll?.members ?? null,
        trustee: number,
        ...turnoutOf(list, objections),
        windowEndsAt,
        isRestored: await key.isMarked('restored'),
      });
      this.#approved = JSON.stringify(objections);
      return 0; // the owner may have taken a while, so it looks for new complaints first
    }
    if (Date.now() < end) {
      report('complaint-window', `Waiting for complaints until ${windowEndsAt}.`);
      return end;
    }
    await link.post(await key.endorse(list), { signal });
    return 0;
  }

  /** The endorsements of this trustee's list, if they are enough. Others are passed over. */
  async #quorumIn(state: BoardState): Promise<Bytes[] | undefined> {
    const { key, opening, gone, signal, report } = this.#setup;
    const texts = state.trustees.flatMap(({ endorsement }) => endorsement ?? []);
    const hash = (await key.endorsed())?.hash as Uint8Array;
    return Activity.run({ signal }, async (activity) => {
      const all = decodeMessages(texts, 'endorsements');
      const messages = await opening.ceremony.committee.read(all, 'endorsement', activity);
      const endorsements = messages.flatMap(({ body, bytes }) =>
        sameBytes(body, hash) ? [bytes as Bytes] : [],
      );
      try {
        await key.checkQuorum(opening, { endorsements, gone }, activity);
        return endorsements;
      } catch (error) {
        if (!(error instanceof BlindsumError && error.code === 'WRONG_STATE')) throw error;
        report('awaiting-endorsements', error.problem);
        return undefined;
      }
    });
  }

  async #newRunner(): Promise<Runner> {
    const { link, key, number, patience, signal, report } = this.#setup;
    const list = await this.#checkedList();
    await key.endorse(list); // throws unless this is the list that it endorsed before
    const patienceMs = 1000 * (patience ?? 60 + list.size.count / 20);
    const onCheat = ({ problem }: BlindsumError): void => report('cheat', problem);
    return new Runner({ link, key, number, list, patienceMs, signal, onCheat });
  }
}
