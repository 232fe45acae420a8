import { SEARCH_OPTIONS } from '../../core/search.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { DecryptOptions } from '../../core/secret-key.js';
import { toText } from '../../core/text.js';
import { SCHEME } from '../../group/module.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import type { ElGamalPublicKey } from '../../schemes/elgamal/index.js';
import { solverFor } from '../../schemes/elgamal/solver.js';
import { Committee, type KeySetup, type Setup } from '../committee.js';
import { readRequest, type ShareOptions } from '../decryption.js';
import { ceremonyToBytes } from '../dkg.js';
import { type Ceremony, ceremonyFromBytes, readAnyCeremony } from './ceremony.js';
import { combineShares } from './shares.js';

/** An ElGamal key whose secret is spread over trustees. All of it is public. */
export class ThresholdKey {
  /** An ordinary key, to encrypt and add under. */
  readonly publicKey: ElGamalPublicKey;
  /** How many trustees it takes to decrypt. */
  readonly threshold: number;
  /** How many hold a share. */
  readonly trusteeCount: number;
  readonly #ceremony: Ceremony;

  /** Keys come from `create`, `fromBytes` and a trustee's `finish`. */
  constructor(ceremony: Ceremony) {
    this.publicKey = ceremony.publicKey;
    this.threshold = ceremony.committee.threshold;
    this.trusteeCount = ceremony.committee.members.length;
    this.#ceremony = ceremony;
  }

  /** Checks every trustee's deal and confirmation, given in any order, and works out their key. */
  static async create(
    setup: Setup,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<ThresholdKey> {
    checkOptions(options, CALL_OPTIONS);
    return Activity.run(options, async (activity) => {
      const committee = await Committee.of(setup, SCHEME.id);
      return new ThresholdKey(await readAnyCeremony(committee, { deals, confirmations }, activity));
    });
  }

  /** Checks it all again. Compare its `setup` with the one that you trust. */
  static async fromBytes(bytes: Uint8Array, options: CallOptions = {}): Promise<ThresholdKey> {
    checkOptions(options, CALL_OPTIONS);
    return Activity.run(
      options,
      async (activity) => new ThresholdKey(await ceremonyFromBytes(bytes, activity)),
    );
  }

  /** @internal */
  static ceremonyOf(key: unknown): Ceremony {
    if (key instanceof ThresholdKey) return key.#ceremony;
    throw wrongType('The key', 'a ThresholdKey', key);
  }

  /** What it was made for. */
  get setup(): KeySetup {
    return this.#ceremony.committee.setup;
  }

  /** The setup and all its messages, for `fromBytes`. */
  toBytes(): Uint8Array {
    return ceremonyToBytes(this.#ceremony);
  }

  /** The text of `toBytes()`. */
  toJSON(): string {
    return toText(this.toBytes());
  }

  /** The points m·G, for `table.solveMany`, from the shares of enough trustees in any order. */
  async unmask(
    ciphertexts: Iterable<Uint8Array>,
    shares: Iterable<Uint8Array>,
    options: ShareOptions = {},
  ): Promise<Uint8Array[]> {
    checkOptions(options, ['context', ...CALL_OPTIONS]);
    const request = await readRequest(
      this.#ceremony.committee,
      this.#ceremony,
      ciphertexts,
      options.context,
    );
    const { points } = await Activity.run(options, (activity) =>
      combineShares(this.#ceremony, request, shares, activity),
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
