// The browser that starts a quick vote, as its organiser and its one trustee.
import {
  type BoardLink,
  type BoardState,
  cancelBoard,
  closeBoard,
  type FollowStatus,
  follow,
  publish,
  retireTrustee,
} from 'blindsum/board';
import { createManifest } from 'blindsum/voting';
import { confirmed, onPress } from '../shared/actions.js';
import { host, isOver } from '../shared/board.js';
import { byId, focusOn, setText } from '../shared/dom.js';
import { copy } from '../shared/files.js';
import { linkTo } from '../shared/links.js';
import { credentialFrom, newCredential, trusteeStore } from '../shared/secrets.js';
import { say } from '../shared/status.js';
import { counted, fingerprint } from '../shared/words.js';
import { type Hosted, keepHosted } from './hosted.js';

/** Under this many votes, the totals say much about each. */
const FEW_VOTES = 3;

/** Publishes a vote, and gives its id. Its key is made once its page opens. */
export async function startVote(title: string, options: string[]): Promise<string> {
  const server = host();
  const [organiser, invitation] = [await newCredential(), await newCredential()];
  const manifest = await createManifest({
    title,
    questions: [{ type: 'single', title, options }],
    voters: 'anyone',
    minBallots: 1,
    organiser: organiser.credential,
    board: await server.credential(),
    trustees: [invitation.credential],
    trusteeNames: ['Whoever started this vote'],
    threshold: 1,
    complaintSeconds: 0,
  });
  const { id } = await publish(server, manifest);
  const secrets = { organiser: organiser.secret, invitation: invitation.secret };
  await keepHosted(id, { title, startedAt: Date.now(), ...secrets });
  return id;
}

/** Does what is due from the trustee: makes the key, opens the totals, or destroys the key. */
export async function actAsTrustee(
  board: BoardLink,
  hosted: Hosted,
  state: BoardState,
): Promise<BoardState> {
  const store = trusteeStore(board.id);
  let now = state;
  if (state.stage === 'key' || state.stage === 'closed') {
    const invitation = (await credentialFrom(hosted.invitation)).toBytes();
    const untilOpen = state.stage === 'key';
    const onStatus = ({ keyId }: FollowStatus): void => {
      hosted.keyId ??= keyId;
    };
    now = await follow(board, { store, invitation, untilOpen, onStatus, approve: () => true });
    await keepHosted(board.id, hosted);
  }
  if (hosted.keyId)
    setText(byId('fingerprint'), `Your key's fingerprint: ${fingerprint(hosted.keyId)}`);
  if (isOver(now)) await retireTrustee(store, board.id);
  return now;
}

export async function offerControls(
  board: BoardLink,
  hosted: Hosted,
  redraw: () => Promise<void>,
): Promise<void> {
  const organiser = await credentialFrom(hosted.organiser);
  const link = linkTo('vote.html', board.id);
  const showEnd = async (): Promise<void> => {
    await redraw();
    say();
    focusOn(byId('ended'));
  };
  byId('link').textContent = link;
  onPress(byId('copy'), () => copy(link, 'the link'));
  onPress(byId('close'), async () => {
    const { count } = await board.state();
    if (count === 0) throw new Error('Nobody has voted yet. Wait for a vote, or cancel.');
    const warning = count < FEW_VOTES ? ' With so few, the totals show how people voted.' : '';
    const consequence = `It has ${counted(count, 'vote')}, and cannot be reopened.${warning}`;
    if (!(await confirmed('Close the vote?', consequence, 'Close it'))) return;
    say('Counting…');
    await closeBoard(board, organiser);
    await showEnd();
  });
  onPress(byId('cancel'), async () => {
    if (!(await confirmed('Cancel the vote?', 'It will never be counted.', 'Cancel it'))) return;
    await cancelBoard(board, organiser, 'Whoever started it called it off.');
    await showEnd();
  });
}
