import {
  backUpTrustee,
  Credential,
  cancelBoard,
  checkReceipt,
  closeBoard,
  complain,
  fetchMembership,
  fetchTerms,
  follow,
  hostBoards,
  memoryStorage,
  memoryStore,
  publish,
  replaceCredential,
  restoreTrustee,
  retireTrustee,
  send,
  verifyRecord,
} from 'blindsum/board';
import { Election, encryptBallot, verifyElection } from 'blindsum/voting';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { openOnBoard, publishElection, textOf } from '../support/board.js';

const [YES, NO] = [[[1, 0]], [[0, 1]]];
const refusal = (code, words = '') => ({ code, message: expect.stringContaining(words) });
const realNow = Date.now;
const skipAhead = (ms) => vi.spyOn(Date, 'now').mockImplementation(() => realNow() + ms);
afterEach(() => vi.restoreAllMocks());

async function withThreeVotes(settings = {}) {
  const parties = await openOnBoard(settings);
  const receipts = [];
  for (const [voter, answers] of [YES, NO, YES].entries())
    receipts.push(await parties.vote(voter, answers));
  return { ...parties, receipts };
}

/** Follows until the trustee reports this step, and then stops it. */
async function followUntil(step, start) {
  const stop = new AbortController();
  const onStatus = (status) => status.step === step && stop.abort(status);
  await expect(start({ onStatus, signal: stop.signal })).rejects.toMatchObject({ code: 'ABORTED' });
  return stop.signal.reason;
}

test('2 of 4 invited trustees, one of them gone, give a result that anyone verifies', async () => {
  const { board, vote, finish, receipts } = await withThreeVotes({ replace: true });
  await vote(1, YES);
  const record = await finish([1, 3, 4]);
  const verified = await verifyElection(record, { electionId: board.id, receipts });
  expect(verified).toMatchObject({ ballots: 3, replaced: 1, statements: [] });
  expect(verified.results).toEqual([{ totals: [3, 0], blank: 0 }]);
  expect((await board.state()).result).toEqual(verified.results);
  expect((await verifyRecord(record, { id: board.id })).result).toEqual(verified.results);
  expect(receipts.map(({ trackingCode }) => verified.find(trackingCode))).toEqual([
    'counted',
    'replaced',
    'counted',
  ]);
  expect(await Promise.all(receipts.map((one) => checkReceipt(board, one)))).toEqual(
    ['counted', 'replaced', 'counted'].map((status) => ({ status, isFinal: true })),
  );
});

test('a voter gets their own path in a roll of several pages, and nobody else gets one', async () => {
  const { board, voters, manifest, host } = await publishElection({ voters: 600 });
  for (const number of [0, 255, 256, 599]) {
    const membership = await fetchMembership(board, voters[number].publicCredential);
    expect(membership).toMatchObject({ number, member: manifest.voters[number], nextSequence: 0 });
  }
  const stranger = await Credential.generate();
  expect(await fetchMembership(board, stranger.publicCredential)).toBeUndefined();
  expect(JSON.stringify((await fetchTerms(board)).terms).length).toBeLessThan(1500);
  const { length } = await board.state();
  expect((await (await publish(host, manifest)).state()).length).toBe(length);

  const theirs = await board.membership(manifest.voters[7].credential);
  const lies = [
    theirs,
    { ...theirs, member: { ...theirs.member, credential: manifest.voters[8].credential } },
  ];
  for (const lie of lies) {
    const link = { id: board.id, opening: () => board.opening(), membership: async () => lie };
    await expect(fetchMembership(link, voters[8].publicCredential)).rejects.toMatchObject(
      refusal('INVALID_MESSAGE'),
    );
  }
});

