// The page behind a voter's link. It shows one view at a time.
import { toText } from 'blindsum';
import {
  type BoardState,
  type Credential,
  complain as lodge,
  type Membership,
} from 'blindsum/board';
import { type Answer, Election, encryptBallot, type PreparedBallot } from 'blindsum/voting';
import { onPress, onSubmit } from '../shared/actions.js';
import { useSmallestBuild, watchBoard } from '../shared/board.js';
import { disclosureNote } from '../shared/disclosures.js';
import {
  byId,
  type Content,
  element,
  isolated,
  setContent,
  setText,
  showTitle,
  showView,
} from '../shared/dom.js';
import { FieldError, isConnectionFailure, plainly } from '../shared/failure.js';
import { fileName, saveFile } from '../shared/files.js';
import { fragmentParts, linkTo } from '../shared/links.js';
import { Outbox } from '../shared/outbox.js';
import { startPage } from '../shared/page.js';
import { doubtCard, receiptCard } from '../shared/receipt.js';
import { credentialFrom } from '../shared/secrets.js';
import { complain, say } from '../shared/status.js';
import { recall } from '../shared/store.js';
import { verdict } from '../shared/verdict.js';
import { counted, grouped, moment } from '../shared/words.js';
import { type Found, findElection } from './address.js';
import { answerList } from './answers.js';
import { drawPaper } from './paper.js';
import { isRehearsal, pretenceOf } from './rules.js';
import { type Cast, castOf, membershipOf, sendFormerBallots } from './voter.js';

const ORGANISER_HAS_LINK =
  'The organiser made your link, and could vote with it. This page would show you that.';
const NOT_YOU = 'If that was not you, tell the organiser and the trustees at once.';

/** Why there is nothing to mark, for someone who has cast nothing. */
function barOf(
  { stage, cancellation }: BoardState,
  membership?: Membership,
): HTMLElement | undefined {
  if (stage === 'cancelled')
    return verdict(
      'warn',
      'This election was cancelled',
      cancellation ?? '',
      'No ballot was opened.',
    );
  if (!membership)
    return verdict(
      'wait',
      'Voting has not begun',
      'The trustees are making the key. Come back to this link later.',
    );
  if (membership.isRevoked)
    return verdict(
      'warn',
      'The organiser has replaced this link',
      'Use the new one. If you did not ask for that, tell the trustees.',
    );
  if (stage === 'open') return undefined;
  return verdict('warn', 'Voting has closed', 'No ballot was cast with this link.');
}

class BallotPage {
  readonly #found: Found;
  readonly #id: string;
  readonly #credential: Credential;
  readonly #outbox: Outbox;
  #membership: Membership | undefined;
  /** Whether the voter is between the paper and the cast, where a refresh must leave them. */
  #isVoting = false;
  /** Rises at each cast. A refresh that began before one knows too little to be drawn. */
  #casts = 0;
  #prepared: PreparedBallot | undefined;
  #readAnswers: () => Answer[] = () => [];
  #redraw = async (): Promise<void> => {};

