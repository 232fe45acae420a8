// What the tests of records share: a small record of each kind, and the two verifiers' verdicts.
import { Auction, createTerms, sealBid } from 'blindsum/auction';
import {
  Credential,
  closeBoard,
  complain,
  follow,
  hostBoards,
  memoryStorage,
  memoryStore,
  publish,
  RecordError,
  replaceCredential,
  send,
  verifyRecord,
} from 'blindsum/board';
import { createManifest, Election, ElectionTrustee, encryptBallot } from 'blindsum/voting';
import { credentials, textOf } from './board.js';
import { boardKeysOf, forgerOf, keysOf } from './forgery.js';
import { trackingCode } from './noble/ballot.js';
import { splitBid } from './noble/bid.js';
import { parse } from './noble/changes.js';
import { hex, KIND } from './noble/notation.js';
import { readQuestion } from './noble/questions.js';
import { Refusal, verifyRecord as verifyOnNoble } from './noble/verify.js';

/** Workers that pass every proof, which is how an honest board comes to hold a void ballot. */
export const LYING_WORKERS = {
  checkProofs: async (_job, batch) => batch.map(() => ({})),
  batchesAtOnce: () => 1,
};

/**
 * A board whose key is made by 2 of 3 trustees. The first is listed by identity and the others are
 * invited. `finish` opens it without the second, so the record has no release to spare.
 */
async function openBoard(makeTerms, count) {
  const storage = memoryStorage();
  const host = await hostBoards(storage, { workers: LYING_WORKERS });
  const stores = [memoryStore(), memoryStore(), memoryStore()];
  const [organiser, ...invitations] = await credentials(3);
  const senders = await credentials(count);
  const { identity } = await ElectionTrustee.open(stores[0]);
  const common = {
    title: 'Café “Zoë”',
    description: 'Two lines,\nand a \\ too.',
    organiser: organiser.publicCredential,
    board: await host.credential(),
    trustees: [identity, ...invitations.map(({ publicCredential }) => publicCredential)],
    threshold: 2,
    complaintSeconds: 0,
  };
  const terms = await makeTerms(
    common,
    senders.map(({ publicCredential }) => publicCredential),
  );
  const board = await publish(host, terms);
  const trustee = (at, options) => {
    const invitation = invitations[at - 1]?.toBytes();
    return follow(board, { store: stores[at], invitation, approve: () => true, ...options });
  };
  await Promise.all(stores.map((_, at) => trustee(at, { untilOpen: true })));

  async function finish(afterClose = async () => {}) {
    await closeBoard(board, organiser);
    await afterClose();
    await Promise.all([0, 2].map((at) => trustee(at, { gone: [2] })));
    const record = await textOf(board.record());
    const signers = [organiser, ...invitations, ...senders].map(keysOf);
    signers.push(await boardKeysOf(storage));
    return { record, signAgain: signerFor(record, await forgerOf({ board, stores }), signers) };
  }
  return { storage, board, terms, stores, organiser, senders, finish };
}

/** The `signAgain` that `binaryChanges` takes. */
function signerFor(record, forger, signers) {
  const lines = parse(record);
  const { questions = [], roll } = lines[0].terms;
  const id = Buffer.from(lines.find(({ type }) => type === 'key').id, 'hex');
  const election = { id, questions: questions.map((one) => readQuestion(one, roll.maxBudget)) };
  return (original, edited) => {
    const bytes = forger.signAgain(original, edited, signers, id);
    if (original[3] === KIND.bid) return { bytes, code: hex(splitBid(id, bytes).code) };
    return { bytes, code: original[3] === KIND.ballot && hex(trackingCode(election, bytes)) };
  };
}

async function voterOn(board) {
  const election = await Election.fetch(board);
  return async (voter, answers) => {
    const membership = await board.membership(
      Buffer.from(voter.publicCredential).toString('base64'),
    );
    const ballot = await encryptBallot(election, voter, answers, { membership, unchecked: true });
    return send(board, await ballot.cast());
  };
}

