// A trustee's steps, whatever the scheme. Each is stored once, before its message is returned.
import { sameBytes } from '../core/bytes.js';
import type { GroupOptions } from '../core/groups.js';
import { SecretHolder } from '../core/secret-holder.js';
import type { Evidence } from '../proofs/evidence.js';
import type { KeySet } from '../proofs/key-set.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asList, type Bytes, checkOptions } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import {
  type CeremonyMessages,
  copyMessages,
  loadPlan,
  makeDeal,
  readCeremony,
  readDeals,
  transcriptOf,
} from './ceremony.js';
import type { Committee } from './committee.js';
import { checkOwnShares } from './complaint.js';
import { makeShare, readRequest, type ShareOptions } from './decryption.js';
import { IDENTITY, openIdentity } from './identity.js';
import { Journal, type StoredKeyOptions } from './journal.js';
import { readThresholdKey, writeThresholdKey } from './key-format.js';
import type { MessageType } from './message-types.js';
import { dealersOf, inCeremony } from './plan.js';
import type { Ceremony, DecryptionScheme, Loader, SchemeTypes, SharingScheme } from './scheme.js';
import { asStore, type TrusteeStore } from './store.js';
import { checkStrength } from './strength.js';

/** What one step of a ceremony works with. */
interface Step<T extends SchemeTypes> {
  scheme: SharingScheme<T>;
  plan: T['plan'];
  journal: Journal;
  activity: Activity;
}

/** What the trustees of all schemes share. */
export abstract class BaseTrustee extends SecretHolder<KeySet> {
  /** The trustee's public keys, to list in a setup. */
  readonly identity: Bytes;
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

  /** @internal Signs a message as this trustee, for the protocols that are built on it. */
  static write(
    trustee: BaseTrustee,
    committee: Committee,
    type: MessageType,
    body: Uint8Array,
  ): Promise<Bytes> {
    return trustee.#run({}, (activity) => committee.write(trustee.secret(), type, body, activity));
  }

  /** Gives its stored deal of the open ceremony, or else makes and stores one. */
  protected dealIn<T extends SchemeTypes>(
    load: Loader<SharingScheme<T>>,
    setup: T['setup'],
    options: T['dealOptions'],
  ): Promise<Bytes> {
    return this.#step(load, setup, options, 'dealer', async (step) => {
      const { scheme, plan, journal, activity } = step;
      checkStrength(plan.committee, plan.security);
      const number = await journal.openCeremony();
      let kept = await journal.recall('deal', number);
      if (!kept) {
        const open = inCeremony(plan, number);
        const fresh = await makeDeal(scheme, open, this.secret(), options, activity);
        kept = await this.#keep(journal, 'deal', number, fresh);
      }
      if (scheme.checkStoredDeal) {
        const { deals } = await readDeals(scheme, plan, [kept], activity);
        scheme.checkStoredDeal(plan, deals[0] as T['deal'], options);
      }
      return kept;
    });
  }

  /** Checks the deals and its own shares of them, and signs their transcript. */
  protected async confirmIn<T extends SchemeTypes>(
    load: Loader<SharingScheme<T>>,
    setup: T['setup'],
    sources: Iterable<Uint8Array>,
    options: CallOptions,
  ): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    const copies = asList(sources, 'deals');
    return this.#step(load, setup, options, 'trustee', async (step) => {
      const { scheme, journal, activity } = step;
      checkStrength(step.plan.committee, step.plan.security);
      const { plan, deals } = await readDeals(scheme, step.plan, copies, activity);
      const { committee } = plan;
      for (const { security } of deals) checkStrength(committee, security);
      await checkOwnShares(scheme, plan, deals, this.secret(), activity);

      await journal.checkOpen(committee.ceremony);
      const transcript = transcriptOf(plan, deals);
      const fresh = await committee.write(this.secret(), 'confirmation', transcript, activity);
      const kept = await this.#keep(journal, 'confirmation', committee.ceremony, fresh);
      const [message] = await committee.read([kept], 'confirmation', activity);
      if (message && sameBytes(message.body, transcript)) return kept;
      const problem =
        'This trustee has confirmed other deals in this ceremony, and confirms only once.';
      throw new BlindsumError('WRONG_STATE', problem, 'Start again with a new context.');
    });
  }

  /** Checks the whole ceremony and stores its key, which ends it. */
  protected async finishIn<T extends SchemeTypes>(
    load: Loader<SharingScheme<T>>,
    setup: T['setup'],
    messages: CeremonyMessages,
    options: CallOptions,
  ): Promise<Ceremony<T>> {
    checkOptions(options, CALL_OPTIONS);
    const copies = copyMessages(messages);
    return this.#step(load, setup, options, 'either', async (step) => {
      const ceremony = await readCeremony(step.scheme, step.plan, copies, step.activity);
      const number = ceremony.committee.ceremony;
      await step.journal.checkLatest(number);
      await this.#keep(step.journal, 'key', number, writeThresholdKey(ceremony));
      return ceremony;
    });
  }

  /** Reads a stored key's ceremony, and checks it again under the caller's setup. */
  protected async storedIn<T extends SchemeTypes>(
    load: Loader<SharingScheme<T>>,
    setup: T['setup'],
    options: StoredKeyOptions,
  ): Promise<Ceremony<T> | undefined> {
    checkOptions(options, ['ceremony', ...CALL_OPTIONS]);
    const { ceremony } = options;
    return this.#step(load, setup, options, 'either', async (step) => {
      const bytes = await step.journal.storedKey(ceremony);
      return bytes && readThresholdKey(step.scheme, bytes, () => step.plan, step.activity);
    });
  }

  protected shareIn<T extends SchemeTypes>(
    load: Loader<DecryptionScheme<T>>,
    ceremony: Ceremony<T>,
    ciphertexts: Iterable<Uint8Array>,
    options: ShareOptions & Evidence,
  ): Promise<Bytes> {
    return this.#run(options, async (activity) => {
      const request = await readRequest(load, ceremony, ciphertexts, options, activity);
      return makeShare(request, this.secret(), activity);
    });
  }

  /** Runs one call. If the trustee is disposed meanwhile, it throws, since wiped keys were used. */
  async #run<R>(options: CallOptions, body: (activity: Activity) => Promise<R>): Promise<R> {
    this.secret();
    return Activity.run(options, (activity) => body(activity).finally(() => this.secret()));
  }

  /** Runs one step, once the setup is checked and gives this party the role that the step needs. */
  #step<T extends SchemeTypes, R>(
    load: Loader<SharingScheme<T>>,
    setup: T['setup'],
    options: CallOptions,
    role: 'dealer' | 'trustee' | 'either',
    body: (step: Step<T>) => Promise<R>,
  ): Promise<R> {
    return this.#run(options, async (activity) => {
      const { scheme, plan } = await loadPlan(load, setup, activity);
      const dealers = dealersOf(plan);
      const isDealer = role === 'dealer' || (role === 'either' && dealers.find(this.identity));
      (isDealer ? dealers : plan.committee).memberWith(this.secret());
      return body({ scheme, plan, journal: new Journal(this.#store, plan), activity });
    });
  }

  /** Stores an entry, unless the keys were wiped while it was made. */
  #keep(journal: Journal, ...entry: Parameters<Journal['keep']>): Promise<Bytes> {
    this.secret();
    return journal.keep(...entry);
  }
}
