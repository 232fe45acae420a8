// A quick vote's own page: the ballot while it is open, and then the result.
import { type BoardState, type Credential, fetchTerms, type Receipt } from 'blindsum/board';
import type { RemoteBoard } from 'blindsum/client';
import { Election, encryptBallot, type Manifest, type QuestionResult } from 'blindsum/voting';
import { onSubmit } from '../shared/actions.js';
import { boardInLink, useSmallestBuild, watchBoard } from '../shared/board.js';
import { disclosureNote } from '../shared/disclosures.js';
import {
  byId,
  element,
  isolated,
  setContent,
  setText,
  showTitle,
  showView,
  tallyRow,
} from '../shared/dom.js';
import { credentialFrom, newCredential } from '../shared/secrets.js';
import { Sender } from '../shared/sender.js';
import { keepFirst } from '../shared/store.js';
import { verdict } from '../shared/verdict.js';
import { verifierPanel } from '../shared/verifier-panel.js';
import { counted } from '../shared/words.js';
import { recallHosted } from './hosted.js';

interface Vote {
  board: RemoteBoard;
  title: string;
  options: readonly string[];
}

function standingOf({ stage, count }: BoardState): string {
  if (stage === 'open')
    return `Open, with ${counted(count, 'vote')} so far. Nobody sees totals until it closes.`;
  if (stage === 'roll' || stage === 'key') return 'Not open yet.';
  return stage === 'cancelled' ? 'Cancelled.' : `Closed, with ${counted(count, 'vote')}.`;
}

function drawTotals({ options }: Vote, result: unknown): void {
  const totals = (result as QuestionResult[] | undefined)?.[0]?.totals;
  const row = (total: number, at: number): HTMLElement =>
    tallyRow(options[at] ?? '', total, Math.max(...(totals ?? [])), total.toLocaleString('en'));
  setContent(byId('result'), ...(totals?.map(row) ?? []));
}

function drawEnd(vote: Vote, state: BoardState, receipts: Receipt[]): void {
  if (state.stage === 'cancelled') {
    setContent(byId('result'), verdict('warn', 'This vote was cancelled', 'It was never counted.'));
  } else if (state.stage !== 'finished') {
    const why = 'The browser that started this vote counts it, while this page is open there.';
    setContent(byId('result'), verdict('wait', 'Voting has closed', why));
  } else if (!byId('verifier').hasChildNodes()) {
    const { board, title } = vote;
    const show = (verified?: { result: unknown }): void => drawTotals(vote, verified?.result);
    show(state);
    byId('verifier').append(
      verifierPanel({ board, title, noun: 'vote', claimed: state.result, receipts, show }),
    );
  }
}

function offerBallot({ board, options }: Vote, credential: Credential, sender: Sender): void {
  const radio = (at: number): HTMLElement =>
    element('input', { type: 'radio', name: 'choice', value: String(at), required: true });
  byId('options').append(
    ...options.map((option, at) =>
      element('label', { className: 'choice' }, radio(at), isolated(option)),
    ),
  );
  onSubmit(byId('ballot'), async () => {
    const choice = Number(new FormData(byId<HTMLFormElement>('ballot')).get('choice'));
    const marks = options.map((_, at) => Number(at === choice));
    const ballot = await encryptBallot(await Election.fetch(board), credential, [marks]);
    await sender.send(await ballot.cast(), undefined);
  });
}

export async function showVote(): Promise<void> {
  useSmallestBuild();
  const board = boardInLink();
  const { terms } = await fetchTerms(board);
  const { title, roll, questions } = terms as Manifest;
  const question = questions?.[0];
  if (roll || questions?.length !== 1 || question?.type !== 'single')
    throw new Error('This link is not that of a quick vote. Ask for it again.');
  const vote = { board, title, options: question.options };
  showTitle(title);

  const secret = await keepFirst(`quick-voter/${board.id}`, (await newCredential()).secret);
  const credential = await credentialFrom(secret);
  const parts = { section: byId('own'), form: byId('voting') };
  const sender = new Sender({ board, title, noun: 'vote' }, credential.publicCredential, parts);
  offerBallot(vote, credential, sender);

  const hosted = await recallHosted(board.id);
  const hosting = hosted && { hosted, ...(await import('./host.js')) };
  const redraw = await watchBoard(board, async (seen) => {
    const state = (await hosting?.actAsTrustee(board, hosting.hosted, seen)) ?? seen;
    const own = await sender.refresh();
    const isOpen = state.stage === 'open';
    const isEarly = state.stage === 'roll' || state.stage === 'key';
    setText(byId('standing'), standingOf(state));
    if (isOpen)
      setContent(
        byId('disclosures'),
        disclosureNote('vote', (await Election.fetch(board)).disclosures),
      );
    if (!isOpen && !isEarly) drawEnd(vote, state, own ? [own.receipt] : []);
    showView(isEarly ? 'waiting' : !isOpen ? 'ended' : byId('own').hidden ? 'voting' : '');
    byId('hosting').hidden = !hosted || !isOpen;
  });
  sender.onSent = redraw;
  await hosting?.offerControls(board, hosting.hosted, redraw);
}
