import { type Bounds, SEARCH_OPTIONS } from '../../core/search.js';
import { toText } from '../../core/text.js';
import { EVIDENCE_OPTIONS, type Evidence } from '../../proofs/evidence.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import type { ClParameters } from '../../schemes/cl/parameters.js';
import type { ClPublicKey } from '../../schemes/cl/public-key.js';
import type { KeySetup } from '../committee.js';
import type { ShareOptions } from '../decryption.js';
import { ceremonyToBytes } from '../dkg.js';
import type { Ceremony } from './ceremony.js';
import type { ClSetup } from './plan.js';

export type Protocol = typeof import('./protocol.js');

/** Checks the options against those of any slow call and `more`. */
async function withProtocol<T, Options extends CallOptions>(
  options: Options,
  more: readonly (keyof Options)[],
  body: (protocol: Protocol, activity: Activity) => Promise<T>,
): Promise<T> {
  checkOptions(options, [...new Set([...more, ...CALL_OPTIONS])]);
  return Activity.run(options, async (activity) => body(await import('./protocol.js'), activity));
}

/** A CL-HSM key whose secret is spread over trustees. All of it is public. */
export class ClThresholdKey {
  /** An ordinary key, to encrypt, add and prove under. */
  readonly publicKey: ClPublicKey;
  readonly #ceremony: Ceremony;

  /** Keys come from `create`, `fromBytes` and a trustee's `finish`. */
  constructor(ceremony: Ceremony) {
    this.#ceremony = ceremony;
    this.publicKey = ceremony.publicKey;
  }

  /** Checks every trustee's deal and confirmation, given in any order, and works out their key. */
  static create(
    setup: ClSetup,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<ClThresholdKey> {
    return withProtocol(options, [], async ({ readCeremony, readPlan }, activity) => {
      const plan = await readPlan(setup, activity);
      return new ClThresholdKey(await readCeremony(plan, { deals, confirmations }, activity));
    });
  }

  /** Checks it all again. Compare its `setup` with the one that you trust. */
  static fromBytes(
    bytes: Uint8Array,
    options: CallOptions & Pick<ClSetup, 'insecure'> = {},
  ): Promise<ClThresholdKey> {
    return withProtocol(
      options,
      ['insecure'],
      async ({ ceremonyFromBytes }, activity) =>
        new ClThresholdKey(await ceremonyFromBytes(bytes, options.insecure, activity)),
    );
  }

  /** @internal */
  static ceremonyOf(key: unknown): Ceremony {
    if (key instanceof ClThresholdKey) return key.#ceremony;
    throw wrongType('The key', 'a ClThresholdKey', key);
  }

  /** How many trustees it takes to decrypt. */
  get threshold(): number {
    return this.#ceremony.committee.threshold;
  }

  /** How many hold a share. */
  get trusteeCount(): number {
    return this.#ceremony.committee.members.length;
  }

  /** What it was made for. */
  get setup(): KeySetup & { parameters: ClParameters } {
    const { committee, context, parameters } = this.#ceremony;
    return { ...committee.setup, context: context.slice(), parameters };
  }

  /** The setup and all its messages, for `fromBytes`. */
  toBytes(): Uint8Array {
    return ceremonyToBytes(this.#ceremony);
  }

  /** The text of `toBytes()`. */
  toJSON(): string {
    return toText(this.toBytes());
  }

  /**
   * The plaintexts, from the shares of enough trustees in any order. Give what the trustees were
   * given, or without `proofs` just the ciphertexts that they decrypted: the sums, if any.
   */
  combine(
    ciphertexts: Iterable<Uint8Array>,
    shares: Iterable<Uint8Array>,
    options: ShareOptions & Evidence & Bounds = {},
  ): Promise<bigint[]> {
    const known = ['context', ...EVIDENCE_OPTIONS, ...SEARCH_OPTIONS] as const;
    return withProtocol(options, known, async ({ combineShares, readQuestion }, activity) => {
      const question = await readQuestion(this.#ceremony, ciphertexts, options, activity);
      return combineShares(this.#ceremony, question, shares, options, activity);
    });
  }
}

/** As `judgeComplaint`, for the complaint of a `ClTrustee`. */
export function judgeClComplaint(
  setup: ClSetup,
  deals: Iterable<Uint8Array>,
  complaint: Uint8Array,
  options: CallOptions = {},
): Promise<number> {
  return withProtocol(options, [], async ({ judgeDeals, readPlan }, activity) =>
    judgeDeals(await readPlan(setup, activity), deals, complaint, activity),
  );
}
