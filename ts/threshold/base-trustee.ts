// What a trustee does whatever the scheme: it holds an identity, and stores each step once.
import { sameBytes } from '../core/bytes.js';
import type { GroupOptions } from '../core/groups.js';
import { SecretHolder } from '../core/secret-holder.js';
import type { KeySet } from '../group/key-set.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { checkOptions } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Committee } from './committee.js';
import { IDENTITY, openIdentity } from './identity.js';
import { Journal, type Participants } from './journal.js';
import type { MessageType } from './message-types.js';
import { asStore, type TrusteeStore } from './store.js';

/** What the trustees of all schemes share. */
export abstract class BaseTrustee extends SecretHolder<KeySet> {
  /** Its public keys, for a setup. */
  readonly identity: Uint8Array;
  readonly #store: TrusteeStore;

  /** Trustees come from `open`. */
  constructor(keys: KeySet, store: TrusteeStore) {
    super('trustee', keys);
    this.identity = IDENTITY.writePublic(keys);
    this.#store = store;
  }

  protected static async openAs<T extends BaseTrustee>(
    Kind: new (keys: KeySet, store: TrusteeStore) => T,
    store: TrusteeStore,
    options: GroupOptions & CallOptions,
  ): Promise<T> {
    checkOptions(options, ['group', 'security', ...CALL_OPTIONS]);
    return Activity.run(
      options,
      async (activity) => new Kind(await openIdentity(asStore(store), options, activity), store),
      (trustee) => trustee.dispose(),
    );
  }

  /** Disposal wipes the keys under a running step, so its result is then thrown away. */
  protected async run<T>(
    options: CallOptions,
    body: (activity: Activity) => Promise<T>,
  ): Promise<T> {
    this.secret();
    return Activity.run(options, (activity) => body(activity).finally(() => this.secret()));
  }

  /** @internal A message of this trustee's, for the protocols that are built on it. */
  static write(
    trustee: BaseTrustee,
    committee: Committee,
    type: MessageType,
    body: Uint8Array,
  ): Promise<Uint8Array> {
    return trustee.run({}, (activity) => committee.write(trustee.secret(), type, body, activity));
  }

  protected journal(parties: Participants): Journal {
    return new Journal(this.#store, parties);
  }

  /** Its deal in the open ceremony. `make` is called unless one is stored. */
  protected async dealOnce(
    parties: Participants,
    make: (ceremony: number) => Promise<Uint8Array>,
  ): Promise<Uint8Array> {
    const journal = this.journal(parties);
    const ceremony = await journal.openCeremony();
    return (
      (await journal.recall('deal', ceremony)) ??
      this.#keep(journal, 'deal', ceremony, await make(ceremony))
    );
  }

  protected async confirmOnce(
    parties: Participants,
    transcript: Uint8Array,
    activity: Activity,
  ): Promise<Uint8Array> {
    const [journal, { committee }] = [this.journal(parties), parties];
    await journal.checkOpen(committee.ceremony);
    const fresh = await committee.write(this.secret(), 'confirmation', transcript, activity);
    const kept = await this.#keep(journal, 'confirmation', committee.ceremony, fresh);
    const [message] = await committee.read([kept], 'confirmation', activity);
    if (message && sameBytes(message.body, transcript)) return kept;
    const problem =
      'This trustee has confirmed other deals in this ceremony, and confirms only once.';
    throw new BlindsumError('WRONG_STATE', problem, 'Start again with a new context.');
  }

  /** Stores the key, which ends its ceremony. */
  protected async finishOnce(parties: Participants, key: Uint8Array): Promise<void> {
    const [journal, { ceremony }] = [this.journal(parties), parties.committee];
    await journal.checkLatest(ceremony);
    await this.#keep(journal, 'key', ceremony, key);
  }

  /** Nothing is stored that was made from wiped keys. */
  #keep(journal: Journal, ...entry: Parameters<Journal['keep']>): Promise<Uint8Array> {
    this.secret();
    return journal.keep(...entry);
  }
}
