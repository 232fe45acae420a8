// The organiser's page: what to do next, the invitations, closing and cancelling.
import { type BoardState, cancelBoard, closeBoard, endorsementsNeeded } from 'blindsum/board';
import type { PointsQuestion } from 'blindsum/voting';
import { confirmed, onPress, onSubmit } from '../shared/actions.js';
import { isOver, useSmallestBuild, watchBoard } from '../shared/board.js';
import { byId, element, focusOn, setContent, setText, showTitle } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import { copy, fileName, onFile } from '../shared/files.js';
import { invitationList } from '../shared/invitations.js';
import { fragmentParts, goTo, linkTo } from '../shared/links.js';
import { startPage } from '../shared/page.js';
import { progressOf, trusteeStandings } from '../shared/progress.js';
import { credentialFrom } from '../shared/secrets.js';
import { say } from '../shared/status.js';
import { termsInFull } from '../shared/terms.js';
import { verdict } from '../shared/verdict.js';
import { counted, moment } from '../shared/words.js';
import { type Found, findElection, WORDS } from './address.js';
import { electionFacts } from './facts.js';
import { restoreKeyFile, saveKeyFile } from './key-file.js';
import { changeOffice, forgetOffice, type Office, officeOf, publishOffice } from './office.js';
import { isRehearsal, pretenceOf } from './rules.js';
import { VoterList } from './voter-list.js';

/** Up to so many voters, the page asks by itself who has voted. It takes a request for each. */
const WATCHED_VOTERS = 100;

interface Desk extends Found {
  office: Office;
}

function nextStep({ terms, office }: Desk, { stage, count }: BoardState): HTMLElement | '' {
  const step = (headline: string, detail: string): HTMLElement =>
    element('p', { className: 'note' }, element('strong', {}, headline), ` ${detail}`);
  const isPlayed = office.trustees !== undefined;
  if (stage === 'roll' || stage === 'key')
    return isPlayed
      ? step('The key is not made yet.', 'Press “Act as the trustees”.')
      : step('Next, invite the trustees.', "The voters' links appear once they have made the key.");
  if (stage === 'open') {
    const turnout = `${count.toLocaleString('en')} of ${counted(office.voters.length, 'voter')}`;
    const waiting = count === 0 ? 'Send out the links.' : '';
    const advice = isPlayed ? 'Vote yourself if you like, and then close it.' : waiting;
    return step(`Voting is open: ${turnout} voted.`, count < office.voters.length ? advice : '');
  }
  if (stage === 'stopped') return step('Voting has stopped.', 'Close the election to finish that.');
  if (stage === 'cancelled') return verdict('warn', 'This election was cancelled');
  const needed = endorsementsNeeded(terms.threshold, terms.trustees.length);
  if (stage === 'closed')
    return isPlayed
      ? step('Voting is closed.', 'Press “Act as the trustees” to count.')
      : step('Voting is closed.', `Ask the trustees to open their pages. ${needed} must approve.`);
  const link = element('a', { href: linkTo('board.html', office.id) }, 'See the result');
  return verdict('good', 'The election is counted', element('p', {}, link));
}

/** Why the election cannot be closed now, if it cannot. */
function obstacleToClosing({ terms, office }: Desk, { count }: BoardState): string {
  const { closesAt, minBallots, replace } = terms;
  const isComplete = count === office.voters.length && !replace;
  if (closesAt && !isComplete)
    return `It closes by itself on ${moment(closesAt)}. With fewer than ${counted(minBallots, 'ballot')} by then, it is cancelled.`;
  if (count >= minBallots) return '';
  return `It takes ${counted(minBallots, 'ballot')} to close, so that the totals give none away. If they do not come, cancel the election below.`;
}

function drawKey({ terms, office }: Desk, state: BoardState): void {
  const isNeeded = !isOver(state) && (state.stage !== 'closed' || office.trustees !== undefined);
  byId('keeping').hidden = !isNeeded || isRehearsal(terms);
  byId('save-key').className = office.isSaved ? 'plain' : '';
  byId('key-state').className = office.isSaved ? 'good' : 'note warn';
  setText(
    byId('key-state'),
    office.isSaved
      ? 'You have saved it.'
      : 'Save it now. It is kept only in this browser, which may clear it.',
  );
}

function drawTrustees({ terms, office }: Desk, state: BoardState): void {
  const isJoining = state.stage === 'roll' || state.stage === 'key';
  const section = byId('inviting-trustees');
  section.hidden = office.trustees !== undefined || !(isJoining || state.stage === 'closed');
  if (section.hidden) return;
  setText(byId('trustees-title'), isJoining ? 'Invite the trustees' : 'Remind the trustees');
  byId('trustees-hint').hidden = !isJoining;
  const standings = trusteeStandings(terms, state);
  const invitations = (office.invitations ?? []).map(({ name = '', email, credential }, at) => ({
    ...standings[at],
    ...{ name, email },
    link: linkTo('trustee.html', office.id, ...(credential ? [credential] : [])),
  }));
  const letter = {
    subject: `You are a trustee: ${terms.title}`,
    text: isJoining
      ? `Please be a trustee of “${terms.title}”. Open this link on a device that you will keep, and show it to nobody.`
      : `Voting in “${terms.title}” has closed. Please open this link in the browser that you used before, or restore your backup there.`,
    file: fileName(terms.title, 'trustee-links.csv'),
  };
  setContent(byId('trustee-links'), invitationList(invitations, letter));
}

