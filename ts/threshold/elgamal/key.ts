import { SEARCH_OPTIONS } from '../../core/search.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { DecryptOptions } from '../../core/secret-key.js';
import { CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { type Bytes, checkOptions, wrongType } from '../../runtime/arguments.js';
import type { ElGamalPublicKey } from '../../schemes/elgamal/index.js';
import { solverFor } from '../../schemes/elgamal/solver.js';
import {
  BaseThresholdKey,
  ceremonyFromBytes,
  ceremonyFromMessages,
  combineShares,
} from '../base-key.js';
import type { KeySetup, Setup } from '../committee.js';
import { judge } from '../complaint.js';
import type { ShareOptions } from '../decryption.js';
import type { Ceremony } from '../scheme.js';
import { type ElGamalTypes, sharing } from './deal.js';
import { decryption } from './shares.js';

// Every trustee's identity needs ElGamal's group, so loading these later would save little.
export const loadSharing = () => sharing;
export const loadDecryption = () => decryption;

/** An ElGamal key whose secret is spread over trustees. All of it is public. */
export class ThresholdKey extends BaseThresholdKey {
  /** An ordinary key, to encrypt and add under. */
  readonly publicKey: ElGamalPublicKey;
  readonly #ceremony: Ceremony<ElGamalTypes>;

  /** Keys come from `create`, `fromBytes` and a trustee's `finish`. */
  constructor(ceremony: Ceremony<ElGamalTypes>) {
    super(ceremony);
    this.publicKey = ceremony.publicKey;
    this.#ceremony = ceremony;
  }

  /** Checks every trustee's deal and confirmation, given in any order, and works out their key. */
  static async create(
    setup: Setup,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<ThresholdKey> {
    const messages = { deals, confirmations };
    return new ThresholdKey(await ceremonyFromMessages(loadSharing, setup, messages, options));
  }

  /** Reads a key, and checks all its messages again. Compare its `setup` with one that you trust. */
  static async fromBytes(bytes: Uint8Array, options: CallOptions = {}): Promise<ThresholdKey> {
    checkOptions(options, CALL_OPTIONS);
    return new ThresholdKey(await ceremonyFromBytes(loadSharing, bytes, options));
  }

  /** @internal */
  static ceremonyOf(key: unknown): Ceremony<ElGamalTypes> {
    if (key instanceof ThresholdKey) return key.#ceremony;
    throw wrongType('The key', 'a ThresholdKey', key);
  }

  /** The setup that the key was made from. */
  get setup(): KeySetup {
    return this.#ceremony.committee.setup;
  }

  /** The points m·G, for `table.solveMany`, from the shares of enough trustees in any order. */
  async unmask(
    ciphertexts: Iterable<Uint8Array>,
    shares: Iterable<Uint8Array>,
    options: ShareOptions = {},
  ): Promise<Bytes[]> {
    checkOptions(options, ['context', ...CALL_OPTIONS]);
    const points = await combineShares(
      loadDecryption,
      this.#ceremony,
      ciphertexts,
      shares,
      options,
    );
    return points.map((point) => point.slice());
  }

  /** The plaintexts: `unmask`, and then a search as in `secretKey.decrypt`. */
  async combine(
    ciphertexts: Iterable<Uint8Array>,
    shares: Iterable<Uint8Array>,
    options: ShareOptions & DecryptOptions = {},
  ): Promise<bigint[]> {
    checkOptions(options, ['context', 'table', ...SEARCH_OPTIONS]);
    const { context, signal, onProgress } = options;
    const solve = solverFor(this.#ceremony.committee.algebra.group, options);
    const points = await this.unmask(ciphertexts, shares, { context, signal });
    return solve(points, { signal, onProgress }).finally(() => wipeAll(points));
  }
}

/**
 * The number of the trustee who cheated: the dealer whose share is wrong, or else the one who
 * complains. It needs no secret.
 */
export function judgeComplaint(
  setup: Setup,
  deals: Iterable<Uint8Array>,
  complaint: Uint8Array,
  options: CallOptions = {},
): Promise<number> {
  return judge(loadSharing, setup, deals, complaint, options);
}