test('two processes on one storage share a list, and a repeat gives the same receipt', async () => {
  const { storage, board, ballot, finish } = await openOnBoard({ voters: 12 });
  const other = await (await hostBoards(storage)).find(board.id);
  const ballots = await Promise.all(Array.from({ length: 12 }, (_, voter) => ballot(voter, YES)));
  const [here, there] = await Promise.all(
    [board, other].map((link, side) =>
      Promise.all((side ? ballots.toReversed() : ballots).map((one) => send(link, one))),
    ),
  );
  const unsigned = ({ signature: _, ...rest }) => rest;
  expect(there.reverse().map(unsigned)).toEqual(here.map(unsigned));
  expect((await verifyElection(await finish(), { receipts: there })).ballots).toBe(12);
  expect(unsigned(await send(other, ballots[3]))).toEqual(unsigned(here[3]));
});

test('each voter spreads at most their own budget, which no weight multiplies', async () => {
  const { vote, ballot, board, finish, election } = await openOnBoard({
    questions: [
      { type: 'budget', title: 'The motion', options: ['for', 'against'] },
      { type: 'single', title: 'The chair', options: ['stays', 'goes'] },
    ],
    voters: 3,
    members: [45, 7, 1].map((budget) => ({ budget, weight: budget })),
    weightsMayShowVotes: true,
  });
  expect(election.disclosures.join(' ')).toContain('totals alone may show how you voted');
  await expect(ballot(1, [[8, 0], ...YES])).rejects.toMatchObject(
    refusal('OUT_OF_RANGE', 'budget'),
  );
  await expect(
    send(board, await ballot(1, [[4, 4], ...YES], { unchecked: true })),
  ).rejects.toMatchObject(refusal('INVALID_PROOF', 'budget'));
  const membership = { member: { budget: 45 }, nextSequence: 0 };
  await expect(
    send(board, await ballot(1, [[45, 0], ...YES], { membership })),
  ).rejects.toMatchObject(refusal('INVALID_PROOF'));
  await vote(0, [[30, 15], ...YES]);
  await vote(1, [[0, 6], ...NO]);
  await vote(2, [[1, 0], ...NO]);
  const { results } = await verifyElection(await finish());
  expect(results.map(({ totals }) => totals)).toEqual([
    [31, 21],
    [45, 8],
  ]);
});

test('anyone votes in an election with no roll', async () => {
  const parties = await openOnBoard({ voters: 0, trustees: 1, threshold: 1 });
  for (const answers of [YES, NO, NO]) await parties.vote(await Credential.generate(), answers);
  expect((await verifyElection(await parties.finish([1]))).results[0].totals).toEqual([1, 2]);
});

