// Whole elections with ranked and write-in questions, on a board.
import { closeBoard, send } from 'blindsum/board';
import {
  checkAudit,
  countRankings,
  ElectionTrustee,
  encryptBallot,
  memoryStore,
  rankingRows,
  type VerifiedElection,
  verifyElection,
} from 'blindsum/voting';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { TrusteeKey } from '../../../dist/board/trustee/key.js';
import { Election } from '../../../dist/voting/election.js';
import { signed } from '../../../dist/voting/entry.js';
import { RowCodec } from '../../../dist/voting/ranked/row.js';
import { openOnBoard, publishElection } from '../../support/board.js';
import { fails, flipped } from '../../support/helpers.js';
import { holdRankedElection, RANKED_QUESTIONS } from '../../support/ranked-election.js';

const CHAIR = { type: 'ranked', title: 'Chair', options: ['Ann', 'Bo', 'Cy'] };
const SIGNATURE_BYTES = 97;
/** The header and the voter's point come before the ciphertexts. */
const CIPHERTEXTS_AT = 14 + 33;

afterEach(() => vi.restoreAllMocks());

async function withThreeRankings(settings = {}) {
  const parties = await openOnBoard({ questions: [CHAIR], ...settings });
  for (const [voter, ranking] of [['Ann', 'Bo'], ['Bo'], ['Ann']].entries())
    await parties.vote(voter, [ranking]);
  return parties;
}

describe('an election with every kind of question', () => {
  let held: Awaited<ReturnType<typeof holdRankedElection>>;
  let verified: VerifiedElection;
  beforeAll(async () => {
    held = await holdRankedElection();
    verified = await verifyElection(held.record, { electionId: held.board.id });
  });

  it('counts the last ballot of each voter, and an invalid ranking as spoiled', async () => {
    const [chair, fee, committee, venue, motto] = verified.results;
    expect(verified).toMatchObject({ ballots: 7, replaced: 1, voided: 0 });
    expect(chair).toMatchObject({
      winners: ['Zoë'],
      candidates: ['Ann', 'Bo', 'Cy', 'Zoë'],
      totals: [2, 0, 1],
      ...{ valid: 5, blank: 1, spoiled: 1 },
    });
    expect(chair.rounds.map(({ votes }) => votes)).toEqual([
      [2, 0, 1, 2],
      [2, null, 1, 2],
      [2, null, null, 3],
    ]);
    expect(fee).toEqual({ totals: [4, 3], blank: 0 });
    expect(committee).toMatchObject({ winners: ['Di', 'Ed'], quota: 3 });
    expect(committee.rounds[1].votes).toEqual([3, 2.2, 1.4, 0.4]);
    expect(venue).toMatchObject({ winners: ['Pub'], order: ['Pub', 'Park', 'Hall'] });
    expect(motto).toMatchObject({ winners: ['Onward'], valid: 4, blank: 3 });
    expect((await held.board.state()).result).toEqual(verified.results);
  });

  it('gives the decrypted rankings, from which anyone recounts', () => {
    const { questions } = verified.election.manifest;
    expect(verified.rankings[1]).toBeNull();
    for (const at of [2, 3, 4])
      expect(countRankings(questions[at], verified.rankings[at])).toEqual(verified.results[at]);
    expect(rankingRows(questions[3], verified.rankings[3])).toEqual([
      ['count', '1st', '2nd', '3rd'],
      [3, 'Pub', 'Park', ''],
      [2, 'Hall', 'Pub', 'Park'],
      [2, 'Park', 'Hall', ''],
    ]);
  });

  it('makes ballots of one length, and warns their voters', async () => {
    const { election, voters } = held;
    const full = [['Cy', 'x'.repeat(20), 'Ann'], [1, 0], ['Di', 'Ed', 'Flo'], ['Pub'], ['Onward']];
    const ballots = await Promise.all(
      [full, [[], [0, 1], [], [], []]].map((own) => encryptBallot(election, voters[0], own)),
    );
    expect((await ballots[0].cast()).length).toBe((await ballots[1].cast()).length);
    expect(ballots[1].disclosures.join()).toMatch(/long ranking or a write-in can identify you/);
  });

  it('shows the answers in an audit, and fails a device that would spoil or change them', async () => {
    const { election, voters } = held;
    const auditOf = async (chair, options) => {
      const answers = [chair, [1, 0], ['Ed'], [], ['  Ever   onward ']];
      return (await encryptBallot(election, voters[0], answers, options)).audit();
    };
    const audit = await auditOf(['bo', 'Zoë']);
    const { answers } = await checkAudit(election, audit);
    expect(answers).toEqual([['Bo', 'Zoë'], [1, 0], ['Ed'], [], ['Ever onward']]);
    await fails(
      checkAudit(election, await auditOf(['Bo', 'Bo'], { unchecked: true })),
      'INVALID_PROOF',
    );

    const spec = Election.specOf(election);
    const firstRank = CIPHERTEXTS_AT + 66 * spec.width;
    const lie = flipped(audit.subarray(0, -SIGNATURE_BYTES), firstRank);
    const error = await fails(
      checkAudit(election, await signed(spec, voters[0], [lie])),
      'INVALID_PROOF',
    );
    expect(error.message).toMatch(/not what its ciphertexts hold/);
  });

  it('fails at the line of any changed turn or count', async () => {
    const lines = held.record.trimEnd().split('\n');
    const expectFaultAt = (at, line) =>
      expect(verifyElection(lines.with(at, line).join('\n'))).rejects.toMatchObject({
        line: at + 1,
      });
    const turns = [...lines.keys()].filter((at) => JSON.parse(lines[at]).type === 'turn');
    expect(turns.length).toBe(4 * 4);
    for (const at of turns) {
      const turn = JSON.parse(lines[at]);
      const bytes = Buffer.from(flipped(Buffer.from(turn.bytes, 'base64'), 100)).toString('base64');
      await expectFaultAt(at, JSON.stringify({ ...turn, bytes }));
    }
    for (const [truth, lie] of [
      ['"winners":["Zoë"]', '"winners":["Ann"]'],
      ['"spoiled":1', '"spoiled":0'],
      ['2.2,', '2.20001,'],
      ['"eliminated":"Bo"', '"eliminated":"Cy"'],
    ])
      await expectFaultAt(lines.length - 1, lines.at(-1).replace(truth, lie));
  });
});