  constructor(found: Found, id: string, credential: Credential) {
    [this.#found, this.#id, this.#credential] = [found, id, credential];
    this.#outbox = new Outbox(found.board, credential.publicCredential);
  }

  async start(): Promise<void> {
    const { board, terms } = this.#found;
    onSubmit(byId('form'), () => this.#encrypt());
    onPress(byId('cast'), () => this.#cast());
    onPress(byId('audit'), () => this.#audit());
    // Drawing first learns of any later ballot, whose sequence number the new one must follow.
    onPress(byId('replace'), () => this.#redraw().then(() => this.#startVoting()));
    onPress(byId('keep'), () => this.#stopVoting('cast-ballot'));
    for (const id of ['back', 'again']) onPress(byId(id), () => showView('marking'));
    onSubmit(byId('complaint'), () => this.#complain());
    if (terms.version === 1) {
      const { number } = await membershipOf(board, this.#credential);
      await sendFormerBallots(this.#id, number as number, this.#outbox).catch(complain);
    }
    this.#redraw = await watchBoard(board, (state) => this.#draw(state));
  }

  async #draw(state: BoardState): Promise<void> {
    const { board, terms } = this.#found;
    const [{ stage }, casts] = [state, this.#casts];
    const hasBegun = stage !== 'roll' && stage !== 'key' && stage !== 'cancelled';
    if (hasBegun) await this.#resend();
    const membership = hasBegun ? await membershipOf(board, this.#credential) : undefined;
    const cast = membership && (await castOf(board, this.#outbox, membership));
    if (casts !== this.#casts) return;
    const wasOvertaken = membership?.code !== this.#membership?.code;
    this.#membership = membership;
    const bar = barOf(state, membership);
    this.#drawSurroundings(state);
    if (cast) this.#drawReceipt(cast);
    byId('replace').hidden = !terms.replace || bar !== undefined;
    byId('keep').hidden = !cast;
    if (this.#isVoting && !bar && !wasOvertaken) return;
    if (cast) this.#stopVoting('cast-ballot');
    else if (bar) {
      setContent(byId('reason'), bar);
      this.#stopVoting('barred');
    } else await this.#startVoting();
  }

  #drawSurroundings({ stage }: BoardState): void {
    const { closesAt, replace } = this.#found.terms;
    const { name, weight = 1 } = this.#membership?.member ?? {};
    const isOpen = stage === 'open';
    const about: Content[] = [
      ...(name ? ['This is the ballot of ', element('strong', {}, isolated(name)), '. '] : []),
      weight > 1 ? `It counts as ${counted(weight, 'vote')}. ` : '',
      isOpen && closesAt ? `Voting closes on ${moment(closesAt)}. ` : '',
      isOpen ? (replace ? 'You can vote again until the close.' : 'You can vote once.') : '',
    ];
    setContent(byId('about'), ...about);
    setText(byId('public'), stage === 'finished' ? 'See the result' : "The election's public page");
    byId('public').classList.toggle('plain', stage !== 'finished');
    byId('public').hidden = false;
    byId('complaining').hidden = stage !== 'closed';
    byId('cheating').hidden = !isOpen || !isRehearsal(this.#found.terms);
  }

  #drawReceipt({ receipt, verdict: standing, isOwn }: Cast): void {
    const { board, terms } = this.#found;
    const isElsewhere = !isOwn || standing.status === 'replaced';
    const warning = `This link was ${isOwn ? 'used again' : 'used'} from another browser. ${NOT_YOU}`;
    setContent(
      byId('receipt'),
      isElsewhere ? element('p', { className: 'note warn' }, warning) : '',
      receiptCard({ board, title: terms.title, noun: 'ballot' }, receipt, standing),
    );
  }

  async #startVoting(): Promise<void> {
    const { board, terms } = this.#found;
    const budget = this.#membership?.member?.budget ?? 0;
    const { disclosures } = await Election.fetch(board);
    setContent(byId('disclosures'), disclosureNote('ballot', [...disclosures, ORGANISER_HAS_LINK]));
    setText(byId('openers'), `${disclosures[0]} ${pretenceOf(terms)}`);
    this.#readAnswers = await drawPaper(byId('paper'), terms.questions, budget);
    this.#isVoting = true;
    showView('marking');
  }

  /** Leaves no answer in the page, for whoever uses the device next. */
  #stopVoting(view: string): void {
    this.#isVoting = false;
    showView(view);
    for (const id of ['paper', 'answers', 'opened']) byId(id).replaceChildren();
  }

  async #encrypt(): Promise<void> {
    const { board, terms } = this.#found;
    const answers = this.#readAnswers();
    const options = { membership: this.#membership };
    this.#prepared?.dispose();
    const election = await Election.fetch(board);
    this.#prepared = await encryptBallot(election, this.#credential, answers, options);
    const list = await answerList(terms.questions, answers);
    if (!this.#isVoting) return;
    byId('answers').replaceChildren(list);
    setText(byId('prepared-code'), grouped(this.#prepared.trackingCode));
    byId<HTMLDetailsElement>('testing').open = false;
    showView('choosing');
  }

  async #audit(): Promise<void> {
    const { board, terms } = this.#found;
    const { describeAudit } = await import('./audit.js');
    const audit = await (this.#prepared as PreparedBallot).audit();
    byId('opened').replaceChildren(...(await describeAudit(await Election.fetch(board), audit)));
    onPress(byId('save-audit'), () =>
      saveFile(fileName(terms.title, 'audit.txt'), `${toText(audit)}\n`),
    );
    if (this.#isVoting) showView('audited');
  }

  async #cast(): Promise<void> {
    const ballot = await (this.#prepared as PreparedBallot).cast();
    try {
      await this.#outbox.deliver(ballot, undefined);
      const { receipt } = (await this.#outbox.delivered()).at(-1) as { receipt: Cast['receipt'] };
      this.#drawReceipt({
        receipt,
        verdict: { status: receipt.status, isFinal: false },
        isOwn: true,
      });
      this.#stopVoting('cast-ballot');
    } catch (error) {
      this.#showUnsent(error);
    }
    this.#casts++;
    await this.#redraw();
  }

  /** It throws while the ballot stays in doubt, so that the page is drawn again. */
  async #resend(): Promise<void> {
    await this.#outbox.resend().catch((error) => {
      this.#showUnsent(error);
      if (isConnectionFailure(error)) throw error;
    });
  }

  /** Shows a refusal, or else that the ballot is in doubt. */
  #showUnsent(error: unknown): void {
    if (!isConnectionFailure(error)) {
      complain(new Error(`Your ballot was not cast. ${plainly(error)}`));
      return;
    }
    setContent(
      byId('doubt'),
      doubtCard('ballot', () => this.#redraw()),
    );
    this.#stopVoting('unsent');
  }

  async #complain(): Promise<void> {
    const box = byId<HTMLTextAreaElement>('grievance');
    const text = box.value.trim().toWellFormed();
    if (!text) throw new FieldError(box, 'Say what went wrong.');
    await lodge(this.#found.board, { credential: this.#credential, text });
    say('Your complaint is on the board, where the trustees read it. Tell them yourself too.');
  }
}

startPage(async () => {
  useSmallestBuild();
  const [id = '', secret] = fragmentParts();
  const [found, credential] = await Promise.all([findElection(id), credentialFrom(secret)]);
  const { board, terms } = found;
  showTitle(terms.title);
  setText(byId('description'), terms.description);
  setText(byId('pretence'), pretenceOf(terms));
  byId('pretence').hidden = !pretenceOf(terms);
  byId<HTMLAnchorElement>('public').href = linkTo('board.html', id);
  byId<HTMLAnchorElement>('desk').href = linkTo('organiser.html', id);
  byId('desk').hidden = !(await recall(`organiser/${id}`));
  await new BallotPage(found, id, credential).start();
  if (byId('cheating').hidden) return;
  const { ballotCheats } = await import('./cheats.js');
  byId('cheating').append(ballotCheats(board, await Election.fetch(board), credential));
});