async function drawSampleSums({ terms, office }: Desk): Promise<void> {
  const ballots = office.voters.flatMap(({ answers }) => (answers ? [answers] : []));
  if (ballots.length === 0) return;
  const [{ addUp }, { chartsOf }] = await Promise.all([
    import('./samples.js'),
    import('./results.js'),
  ]);
  const sums = addUp(terms.questions as PointsQuestion[], ballots);
  setContent(byId('sample-chart'), ...chartsOf(terms.questions, sums));
  byId('sums').hidden = false;
}

function draw(desk: Desk, state: BoardState): void {
  const { terms, office } = desk;
  const { stage } = state;
  const obstacle = stage === 'open' ? obstacleToClosing(desk, state) : '';
  const samples = office.voters.filter(({ answers }) => answers).length;
  setContent(byId('next'), nextStep(desk, state));
  setContent(byId('progress'), progressOf(terms, state, WORDS));
  setText(byId('closing-hint'), obstacle);
  drawKey(desk, state);
  drawTrustees(desk, state);
  byId('inviting-voters').hidden = stage !== 'open';
  byId('samples').hidden = samples === 0 || (isRehearsal(terms) && state.count >= samples);
  byId('close').hidden = (stage !== 'open' && stage !== 'stopped') || obstacle !== '';
  byId('play').hidden = !office.trustees || (stage !== 'key' && stage !== 'closed');
  byId('close').classList.toggle('plain', state.count < office.voters.length);
  byId('steering').hidden = byId('close').hidden && byId('play').hidden;
  byId('cancelling').hidden = isOver(state) || state.trustees.some((one) => one.hasReleased);
  byId('forgetting').hidden = !isOver(state);
}

/** A used invitation opens nothing, and the organiser has no reason to keep it. */
async function dropInvitations(desk: Desk): Promise<void> {
  if (!desk.office.invitations?.some(({ credential }) => credential)) return;
  desk.office = await changeOffice(desk.office.id, ({ invitations = [] }) => {
    for (const invitation of invitations) invitation.credential = '';
  });
}

function offerActions(desk: Desk, voters: VoterList, redraw: () => Promise<void>): void {
  const { board, office } = desk;
  const showNext = async (): Promise<void> => {
    await redraw();
    focusOn(byId('next'));
  };
  onPress(byId('share'), () => copy(linkTo('board.html', office.id), 'the public link'));
  onPress(byId('save-key'), async () => {
    await saveKeyFile(office.id);
    await redraw();
  });
  onPress(byId('check-voters'), async () => {
    await voters.check();
    say('The list now shows who has voted.');
  });
  onPress(byId('samples'), async () => {
    await (await import('./samples.js')).castSamples(board, office.voters);
    await showNext();
  });
  onPress(byId('play'), async () => {
    const untilOpen = (await board.state()).stage === 'key';
    await (await import('./rehearsal.js')).playTrustees(board, desk.office, { untilOpen });
    await showNext();
  });
  onPress(byId('close'), async () => {
    const absent = office.voters.length - (await board.state()).count;
    const consequence = `${absent > 0 ? `${counted(absent, 'voter has', 'voters have')} not voted` : 'Everyone has voted'}. It can never be opened again.`;
    if (!(await confirmed('Close the election?', consequence, 'Close it'))) return;
    using organiser = await credentialFrom(office.credential);
    await closeBoard(board, organiser);
    await showNext();
  });
  onSubmit(byId('cancel'), async () => {
    const reason = byId<HTMLInputElement>('reason').value.trim();
    if (!reason) throw new FieldError(byId('reason'), 'Say why it is cancelled.');
    const consequence = 'No ballot will be opened, and there will be no result.';
    if (!(await confirmed('Cancel the election?', consequence, 'Yes, cancel it'))) return;
    using organiser = await credentialFrom(office.credential);
    await cancelBoard(board, organiser, reason);
    await showNext();
  });
  onPress(byId('forget'), async () => {
    const consequence = 'Only a key file that you saved can bring it back.';
    if (!(await confirmed('Remove it from this browser?', consequence, 'Yes, remove it'))) return;
    await forgetOffice(office.id);
    await goTo('./election.html');
  });
}

async function openDesk(desk: Desk): Promise<void> {
  const { board, terms, office } = desk;
  let redraw = async (): Promise<void> => {};
  const voters = new VoterList(board, office, byId('voter-links'), () => redraw());
  const isWatched = voters.size <= WATCHED_VOTERS;
  setText(byId('pretence'), pretenceOf(terms));
  byId('pretence').hidden = !pretenceOf(terms);
  byId('announcing').hidden = office.trustees !== undefined;
  byId('check-voters').hidden = isWatched;
  byId('terms').append(termsInFull(terms, electionFacts(terms), undefined, 'voter'));
  redraw = await watchBoard(board, async (state) => {
    desk.office = (await officeOf(office.id)) ?? desk.office;
    if (state.stage !== 'roll' && state.stage !== 'key') await dropInvitations(desk);
    draw(desk, state);
    if (state.stage === 'open' && isWatched) await voters.check();
    if (state.stage === 'finished') await drawSampleSums(desk);
  });
  offerActions(desk, voters, redraw);
  byId('desk').hidden = false;
}

startPage(async () => {
  useSmallestBuild();
  const [id = ''] = fragmentParts();
  const office = await officeOf(id);
  if (office) await publishOffice(office);
  const found = await findElection(id);
  showTitle(found.terms.title);
  byId<HTMLAnchorElement>('public').href = linkTo('board.html', id);
  if (office) return openDesk({ ...found, office });
  byId('restoring').hidden = false;
  onFile(byId('key-file'), async (file) => {
    if ((await restoreKeyFile(file)) === id) location.reload();
    else throw new Error('That is the key of another election, which is now under “Election”.');
  });
});
