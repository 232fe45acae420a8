import { BOUNDS_OPTIONS, type Bounds } from '../../core/search.js';
import { CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { type Bytes, checkOptions, wrongType } from '../../runtime/arguments.js';
import type { PaillierPublicKey } from '../../schemes/paillier/scheme.js';
import {
  BaseThresholdKey,
  ceremonyFromBytes,
  ceremonyFromMessages,
  combineShares,
} from '../base-key.js';
import type { KeySetup } from '../committee.js';
import type { ShareOptions } from '../decryption.js';
import type { Ceremony } from '../scheme.js';
import type { PaillierTypes } from './deal.js';
import type { PaillierSetup } from './plan.js';

// These load on first use, so that the users of other schemes download no code of Paillier's.
export const loadSharing = async () => (await import('./descriptors.js')).sharing;
export const loadDecryption = async () => (await import('./descriptors.js')).decryption;

/** A Paillier key whose secret a dealer has spread over trustees. All of it is public. */
export class PaillierThresholdKey extends BaseThresholdKey {
  /** An ordinary key, to encrypt, add and prove under. */
  readonly publicKey: PaillierPublicKey;
  readonly #ceremony: Ceremony<PaillierTypes>;

  /** Keys come from `create`, `fromBytes` and a trustee's `finish`. */
  constructor(ceremony: Ceremony<PaillierTypes>) {
    super(ceremony);
    this.publicKey = ceremony.publicKey;
    this.#ceremony = ceremony;
  }

  /** Checks the deal, and every trustee's confirmation, given in any order. */
  static async create(
    setup: PaillierSetup,
    deal: Uint8Array,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<PaillierThresholdKey> {
    const messages = { deals: [deal], confirmations };
    return new PaillierThresholdKey(
      await ceremonyFromMessages(loadSharing, setup, messages, options),
    );
  }

  /** Reads a key, and checks all its messages again. Compare its `setup` with one that you trust. */
  static async fromBytes(
    bytes: Uint8Array,
    options: CallOptions & Pick<PaillierSetup, 'insecure'> = {},
  ): Promise<PaillierThresholdKey> {
    checkOptions(options, ['insecure', ...CALL_OPTIONS]);
    return new PaillierThresholdKey(await ceremonyFromBytes(loadSharing, bytes, options));
  }

  /** @internal */
  static ceremonyOf(key: unknown): Ceremony<PaillierTypes> {
    if (key instanceof PaillierThresholdKey) return key.#ceremony;
    throw wrongType('The key', 'a PaillierThresholdKey', key);
  }

  /** The setup that the key was made from. */
  get setup(): KeySetup & { dealer: Bytes } {
    const { committee, dealer } = this.#ceremony;
    return { ...committee.setup, dealer: dealer.setup.trustees[0] as Bytes };
  }

  /** The plaintexts, from the shares of enough trustees in any order. */
  async combine(
    ciphertexts: Iterable<Uint8Array>,
    shares: Iterable<Uint8Array>,
    options: ShareOptions & Bounds = {},
  ): Promise<bigint[]> {
    checkOptions(options, ['context', ...BOUNDS_OPTIONS]);
    return combineShares(loadDecryption, this.#ceremony, ciphertexts, shares, options);
  }
}
