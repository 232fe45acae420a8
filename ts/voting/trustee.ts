import { GROUP } from '../board/credential.js';
import { concatenateAll, pieces, sameBytes } from '../core/bytes.js';
import { Handle } from '../core/handle.js';
import { laterVersion } from '../core/later-version.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { toHex } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asList, type Bytes, checkOptions, isBytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { judgeComplaint, ThresholdKey } from '../threshold/elgamal/key.js';
import { Trustee } from '../threshold/elgamal/trustee.js';
import { TrusteeError } from '../threshold/errors.js';
import { asStore, recall, settle, type TrusteeStore, within } from '../threshold/store.js';
import { readClosedList, readOpening } from './count.js';
import { Election, type ElectionTerms } from './election.js';
import { LineReader, type RecordSource } from './line-reader.js';
import { checkManifest, type Manifest, setupOf } from './manifest.js';

/** The first byte of the entry that holds the endorsed list's hash and raw totals. */
const ENDORSED_VERSION = 1;

const endorsedEntry = ({ manifestHash }: ElectionTerms): string =>
  `endorsed-${toHex(manifestHash)}`;

/**
 * A trustee of elections. Unlike a plain `Trustee` it takes no ciphertext from a caller: it decrypts
 * only totals that it has added up itself, and for each election only those of one list.
 *
 * That alone would not do. Shares are linear, so one share each for the lists A, B and A + B opens
 * all three. Trustees therefore agree first: each endorses one list, and gives its share only once a
 * majority has endorsed the same.
 */
export class ElectionTrustee extends Handle {
  /** Its public keys, for the manifest. */
  readonly identity: Bytes;
  readonly #trustee: Trustee;
  readonly #store: TrusteeStore;

  private constructor(trustee: Trustee, store: TrusteeStore) {
    super();
    this.identity = trustee.identity;
    this.#trustee = trustee;
    this.#store = store;
  }

  /** The trustee in this store, or a new one. A plain `Trustee` in the same store has other keys. */
  static async open(store: TrusteeStore): Promise<ElectionTrustee> {
    const own = within(asStore(store), 'election');
    return new ElectionTrustee(await Trustee.open(own, { group: GROUP }), own);
  }

  /** First step in making the election's key. Read the manifest first: this signs it. */
  async deal(manifest: Manifest, options: CallOptions = {}): Promise<Bytes> {
    return this.#trustee.deal(setupOf(await checkManifest(manifest)), options);
  }

  /** Second step: checks everyone's deals, and signs their transcript. A cheat gives a `TrusteeError`. */
  async confirm(
    manifest: Manifest,
    deals: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Bytes> {
    const copies = asList(deals, 'deals');
    return this.#trustee.confirm(setupOf(await checkManifest(manifest)), copies, options);
  }

  /**
   * First step in decrypting: checks the record of a closed election and adds up its ballots. It
   * stores that list and its totals, signs that it did, and from then on refuses any other list.
   */
  async endorse(record: RecordSource, options: CallOptions = {}): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    const reader = new LineReader(record, options.signal);
    return Activity.run(options, async (activity) => {
      const terms = this.#checkMember(await readOpening(reader, activity));
      const { committee, publicKey } = terms.ceremony;
      const { list, totals } = await readClosedList(reader, terms, activity);
      activity.check();
      const entry = concatenateAll([
        [ENDORSED_VERSION],
        list.hash,
        ...totals.map((total) => publicKey.toRaw(total)),
      ]);
      if (sameBytes(await settle(this.#store, endorsedEntry(terms), entry), entry))
        return Trustee.write(this.#trustee, committee, 'endorsement', list.hash);
      const problem = 'This trustee has endorsed another list of ballots for this election.';
      const hint =
        'It opens only one, since two totals give away the ballots in which they differ.';
      throw new BlindsumError('WRONG_STATE', problem, hint);
    }).finally(() => reader.close());
  }

  /**
   * Second step: its share in decrypting the totals that it endorsed. It takes endorsements of that
   * list from as many trustees as the threshold, and from more than half of all.
   */
  async decrypt(
    election: Election,
    endorsements: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    const terms = this.#checkMember(Election.termsOf(election));
    const { committee, publicKey } = terms.ceremony;
    const needed = Math.max(committee.threshold, Math.floor(committee.members.length / 2) + 1);
    return Activity.run(options, async (activity) => {
      const messages = await committee.readQuorum(endorsements, 'endorsement', activity, needed);
      const { hash, raws } = await this.#endorsed(terms);
      const dissent = messages.find(({ body }) => !sameBytes(body, hash));
      if (dissent) {
        const fault =
          ' endorsed another list than this trustee did, so the organiser has closed two. Do not decrypt until you know why.';
        throw new TrusteeError(dissent.sender.number, fault, { cheated: false });
      }
      const totals = raws.map((raw) => publicKey.fromRaw(raw));
      return this.#trustee.decryptionShare(new ThresholdKey(terms.ceremony), totals, {
        context: hash,
      });
    });
  }

  #checkMember(terms: ElectionTerms): ElectionTerms {
    if (terms.ceremony.committee.members.some(({ identity }) => sameBytes(identity, this.identity)))
      return terms;
    const problem = "This trustee is not one of the election's.";
    throw new BlindsumError('KEY_MISMATCH', problem, 'Check its store, and the election.');
  }

  async #endorsed(terms: ElectionTerms): Promise<{ hash: Uint8Array; raws: Uint8Array[] }> {
    const entry = await recall(this.#store, endorsedEntry(terms));
    if (!entry)
      throw new BlindsumError(
        'WRONG_STATE',
        'This trustee has endorsed no list for this election.',
        'Have it endorse the closed record first.',
      );
    const [totalsAt, rawBytes] = [1 + SHA256_BYTES, 2 * terms.algebra.pointBytes];
    if (entry[0] === ENDORSED_VERSION && entry.length === totalsAt + terms.width * rawBytes)
      return {
        hash: entry.subarray(1, totalsAt),
        raws: pieces(entry.subarray(totalsAt), rawBytes),
      };
    const about = `The store's entry ${endorsedEntry(terms)}`;
    throw (entry[0] ?? 0) > ENDORSED_VERSION
      ? laterVersion(about)
      : new BlindsumError('INVALID_KEY', `${about} is damaged.`, 'Restore it.');
  }

  /** Wipes its keys from memory. The store keeps them. */
  dispose(): void {
    this.#trustee.dispose();
  }
}

/** The number of the trustee who cheated, given the `complaint` of a `TrusteeError` from `confirm`. */
export async function judgeElectionComplaint(
  manifest: Manifest,
  deals: Iterable<Uint8Array>,
  complaint: Uint8Array,
): Promise<number> {
  const copies = asList(deals, 'deals');
  const copy = isBytes(complaint) ? new Uint8Array(complaint) : complaint;
  return judgeComplaint(setupOf(await checkManifest(manifest)), copies, copy);
}
