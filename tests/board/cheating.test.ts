// Each party of an election cheats in turn, and then pairs of them. What they sign comes from the
// tests' own prover, so no check on the cheat's side stands in the way.

import { fromText, toText } from 'blindsum';
import {
  Credential,
  checkReceipt,
  closeBoard,
  complain,
  follow,
  hostBoards,
  memoryStorage,
  memoryStore,
  publish,
  send,
} from 'blindsum/board';
import { Election, ElectionTrustee, encryptBallot, verifyElection } from 'blindsum/voting';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { linkWith } from '../support/auction.js';
import { credentials, openOnBoard, publishElection, textOf } from '../support/board.js';
import { fixture, jsonFixture } from '../support/fixtures.js';
import { cheatsIn, forgerOf, forgerWithId, keysOf } from '../support/forgery.js';
import { fails, flipped, range } from '../support/helpers.js';
import { parse, write } from '../support/noble/changes.js';
import { MESSAGE } from '../support/noble/key.js';
import { KIND, Reader } from '../support/noble/notation.js';
import { Prover } from '../support/noble/prover.js';
import { independent, LYING_WORKERS, library } from '../support/record.js';

const [YES, NO] = [[[1, 0]], [[0, 1]]];
const HOUR = 3_600_000;
const realNow = Date.now;
const skipAhead = (ms) => vi.spyOn(Date, 'now').mockImplementation(() => realNow() + ms);
afterEach(() => vi.restoreAllMocks());

/** An election of 2 of 4 trustees, in which the first four of six voters have voted 3 to 1. */
async function voted(settings = {}) {
  const parties = await openOnBoard({ voters: 6, ...settings });
  const [ballots, receipts] = [[], []];
  for (const [voter, answers] of [YES, YES, NO, YES].entries()) {
    ballots.push(await parties.ballot(voter, answers));
    receipts.push(await send(parties.board, ballots[voter]));
  }
  return { ...parties, cheats: await cheatsIn(parties), ballots, receipts };
}

/** A server that shows this closed record and these complaints, and keeps what it is posted. */
async function showing(board, record, complaints = []) {
  const state = { ...(await board.state()), stage: 'closed', complaints: complaints.length };
  const posted = [];
  const link = linkWith(board, {
    state: async () => state,
    record: () => [record],
    complaints: async () => complaints.map(toText),
    post: async (message) => {
      posted.push(message);
      throw new Error('It has posted.');
    },
  });
  return { link, posted };
}

/** What a trustee does when it is shown a record: it endorses, waits, or refuses with a message. */
async function reaction({ board, trustee }, number, record, { complaints, ...options } = {}) {
  const { link, posted } = await showing(board, record, complaints);
  const stop = new AbortController();
  const onStatus = ({ step }) => step === 'complaint-window' && stop.abort();
  const error = await trustee(number, { onStatus, signal: stop.signal, ...options }, link).catch(
    (thrown) => thrown,
  );
  if (posted.length > 0) return posted[0][14] === MESSAGE.endorsement ? 'endorses' : 'posts';
  return stop.signal.aborted ? 'waits' : error.message;
}

/** Trustee 1 and both verifiers refuse a closed record at its last line, or at this one. */
async function expectRefused(parties, record, reason, line = parse(record).length) {
  expect(await reaction(parties, 1, record)).toMatch(reason);
  expect([await library(record), await independent(record)]).toEqual([line, line]);
}

/** Has a trustee follow until it would post its release, and gives that in place of posting it. */
async function releaseOf({ board, trustee }, number) {
  const post = (message) =>
    message[14] === MESSAGE.release ? Promise.reject(message) : board.post(message);
  const release = await trustee(number, {}, linkWith(board, { post })).catch((thrown) => thrown);
  const [, share, ...endorsements] = new Reader(release.subarray(16, -97)).fields();
  return { share, endorsements };
}

