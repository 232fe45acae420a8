// Plays every role of an election on a board.
import {
  Credential,
  closeBoard,
  fetchMembership,
  follow,
  hostBoards,
  memoryStorage,
  memoryStore,
  publish,
  send,
} from 'blindsum/board';
import { createManifest, Election, encryptBallot } from 'blindsum/voting';
import { range } from './helpers.js';

export const credentials = (count) =>
  Promise.all(Array.from({ length: count }, () => Credential.generate()));

export const YES_OR_NO = [{ type: 'single', title: 'Well?', options: ['yes', 'no'] }];

export async function textOf(pieces) {
  const decoder = new TextDecoder();
  let text = '';
  for await (const piece of pieces)
    text += typeof piece === 'string' ? piece : decoder.decode(piece, { stream: true });
  return text;
}

/** A published election with 2 of 4 invited trustees. `settings` go into the manifest.
 * With 0 voters, anyone may vote. */
export async function publishElection({
  voters: count = 5,
  members = [],
  trustees: seats = 4,
  storage = memoryStorage(),
  host = undefined,
  ...settings
}) {
  host ??= await hostBoards(storage);
  const [voters, invitations] = [await credentials(count), await credentials(seats)];
  const organiser = await Credential.generate();
  const manifest = await createManifest({
    title: 'A test',
    questions: YES_OR_NO,
    voters:
      count > 0
        ? voters.map((one, at) => ({ credential: one.publicCredential, ...members[at] }))
        : 'anyone',
    organiser: organiser.publicCredential,
    board: await host.credential(),
    trustees: invitations.map((one) => one.publicCredential),
    threshold: 2,
    complaintSeconds: 0,
    ...settings,
  });
  const board = await publish(host, manifest);
  const { stores, trustee } = invitedTrustees(board, invitations);
  return { host, storage, board, manifest, voters, organiser, invitations, stores, trustee };
}

/** The same once the trustees have made the key. */
export async function openOnBoard(settings = {}) {
  const parties = await publishElection(settings);
  const { board, stores, trustee, voters, organiser } = parties;
  await Promise.all(stores.map((_, at) => trustee(at + 1, { untilOpen: true })));
  const election = await Election.fetch(board);
  const ballot = async (voter, answers, options = {}) => {
    const credential = voters[voter] ?? voter;
    const membership = await fetchMembership(board, credential.publicCredential);
    return (await encryptBallot(election, credential, answers, { membership, ...options })).cast();
  };
  const vote = async (voter, answers) => send(board, await ballot(voter, answers));
  /** Closes the list, has these trustees open it, and gives the whole record. */
  const finish = async (numbers = [1, 2, 3], options = {}) => {
    await closeBoard(board, organiser);
    await Promise.all(numbers.map((number) => trustee(number, options)));
    return textOf(board.record());
  };
  return { ...parties, election, ballot, vote, finish };
}

/**
 * A board for the terms that `termsOf` makes of the parties, once 2 of 4 invited trustees have made
 * its key.
 */
export async function openBoard(termsOf, { seats = 4, threshold = 2, host = undefined } = {}) {
  host ??= await hostBoards(memoryStorage());
  const [organiser, ...invitations] = await credentials(1 + seats);
  const terms = await termsOf({
    organiser: organiser.publicCredential,
    board: await host.credential(),
    trustees: invitations.map(({ publicCredential }) => publicCredential),
    threshold,
    complaintSeconds: 0,
  });
  const board = await publish(host, terms);
  const { stores, trustee } = invitedTrustees(board, invitations);
  await Promise.all(range(seats, 1).map((number) => trustee(number, { untilOpen: true })));

  /** Closes the list, has these trustees settle it, and gives the whole record. */
  async function finish(numbers = range(Math.min(seats, 3), 1)) {
    await closeBoard(board, organiser);
    await Promise.all(numbers.map((number) => trustee(number)));
    return textOf(board.record());
  }
  return { host, board, terms, organiser, stores, trustee, finish };
}

function invitedTrustees(board, invitations) {
  const stores = invitations.map(() => memoryStore());
  /** Has the trustee with this number follow the board, or another link to it. */
  const trustee = (number, options = {}, link = board) =>
    follow(link, {
      store: stores[number - 1],
      invitation: invitations[number - 1].toBytes(),
      approve: () => true,
      ...options,
    });
  return { stores, trustee };
}
