// A trustee that follows a board, and does whichever step is due. It keeps all that matters in its
// store, so it can be stopped at any moment and started again.
import { sameBytes } from '../../core/bytes.js';
import { toHex } from '../../core/text.js';
import { sleep, unlessAborted } from '../../runtime/abort.js';
import { checkCallOptions } from '../../runtime/activity.js';
import { asFlag, asList, checkCallback, checkOptions, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../../runtime/errors.js';
import { TrusteeError } from '../../threshold/errors.js';
import type { ApplicationOf, CheckedTerms } from '../application.js';
import { Credential } from '../credential.js';
import { disclosuresOf } from '../disclosures.js';
import {
  asLink,
  type BoardLink,
  type BoardState,
  openingAt,
  rollAt,
  type TrusteeState,
  termsAt,
} from '../link.js';
import { signNotice } from '../notice.js';
import { decodeMessages, identitiesOf, invitationUsed, setupOf } from '../opening.js';
import { encodeReceipt } from '../receipt.js';
import { backUpTrustee } from './backup.js';
import { readGone, type TrusteeKey } from './key.js';
import { Keyring } from './keyring.js';
import type { Opener } from './opener.js';
import type { Approval, FollowOptions, FollowStatus } from './options.js';

const OPTIONS = [
  'store',
  'approve',
  'invitation',
  'onStatus',
  'receipts',
  'gone',
  'untilOpen',
  'patience',
  'signal',
] as const;
const OFFLINE_MS = 3000;
/** The least time between two looks at a board that is open, or that has not changed. */
const OPEN_MS = 500;
const UNCHANGED_MS = 20;

class Follower {
  readonly #link: BoardLink;
  readonly #terms: CheckedTerms;
  readonly #options: FollowOptions;
  readonly #keyring: Keyring;
  readonly #receipts: Uint8Array[];
  readonly #gone: number[];
  #key: TrusteeKey | undefined;
  #number: number | undefined;
  #keyId: string | undefined;
  #opener: Opener | undefined;
  #state: BoardState | undefined;
  #reported = '';

  constructor(link: BoardLink, terms: CheckedTerms, options: FollowOptions) {
    this.#link = link;
    this.#terms = terms;
    this.#options = options;
    this.#keyring = new Keyring(options.store);
    const receipts = asList(options.receipts ?? [], 'receipts');
    this.#receipts = receipts.map((receipt) => encodeReceipt(terms, receipt));
    this.#gone = readGone(terms, options.gone);
  }

  async run(): Promise<BoardState> {
    const { signal, untilOpen } = this.#options;
    let wait: { after?: number; seconds?: number } = {};
    for (;;) {
      try {
        const state = await this.#link.state({ ...wait, signal });
        if (state.length === wait.after) await sleep(UNCHANGED_MS, signal);
        this.#state = state;
        if (state.stage === 'finished' || state.stage === 'cancelled') return state;
        const next = await this.#step(state);
        if (untilOpen && state.stage !== 'roll' && state.stage !== 'key') return state;
        if (state.stage === 'open') await sleep(OPEN_MS, signal);
        const seconds = next === undefined ? undefined : Math.max(next - Date.now(), 0) / 1000;
        wait = { after: state.length, ...(seconds !== undefined && { seconds }) };
      } catch (error) {
        await this.#recover(error);
        wait = {};
      }
    }
  }

  dispose(): void {
    this.#key?.dispose();
  }

  /** Goes on after a lost connection, or a step that came too late. It throws anything else. */
  async #recover(error: unknown): Promise<void> {
    const { signal } = this.#options;
    if (!(error instanceof BlindsumError)) throw error;
    if (error.code === 'UNAVAILABLE') {
      this.#report('offline', `${error.problem} Trying again.`);
      return sleep(OFFLINE_MS, signal);
    }
    const stage = error.code === 'WRONG_STATE' && (await this.#link.state({ signal })).stage;
    if (!stage || stage === this.#state?.stage) throw error;
  }

  readonly #report = (step: FollowStatus['step'], message: string): void => {
    const summary = `${message} ${this.#state?.length}`;
    if (summary === this.#reported) return;
    this.#reported = summary;
    this.#options.onStatus?.({
      step,
      message,
      trustee: this.#number,
      keyId: this.#keyId,
      state: this.#state,
    });
  };

  readonly #ask = async (request: Approval): Promise<void> => {
    const { approve, signal } = this.#options;
    if ((await unlessAborted(Promise.resolve(approve(request)), signal)) === true) return;
    const what = request.step === 'deal' ? 'the terms' : 'the list';
    throw new BlindsumError('ABORTED', `The trustee's owner did not approve ${what}.`);
  };

  /** It gives a time at which to look again even if the board has not changed. */
  async #step(state: BoardState): Promise<number | undefined> {
    const { event, entry } = this.#terms.application.words;
    if (state.stage === 'roll') {
      this.#report('awaiting-roll', 'Waiting for the organiser to send the whole roll.');
      return undefined;
    }
    const { key, number } = await this.#takeSeat();
    if (state.stage === 'key') {
      await this.#makeKey(state, key, number);
      return undefined;
    }
    const link = this.#link;
    const { patience, signal, untilOpen } = this.#options;
    const opening = await openingAt(link, async () => this.#terms.application, { signal });
    if (!opening.ceremony.committee.find(key.trustee.identity)) throw invitationUsed();
    this.#keyId = toHex(opening.id);
    if (state.stage !== 'closed' || untilOpen) {
      const due = `Nothing is due until the ${event} takes no more ${entry}s.`;
      this.#report('open', `The key is made. ${due}`);
      return undefined;
    }
    // A page that only helps to make the key downloads none of this.
    const { Opener } = await import('./opener.js');
    this.#opener ??= new Opener({
      ...{ link, opening, key, number, patience, signal },
      receipts: this.#receipts,
      gone: this.#gone,
      ask: this.#ask,
      report: this.#report,
    });
    return this.#opener.step(state);
  }

  async #joins(): Promise<Uint8Array[]> {
    const { joins } = await this.#link.opening({ signal: this.#options.signal });
    return decodeMessages(joins, 'joins');
  }

  /** Finds this trustee's key and number. With an invitation that is still open, it joins. */
  async #takeSeat(): Promise<{ key: TrusteeKey; number: number }> {
    this.#key ??= await this.#keyring.find(this.#terms);
    if (this.#key && this.#number) return { key: this.#key, number: this.#number };
    const identities = await identitiesOf(this.#terms, await this.#joins());
    const own = this.#key?.trustee.identity;
    const seated = 1 + identities.findIndex((one) => own && one && sameBytes(one, own));
    const { invitation } = this.#options;
    const credential = invitation === undefined ? undefined : await Credential.import(invitation);
    try {
      const invited = credential && this.#numberOf(credential);
      if (seated && invited && seated !== invited) {
        const problem = `This store holds the key of trustee ${seated}, and the invitation is for trustee ${invited}.`;
        throw new BlindsumError('KEY_MISMATCH', problem, 'Nobody may hold two: pass it on.');
      }
      if (!seated && (!credential || !invited)) throw this.#notATrustee();
      if (!seated && identities[(invited as number) - 1]) throw invitationUsed();
      this.#key ??= await this.#keyring.create(this.#terms);
      if (!seated) await this.#join(this.#key, invited as number, credential as Credential);
      this.#number = seated || (invited as number);
      return { key: this.#key, number: this.#number };
    } finally {
      credential?.dispose();
    }
  }

  #numberOf(invitation: Credential): number {
    const point = Credential.pointOf(invitation);
    const at = this.#terms.seats.findIndex(
      (seat) => seat.invitation && sameBytes(seat.invitation, point),
    );
    if (at >= 0) return at + 1;
    const problem = `The invitation is not for this ${this.#terms.application.words.event}.`;
    throw new BlindsumError('UNAUTHORIZED', problem, 'Check that it was copied whole.');
  }

  #notATrustee(): BlindsumError {
    return new BlindsumError(
      'KEY_MISMATCH',
      `This store holds no trustee's key for this ${this.#terms.application.words.event}.`,
      'Give the invitation, or restore the backup.',
    );
  }

  async #join(key: TrusteeKey, trustee: number, invitation: Credential): Promise<void> {
    await this.#approveTerms(key, trustee);
    const fields = { trustee, identity: key.trustee.identity };
    const join = await signNotice(this.#terms, invitation, 'join', fields);
    await this.#link.post(join, { signal: this.#options.signal });
  }

  async #approveTerms(key: TrusteeKey, trustee: number): Promise<void> {
    if (await key.isMarked('approved')) return;
    const { store, signal } = this.#options;
    const { id } = this.#link;
    await this.#ask({
      step: 'deal',
      id,
      terms: this.#terms.json,
      members: (await rollAt(this.#link, this.#terms, { signal }))?.members ?? null,
      trustee,
      disclosures: disclosuresOf(this.#terms),
      backUp: (passphrase) => backUpTrustee(store, id, passphrase),
    });
    await key.markApproved();
  }

  async #makeKey({ trustees }: BoardState, key: TrusteeKey, number: number): Promise<void> {
    const { signal } = this.#options;
    const own = trustees[number - 1] as TrusteeState;
    if (!own.hasDealt) await this.#approveTerms(key, number);
    const needed = own.hasConfirmed ? 'hasConfirmed' : own.hasDealt ? 'hasDealt' : 'hasJoined';
    const late = this.#terms.json.trusteeNames.filter(
      (_, at) => !trustees[at]?.[needed] && at !== number - 1,
    );
    if (late.length > 0 || own.hasConfirmed) {
      this.#report('awaiting-trustees', `Waiting for ${late.join(', ') || 'the board'}.`);
      return;
    }
    this.#report('making-key', 'Making the key, together with the other trustees.');
    const { joins, deals } = await this.#link.opening({ signal });
    const setup = await setupOf(this.#terms, decodeMessages(joins, 'joins'));
    if (!own.hasDealt)
      return this.#link.post(await key.trustee.deal(setup, { signal }), { signal });
    const message = await key.trustee
      .confirm(setup, decodeMessages(deals, 'deals'), { signal })
      .catch((error) => {
        if (error instanceof TrusteeError && error.complaint) return error.complaint;
        throw error;
      });
    await this.#link.post(message, { signal });
  }
}

export async function followBoard(
  applicationOf: ApplicationOf,
  link: BoardLink,
  options: FollowOptions,
): Promise<BoardState> {
  checkOptions(options, OPTIONS);
  const { approve, onStatus, untilOpen = false, patience, signal } = options;
  checkCallOptions({ signal });
  if (typeof approve !== 'function') throw wrongType('approve', 'a function', approve);
  checkCallback(onStatus, 'onStatus');
  asFlag(untilOpen, 'untilOpen');
  if (patience !== undefined && !(typeof patience === 'number' && patience > 0))
    throw invalid(phrase`${['patience']} must be a number of seconds, above 0.`);
  const terms = await termsAt(asLink(link), applicationOf, { signal });
  const follower = new Follower(link, terms, { ...options });
  return follower.run().finally(() => follower.dispose());
}