describe('the organiser', () => {
  test('cannot close before the closing time', async () => {
    const parties = await voted({ closesAt: new Date(Date.now() + HOUR) });
    const { board, cheats, ballots } = parties;
    const record = cheats.closed(ballots);
    await fails(board.post(cheats.forger.notice(cheats.organiser, 'order')), 'WRONG_STATE');
    await fails(board.post(fromText(parse(record).at(-1).bytes)), 'WRONG_STATE');
    await expectRefused(parties, record, /give its voters until/);
    await parties.vote(4, NO);
  });

  test('cannot open fewer ballots than the minimum', async () => {
    const parties = await voted();
    await expectRefused(parties, parties.cheats.closed(parties.ballots.slice(0, 2)), /takes 3/);
  });

  test('cannot make up the minimum with credentials that it has replaced', async () => {
    const parties = await openOnBoard();
    const { board, organiser, voters, ballot } = parties;
    const { forger, closed, organiser: signer } = await cheatsIn(parties);
    const list = [await ballot(0, YES)];
    await send(board, list[0]);
    for (const [at, own] of (await credentials(2)).entries()) {
      const keys = [voters[at + 1], own].map(({ publicCredential }) => toText(publicCredential));
      list.push(forger.notice(signer, 'replacement', at + 1, ...keys));
      await board.post(list.at(-1));
      list.push(await ballot(own, NO));
      await send(board, list.at(-1));
    }
    await fails(closeBoard(board, organiser), 'WRONG_STATE');
    await expectRefused(parties, closed(list), /apart from those of replaced credentials/);
  });

  test("cannot replace a credential that has voted, or give a voter another's place", async () => {
    const parties = await voted();
    const { board, cheats, ballots, manifest, organiser } = parties;
    const [own, listed] = [toText(organiser.publicCredential), manifest.voters];
    for (const [fields, reason] of [
      [[0, listed[0].credential, own], /has sent a ballot/],
      [[4, listed[5].credential, own], /for another voter/],
      [[4, listed[4].credential, listed[5].credential], /in use/],
    ]) {
      const notice = cheats.forger.notice(cheats.organiser, 'replacement', ...fields);
      await expect(board.post(notice)).rejects.toThrow(reason);
      await expectRefused(parties, cheats.closed([...ballots, notice]), reason, 8);
    }
  });

  test("cannot replace a credential under terms of version 1, whose list's hash would hide it", async () => {
    const manifest = jsonFixture('election/manifest.json');
    const board = await publish(await hostBoards(memoryStorage()), manifest);
    const organiser = keysOf(await Credential.import(fixture('election/organiser.key')));
    const fields = [0, manifest.voters[0].credential, manifest.organiser];
    const notice = forgerWithId(board.id).notice(organiser, 'replacement', ...fields);
    await expect(board.post(notice)).rejects.toThrow('version 1');
  });
});

