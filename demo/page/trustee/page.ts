// The page behind a trustee's link, for an election or an auction. With no link, it restores a backup.
import { toText } from 'blindsum';
import {
  type Approval,
  type BoardLink,
  type BoardState,
  type Credential,
  type FollowStatus,
  fetchTerms,
  follow,
  type Terms,
} from 'blindsum/board';
import { onPress } from '../shared/actions.js';
import {
  BROKEN_LINK,
  boardInLink,
  hasMuchToCheck,
  isOver,
  useFittingBuild,
  watchBoard,
} from '../shared/board.js';
import {
  byId,
  element,
  isolated,
  setContent,
  setText,
  showTitle,
  showView,
} from '../shared/dom.js';
import { codeOf } from '../shared/failure.js';
import { fragmentParts, linkTo, ownLinks } from '../shared/links.js';
import { startPage } from '../shared/page.js';
import { progressOf } from '../shared/progress.js';
import { credentialFrom, trusteeStore } from '../shared/secrets.js';
import { verdict } from '../shared/verdict.js';
import { backupForm, offerRestoring } from './backup.js';
import { allDuties, changeDuty, type Duty } from './duty.js';
import { type Kind, kindOf } from './kinds.js';
import { failureOf, newsOf } from './news.js';
import { ask } from './requests.js';

const NO_KEY_CODES: unknown[] = ['KEY_MISMATCH', 'UNAUTHORIZED'];

let isSmallBuild = false;

class TrusteePage {
  readonly board: BoardLink;
  readonly terms: Terms;
  readonly #kind: Kind;
  readonly #invitation: Credential | undefined;
  #following = new AbortController();
  #duty: Duty | undefined;
  #windowEndsAt = '';

