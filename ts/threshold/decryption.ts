// Threshold decryption, whatever the scheme. A decryption share is a signed message whose body is
// the hash of the request, the trustee's partial decryption of each ciphertext, and their proof.
import { concatenateAll, startsWith } from '../core/bytes.js';
import type { Bounds } from '../core/search.js';
import { type Context, readContext } from '../proofs/context.js';
import type { Evidence } from '../proofs/evidence.js';
import type { KeySet } from '../proofs/key-set.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity, CallOptions } from '../runtime/activity.js';
import { asCount, asList, type Bytes } from '../runtime/arguments.js';
import { reindex } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { TrusteeError } from './errors.js';
import type {
  Ceremony,
  DecryptionRequest,
  DecryptionScheme,
  Loader,
  Quorum,
  SchemeTypes,
} from './scheme.js';
import { withOwnShares } from './sealing.js';

/** The options of making decryption shares and of combining them, which must agree. */
export interface ShareOptions extends CallOptions {
  /** What the decryption is for. Those who share and combine must give the same. Default: none. */
  context?: Context | undefined;
}

const MAX_CIPHERTEXTS = 4096;

async function rawsOf({ publicKey }: Ceremony, ciphertexts: Uint8Array[]): Promise<Uint8Array[]> {
  asCount(ciphertexts.length, 'The number of ciphertexts', 1, MAX_CIPHERTEXTS);
  const raws: Uint8Array[] = [];
  try {
    for (const ciphertext of ciphertexts) {
      raws.push(publicKey.toRaw(ciphertext));
      await yieldIfDue();
    }
  } catch (error) {
    throw reindex(error, () => raws.length);
  }
  return raws;
}

/** Verifies one trustee's claim at a time, and spends no work past the first that fails. */
export async function verifyInTurn<Claim, Partials>(
  claims: Claim[],
  verify: (claim: Claim) => Promise<Partials | undefined>,
): Promise<Partials[]> {
  const verified: Partials[] = [];
  for (const claim of claims) {
    const partials = await verify(claim);
    if (!partials) break;
    verified.push(partials);
  }
  return verified;
}

/** The decryption of one list of ciphertexts, within one call. */
export class ThresholdDecryption<T extends SchemeTypes> {
  readonly #scheme: DecryptionScheme<T>;
  readonly #request: DecryptionRequest<T>;
  readonly #activity: Activity;

  private constructor(
    scheme: DecryptionScheme<T>,
    request: DecryptionRequest<T>,
    activity: Activity,
  ) {
    this.#scheme = scheme;
    this.#request = request;
    this.#activity = activity;
  }

  /** Checks the ciphertexts. They and the context are copied before the first wait. */
  static async of<T extends SchemeTypes>(
    load: Loader<DecryptionScheme<T>>,
    ceremony: Ceremony<T>,
    ciphertexts: Iterable<Uint8Array>,
    options: ShareOptions & Evidence,
    activity: Activity,
  ): Promise<ThresholdDecryption<T>> {
    const list = asList(ciphertexts, 'ciphertexts');
    const context = readContext(options.context === undefined ? '' : options.context);
    const scheme = await load();
    const vouched = await scheme.verifyEvidence?.(ceremony, list, options, activity);
    const raws = await rawsOf(ceremony, vouched ?? list);
    const fields = [ceremony.transcript, context, concatenateAll(raws)];
    const hash = Transcript.hash(ceremony.committee.algebra, 'decryption-share', fields);
    return new ThresholdDecryption(scheme, { ceremony, hash, raws }, activity);
  }

  /** Makes a trustee's decryption share. */
  async share(keys: KeySet): Promise<Bytes> {
    const { ceremony, hash } = this.#request;
    const activity = this.#activity;
    const proved = await withOwnShares(ceremony, ceremony.deals, keys, activity, (own) =>
      this.#scheme.decryptPartially(this.#request, own, activity),
    );
    return ceremony.committee.write(
      keys,
      'decryption share',
      concatenateAll([hash, proved]),
      activity,
    );
  }

  /** Verifies every share, needed or not, and combines the first quorum. `trustees` sent them. */
  async combine(
    shares: Iterable<Uint8Array>,
    bounds: Bounds = {},
  ): Promise<{ opened: T['opened'][]; trustees: number[] }> {
    const {
      ceremony: { committee },
      hash,
    } = this.#request;
    const activity = this.#activity;
    const messages = await committee.readQuorum(shares, 'decryption share', activity);
    const claims = messages.map(({ sender, body }) => {
      if (startsWith(body, hash)) return { sender, proved: body.subarray(hash.length) };
      const fault = "'s decryption share is for other ciphertexts, or another context.";
      throw new TrusteeError(sender.number, fault, {
        cheated: false,
        hint: 'Get the one for these.',
      });
    });
    const verified = await this.#scheme.verifyPartials(this.#request, claims, activity);
    const trustees = messages.map(({ sender }) => sender.number);
    const quorum: Quorum<T['partial']> = new Map();
    for (const [at, trustee] of trustees.entries()) {
      const partials = verified[at];
      if (!partials)
        throw new TrusteeError(trustee, "'s decryption share is wrong: its proof fails.", {
          cheated: true,
          code: 'INVALID_PROOF',
          hint: 'Leave it out, and ask another trustee.',
        });
      if (quorum.size < committee.threshold) quorum.set(trustee, partials);
    }
    return {
      opened: await this.#scheme.combine(this.#request, quorum, activity, bounds),
      trustees,
    };
  }
}
