import type { GroupOptions } from '../../core/groups.js';
import { EVIDENCE_OPTIONS, type Evidence, missingProofs } from '../../proofs/evidence.js';
import { CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { type Bytes, checkOptions } from '../../runtime/arguments.js';
import { BaseTrustee } from '../base-trustee.js';
import type { ShareOptions } from '../decryption.js';
import type { StoredKeyOptions } from '../journal.js';
import type { TrusteeStore } from '../store.js';
import { ClThresholdKey, loadDecryption, loadSharing } from './key.js';
import type { ClSetup } from './plan.js';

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

  /** First step of the DKG: makes this trustee's signed part of the key, to send to every trustee. */
  async deal(setup: ClSetup, options: CallOptions = {}): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    return this.dealIn(loadSharing, setup, options);
  }

  /** Second step: checks everyone's deals, its own included, and signs their transcript. */
  confirm(setup: ClSetup, deals: Iterable<Uint8Array>, options: CallOptions = {}): Promise<Bytes> {
    return this.confirmIn(loadSharing, setup, deals, options);
  }

  /** Last step: checks that everyone confirmed the same deals, and stores the key. */
  async finish(
    setup: ClSetup,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<ClThresholdKey> {
    const messages = { deals, confirmations };
    return new ClThresholdKey(await this.finishIn(loadSharing, setup, messages, options));
  }

  /** The latest key that `finish` stored for this setup, or that of one `ceremony`. */
  async storedKey(
    setup: ClSetup,
    options: StoredKeyOptions = {},
  ): Promise<ClThresholdKey | undefined> {
    const ceremony = await this.storedIn(loadSharing, setup, options);
    return ceremony && new ClThresholdKey(ceremony);
  }

  /**
   * This trustee's signed and proved share in decrypting these ciphertexts, each of which must come
   * with its proof. With `weights`, the share is in decrypting the sums that it works out from them.
   */
  async decryptionShare(
    key: ClThresholdKey,
    ciphertexts: Iterable<Uint8Array>,
    options: ShareOptions & Evidence = {},
  ): Promise<Bytes> {
    checkOptions(options, ['context', ...EVIDENCE_OPTIONS, ...CALL_OPTIONS]);
    const ceremony = ClThresholdKey.ceremonyOf(key);
    if (options.proofs === undefined) throw missingProofs();
    return this.shareIn(loadDecryption, ceremony, ciphertexts, options);
  }
}