  constructor(board: BoardLink, terms: Terms, invitation: Credential | undefined) {
    [this.board, this.terms, this.#invitation] = [board, terms, invitation];
    this.#kind = kindOf(terms);
  }

  async start(): Promise<void> {
    const { board, terms } = this;
    const invited =
      this.#invitation && terms.trustees.indexOf(toText(this.#invitation.publicCredential)) + 1;
    if (invited === 0) throw new Error(BROKEN_LINK);
    const { trustee = invited } = await this.#change({ title: terms.title });
    if (invited && trustee !== invited)
      throw new Error(
        `This link is for ${terms.trusteeNames[invited - 1]}, and this browser holds the key of ${terms.trusteeNames[(trustee as number) - 1]}. Nobody may hold two, so pass the link on.`,
      );
    this.#drawRole(trustee);
    byId('first-backup').append(backupForm(board.id, terms.title));
    byId('later-backup').append(backupForm(board.id, terms.title));
    byId<HTMLAnchorElement>('result').href = linkTo(this.#kind.publicPage, board.id);
    const { sender, entry } = this.#kind;
    setText(
      byId('announce-hint'),
      `Tell the ${sender}s this yourself, and not through the organiser. If their ${entry} shows the same, it is sealed with the key that you helped to make.`,
    );
    onPress(byId('retry'), () => location.reload());
    await this.restart();
    await watchBoard(board, (state) => {
      this.#drawProgress(state);
      // While it waits for an approval, `follow` does not look at the board.
      if (isOver(state)) this.#showEnd(state);
    });
  }

  readonly restart = async (): Promise<void> => {
    this.#following.abort();
    this.#following = new AbortController();
    const { signal } = this.#following;
    const { receipts, gone } = await this.#change({});
    this.#showNews(verdict('wait', 'Looking at the board…'));
    follow(this.board, {
      ...{ receipts, gone, signal },
      store: trusteeStore(this.board.id),
      invitation: this.#invitation?.toBytes(),
      approve: (request) => this.#approve(request, signal),
      onStatus: (status) => signal.aborted || this.#hear(status),
    }).then(
      (state) => (signal.aborted ? undefined : this.#showEnd(state)),
      (error) => (signal.aborted ? undefined : this.#showFailure(error)),
    );
  };

  async #change(changes: Partial<Duty>): Promise<Duty> {
    this.#duty = await changeDuty(this.board.id, () => changes);
    if (this.#duty.key) (await import('./tools.js')).showTools(this, this.#duty);
    byId('tools').hidden = this.#duty.key !== 'held' || this.#following.signal.aborted;
    return this.#duty;
  }

  #drawProgress(state: BoardState): void {
    setContent(byId('progress'), progressOf(this.terms, state, this.#kind));
    byId('following').hidden = false;
  }

  #drawRole(trustee: number | undefined): void {
    const name = trustee && this.terms.trusteeNames[trustee - 1];
    if (!name) return;
    const role = `, a trustee of this ${this.#kind.event}. You hold one part of the key that opens its result.`;
    setContent(byId('role'), 'You are ', element('strong', {}, isolated(name)), role);
  }

  async #approve(request: Approval, signal: AbortSignal): Promise<true> {
    if (request.step === 'endorse') {
      this.#windowEndsAt = request.windowEndsAt;
      await this.#change({ keyId: request.keyId });
    }
    showTitle(this.terms.title);
    document.title = `Your turn · ${document.title}`;
    await ask(request, this.#kind, signal);
    // Kept before the key is used, since the tab may close the moment after.
    await this.#change({ trustee: request.trustee });
    this.#showNews(verdict('wait', 'You have approved. One moment…'));
    return true;
  }

  async #hear(status: FollowStatus): Promise<void> {
    const { step, message, trustee, keyId, state } = status;
    if (state) this.#drawProgress(state);
    // The list has closed since the page loaded. A trustee can be stopped at any moment.
    if (step === 'checking' && isSmallBuild && state && hasMuchToCheck(state)) location.reload();
    if (step === 'cheat') byId('cheats').append(element('p', { className: 'note bad' }, message));
    this.#showNews(newsOf(status, this.#kind, this.#windowEndsAt));
    const isNew = !this.#duty?.key || !this.#duty.trustee || (keyId && keyId !== this.#duty.keyId);
    if (!trustee || !isNew) return;
    this.#drawRole(trustee);
    await this.#change({ trustee, key: 'held', ...(keyId && { keyId }) });
  }

  #showNews(news: HTMLElement): void {
    showTitle(this.terms.title);
    setContent(byId('news'), news);
    byId('retry').hidden = true;
    showView('standing');
  }

  async #showFailure(error: unknown): Promise<void> {
    if (this.#duty?.key || !NO_KEY_CODES.includes(codeOf(error))) {
      this.#showNews(failureOf(error));
      byId('retry').hidden = false;
      return;
    }
    await this.#change({ trustee: undefined }); // the board has no key of this browser's
    const why = this.#invitation
      ? verdict(
          'warn',
          'This invitation has been used',
          `If that was you, go on in that browser, or restore your backup here. If it was not, someone has taken your place: tell the other trustees, and have the ${this.#kind.event} cancelled.`,
        )
      : verdict(
          'warn',
          'This browser does not have your key',
          'Use the one that does, or restore your backup here.',
        );
    setContent(byId('no-key'), why);
    showView('restoring');
  }

  #showEnd(state: BoardState): void {
    this.#drawProgress(state);
    const { event, entry } = this.#kind;
    const key = this.#duty?.key;
    const isCounted = state.stage === 'finished';
    this.#following.abort();
    this.#showNews(
      verdict(
        isCounted ? 'good' : 'warn',
        isCounted ? 'The result is out' : `This ${event} was cancelled`,
        key === 'retired'
          ? 'You have destroyed your key. Delete its backup, if you have not yet.'
          : '',
      ),
    );
    setText(
      byId('retire-hint'),
      `Your key is no longer needed. While enough trustees keep theirs, they could still open any ${entry}. So destroy it, and delete your backup.`,
    );
    byId('result').hidden = !isCounted;
    byId('retiring').hidden = key !== 'held';
    for (const part of ['tools', 'announcing']) byId(part).hidden = true;
  }
}

startPage(async () => {
  const [id, secret] = fragmentParts();
  offerRestoring();
  if (!id) {
    const duties = new Map([...(await allDuties())].filter(([, { key }]) => key === 'held'));
    byId('duties').append(...ownLinks(duties, (own) => linkTo('trustee.html', own)));
    byId('mine').hidden = duties.size === 0;
    return showView('restoring');
  }
  const board = boardInLink();
  isSmallBuild = await useFittingBuild(board);
  const { terms } = await fetchTerms(board);
  await new TrusteePage(board, terms, secret ? await credentialFrom(secret) : undefined).start();
});
