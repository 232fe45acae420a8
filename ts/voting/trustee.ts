import { setupOf } from '../board/opening.js';
import type { RecordSource } from '../board/record/line-reader.js';
import { type EndorseOptions, HandTrustee, type ReleaseOptions } from '../board/trustee/by-hand.js';
import type { CallOptions } from '../runtime/activity.js';
import { asList, type Bytes, snapshot } from '../runtime/arguments.js';
import { invalid } from '../runtime/errors.js';
import { judgeComplaint } from '../threshold/elgamal/key.js';
import type { TrusteeStore } from '../threshold/store.js';
import { Election } from './election.js';
import { checkManifest, ELECTIONS, type Manifest, manifestId } from './manifest.js';

/**
 * A trustee of elections whose messages your program carries; `follow` of `blindsum/board` does the
 * same on a board. Unlike a plain `Trustee` it takes no ciphertext from a caller: it decrypts only
 * totals that it has added up itself, and for each election only those of one list.
 */
export class ElectionTrustee extends HandTrustee {
  /** The trustee in this store, or a new one. A plain `Trustee` in the same store has other keys. */
  static async open(store: TrusteeStore): Promise<ElectionTrustee> {
    return new ElectionTrustee(store).ready();
  }

  /** First step in making the election's key. Read the manifest first: this signs it. */
  async deal(manifest: Manifest, options: CallOptions = {}): Promise<Bytes> {
    const checked = await checkManifest(manifest);
    if (!checked.hasRun) return this.dealFor(checked, options);
    const problem =
      'The trustees of ranked and write-in questions mix the ballots, in turns on a board.';
    throw invalid(problem, 'Publish the manifest to one, and have each trustee follow it.');
  }

  /** Second step: checks everyone's deals, and signs their transcript. A cheat gives a `TrusteeError`. */
  async confirm(
    manifest: Manifest,
    deals: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Bytes> {
    const copies = asList(deals, 'deals');
    return this.confirmFor(await checkManifest(manifest), copies, options);
  }

  /**
   * First step in decrypting: checks the record of a closed election and adds up its ballots. It
   * stores that list and its totals, signs that it did, and from then on refuses any other list.
   * While the window for complaints is open, it refuses with `WRONG_STATE`.
   */
  endorse(record: RecordSource, options: EndorseOptions = {}): Promise<Bytes> {
    return this.endorseIn(ELECTIONS, record, options);
  }

  /**
   * Second step: its share in decrypting the totals that it endorsed. It takes so many endorsements
   * of that list that no other could have as many: 3 of 3 or of 4 for a threshold of 2.
   */
  async decrypt(
    election: Election,
    endorsements: Iterable<Uint8Array>,
    options: ReleaseOptions = {},
  ): Promise<Bytes> {
    return this.releaseFor(Election.openingOf(election), endorsements, options);
  }

  /** Destroys its key for this election. Do that once the result is published and verified. */
  async retire(manifest: Manifest): Promise<void> {
    return this.retireFrom(await manifestId(manifest));
  }
}

/** The number of the trustee who cheated, given the `complaint` of a `TrusteeError` from `confirm`. */
export async function judgeElectionComplaint(
  manifest: Manifest,
  deals: Iterable<Uint8Array>,
  complaint: Uint8Array,
): Promise<number> {
  const [copies, copy] = [asList(deals, 'deals'), snapshot(complaint)];
  return judgeComplaint(await setupOf(await checkManifest(manifest), []), copies, copy);
}
