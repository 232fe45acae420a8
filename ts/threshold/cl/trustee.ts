import type { GroupOptions } from '../../core/groups.js';
import {
  EVIDENCE_OPTIONS,
  type Evidence,
  missingProofs,
  readEvidence,
} from '../../proofs/evidence.js';
import { type Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asList, checkOptions } from '../../runtime/arguments.js';
import { BaseTrustee } from '../base-trustee.js';
import type { ShareOptions } from '../decryption.js';
import { transcriptOf } from '../dkg.js';
import type { StoredKeyOptions } from '../journal.js';
import type { TrusteeStore } from '../store.js';
import { checkStrength } from '../strength.js';
import { ClThresholdKey, type Protocol } from './key.js';
import type { ClSetup, Plan } from './plan.js';

/**
 * One holder of shared CL-HSM keys, which need no dealer. Its steps are those of `Trustee`.
 *
 * @example
 * const trustee = await ClTrustee.open(folderStore('trustee-1'));
 * const deal = await trustee.deal({ threshold: 2, trustees, context, parameters });
 */
export class ClTrustee extends BaseTrustee {
  /** The trustee in this store, or a new one if it is empty. The group is that of its identity. */
  static open(store: TrusteeStore, options: GroupOptions & CallOptions = {}): Promise<ClTrustee> {
    return BaseTrustee.openAs(ClTrustee, store, options);
  }

  /** First step: its signed part of the key, for every trustee. */
  deal(setup: ClSetup, options: CallOptions = {}): Promise<Uint8Array> {
    return this.#step(setup, options, ({ makeDeal }, plan, activity) => {
      checkStrength(plan.committee, plan.parameters.security);
      return this.dealOnce(plan, (ceremony) =>
        makeDeal(
          { ...plan, committee: plan.committee.inCeremony(ceremony) },
          this.secret(),
          activity,
        ),
      );
    });
  }

  /** Second step: checks everyone's deals, its own included, and signs their transcript. */
  confirm(
    setup: ClSetup,
    deals: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Uint8Array> {
    return this.#step(setup, options, async ({ checkOwnShares, readDeals }, first, activity) => {
      checkStrength(first.committee, first.parameters.security);
      const { plan, deals: checked } = await readDeals(first, deals, activity);
      await checkOwnShares(plan, checked, this.secret(), activity);
      return this.confirmOnce(plan, transcriptOf(plan.committee, checked), activity);
    });
  }

  /** Last step: checks that everyone confirmed the same deals, and stores the key. */
  finish(
    setup: ClSetup,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<ClThresholdKey> {
    return this.#step(setup, options, async ({ readCeremony }, plan, activity) => {
      const ceremony = await readCeremony(plan, { deals, confirmations }, activity);
      const key = new ClThresholdKey(ceremony);
      await this.finishOnce(ceremony, key.toBytes());
      return key;
    });
  }

  /** The latest key that `finish` stored for this setup, or that of one `ceremony`. */
  async storedKey(
    setup: ClSetup,
    options: StoredKeyOptions = {},
  ): Promise<ClThresholdKey | undefined> {
    checkOptions(options, ['ceremony', ...CALL_OPTIONS]);
    const { ceremony, ...call } = options;
    return this.#step(setup, call, async (_, plan) => {
      const bytes = await this.journal(plan).storedKey(ceremony);
      // The entry's name covers the setup's parameters, which have been allowed already.
      return bytes && ClThresholdKey.fromBytes(bytes, { insecure: true, signal: options.signal });
    });
  }

  /**
   * Its signed and proved share in decrypting these ciphertexts, each of which must come with its
   * proof; or with `weights`, in decrypting the sums that it works out from them.
   */
  async decryptionShare(
    key: ClThresholdKey,
    ciphertexts: Iterable<Uint8Array>,
    options: ShareOptions & Evidence = {},
  ): Promise<Uint8Array> {
    checkOptions(options, ['context', ...EVIDENCE_OPTIONS, ...CALL_OPTIONS]);
    const ceremony = ClThresholdKey.ceremonyOf(key);
    if (options.proofs === undefined) throw missingProofs();
    // Read before the first wait, since the caller may then change them.
    const list = asList(ciphertexts, 'ciphertexts');
    const asked = { ...options, ...readEvidence(options, list.length) };
    return this.run(options, async (activity) => {
      const { makeShare, readQuestion } = await import('./protocol.js');
      const question = await readQuestion(ceremony, list, asked, activity);
      return makeShare(ceremony, this.secret(), question, activity);
    });
  }

  async #step<T>(
    setup: ClSetup,
    options: CallOptions,
    body: (protocol: Protocol, plan: Plan, activity: Activity) => Promise<T>,
  ): Promise<T> {
    checkOptions(options, CALL_OPTIONS);
    return this.run(options, async (activity) => {
      const protocol = await import('./protocol.js');
      const plan = await protocol.readPlan(setup, activity);
      plan.committee.memberWith(this.secret());
      return body(protocol, plan, activity);
    });
  }
}
