import type { GroupOptions } from '../../core/groups.js';
import { CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { type Bytes, checkOptions } from '../../runtime/arguments.js';
import { BaseTrustee } from '../base-trustee.js';
import type { ShareOptions } from '../decryption.js';
import type { StoredKeyOptions } from '../journal.js';
import type { TrusteeStore } from '../store.js';
import type { DealOptions } from './deal.js';
import { loadDecryption, loadSharing, PaillierThresholdKey } from './key.js';
import type { PaillierSetup } from './plan.js';

/**
 * One holder of shared Paillier keys, or their dealer. Each step is stored before its message is
 * returned, and can be repeated after a restart with the same result, until `finish`. The dealer's
 * next `deal` is then for a new key.
 *
 * @example
 * const trustee = await PaillierTrustee.open(folderStore('trustee-1'));
 * const confirmation = await trustee.confirm(setup, deal);
 */
export class PaillierTrustee extends BaseTrustee {
  /** The trustee in this store, or a new one if it is empty. The group is that of its identity. */
  static open(
    store: TrusteeStore,
    options: GroupOptions & CallOptions = {},
  ): Promise<PaillierTrustee> {
    return BaseTrustee.openAs(PaillierTrustee, store, options);
  }

  /** The dealer's first step: makes a key, and gives its signed shares, for every trustee. */
  async deal(setup: PaillierSetup, options: DealOptions = {}): Promise<Bytes> {
    checkOptions(options, ['security', 'bits', 's', 'modular', ...CALL_OPTIONS]);
    return this.dealIn(loadSharing, setup, options);
  }

  /** A trustee's first step: checks the deal and its own share, and signs that it saw this deal. */
  confirm(setup: PaillierSetup, deal: Uint8Array, options: CallOptions = {}): Promise<Bytes> {
    return this.confirmIn(loadSharing, setup, [deal], options);
  }

  /** Last step, the dealer's too: checks that everyone confirmed the same deal, and stores the key. */
  async finish(
    setup: PaillierSetup,
    deal: Uint8Array,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<PaillierThresholdKey> {
    const messages = { deals: [deal], confirmations };
    return new PaillierThresholdKey(await this.finishIn(loadSharing, setup, messages, options));
  }

  /** The latest key that `finish` stored for this setup, or that of one `ceremony`. */
  async storedKey(
    setup: PaillierSetup,
    options: StoredKeyOptions = {},
  ): Promise<PaillierThresholdKey | undefined> {
    const ceremony = await this.storedIn(loadSharing, setup, options);
    return ceremony && new PaillierThresholdKey(ceremony);
  }

  /**
   * This trustee's signed and proved share in decrypting these ciphertexts. Enough shares open them
   * for anyone, so give one only for ciphertexts that you have worked out yourself.
   */
  async decryptionShare(
    key: PaillierThresholdKey,
    ciphertexts: Iterable<Uint8Array>,
    options: ShareOptions = {},
  ): Promise<Bytes> {
    checkOptions(options, ['context', ...CALL_OPTIONS]);
    return this.shareIn(loadDecryption, PaillierThresholdKey.ceremonyOf(key), ciphertexts, options);
  }
}
