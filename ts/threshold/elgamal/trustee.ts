import type { GroupOptions } from '../../core/groups.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { Scalar } from '../../group/algebra.js';
import { SCHEME } from '../../group/module.js';
import { type Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asList, checkOptions } from '../../runtime/arguments.js';
import { BaseTrustee } from '../base-trustee.js';
import { committeeFor } from '../ceremonies.js';
import { Committee, type Setup } from '../committee.js';
import { wrongShareDealt } from '../complaint.js';
import { readRequest, type ShareOptions } from '../decryption.js';
import { transcriptOf } from '../dkg.js';
import { receivingPair } from '../identity.js';
import type { StoredKeyOptions } from '../journal.js';
import type { TrusteeStore } from '../store.js';
import { readAnyCeremony } from './ceremony.js';
import { type Deal, makeDeal, openShare, readDeals } from './deal.js';
import { ThresholdKey } from './key.js';
import { makeShare } from './shares.js';

/**
 * One holder of shared ElGamal keys. Each step is stored before its message is returned, and can be
 * repeated after a restart with the same result, until `finish`. The next `deal` is for a new key.
 *
 * @example
 * const trustee = await Trustee.open(folderStore('trustee-1'));
 * const deal = await trustee.deal(setup);
 */
export class Trustee extends BaseTrustee {
  /** The trustee in this store, or a new one if it is empty. Its keys will be of its group. */
  static open(store: TrusteeStore, options: GroupOptions & CallOptions = {}): Promise<Trustee> {
    return BaseTrustee.openAs(Trustee, store, options);
  }

  /** First step: its signed part of the key, for every trustee. */
  deal(setup: Setup, options: CallOptions = {}): Promise<Uint8Array> {
    return this.#step(setup, options, (committee, activity) =>
      this.dealOnce({ committee }, (ceremony) =>
        makeDeal(committee.inCeremony(ceremony), this.secret(), activity),
      ),
    );
  }

  /**
   * Second step: checks everyone's deals, its own included, and signs their transcript. A cheat gives
   * a `TrusteeError`, with a `complaint` if the others cannot see the fault for themselves.
   */
  confirm(
    setup: Setup,
    deals: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Uint8Array> {
    return this.#step(setup, options, async (first, activity) => {
      const list = asList(deals, 'deals');
      const committee = committeeFor(first, list);
      const checked = await readDeals(committee, list, activity);
      (await this.#secretShare(committee, checked, activity)).fill(0);
      return this.confirmOnce({ committee }, transcriptOf(committee, checked), activity);
    });
  }

  /** Last step: checks that everyone confirmed the same deals, and stores the key. */
  finish(
    setup: Setup,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<ThresholdKey> {
    return this.#step(setup, options, async (first, activity) => {
      const ceremony = await readAnyCeremony(first, { deals, confirmations }, activity);
      const key = new ThresholdKey(ceremony);
      await this.finishOnce(ceremony, key.toBytes());
      return key;
    });
  }

  /** The latest key that `finish` stored for this setup, or that of one `ceremony`. */
  async storedKey(setup: Setup, options: StoredKeyOptions = {}): Promise<ThresholdKey | undefined> {
    checkOptions(options, ['ceremony', ...CALL_OPTIONS]);
    const { ceremony, ...call } = options;
    return this.#step(setup, call, async (committee) => {
      const bytes = await this.journal({ committee }).storedKey(ceremony);
      return bytes && ThresholdKey.fromBytes(bytes, { signal: options.signal });
    });
  }

  /**
   * Its signed and proved share in decrypting these ciphertexts. Enough shares open them for anyone,
   * so give one only for ciphertexts that you have worked out yourself.
   */
  async decryptionShare(
    key: ThresholdKey,
    ciphertexts: Iterable<Uint8Array>,
    options: ShareOptions = {},
  ): Promise<Uint8Array> {
    checkOptions(options, ['context', ...CALL_OPTIONS]);
    const ceremony = ThresholdKey.ceremonyOf(key);
    return this.run(options, async (activity) => {
      const request = await readRequest(ceremony.committee, ceremony, ciphertexts, options.context);
      const secret = await this.#secretShare(ceremony.committee, ceremony.deals, activity);
      return makeShare(ceremony, { keys: this.secret(), secret }, request, activity).finally(() =>
        secret.fill(0),
      );
    });
  }

  async #step<T>(
    setup: Setup,
    options: CallOptions,
    body: (committee: Committee, activity: Activity) => Promise<T>,
  ): Promise<T> {
    checkOptions(options, CALL_OPTIONS);
    return this.run(options, async (activity) => {
      const committee = await Committee.of(setup, SCHEME.id);
      committee.memberWith(this.secret());
      return body(committee, activity);
    });
  }

  /** The sum of what was dealt to it. It is opened afresh each time, so only the identity is secret. */
  async #secretShare(
    committee: Committee,
    deals: readonly Deal[],
    activity: Activity,
  ): Promise<Scalar> {
    const { algebra } = committee;
    const keys = this.secret();
    const recipient = committee.memberWith(keys);
    const sharedPoints = await algebra.times(
      deals.map(({ sealingPoint }) => sealingPoint),
      deals.map(() => receivingPair(keys).secret),
      activity,
    );
    const shares: Scalar[] = [];
    try {
      for (const [at, deal] of deals.entries()) {
        const share = await openShare(
          committee,
          deal,
          { recipient, sharedPoint: sharedPoints[at] as Uint8Array },
          activity,
        );
        if (!share) throw await wrongShareDealt(committee, keys, deal, activity);
        shares.push(share);
      }
      return algebra.scalarDot(
        shares,
        shares.map(() => 1n),
      );
    } finally {
      wipeAll([...sharedPoints, ...shares]);
    }
  }
}
