// A trustee whose messages a program carries itself, with no board to follow.
import { Handle } from '../../core/handle.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asList, type Bytes, checkOptions } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { TrusteeStore } from '../../threshold/store.js';
import type { Application, CheckedTerms } from '../application.js';
import { type Opening, setupOf } from '../opening.js';
import { encodeReceipt, type Receipt } from '../receipt.js';
import { LineReader, type RecordSource } from '../record/line-reader.js';
import { readClosedList, readComplaints, readHead } from '../record/read.js';
import { readGone, type TrusteeKey } from './key.js';
import { Keyring } from './keyring.js';

/** The options of a trustee's `endorse`. */
export interface EndorseOptions extends CallOptions {
  /** Receipts that senders gave its owner. If the list does not extend one, nothing is ever opened. */
  receipts?: Iterable<Receipt> | undefined;
}

/** The options of a trustee's `decrypt`. */
export interface ReleaseOptions extends CallOptions {
  /**
   * The numbers of trustees whom its owner knows at first hand to be gone for good without having
   * endorsed anything. That lowers the endorsements needed, and the record shows who stated it.
   */
  gone?: Iterable<number> | undefined;
}

/** What the trustees of all applications share. It holds a key in memory only during a call. */
export abstract class HandTrustee extends Handle {
  readonly #keyring: Keyring;
  readonly #inUse = new Set<TrusteeKey>();
  #identity!: Bytes; // `ready` reads it
  #isDisposed = false;

  protected constructor(store: TrusteeStore) {
    super();
    this.#keyring = new Keyring(store);
  }

  /** Its public keys for the next terms. Each key serves once, so this changes when it deals. */
  get identity(): Bytes {
    return this.#identity;
  }

  /** Wipes any key that a call is using. The store keeps them. */
  dispose(): void {
    this.#isDisposed = true;
    for (const key of this.#inUse) key.dispose();
  }

  /** @internal */
  protected async ready(): Promise<this> {
    this.#identity = await this.#keyring.nextIdentity();
    return this;
  }

  /** @internal */
  protected async dealFor(terms: CheckedTerms, options: CallOptions): Promise<Bytes> {
    const setup = await setupOf(terms, []);
    const deal = await this.#withKey(terms, ({ trustee }) => trustee.deal(setup, options));
    await this.ready();
    return deal;
  }

  /** @internal */
  protected async confirmFor(
    terms: CheckedTerms,
    deals: Uint8Array[],
    options: CallOptions,
  ): Promise<Bytes> {
    const setup = await setupOf(terms, []);
    return this.#withKey(terms, ({ trustee }) => trustee.confirm(setup, deals, options));
  }

  /** @internal */
  protected async endorseIn(
    application: Application,
    record: RecordSource,
    options: EndorseOptions,
  ): Promise<Bytes> {
    checkOptions(options, ['receipts', ...CALL_OPTIONS]);
    const receipts = asList(options.receipts ?? [], 'receipts');
    const reader = new LineReader(record, options.signal);
    return Activity.run(options, async (activity) => {
      const head = await readHead(reader, async () => application, activity);
      const { terms } = head.opening;
      const held = receipts.map((receipt) => encodeReceipt(terms, receipt));
      return this.#withKey(terms, async (key) => {
        const list = await readClosedList(reader, head, activity);
        for (const receipt of held) await key.weigh(list, receipt);
        await readComplaints(reader, (bytes) => key.weigh(list, bytes));
        activity.check();
        return key.endorse(list);
      });
    }).finally(() => reader.close());
  }

  /** @internal */
  protected async releaseFor(
    opening: Opening,
    given: Iterable<Uint8Array>,
    options: ReleaseOptions,
  ): Promise<Bytes> {
    checkOptions(options, ['gone', ...CALL_OPTIONS]);
    const endorsements = asList(given, 'endorsements');
    const gone = readGone(opening.terms, options.gone);
    return Activity.run(options, (activity) =>
      this.#withKey(opening.terms, (key) => key.release(opening, { endorsements, gone }, activity)),
    );
  }

  /** @internal */
  protected retireFrom(id: string): Promise<void> {
    return this.#keyring.retire(id);
  }

  async #withKey<T>(terms: CheckedTerms, use: (key: TrusteeKey) => Promise<T>): Promise<T> {
    const key = this.#isDisposed ? undefined : await this.#keyring.find(terms);
    try {
      if (this.#isDisposed)
        throw new BlindsumError('DISPOSED', 'The trustee was disposed.', 'Open it again.');
      if (!key) {
        const { event } = terms.application.words;
        const problem = `This trustee is not one of the ${event}'s.`;
        throw new BlindsumError('KEY_MISMATCH', problem, `Check its store, and the ${event}.`);
      }
      this.#inUse.add(key);
      return await use(key).finally(() => this.#inUse.delete(key));
    } finally {
      key?.dispose();
    }
  }
}
