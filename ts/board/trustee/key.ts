// One trustee's key for one board. It takes no ciphertext from a caller: it opens only what it has
// worked out itself, from the one list that it endorses.

import { ByteReader } from '../../core/byte-reader.js';
import { bigEndian, concatenateAll, pieces, sameBytes } from '../../core/bytes.js';
import { laterVersion } from '../../core/later-version.js';
import { SHA256_BYTES } from '../../core/sha256.js';
import { toHex } from '../../core/text.js';
import type { Scalar } from '../../group/scalars.js';
import type { KeySet } from '../../proofs/key-set.js';
import type { Activity } from '../../runtime/activity.js';
import { asCount, asList, type Bytes } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { BaseTrustee } from '../../threshold/base-trustee.js';
import { ThresholdKey } from '../../threshold/elgamal/key.js';
import { Trustee } from '../../threshold/elgamal/trustee.js';
import type { MessageType } from '../../threshold/message-types.js';
import { recall, settle, type TrusteeStore } from '../../threshold/store.js';
import type { CheckedTerms } from '../application.js';
import type { Objection } from '../complaint.js';
import type { Opening } from '../opening.js';
import { brokenPromise, readSignedReceipt } from '../receipt.js';
import type { CheckedList } from '../record/read.js';
import { weighComplaint } from '../record/weigh.js';
import { checkEndorsements, releaseBody } from '../release.js';
import { deadlineOf } from '../terms.js';

/** The first byte of the entry that holds the endorsed list's hash and raw totals. */
const ENDORSED_VERSION = 1;
const TIME_BYTES = 6;

export const endorsedEntry = (id: string): string => `endorsed-${id}`;

/** Checks an owner's statement that some trustees are gone, and sorts it. */
export function readGone(terms: CheckedTerms, given: Iterable<number> | undefined): number[] {
  const numbers = asList(given ?? [], 'gone').map((number, at) =>
    asCount(number, ['gone', at], 1, terms.seats.length),
  );
  return [...new Set(numbers)].sort((a, b) => a - b);
}

export class TrusteeKey {
  /** It deals and confirms. */
  readonly trustee: Trustee;
  readonly #store: TrusteeStore;
  readonly #terms: CheckedTerms;

  /** `store` is this key's own namespace. */
  constructor(keys: KeySet, store: TrusteeStore, terms: CheckedTerms) {
    this.trustee = new Trustee(keys, store);
    this.#store = store;
    this.#terms = terms;
  }

