import type { GroupOptions } from '../../core/groups.js';
import type { Scalar } from '../../group/scalars.js';
import { type Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { type Bytes, checkOptions } from '../../runtime/arguments.js';
import { BaseTrustee } from '../base-trustee.js';
import type { Setup } from '../committee.js';
import type { ShareOptions } from '../decryption.js';
import type { StoredKeyOptions } from '../journal.js';
import type { Ceremony } from '../scheme.js';
import { withOwnShares } from '../sealing.js';
import type { TrusteeStore } from '../store.js';
import type { ElGamalTypes } from './deal.js';
import { loadDecryption, loadSharing, ThresholdKey } from './key.js';
import { secretShareOf } from './shares.js';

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

  /** @internal Its share of a key's secret, which the caller wipes. */
  static secretShare(
    trustee: Trustee,
    ceremony: Ceremony<ElGamalTypes>,
    activity: Activity,
  ): Promise<Scalar> {
    return withOwnShares(ceremony, ceremony.deals, trustee.secret(), activity, async ({ shares }) =>
      secretShareOf(ceremony.committee.algebra, shares),
    );
  }

  /** First step of the DKG: makes this trustee's signed part of the key, to send to every trustee. */
  async deal(setup: Setup, options: CallOptions = {}): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    return this.dealIn(loadSharing, setup, options);
  }

  /**
   * Second step: checks everyone's deals, its own included, and signs their transcript. A cheat gives
   * a `TrusteeError`, with a `complaint` if the others cannot see the fault for themselves.
   */
  confirm(setup: Setup, deals: Iterable<Uint8Array>, options: CallOptions = {}): Promise<Bytes> {
    return this.confirmIn(loadSharing, setup, deals, options);
  }

  /** Last step: checks that everyone confirmed the same deals, and stores the key. */
  async finish(
    setup: Setup,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<ThresholdKey> {
    const messages = { deals, confirmations };
    return new ThresholdKey(await this.finishIn(loadSharing, setup, messages, options));
  }

  /** The latest key that `finish` stored for this setup, or that of one `ceremony`. */
  async storedKey(setup: Setup, options: StoredKeyOptions = {}): Promise<ThresholdKey | undefined> {
    const ceremony = await this.storedIn(loadSharing, setup, options);
    return ceremony && new ThresholdKey(ceremony);
  }

  /**
   * This trustee's signed and proved share in decrypting these ciphertexts. Enough shares open them
   * for anyone, so give one only for ciphertexts that you have worked out yourself.
   */
  async decryptionShare(
    key: ThresholdKey,
    ciphertexts: Iterable<Uint8Array>,
    options: ShareOptions = {},
  ): Promise<Bytes> {
    checkOptions(options, ['context', ...CALL_OPTIONS]);
    return this.shareIn(loadDecryption, ThresholdKey.ceremonyOf(key), ciphertexts, options);
  }
}