describe('the organiser', () => {
  test('replaces a lost credential only before it has voted, and the record shows it', async () => {
    const { board, organiser, voters, vote, ballot, finish } = await withThreeVotes();
    const fresh = await Credential.generate();
    const replace = (voter, signer = organiser) =>
      replaceCredential(board, signer, {
        lost: voters[voter].publicCredential,
        credential: fresh.publicCredential,
      });
    const early = await ballot(4, YES);
    await expect(replace(0)).rejects.toMatchObject(refusal('WRONG_STATE', 'has sent a ballot'));
    await expect(replace(4, fresh)).rejects.toMatchObject(refusal('UNAUTHORIZED'));
    await replace(4);
    await replace(4);
    await expect(replace(3)).rejects.toMatchObject(refusal('INVALID_KEY', 'in use'));
    await expect(send(board, early)).rejects.toMatchObject(refusal('UNAUTHORIZED', 'replaced'));
    expect((await fetchMembership(board, voters[4].publicCredential)).isRevoked).toBe(true);
    await vote(fresh, NO);
    const verified = await verifyElection(await finish());
    expect(verified).toMatchObject({
      replacedCredentials: 1,
      replacedMembers: [4],
      results: [{ totals: [2, 2] }],
    });
  });

  test.each([3, 5])('cannot reach the minimum by replacing 2 credentials of %i', async (count) => {
    const { board, organiser, voters, vote } = await openOnBoard({ voters: count });
    for (const { publicCredential: lost } of voters.slice(1, 3)) {
      const own = await Credential.generate();
      await replaceCredential(board, organiser, { lost, credential: own.publicCredential });
      await vote(own, YES);
    }
    await vote(0, NO);
    await expect(closeBoard(board, organiser)).rejects.toMatchObject(
      refusal('WRONG_STATE', 'there are 1, apart from those of replaced credentials'),
    );
  });

  test('that takes up the invitations itself shows voters another fingerprint than trustees announce', async () => {
    const { board, manifest, invitations, trustee, election, storage } = await openOnBoard();
    const fork = await publish(
      await hostBoards({ ...memoryStorage(), keepKey: storage.keepKey }),
      manifest,
    );
    await Promise.all(
      invitations.map((_, at) => trustee(at + 1, { store: memoryStore(), untilOpen: true }, fork)),
    );
    const { keyId } = await followUntil('open', (options) => trustee(1, options));
    const shown = async (link) =>
      (await Election.fetch(link)).disclosures.join('').replaceAll(' ', '');
    expect([fork.id, keyId]).toEqual([board.id, election.id]);
    expect(await shown(board)).toContain(keyId);
    expect(await shown(fork)).not.toContain(keyId);
    await expect(trustee(1, {}, fork)).rejects.toMatchObject(refusal('UNAUTHORIZED', 'taken up'));
  });

  test('cancels until a trustee has decrypted', async () => {
    const few = await openOnBoard();
    await few.vote(0, YES);
    await expect(closeBoard(few.board, few.organiser)).rejects.toMatchObject(
      refusal('WRONG_STATE', 'takes 3'),
    );
    await cancelBoard(few.board, few.organiser, 'Too few came.');
    expect(await few.trustee(1)).toMatchObject({
      stage: 'cancelled',
      cancellation: 'Too few came.',
    });
    await expect(few.vote(1, YES)).rejects.toMatchObject(refusal('WRONG_STATE', 'cancelled'));

    const { board, organiser, finish } = await withThreeVotes();
    await finish();
    await expect(cancelBoard(board, organiser, 'I lost.')).rejects.toMatchObject(
      refusal('WRONG_STATE'),
    );
  });

  test('cannot close before the closing time, and is not needed after it', async () => {
    const closesAt = new Date(Date.now() + 3_600_000);
    const { board, organiser, vote, trustee } = await withThreeVotes({ closesAt });
    const few = await openOnBoard({ closesAt });
    await expect(closeBoard(board, organiser)).rejects.toMatchObject(
      refusal('WRONG_STATE', 'until'),
    );
    skipAhead(3_600_001);
    await expect(vote(3, YES)).rejects.toMatchObject(refusal('WRONG_STATE', 'closed'));
    await Promise.all([1, 2, 3].map((number) => trustee(number)));
    expect((await verifyElection(await textOf(board.record()))).ballots).toBe(3);
    expect((await few.board.state()).cancellation).toContain('It takes 3 ballots');
  });

  test('signs the closing where the board has no key', async () => {
    const { finish, receipts, election } = await withThreeVotes({ board: null });
    expect(receipts[0].signature).toBeNull();
    expect(election.disclosures.join(' ')).toContain('Receipts are not signed');
    expect((await verifyElection(await finish())).ballots).toBe(3);
  });
});