  /** Whether the owner has approved the terms, or the key came from a backup. */
  async isMarked(mark: 'approved' | 'restored'): Promise<boolean> {
    return (await recall(this.#store, mark)) !== undefined;
  }

  async markApproved(): Promise<void> {
    await settle(this.#store, 'approved', Uint8Array.of(1));
  }

  sign({ ceremony }: Opening, type: MessageType, body: Uint8Array): Promise<Bytes> {
    return BaseTrustee.write(this.trustee, ceremony.committee, type, body);
  }

  /** Checks a complaint. Evidence is stored, and from then on the key opens nothing. */
  weigh(list: CheckedList, complaint: Uint8Array): Promise<Objection[]> {
    return weighComplaint(list, complaint, async () => {
      await settle(this.#store, 'evidence', complaint);
    });
  }

  async checkNoEvidence(): Promise<void> {
    const evidence = await recall(this.#store, 'evidence');
    if (evidence) throw brokenPromise(this.#terms, await readSignedReceipt(this.#terms, evidence));
  }

  /**
   * When the window for complaints ends. A board can backdate a list or hold it back, so the window
   * starts when this key first saw it. A list that claims the closing time also waits for that.
   */
  async windowEnd({ closing, hash }: CheckedList): Promise<number> {
    const { json } = this.#terms;
    const deadline = deadlineOf(json);
    const earliest = closing.time >= deadline ? deadline : 0;
    if (json.complaintSeconds === 0) return earliest;
    const name = `seen-${toHex(hash)}`;
    const entry = await settle(this.#store, name, bigEndian(Date.now(), TIME_BYTES));
    const seen = new ByteReader(entry, () => this.#damaged(name)).uint(TIME_BYTES);
    return Math.max(earliest, seen) + 1000 * json.complaintSeconds;
  }

  /** Stores a list and its totals, signs that it did, and from then on refuses any other list. */
  async endorse(list: CheckedList): Promise<Bytes> {
    const { opening, hash, count } = list;
    await this.checkNoEvidence();
    const end = await this.windowEnd(list);
    if (Date.now() < end) {
      const problem = `The window for complaints is open until ${new Date(end).toISOString()}.`;
      throw new BlindsumError('WRONG_STATE', problem, 'Endorse after that.');
    }
    const raws = count.totals().ciphertexts.map((one) => opening.ceremony.publicKey.toRaw(one));
    const entry = concatenateAll([[ENDORSED_VERSION], hash, ...raws]);
    if (sameBytes(await settle(this.#store, this.#endorsedEntry, entry), entry))
      return this.sign(opening, 'endorsement', hash);
    const { entry: noun, event } = this.#terms.application.words;
    const problem = `This trustee has endorsed another list of ${noun}s for this ${event}.`;
    const hint = `It opens only one, since two give away the ${noun}s in which they differ.`;
    throw new BlindsumError('WRONG_STATE', problem, hint);
  }

  /** The list that it has endorsed, if any. */
  async endorsed(): Promise<{ hash: Uint8Array; raws: Uint8Array[] } | undefined> {
    const entry = await recall(this.#store, this.#endorsedEntry);
    if (!entry) return undefined;
    const [totalsAt, rawBytes] = [1 + SHA256_BYTES, 2 * this.#terms.algebra.pointBytes];
    const isWhole = entry.length >= totalsAt && (entry.length - totalsAt) % rawBytes === 0;
    if (entry[0] === ENDORSED_VERSION && isWhole)
      return {
        hash: entry.subarray(1, totalsAt),
        raws: pieces(entry.subarray(totalsAt), rawBytes),
      };
    throw (entry[0] ?? 0) > ENDORSED_VERSION
      ? laterVersion(`The store's entry ${this.#endorsedEntry}`)
      : this.#damaged(this.#endorsedEntry);
  }

  /** Throws unless enough trustees have endorsed the list that this one did. */
  async checkQuorum(
    { ceremony }: Opening,
    given: { endorsements: readonly Uint8Array[]; gone: readonly number[] },
    activity: Activity,
  ): Promise<{ hash: Uint8Array; raws: Uint8Array[]; endorsements: Uint8Array[] }> {
    await this.checkNoEvidence();
    const endorsed = await this.endorsed();
    if (!endorsed) {
      const problem = `This trustee has endorsed no list for this ${this.#terms.application.words.event}.`;
      throw new BlindsumError('WRONG_STATE', problem, 'Have it endorse the closed record first.');
    }
    const claim = { ...given, listHash: endorsed.hash };
    return { ...endorsed, ...(await checkEndorsements(ceremony.committee, claim, activity)) };
  }

  /** Its release, with its share in decrypting the totals that it endorsed. */
  async release(
    opening: Opening,
    given: { endorsements: readonly Uint8Array[]; gone: readonly number[] },
    activity: Activity,
  ): Promise<Bytes> {
    const { ceremony } = opening;
    const { hash, raws, endorsements } = await this.checkQuorum(opening, given, activity);
    const totals = raws.map((raw) => ceremony.publicKey.fromRaw(raw));
    const share =
      totals.length > 0
        ? await this.trustee.decryptionShare(new ThresholdKey(ceremony), totals, { context: hash })
        : new Uint8Array();
    return this.sign(opening, 'release', releaseBody(given.gone, share, endorsements));
  }

  /** Runs `use` on its share of the secret key, and then wipes that. */
  async withShare<T>(
    { ceremony }: Opening,
    activity: Activity,
    use: (share: Scalar) => Promise<T>,
  ): Promise<T> {
    const share = await Trustee.secretShare(this.trustee, ceremony, activity);
    return use(share).finally(() => share.fill(0));
  }

  dispose(): void {
    this.trustee.dispose();
  }

  get #endorsedEntry(): string {
    return endorsedEntry(toHex(this.#terms.id));
  }

  #damaged(name: string): BlindsumError {
    return new BlindsumError('INVALID_KEY', `The store's entry ${name} is damaged.`, 'Restore it.');
  }
}
