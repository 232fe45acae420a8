import { type Bounds, SEARCH_OPTIONS } from '../../core/search.js';
import { toText } from '../../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import type { PaillierPublicKey } from '../../schemes/paillier/scheme.js';
import type { KeySetup } from '../committee.js';
import { readRequest, type ShareOptions } from '../decryption.js';
import type { Ceremony } from './ceremony.js';
import type { PaillierSetup } from './parties.js';

/** A Paillier key whose secret a dealer has spread over trustees. All of it is public. */
export class PaillierThresholdKey {
  /** An ordinary key, to encrypt, add and prove under. */
  readonly publicKey: PaillierPublicKey;
  /** How many trustees it takes to decrypt. */
  readonly threshold: number;
  /** How many hold a share. */
  readonly trusteeCount: number;
  readonly #ceremony: Ceremony;

  /** Keys come from `create`, `fromBytes` and a trustee's `finish`. */
  constructor(ceremony: Ceremony) {
    this.#ceremony = ceremony;
    this.publicKey = ceremony.deal.publicKey;
    this.threshold = ceremony.committee.threshold;
    this.trusteeCount = ceremony.committee.members.length;
  }

  /** Checks the deal, and every trustee's confirmation, given in any order. */
  static async create(
    setup: PaillierSetup,
    deal: Uint8Array,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<PaillierThresholdKey> {
    checkOptions(options, CALL_OPTIONS);
    return Activity.run(options, async (activity) => {
      const { readCeremony, readParties } = await import('./protocol.js');
      const parties = await readParties(setup);
      return new PaillierThresholdKey(
        await readCeremony(parties, { deal, confirmations }, activity),
      );
    });
  }

  /** Checks it all again. Compare its `setup` with the one that you trust. */
  static async fromBytes(
    bytes: Uint8Array,
    options: CallOptions & Pick<PaillierSetup, 'insecure'> = {},
  ): Promise<PaillierThresholdKey> {
    checkOptions(options, ['insecure', ...CALL_OPTIONS]);
    return Activity.run(options, async (activity) => {
      const { ceremonyFromBytes } = await import('./protocol.js');
      return new PaillierThresholdKey(await ceremonyFromBytes(bytes, options.insecure, activity));
    });
  }

  /** @internal */
  static ceremonyOf(key: unknown): Ceremony {
    if (key instanceof PaillierThresholdKey) return key.#ceremony;
    throw wrongType('The key', 'a PaillierThresholdKey', key);
  }

  /** What it was made for. */
  get setup(): KeySetup & { dealer: Uint8Array } {
    const { committee, dealer } = this.#ceremony;
    return { ...committee.setup, dealer: dealer.setup.trustees[0] as Uint8Array };
  }

  /** The setup and all its messages, for `fromBytes`. */
  toBytes(): Uint8Array {
    return this.#ceremony.bytes.slice();
  }

  /** The text of `toBytes()`. */
  toJSON(): string {
    return toText(this.toBytes());
  }

  /** The plaintexts, from the shares of enough trustees in any order. */
  async combine(
    ciphertexts: Iterable<Uint8Array>,
    shares: Iterable<Uint8Array>,
    options: ShareOptions & Bounds = {},
  ): Promise<bigint[]> {
    checkOptions(options, ['context', ...SEARCH_OPTIONS]);
    return Activity.run(options, async (activity) => {
      const { combineShares } = await import('./protocol.js');
      const { committee, deal } = this.#ceremony;
      const request = await readRequest(committee, deal, ciphertexts, options.context);
      return combineShares(this.#ceremony, request, shares, options, activity);
    });
  }
}
