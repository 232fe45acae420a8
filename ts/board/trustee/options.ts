// What the owner of a trustee gives to `follow`, is asked, and is told.
import type { KeySource } from '../../core/key-source.js';
import type { Cancellable } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { TrusteeStore } from '../../threshold/store.js';
import type { BoardState } from '../link.js';
import type { Receipt } from '../receipt.js';
import type { Turnout } from '../record/verify.js';
import type { Member } from '../roll.js';
import type { Terms } from '../terms.js';

/** What every request for approval shows. The trustee has checked all of it. */
export interface ApprovalBase {
  /** The board's id. */
  id: string;
  /** The terms, with the application's own fields, such as an election's questions. */
  terms: Terms;
  /** The whole roll, or null if anyone may send an entry. */
  members: readonly Member[] | null;
  /** This trustee's number, from 1. */
  trustee: number;
}

/** Asks whether to help make the key for these terms. */
export interface DealApproval extends ApprovalBase {
  /** Which step this is. */
  step: 'deal';
  /** What senders will be told. */
  disclosures: string[];
  /** The key under a passphrase. Save it before you approve: the key is used only after that. */
  backUp(passphrase: string): Promise<Bytes>;
}

/** Asks whether to open this list, and never any other. */
export interface EndorseApproval extends ApprovalBase, Turnout {
  /** Which step this is. */
  step: 'endorse';
  /** When the window for complaints ends, in ISO 8601. A new complaint before that asks again. */
  windowEndsAt: string;
  /** Whether the key came from a backup, so that its first copy may have endorsed another list. */
  isRestored: boolean;
}

/** What a trustee is about to sign. */
export type Approval = DealApproval | EndorseApproval;

/** What a trustee is doing. */
export interface FollowStatus {
  /** What to branch on. After `cheat`, the trustee goes on without the one who is named. */
  step:
    | 'awaiting-roll'
    | 'awaiting-trustees'
    | 'making-key'
    | 'open'
    | 'checking'
    | 'complaint-window'
    | 'awaiting-endorsements'
    | 'decrypting'
    | 'cheat'
    | 'offline';
  /** The same as a sentence. */
  message: string;
  /** This trustee's number, from 1, once it is known. */
  trustee: number | undefined;
  /**
   * The fingerprint of the terms and the key, once this trustee has checked that key. Its owner
   * announces it apart from the server, since nothing else shows senders that the key is theirs.
   */
  keyId: string | undefined;
  /** What the board last said. */
  state: BoardState | undefined;
}

/** The options of `follow`. */
export interface FollowOptions extends Cancellable {
  /** Where the trustee keeps its keys. With the same store, it goes on where it left off. */
  store: TrusteeStore;
  /** Asks the owner, before the trustee deals and before it endorses. Only `true` lets it go on. */
  approve(request: Approval): Promise<boolean> | boolean;
  /** The secret credential of an invitation. It is needed only until the trustee has joined. */
  invitation?: KeySource | undefined;
  /** Hears each change in what the trustee is doing. */
  onStatus?: ((status: FollowStatus) => void) | undefined;
  /** Receipts that senders gave the owner. If the list does not extend one, nothing is opened. */
  receipts?: Iterable<Receipt> | undefined;
  /**
   * The numbers of trustees whom the owner knows, apart from what the board says, to be gone for good
   * without having endorsed anything. That lowers the endorsements needed, and the record shows who stated it.
   */
  gone?: Iterable<number> | undefined;
  /** Returns once the key is made, and not only when there is a result. Default: false. */
  untilOpen?: boolean | undefined;
  /** The seconds to wait for another's turn in a run. Default: 60, and 1 more for every 20 entries. */
  patience?: number | undefined;
}