describe('a voter who cheats', () => {
  it("cannot cast another's row, with its proof or with one of their own", async () => {
    const { board, election, ballot, voters } = await openOnBoard({ questions: [CHAIR] });
    const [theirs, own] = [await ballot(0, [['Ann']]), await ballot(1, [['Bo']])];
    for (const end of [CIPHERTEXTS_AT + 66, own.length]) {
      const copy = own.slice();
      copy.set(theirs.subarray(CIPHERTEXTS_AT, end), CIPHERTEXTS_AT);
      const parts = [copy.subarray(0, -SIGNATURE_BYTES)];
      const forged = await signed(Election.specOf(election), voters[1], parts);
      await expect(send(board, forged)).rejects.toMatchObject({ code: 'INVALID_PROOF' });
    }
    await send(board, own);
  });

  it('spoils only their own ballot with a row of noise, even if all do', async () => {
    const { vote, finish } = await openOnBoard({ questions: [{ ...CHAIR, writeIn: true }] });
    vi.spyOn(RowCodec.prototype, 'encode').mockImplementation(() =>
      crypto.getRandomValues(new Uint8Array(90)),
    );
    for (const voter of [0, 1, 2]) await vote(voter, [['Ann']]);
    vi.restoreAllMocks();
    const { results, rankings } = await verifyElection(await finish());
    expect([results[0], rankings[0]]).toMatchObject([{ winners: [], spoiled: 3 }, []]);
  });
});

it.each([
  ['shuffle', 0],
  ['decryption', 1],
])('names a trustee who cheats in its %s, and another quorum finishes', async (step, part) => {
  const { board, organiser, trustee } = await withThreeRankings();
  // The first trustee to send that part of a run swaps two ciphertexts or points in it.
  const sign = TrusteeKey.prototype.sign;
  let cheat: unknown;
  vi.spyOn(TrusteeKey.prototype, 'sign').mockImplementation(function (opening, type, body) {
    if (type !== 'turn' || body[35] !== part || cheat) return sign.call(this, opening, type, body);
    cheat = this;
    const forged = body.slice();
    const size = step === 'shuffle' ? 66 : 33;
    const at = 68; // after the run's id, the part's number and the view
    forged.set(body.subarray(at, at + size), at + size);
    forged.set(body.subarray(at + size, at + 2 * size), at);
    return sign.call(this, opening, type, forged);
  });
  const messages = [];
  const onStatus = (status) => status.step === 'cheat' && messages.push(status.message);
  await closeBoard(board, organiser);
  await Promise.all([1, 2, 3].map((number) => trustee(number, { onStatus })));

  expect(messages).toEqual([expect.stringMatching(new RegExp(`\\d's ${step} .* invalid`))]);
  const { results } = await verifyElection(board.record());
  expect(results[0]).toMatchObject({ winners: ['Ann'], totals: [2, 1, 0] });
});

describe('a manifest', () => {
  it('refuses weights beside a ranked question, even where they may show votes', async () => {
    const settings = { questions: RANKED_QUESTIONS, members: [{ weight: 2 }] };
    const error = await fails(
      publishElection({ ...settings, weightsMayShowVotes: true }),
      'INVALID_ARGUMENT',
    );
    expect(error.message).toMatch(/weights, but ranked and write-in ballots are mixed/);
  });

  it('takes budgets beside one', async () => {
    const questions = [CHAIR, { type: 'budget', title: 'Spend', options: ['a', 'b'] }];
    const members = [{ budget: 9 }, { budget: 9 }, { budget: 9 }];
    const { vote, finish } = await openOnBoard({ questions, members, voters: 3 });
    for (const voter of [0, 1, 2]) await vote(voter, [['Cy'], [voter, 7]]);
    const { results } = await verifyElection(await finish());
    expect(results).toMatchObject([{ winners: ['Cy'] }, { totals: [3, 21] }]);
  });

  it('is refused before the key is made by a trustee that follows no board', async () => {
    const { manifest } = await publishElection({
      questions: [{ type: 'write-in', title: 'Name' }],
    });
    const trustee = await ElectionTrustee.open(memoryStore());
    expect((await fails(trustee.deal(manifest), 'INVALID_ARGUMENT')).message).toMatch(/follow/);
  });
});
