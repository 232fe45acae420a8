import { BOUNDS_OPTIONS, type Bounds } from '../../core/search.js';
import { EVIDENCE_OPTIONS, type Evidence } from '../../proofs/evidence.js';
import { CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import type { ClParameters } from '../../schemes/cl/parameters.js';
import type { ClPublicKey } from '../../schemes/cl/public-key.js';
import {
  BaseThresholdKey,
  ceremonyFromBytes,
  ceremonyFromMessages,
  combineShares,
} from '../base-key.js';
import type { KeySetup } from '../committee.js';
import { judge } from '../complaint.js';
import type { ShareOptions } from '../decryption.js';
import type { Ceremony } from '../scheme.js';
import type { ClTypes } from './deal.js';
import type { ClSetup } from './plan.js';

// These load on first use, so that the users of other schemes download no class groups.
export const loadSharing = async () => (await import('./descriptors.js')).sharing;
export const loadDecryption = async () => (await import('./descriptors.js')).decryption;

/** A CL-HSM key whose secret is spread over trustees. All of it is public. */
export class ClThresholdKey extends BaseThresholdKey {
  /** An ordinary key, to encrypt, add and prove under. */
  readonly publicKey: ClPublicKey;
  readonly #ceremony: Ceremony<ClTypes>;

  /** Keys come from `create`, `fromBytes` and a trustee's `finish`. */
  constructor(ceremony: Ceremony<ClTypes>) {
    super(ceremony);
    this.publicKey = ceremony.publicKey;
    this.#ceremony = ceremony;
  }

  /** Checks every trustee's deal and confirmation, given in any order, and works out their key. */
  static async create(
    setup: ClSetup,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<ClThresholdKey> {
    const messages = { deals, confirmations };
    return new ClThresholdKey(await ceremonyFromMessages(loadSharing, setup, messages, options));
  }

  /** Reads a key, and checks all its messages again. Compare its `setup` with one that you trust. */
  static async fromBytes(
    bytes: Uint8Array,
    options: CallOptions & Pick<ClSetup, 'insecure'> = {},
  ): Promise<ClThresholdKey> {
    checkOptions(options, ['insecure', ...CALL_OPTIONS]);
    return new ClThresholdKey(await ceremonyFromBytes(loadSharing, bytes, options));
  }

  /** @internal */
  static ceremonyOf(key: unknown): Ceremony<ClTypes> {
    if (key instanceof ClThresholdKey) return key.#ceremony;
    throw wrongType('The key', 'a ClThresholdKey', key);
  }

  /** The setup that the key was made from. */
  get setup(): KeySetup & { parameters: ClParameters } {
    const { committee, context, parameters } = this.#ceremony;
    return { ...committee.setup, context: context.slice(), parameters };
  }

  /**
   * The plaintexts, from the shares of enough trustees in any order. Give what the trustees were
   * given, or without `proofs` just the ciphertexts that they decrypted: the sums, if any.
   */
  async combine(
    ciphertexts: Iterable<Uint8Array>,
    shares: Iterable<Uint8Array>,
    options: ShareOptions & Evidence & Bounds = {},
  ): Promise<bigint[]> {
    checkOptions(options, ['context', ...EVIDENCE_OPTIONS, ...BOUNDS_OPTIONS]);
    return combineShares(loadDecryption, this.#ceremony, ciphertexts, shares, options);
  }
}

/** The number of the `ClTrustee` who cheated, decided as `judgeComplaint` decides it. */
export function judgeClComplaint(
  setup: ClSetup,
  deals: Iterable<Uint8Array>,
  complaint: Uint8Array,
  options: CallOptions = {},
): Promise<number> {
  return judge(loadSharing, setup, deals, complaint, options);
}