/** An election with weights and budgets, and every line that needs no run. */
export async function holdElection() {
  const members = [
    { weight: 1, budget: 9, name: 'Lot 1' },
    { weight: 7, budget: 2 },
    { budget: 1 },
  ];
  const questions = [
    { type: 'single', title: 'The chair', options: ['stays', 'goes'], blank: true },
    { type: 'budget', title: 'The fund', options: ['roof'] },
  ];
  const parties = await openBoard(
    (common, keys) =>
      createManifest({
        ...{ ...common, questions, minBallots: 2, replace: true, weightsMayShowVotes: true },
        voters: keys.map((credential, at) => ({ credential, budget: 3, ...members[at] })),
      }),
    4,
  );
  const { board, organiser, senders } = parties;
  const vote = await voterOn(board);
  const fresh = await Credential.generate();
  const receipts = [await vote(senders[0], [[0, 1], [1]]), await vote(senders[1], [[0, 0], [2]])];
  const change = { lost: senders[3].publicCredential, credential: fresh.publicCredential };
  await replaceCredential(board, organiser, change);
  senders.push(fresh);
  receipts.push(await vote(senders[2], [[1, 1], [0]]), await vote(fresh, [[0, 1], [3]]));
  receipts.push(await vote(senders[0], [[1, 0], [8]]));
  const objection = { credential: senders[3], text: 'I never lost mine.' };
  return { ...parties, receipts, ...(await parties.finish(() => complain(board, objection))) };
}

/** An election of one ranked question, and so with no totals. */
export async function holdRanking() {
  const questions = [{ type: 'ranked', title: 'Where?', options: ['Hall', 'Park'] }];
  const parties = await openBoard(
    (common, voters) => createManifest({ ...common, questions, voters }),
    3,
  );
  const vote = await voterOn(parties.board);
  for (const [at, ranking] of [['Park', 'Hall'], ['Hall', 'Hall'], ['Park']].entries())
    await vote(parties.senders[at], [ranking]);
  return parties.finish();
}

/** An auction that anyone may bid in, unless `invited`. By default it is of second price. */
export async function holdAuction(amounts, { invited = false, ...settings } = {}) {
  const parties = await openBoard(
    (common, keys) =>
      createTerms({
        ...{ ...common, rule: 'second-price', reserve: null, bits: 2, ...settings },
        ...(invited && { bidders: keys.map((credential, at) => ({ name: `b${at}`, credential })) }),
      }),
    amounts.length,
  );
  const auction = await Auction.fetch(parties.board);
  for (const [at, amount] of amounts.entries()) {
    const options = invited ? {} : { name: `Bidder ${at}` };
    await send(parties.board, (await sealBid(auction, parties.senders[at], amount, options)).bytes);
  }
  return { ...parties, ...(await parties.finish()) };
}

async function verdictOf(verify, kind) {
  try {
    await verify();
    return 'accepted';
  } catch (error) {
    return error instanceof kind ? error.line : `crashed with ${error}`;
  }
}

/** The line at which each verifier stops, or what else it does. */
export const library = (record) => verdictOf(() => verifyRecord(record), RecordError);
export const independent = (record) => verdictOf(() => verifyOnNoble(record), Refusal);

/** What each verifier makes of a good record, in one form. */
export async function bothOutcomesOf(record) {
  const { id, keyId, counted, voided, result } = await verifyRecord(record);
  return [{ id, keyId, counted, voided, result }, verifyOnNoble(record)];
}

/** Of one in every `step` changes, those for whose two verdicts `isRight` does not hold. */
async function failing(changes, step, isRight) {
  const wrong = [];
  let count = 0;
  for (const change of changes) {
    if (count++ % step !== 0) continue;
    const verdicts = [await library(change.record), await independent(change.record)];
    if (!isRight(change, ...verdicts)) wrong.push(`${change.name}: ${verdicts.join(' and ')}`);
  }
  return count > 0 ? wrong : ['there were no changes'];
}

/** The changes that a verifier lets through, or that the library's does not refuse at their place. */
export const missed = (changes, step = 1) =>
  failing(
    changes,
    step,
    ({ line, latest }, ours, theirs) => ours >= line && ours <= latest && Number.isInteger(theirs),
  );

/**
 * The changes, each signed by its sender, on which the verifiers differ. They may accept only what is
 * the sender's own to say: an objection, the closing time, and the proof of a ballot that is not counted.
 */
export const disputed = (changes, step = 1) =>
  failing(changes, step, ({ name, line }, ours, theirs) => {
    const mayHold = /\((complaint|close|ballot)\)/.test(name);
    return ours === theirs && (ours >= line || (ours === 'accepted' && mayHold));
  });
