// Threshold decryption, whatever the scheme. A decryption share is a signed message whose body is
// the hash of the request, the trustee's partial decryption of each ciphertext, and their proof.
import { concatenateAll, startsWith } from '../core/bytes.js';
import type { Bounds } from '../core/search.js';
import { type Context, readContext } from '../proofs/context.js';
import { type Evidence, readEvidence } from '../proofs/evidence.js';
import type { KeySet } from '../proofs/key-set.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity, CallOptions } from '../runtime/activity.js';
import { asCount, asList, type Bytes } from '../runtime/arguments.js';
import { reindex } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { TrusteeError } from './errors.js';
import { wholeLagrange } from './integer-shares.js';
import type {
  Ceremony,
  DecryptionRequest,
  DecryptionScheme,
  Loader,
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

/** Checks a caller's ciphertexts, context and evidence, which are copied before the first wait. */
export async function readRequest<T extends SchemeTypes>(
  load: Loader<DecryptionScheme<T>>,
  ceremony: Ceremony<T>,
  ciphertexts: Iterable<Uint8Array>,
  options: ShareOptions & Evidence,
  activity: Activity,
): Promise<DecryptionRequest<T>> {
  const list = asList(ciphertexts, 'ciphertexts');
  const context = readContext(options.context === undefined ? '' : options.context);
  const evidence = readEvidence(options, list.length);
  const scheme = await load();
  const proved = evidence && (await scheme.verifyEvidence?.(ceremony, list, evidence, activity));
  const raws = await rawsOf(ceremony, proved ?? list);
  const fields = [ceremony.transcript, context, concatenateAll(raws)];
  const hash = Transcript.hash(ceremony.committee.algebra, 'decryption-share', fields);
  return { scheme, ceremony, hash, raws };
}

/**
 * Makes a trustee's decryption share. Its shares of the deals need no second check: a ceremony holds
 * this trustee's signed confirmation of these very deals, which it gave only after verifying them.
 */
export async function makeShare<T extends SchemeTypes>(
  request: DecryptionRequest<T>,
  keys: KeySet,
  activity: Activity,
): Promise<Bytes> {
  const { scheme, ceremony, hash } = request;
  const proved = await withOwnShares(ceremony, ceremony.deals, keys, activity, (own) =>
    scheme.decryptPartially(request, own, activity),
  );
  const body = concatenateAll([hash, proved]);
  return ceremony.committee.write(keys, 'decryption share', body, activity);
}

/** Verifies every share, needed or not, and combines the first quorum. `trustees` sent them. */
export async function combineQuorum<T extends SchemeTypes>(
  request: DecryptionRequest<T>,
  shares: Iterable<Uint8Array>,
  activity: Activity,
  bounds: Bounds = {},
): Promise<{ opened: T['opened'][]; trustees: number[] }> {
  const { scheme, ceremony, hash } = request;
  const { committee } = ceremony;
  const messages = await committee.readQuorum(shares, 'decryption share', activity);
  const claims = messages.map(({ sender, body }) => {
    if (startsWith(body, hash)) return { sender, proved: body.subarray(hash.length) };
    const fault = "'s decryption share is for other ciphertexts, or another context.";
    const hint = 'Get the one for these.';
    throw new TrusteeError(sender.number, fault, { cheated: false, hint });
  });
  const verified = await scheme.verifyPartials(request, claims, activity);
  const trustees = messages.map(({ sender }) => sender.number);
  const cheat = trustees.find((_, at) => !verified[at]);
  if (cheat !== undefined)
    throw new TrusteeError(cheat, "'s decryption share is wrong: its proof fails.", {
      cheated: true,
      code: 'INVALID_PROOF',
      hint: 'Leave it out, and ask another trustee.',
    });
  const quorum = trustees.slice(0, committee.threshold).map((own, at, numbers) => ({
    coefficient: wholeLagrange(own, numbers, committee.members.length),
    partials: verified[at] as T['partial'][],
  }));
  return { opened: await scheme.combine(request, quorum, activity, bounds), trustees };
}