describe('a trustee', () => {
  test('sees the terms and the roll, and does nothing unless its owner approves', async () => {
    const { trustee, board, manifest } = await publishElection({ members: [{ name: 'Lot 1' }] });
    const approve = vi.fn(() => false);
    await expect(trustee(2, { approve })).rejects.toMatchObject(
      refusal('ABORTED', 'did not approve'),
    );
    expect(approve.mock.calls[0][0]).toMatchObject({
      step: 'deal',
      trustee: 2,
      terms: { questions: manifest.questions },
      members: manifest.voters,
    });
    expect((await board.state()).trustees[1].hasJoined).toBe(false);
  });

  test('learns that someone else has used its invitation, and holds one seat at most', async () => {
    const { trustee, invitations } = await publishElection({});
    await followUntil('awaiting-trustees', (options) => trustee(1, options));
    await expect(trustee(1, { store: memoryStore() })).rejects.toMatchObject(
      refusal('UNAUTHORIZED', 'taken up already'),
    );
    await expect(trustee(1, { invitation: invitations[1].toBytes() })).rejects.toMatchObject(
      refusal('KEY_MISMATCH', 'Nobody may hold two'),
    );
  });

  test('goes on from a backup on another machine, until it retires the key', async () => {
    const { board, stores, trustee, organiser } = await withThreeVotes();
    const passphrase = 'café au lait, twice';
    await expect(backUpTrustee(stores[0], board.id, 'short')).rejects.toMatchObject(
      refusal('INVALID_ARGUMENT'),
    );
    const backup = await backUpTrustee(stores[0], board.id, passphrase);
    const store = memoryStore();
    await expect(restoreTrustee(store, backup, `${passphrase}!`)).rejects.toMatchObject(
      refusal('INVALID_KEY', 'passphrase'),
    );
    expect(await restoreTrustee(store, backup, passphrase.normalize('NFD'))).toBe(board.id);
    await retireTrustee(stores[0], board.id);
    await closeBoard(board, organiser);
    await expect(trustee(1)).rejects.toMatchObject(refusal('WRONG_STATE', 'retired'));

    const approve = vi.fn(() => true);
    await Promise.all([follow(board, { store, approve }), trustee(2), trustee(3)]);
    expect(approve.mock.calls).toMatchObject([[{ step: 'endorse', counted: 3, isRestored: true }]]);
    expect((await board.state()).result[0].totals).toEqual([2, 1]);
  });

  test('waits for a third endorsement in 2 of 3, unless its owner states that one is gone', async () => {
    const { board, organiser, trustee, finish } = await withThreeVotes({ trustees: 3 });
    await closeBoard(board, organiser);
    for (const number of [1, 2]) {
      const { message } = await followUntil('awaiting-endorsements', (options) =>
        trustee(number, options),
      );
      expect(message).toContain(`of 3 trustees, but there are ${number}`);
    }
    expect((await board.state()).trustees.some(({ hasReleased }) => hasReleased)).toBe(false);
    const { statements } = await verifyElection(await finish([1, 2], { gone: [3] }));
    expect(statements).toEqual([1, 2].map((number) => ({ trustee: number, gone: [3] })));
  });

  test('waits out the window from when it saw the list, and asks again after a complaint', async () => {
    const { board, organiser, trustee, voters } = await withThreeVotes({ complaintSeconds: 3600 });
    await closeBoard(board, organiser);
    skipAhead(7_200_000); // as if the close had been backdated
    const seen = [];
    const approve = async ({ objections }) => {
      seen.push(objections.map(({ number, text }) => [number, text]));
      await complain(board, { credential: voters[4], text: 'My <b>link</b> never came.' });
      return true;
    };
    await followUntil('complaint-window', (options) => trustee(1, { ...options, approve }));
    expect(seen).toEqual([[], [[4, 'My <b>link</b> never came.']]]);
    expect((await board.state()).trustees[0].endorsement).toBeNull();
    await expect(
      complain(board, { credential: await Credential.generate(), text: 'Me too.' }),
    ).rejects.toMatchObject(refusal('UNAUTHORIZED'));
    await expect(complain(board, { credential: voters[4], text: 'Again.' })).rejects.toMatchObject(
      refusal('LIMIT_EXCEEDED'),
    );
    skipAhead(10_900_000);
    await followUntil('awaiting-endorsements', (options) => trustee(1, options));
  });
});

test('a sequence number rises by one', async () => {
  const { board, ballot, vote, election, voters } = await openOnBoard({ replace: true });
  const far = await ballot(0, YES, { sequence: Number.MAX_SAFE_INTEGER });
  await expect(send(board, far)).rejects.toMatchObject(refusal('DUPLICATE_BALLOT', 'sequence 0'));
  await vote(1, YES);
  const again = await encryptBallot(election, voters[1], NO);
  expect(await send(board, await again.cast())).toMatchObject({ position: 1, status: 'counted' });
});
