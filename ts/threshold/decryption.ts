// What decryption shares have in common, whatever the scheme. The body of one is the hash of what
// was asked, and then the trustee's proved parts.
import { joined, startsWith } from '../core/bytes.js';
import { type Context, readContext } from '../proofs/context.js';
import type { Activity, CallOptions } from '../runtime/activity.js';
import { asCount, asList } from '../runtime/arguments.js';
import { reindex } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import type { Committee, Member } from './committee.js';
import { TrusteeError } from './errors.js';

/** The options of making decryption shares and of combining them, which must agree. */
export interface ShareOptions extends CallOptions {
  /** What the decryption is for. Those who share and combine must give the same. Default: none. */
  context?: Context | undefined;
}

/** Some ciphertexts to decrypt, checked. */
export interface Request {
  /** Of the key's transcript, the context and the ciphertexts. */
  hash: Uint8Array;
  raws: Uint8Array[];
}

interface SharedKey {
  transcript: Uint8Array;
  publicKey: { toRaw(ciphertext: Uint8Array): Uint8Array };
}

const MAX_CIPHERTEXTS = 4096;

export async function readRequest(
  { algebra }: Committee,
  { transcript, publicKey }: SharedKey,
  ciphertexts: Iterable<Uint8Array>,
  context: Context = '',
): Promise<Request> {
  const [list, about] = [asList(ciphertexts, 'ciphertexts'), readContext(context)];
  asCount(list.length, 'The number of ciphertexts', 1, MAX_CIPHERTEXTS);
  const raws: Uint8Array[] = [];
  try {
    for (const ciphertext of list) {
      raws.push(publicKey.toRaw(ciphertext));
      await yieldIfDue();
    }
  } catch (error) {
    throw reindex(error, () => raws.length);
  }
  return { hash: algebra.hash('decryption-share', transcript, about, joined(raws)), raws };
}

/** The signed shares of a quorum or more, all for this request. Their proofs are yet to be checked. */
export async function readShares(
  committee: Committee,
  { hash }: Request,
  shares: Iterable<Uint8Array>,
  activity: Activity,
): Promise<{ sender: Member; proved: Uint8Array }[]> {
  const messages = await committee.readQuorum(shares, 'decryption share', activity);
  return messages.map(({ sender, body }) => {
    if (startsWith(body, hash)) return { sender, proved: body.subarray(hash.length) };
    const fault =
      "'s decryption share is for other ciphertexts, or another context. Get the one for these.";
    throw new TrusteeError(sender.number, fault, { cheated: false });
  });
}

export function wrongShare({ number }: Member): TrusteeError {
  const fault =
    "'s decryption share is wrong: its proof fails. Leave it out, and ask another trustee.";
  return new TrusteeError(number, fault, { cheated: true, code: 'INVALID_PROOF' });
}