describe('the board', () => {
  test.each([
    ['drops a ballot', ([a, , c, d]) => [a, c, d], [1, 2, 3]],
    ['adds a ballot before the last', ([a, b, c, d], more) => [a, b, c, more, d], [3]],
    ['swaps two ballots', ([a, b, c, d]) => [a, c, b, d], [1, 2, 3]],
  ])('leaves evidence with every later voter if it %s', async (_, edit, holders) => {
    const parties = await voted();
    const { cheats, ballots, receipts } = parties;
    const order = cheats.forger.notice(cheats.organiser, 'order');
    const list = edit(ballots, await parties.ballot(4, NO));
    const record = cheats.closed(list, { signer: cheats.server, order });
    const reactions = [];
    for (const [at, receipt] of receipts.entries())
      reactions.push(await reaction(parties, at + 1, record, { receipts: [receipt] }));
    expect(reactions).toEqual(
      range(4).map((at) =>
        holders.includes(at) ? expect.stringMatching('bear it out') : 'endorses',
      ),
    );
  });

  test("cannot alter a ballot, make one void, or add a stranger's", async () => {
    const parties = await voted();
    const { cheats, ballots, election, organiser } = parties;
    for (const place of [60, -100]) {
      const altered = ballots.with(1, flipped(ballots[1], place));
      await expectRefused(parties, cheats.closed(altered), /signature/, 5);
    }
    const stranger = await (await encryptBallot(election, organiser, NO)).cast();
    await expectRefused(parties, cheats.closed([...ballots, stranger]), /not on this/, 8);
    await expectRefused(parties, cheats.closed([...ballots, ballots[0]]), /already/, 8);
  });

  test("cannot close without this election's order from its organiser", async () => {
    const parties = await voted();
    const { board, cheats, ballots } = parties;
    const { forger, server, organiser, closed } = cheats;
    const orders = [
      ['', /without the organiser's order/],
      [forger.notice(server, 'order'), /not signed by the organiser/],
      [forgerWithId('ab'.repeat(32)).notice(organiser, 'order'), /another board/],
      [forger.notice(organiser, 'cancellation', 'Not an order.'), /another type/],
    ];
    for (const [order, reason] of orders)
      await expectRefused(parties, closed(ballots, { signer: server, order }), reason);
    await fails(board.post(orders[1][0]), 'UNAUTHORIZED');
  });

  test('gains nothing by stating that the closing time has come', async () => {
    const closesAt = new Date(Date.now() + HOUR);
    const parties = await voted({ closesAt });
    const { cheats, ballots } = parties;
    const record = cheats.closed(ballots, { signer: cheats.server, time: closesAt.getTime() });
    expect(await reaction(parties, 1, record)).toBe('waits');
    skipAhead(HOUR);
    expect(await reaction(parties, 1, record)).toBe('endorses');
  });

  test.each([
    ['backdating the close', undefined],
    ['holding the list back past the closing time', HOUR],
  ])('cannot skip the window for complaints by %s', async (_, lasts) => {
    const time = Date.now() + (lasts ?? -9 * HOUR);
    const parties = await voted({ complaintSeconds: 3600, closesAt: lasts && new Date(time) });
    const { cheats, ballots } = parties;
    const order = cheats.forger.notice(cheats.organiser, 'order');
    const closed = (list) => cheats.closed(list, { signer: cheats.server, order, time });
    skipAhead(3 * HOUR);
    expect(await reaction(parties, 1, closed(ballots))).toBe('waits');
    skipAhead(4 * HOUR + 1000);
    // Another list gets a window of its own.
    expect(await reaction(parties, 1, closed(ballots.slice(1)))).toBe('waits');
    expect(await reaction(parties, 1, closed(ballots))).toBe('endorses');
  });

  test('cannot give a voter other terms, or a receipt that would prove nothing', async () => {
    const { board, ballot, receipts, cheats } = await voted();
    const { terms, ...key } = await board.opening();
    const opening = async () => ({ terms: { ...terms, minBallots: 1 }, ...key });
    await fails(Election.fetch(linkWith(board, { opening })), 'INVALID_MESSAGE');
    const bytes = await ballot(4, NO);
    const [codes, real] = [[cheats.codeOf(bytes)], await send(board, bytes)];
    for (const receipt of [
      receipts[0],
      { ...real, signature: null },
      { ...real, position: 0 },
      cheats.forger.receipt(cheats.organiser, codes),
    ])
      await fails(send(linkWith(board, { submit: async () => receipt }), bytes), 'INVALID_MESSAGE');
  });

  test('cannot make a receipt look borne out by a list that lacks it', async () => {
    const { board, organiser, receipts, cheats, ballots } = await voted();
    await closeBoard(board, organiser);
    const inclusion = await board.lookup(receipts[3].trackingCode);
    const closing = parse(cheats.closed(ballots.slice(0, 3))).at(-1).bytes;
    const verdictOn = (lie) =>
      checkReceipt(linkWith(board, { lookup: async () => lie }), receipts[3]);
    expect(await verdictOn(inclusion)).toEqual({ status: 'counted', isFinal: true });
    for (const lie of [
      undefined,
      { ...inclusion, closing },
      { ...inclusion, closing: null },
      { ...inclusion, path: inclusion.path.toReversed() },
      await board.lookup(receipts[2].trackingCode),
    ])
      expect(await verdictOn(lie)).toEqual({ status: 'broken', isFinal: true });
  });
});

describe('evidence that the board dropped a ballot', () => {
  /** The board has signed a receipt for a fifth ballot, and closed on four. */
  async function dropped() {
    const parties = await voted();
    const { board, organiser, cheats, ballots } = parties;
    const codes = [...ballots, await parties.ballot(4, NO)].map(cheats.codeOf);
    const receipt = cheats.forger.receipt(cheats.server, codes);
    await closeBoard(board, organiser);
    const notice = cheats.forger.notice(
      cheats.server,
      'receipt',
      codes[4],
      4,
      Buffer.from(receipt.root, 'hex'),
    );
    return { ...parties, receipt, notice, record: await textOf(board.record()) };
  }
  const isEvidence = expect.stringContaining('does not bear it out');

  test('stops a trustee for good, by whichever route it comes', async () => {
    const parties = await dropped();
    const { board, receipt, notice, record, stores } = parties;
    expect(await checkReceipt(board, receipt)).toEqual({ status: 'broken', isFinal: true });
    const withLine = record + write([{ type: 'complaint', bytes: toText(notice) }]);
    const byHand = await ElectionTrustee.open(stores[3]);
    expect([
      await reaction(parties, 1, record, { receipts: [receipt] }),
      await reaction(parties, 2, record, { complaints: [notice] }),
      await reaction(parties, 3, withLine),
      (await fails(byHand.endorse(record, { receipts: [receipt] }), 'INVALID_RECORD')).message,
    ]).toEqual(Array(4).fill(isEvidence));
    for (const number of range(4, 1))
      expect(await reaction(parties, number, record)).toEqual(isEvidence);
    expect([await library(withLine), await independent(withLine)]).toEqual([9, 9]);
  });

  test('stops a trustee that has endorsed already, once it is on the board', async () => {
    const { board, receipt, record, stores, trustee } = await dropped();
    for (const store of stores)
      await board.post(await (await ElectionTrustee.open(store)).endorse(record));
    await complain(board, { receipt });
    await fails(trustee(1), 'INVALID_RECORD');
    const { faults, trustees } = await board.state();
    expect(faults).toEqual([{ trustee: null, reason: isEvidence }]);
    expect(trustees.filter(({ hasReleased }) => hasReleased)).toEqual([]);
  });

  test('makes the record fail, if it comes after the result', async () => {
    const { board, receipt, finish } = await dropped();
    const record = await finish();
    await fails(verifyElection(record, { receipts: [receipt] }), 'INVALID_RECORD');
    await complain(board, { receipt });
    await expect(verifyElection(board.record())).rejects.toThrow('does not bear it out');
  });
});

describe('a trustee', () => {
  test('who deals a bad share is named, and no key is made', async () => {
    const parties = await publishElection({ trustees: 3 });
    const { board, trustee } = parties;
    async function post(message) {
      if (message[3] !== KIND.trustee) return board.post(message);
      const body = flipped(message.subarray(16, -97), -40); // the share of trustee 2
      await board.post((await forgerOf(parties)).trusteeMessage(1, MESSAGE.deal, body));
      throw new Error('It has dealt.');
    }
    const cheat = trustee(1, {}, linkWith(board, { post })).catch(({ message }) => message);
    const [state, , end] = await Promise.all([trustee(2), trustee(3), cheat]);
    expect(end).toBe('It has dealt.');
    expect(state).toMatchObject({ stage: 'cancelled', faults: [{ trustee: 1 }] });
    await fails(Election.fetch(board), 'WRONG_STATE');
  });

  test("cannot deal again, or speak in another's name", async () => {
    const { board, organiser, cheats, ballots } = await voted();
    const body = fromText((await board.opening()).deals[0]).subarray(16, -97);
    const again = cheats.forger.trusteeMessage(1, MESSAGE.deal, flipped(body, -1));
    await expect(board.post(again)).rejects.toThrow('has dealt already');
    await closeBoard(board, organiser);
    await expect(board.post(cheats.endorsement(1, ballots).with(15, 2))).rejects.toThrow(
      'signature',
    );
  });

  test('who endorses another list is passed over', async () => {
    const { board, organiser, cheats, ballots, finish } = await voted();
    await closeBoard(board, organiser);
    await board.post(cheats.endorsement(1, ballots.slice(1)));
    expect((await verifyElection(await finish([2, 3, 4]))).results[0].totals).toEqual([3, 1]);
  });

  /** Trustee 1's share and enough endorsements, with nothing released yet. */
  async function readyToRelease() {
    const parties = await voted();
    await closeBoard(parties.board, parties.organiser);
    for (const number of [2, 3])
      await parties.board.post(parties.cheats.endorsement(number, parties.ballots));
    return { ...parties, ...(await releaseOf(parties, 1)) };
  }

  test('cannot release without the endorsements, or with a share that is no message', async () => {
    const { board, cheats, ballots, share, endorsements, finish } = await readyToRelease();
    const [own, second] = endorsements;
    const elsewhere = cheats.endorsement(3, ballots.slice(1));
    const releases = [
      ...[[], [own, second], [own, second, own], [own, second, elsewhere]].map((some) =>
        cheats.release(1, share, some),
      ),
      cheats.release(1, share, [own, second], [3, 4]),
      ...[flipped(share, 0), flipped(share, 2, 2), share.subarray(0, 20), own].map((bad) =>
        cheats.release(1, bad, endorsements),
      ),
    ];
    for (const release of releases)
      await expect(board.post(release)).rejects.toMatchObject({ trustee: 1, cheated: true });
    await expect(board.post(share)).rejects.toMatchObject({ trustee: 1 });

    const lines = parse(await finish([1, 2]));
    for (const release of releases) {
      const record = write(lines.with(8, { ...lines[8], bytes: toText(release) }));
      expect([await library(record), await independent(record)]).toEqual([9, 9]);
    }
  });

  test.each([
    ['a proof that fails', (body) => flipped(body, -1)],
    ['a point past the prime', (body) => Buffer.from(body).fill(0xff, 33, 65)],
    ['other totals', (body) => flipped(body, 0)],
    ['a byte too few', (body) => body.subarray(0, -1)],
    ['nothing', () => undefined],
  ])('whose share has %s is named, and the others finish', async (_, edit) => {
    const { board, cheats, share, endorsements, finish } = await readyToRelease();
    const body = edit(share.subarray(16, -97));
    const bad = body ? cheats.forger.trusteeMessage(1, MESSAGE.share, body) : Buffer.of();
    await board.post(cheats.release(1, bad, endorsements));
    const { results, trustees } = await verifyElection(await finish([2, 3]));
    expect([results[0].totals, trustees]).toEqual([
      [3, 1],
      [2, 3],
    ]);
    expect((await board.state()).faults).toMatchObject([{ trustee: 1 }]);
  });
});

describe('a voter', () => {
  test("cannot sign the organiser's notices, or replay those of another election", async () => {
    const { board, cheats, voters, manifest } = await voted();
    const { length } = await board.state();
    const fresh = toText((await Credential.generate()).publicCredential);
    const notices = [
      ['order'],
      ['cancellation', 'I am losing.'],
      ['replacement', 5, manifest.voters[5].credential, fresh],
    ];
    for (const notice of notices) {
      const forged = cheats.forger.notice(keysOf(voters[0]), ...notice);
      // An id that starts alike gives the same header.
      const replayed = forgerWithId(board.id.slice(0, 16).padEnd(64, '0')).notice(
        cheats.organiser,
        ...notice,
      );
      for (const bytes of [forged, forged.subarray(0, -97), replayed])
        await fails(board.post(bytes), 'UNAUTHORIZED');
    }
    for (const notice of [
      ['result', '{}'],
      ['fault', 2, 'A lie.'],
      ['terms', '{}'],
    ])
      await fails(board.post(cheats.forger.notice(cheats.server, ...notice)), 'INVALID_MESSAGE');
    expect((await board.state()).length).toBe(length);
  });

  test('cannot stop the count with a receipt that is forged or borne out, or pad a complaint', async () => {
    const { board, organiser, cheats, voters, receipts, manifest, finish } = await voted();
    await closeBoard(board, organiser);
    const own = keysOf(voters[0]);
    for (const receipt of [
      receipts[0],
      { ...receipts[0], position: 1 },
      { ...receipts[0], root: receipts[1].root, signature: null },
      cheats.forger.receipt(own, [Buffer.alloc(32)]),
    ])
      await fails(complain(board, { receipt }), 'INVALID_MESSAGE');
    const objection = (credential) => cheats.forger.notice(own, 'objection', credential, 'No.');
    await fails(board.post(objection(`${manifest.voters[0].credential}   `)), 'INVALID_KEY');
    await fails(board.post(objection(manifest.voters[1].credential)), 'UNAUTHORIZED');
    expect(await verifyElection(await finish())).toMatchObject({ counted: 4, objections: [] });
  });

  test('cannot bring back a replaced ballot by sending it again', async () => {
    const { board, ballots, vote, finish } = await voted({ replace: true });
    await vote(0, NO);
    expect(await send(board, ballots[0])).toMatchObject({ position: 0, status: 'replaced' });
    expect((await verifyElection(await finish())).results[0].totals).toEqual([2, 2]);
  });
});

describe('together,', () => {
  test('a voter and the board cannot count an overvote, or stop the count with it', async () => {
    const storage = memoryStorage();
    const host = await hostBoards(storage, { workers: LYING_WORKERS });
    const { board, ballot, finish } = await voted({ storage, host });
    const { trackingCode } = await send(board, await ballot(4, [[0, 9]], { unchecked: true }));
    const verified = await verifyElection(await finish());
    expect(verified).toMatchObject({ voided: 1, results: [{ totals: [3, 1] }] });
    expect(verified.find(trackingCode)).toBe('void');
  });

  test('a voter and the board cannot have one ballot count for some trustees only', async () => {
    const parties = await voted();
    const { cheats, ballots, stores, voters, election } = parties;
    const unsigned = Buffer.from(flipped(ballots[3], -100).subarray(0, -97));
    const spoilt = new Prover().signed(cheats.election, keysOf(voters[3]), unsigned);
    expect(cheats.codeOf(spoilt)).toEqual(cheats.codeOf(ballots[3]));
    const trustees = await Promise.all(stores.map((store) => ElectionTrustee.open(store)));
    const records = [ballots, ballots.with(3, spoilt)].map((list) => cheats.closed(list));
    const endorsements = await Promise.all(trustees.map((one, at) => one.endorse(records[at % 2])));
    await expect(trustees[0].decrypt(election, endorsements)).rejects.toThrow('another list');
  });

  test('a trustee and the board cannot get a share by claiming that the others have endorsed', async () => {
    const { board, organiser, cheats, ballots, trustee } = await voted();
    await closeBoard(board, organiser);
    const own = cheats.endorsement(2, ballots);
    for (const claimed of [own, own.with(15, 3)]) {
      const state = async (options) => {
        const real = await board.state(options);
        const endorsements = [real.trustees[0].endorsement, ...[own, claimed].map(toText), null];
        const trustees = real.trustees.map((one, at) => ({
          ...one,
          endorsement: endorsements[at],
        }));
        return { ...real, trustees };
      };
      await expect(trustee(1, {}, linkWith(board, { state }))).rejects.toMatchObject({
        code: 'INVALID_MESSAGE',
      });
    }
    expect((await board.state()).trustees[0].hasReleased).toBe(false);
  });

  test("the organiser and the board can take up the invitations, but not match the trustees' fingerprint", async () => {
    const { storage, manifest, invitations, trustee, election } = await openOnBoard({
      minBallots: 1,
    });
    const copy = memoryStorage();
    await copy.keepKey(await storage.keepKey(new Uint8Array()));
    const fork = await publish(await hostBoards(copy), manifest);
    const impostor = (invitation) =>
      follow(fork, {
        store: memoryStore(),
        invitation: invitation.toBytes(),
        approve: () => true,
        untilOpen: true,
      });
    await Promise.all(invitations.map(impostor));
    const shown = await Election.fetch(fork);
    const onStatus = vi.fn();
    await trustee(1, { untilOpen: true, onStatus });
    const announced = onStatus.mock.lastCall[0].keyId;
    expect([shown.boardId, announced]).toEqual([election.boardId, election.id]);
    const hasIt = ({ disclosures }) => disclosures.join().replaceAll(' ', '').includes(announced);
    expect([hasIt(election), hasIt(shown)]).toEqual([true, false]);
    await fails(trustee(1, {}, fork), 'UNAUTHORIZED');
  });
});
