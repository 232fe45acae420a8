// The record against two verifiers: the library's, and one that was written from
// docs/formats/record.md.
import { BallotBox, encryptBallot, memoryLog, RecordError, verifyElection } from 'blindsum/voting';
import { describe, expect, test } from 'vitest';
import { finishElection } from '../support/election.js';
import { fails } from '../support/helpers.js';
import { readBallot } from '../support/noble/ballot.js';
import { holdTogether } from '../support/noble/batch.js';
import {
  binaryChanges,
  entryLine,
  jsonChanges,
  lineChanges,
  parse,
  write,
} from '../support/noble/changes.js';
import { MESSAGE } from '../support/noble/key.js';
import { readManifest } from '../support/noble/manifest.js';
import {
  G,
  H,
  header,
  join,
  KIND,
  numberBytes,
  pointBytes,
  Reader,
  Scalar,
  times,
  toNumber,
} from '../support/noble/notation.js';
import { checkProof, multiplesOf } from '../support/noble/proof.js';
import { openingsOf, Prover, randomScalar } from '../support/noble/prover.js';
import { Tally } from '../support/noble/tally.js';
import { verifyRecord } from '../support/noble/verify.js';
import {
  FROZEN,
  freshRecord,
  independent,
  library,
  missedBy,
  openWithSecrets,
} from '../support/record.js';

const prover = new Prover();

async function expectResults(record, questions) {
  const { election, ballots, results } = await verifyElection(record);
  expect(results).toEqual(questions);
  expect(verifyRecord(record)).toEqual({ id: election.id, ballots, questions });
}

async function expectStopAt(line, lines) {
  expect([await library(write(lines)), await independent(write(lines))]).toEqual([line, line]);
}

describe('a record with every kind of question and line', () => {
  test('verifies as it was frozen', () =>
    expectResults(FROZEN, [
      { totals: [1, 2], blank: 40 },
      { totals: [1, 3, 42], blank: 0 },
      { totals: [20, 292], blank: 0 },
    ]));

  test('verifies as it is written today', async () =>
    expectResults((await freshRecord()).record, [
      { totals: [1, 0], blank: 7 },
      { totals: [0, 8, 7], blank: 0 },
      { totals: [73, 23], blank: 0 },
    ]));
});

describe('a small election', async () => {
  // Two options of which exactly one is chosen, so a ballot has these offsets.
  const [CIPHERTEXTS, SEQUENCE] = [47, 47 + 4 * 33];
  const questions = [{ type: 'single', title: 'Which?', options: ['this', 'that'] }];
  const open = () => openWithSecrets({ questions, voters: 4, minBallots: 2 });

  // Its trustees endorse nothing, so none of their refusals can be for a second list.
  const parties = await open();
  const ballotOf = (voter, plaintexts, options?) =>
    prover.ballot(parties.noble, parties.keys.voters[voter], openingsOf(plaintexts), options);
  const signedBy = (voter, bytes) =>
    prover.signed(parties.noble, parties.keys.voters[voter], bytes);
  const unsigned = (message) => Buffer.from(message.subarray(0, -97));

  const good = [ballotOf(0, [1, 0]), ballotOf(1, [0, 1])];

  const other = await open();
  for (const voter of [0, 1]) await other.box.cast(await other.ballot(voter, [[voter, 1 - voter]]));
  await other.box.audit(
    await (await encryptBallot(other.election, other.voters[2], [[1, 0]])).audit(),
  );
  const { record } = await finishElection(other);

  test.each([
    ['JSON value', jsonChanges, 47],
    ['kind of binary field', binaryChanges, 31],
    ['line', lineChanges, 11],
  ])('is refused at the right line after a change to any %s', async (_, changesOf, step) => {
    expect.soft(await missedBy(library, changesOf(record))).toEqual([]);
    expect(await missedBy(independent, changesOf(record), step)).toEqual([]);
  });

  test('is refused at its key when the manifest is changed together with its id', () => {
    const [first, ...rest] = parse(record);
    const manifest = { ...first.manifest, minBallots: 1 };
    return expectStopAt(2, [
      { ...first, id: readManifest(manifest).id.toString('hex'), manifest },
      ...rest,
    ]);
  });

  /** The closed record of any ballots and audits, as a dishonest organiser would sign it. */
  function closed(messages, { noble, keys, opening } = parties) {
    const entries = messages.map((bytes) =>
      entryLine(noble, bytes[3] === KIND.audit ? 'audit' : 'ballot', bytes),
    );
    const list = entries.reduce(
      (hash, { type, code }) => H(`list/${type}`, [hash, Buffer.from(code, 'hex')]),
      noble.id,
    );
    const ballots = entries.filter(({ type }) => type === 'ballot').length;
    const summary = join(header(KIND.close, noble.id), numberBytes(ballots, 4), list);
    const bytes = prover.signed(noble, keys.organiser, summary).toString('base64');
    return [...opening, ...entries, { type: 'close', ballots, bytes }];
  }

  async function expectAllToStopAt(line, lines, reason) {
    const refusal = await parties.trustees[0].endorse(write(lines)).catch((error) => error);
    expect(refusal).toBeInstanceOf(RecordError);
    expect(refusal).toMatchObject({ line, message: expect.stringMatching(reason) });
    await expectStopAt(line, lines);
  }

  /** After the good ballots, the box refuses each forgery, and everyone else stops at the first. */
  async function expectRefused(forgeries, code, reason, audits = []) {
    const box = await BallotBox.open(parties.election, memoryLog());
    for (const audit of audits) await box.audit(audit);
    const outcomes = await box.castMany([...good, ...forgeries]);
    expect(outcomes.map((outcome) => outcome.code)).toEqual([
      undefined,
      undefined,
      ...forgeries.map(() => code),
    ]);
    expect(box.size).toBe(2);
    await expectAllToStopAt(5 + audits.length, closed([...audits, ...good, ...forgeries]), reason);
  }

  /** The first good ballot, as voter 2's. */
  function copied() {
    const bytes = unsigned(good[0]);
    bytes.set(pointBytes([parties.keys.voters[2].point]), 14);
    return bytes;
  }

  test('refuses a ballot that is copied to another voter', () =>
    expectRefused([signedBy(2, copied())], 'INVALID_PROOF', /proof|prove/));

  test('refuses a rerandomised ballot, though its responses are shifted to fit', () => {
    const bytes = unsigned(ballotOf(2, [1, 0]));
    const shift = randomScalar();
    const zero = prover.encrypt(parties.noble, [{ m: 0n, r: shift }]);
    const first = new Reader(bytes.subarray(CIPHERTEXTS)).points(2);
    bytes.set(pointBytes(first.map((point, i) => point.add(zero[i]))), CIPHERTEXTS);
    // Of the five branches, those of the first option and of the sum are about that ciphertext.
    for (const branch of [0, 1, 4]) {
      const at = bytes.length - 64 * (5 - branch);
      addToScalar(bytes, at + 32, shift * toNumber(bytes.subarray(at, at + 32)));
    }
    return expectRefused([signedBy(2, bytes)], 'INVALID_PROOF', /proof|prove/);
  });

  test('refuses a ballot whose sequence is changed', () => {
    const bytes = unsigned(ballotOf(2, [1, 0])).fill(1, SEQUENCE + 7, SEQUENCE + 8);
    return expectRefused([signedBy(2, bytes)], 'INVALID_PROOF', /proof|prove/);
  });

  test.each([
    ['an overvote', [1, 1]],
    ['a negative vote that pays for a double one', [2, -1]],
  ])('refuses %s, with a simulated proof or with that of a good vote', async (_, plaintexts) => {
    await expectRefused([ballotOf(2, plaintexts)], 'INVALID_PROOF', /proof|prove/);
    const openings = openingsOf(plaintexts);
    const claimed = openings.map(({ r }, place) => ({ m: BigInt(place), r }));
    const lie = prover.ballot(parties.noble, parties.keys.voters[2], openings, { claimed });
    await expectRefused([lie], 'INVALID_PROOF', /proof|prove/);
  });

  function addToScalar(bytes, at, amount) {
    const scalar = bytes.subarray(at).subarray(0, 32);
    scalar.set(Scalar.toBytes(Scalar.create(toNumber(scalar) + amount)));
    return bytes;
  }

  const withResponse = (voter, amount) =>
    addToScalar(unsigned(ballotOf(voter, [1, 0])), -32, amount);

  test.each([
    [
      'two proofs',
      'INVALID_PROOF',
      () => [signedBy(2, withResponse(2, 1n)), signedBy(3, withResponse(3, -1n))],
    ],
    [
      'two claims of one proof',
      'INVALID_PROOF',
      () => [signedBy(2, addToScalar(withResponse(2, 1n), -96, -1n))],
    ],
    [
      'two signatures',
      'INVALID_BALLOT',
      () => [1n, -1n].map((by, i) => addToScalar(ballotOf(2 + i, [1, 0]), -32, by)),
    ],
  ])('refuses errors in %s that cancel in an unweighted batch', (_, code, forge) => {
    const forgeries = forge();
    const read = (judge) => forgeries.map((ballot) => readBallot(parties.noble, ballot, judge));
    expect([holdTogether(read, () => 1n), holdTogether(read)]).toEqual([true, false]);
    return expectRefused(forgeries, code, /proof|prove|signature/);
  });

  test('refuses an audited ballot that is proved afresh', async () => {
    const audit = await (
      await encryptBallot(parties.election, parties.voters[2], [[0, 1]])
    ).audit();
    const reader = new Reader(audit.subarray(SEQUENCE));
    const openings = [0, 1].map(() => ({ m: toNumber(reader.take(4)), r: reader.scalar() }));
    const ballot = prover.ballot(parties.noble, parties.keys.voters[2], openings, { sequence: 1n });
    expect(() => readBallot(parties.noble, ballot)).not.toThrow();
    await expectRefused([ballot], 'DUPLICATE_BALLOT', /was audited/, [audit]);
    await expectAllToStopAt(6, closed([...good, ballot, audit]), /cast already/);
  });

  test("refuses a voter's second ballot", () =>
    expectRefused([ballotOf(0, [0, 1], { sequence: 1n })], 'DUPLICATE_BALLOT', /voted already/));

  test('refuses a closing under the minimum size', async () => {
    const lines = closed([good[0]]);
    const box = await BallotBox.open(parties.election, memoryLog());
    await box.cast(good[0]);
    await fails(() => box.close(parties.organiser), 'WRONG_STATE');
    await fails(() => box.close(Buffer.from(lines[3].bytes, 'base64')), 'WRONG_STATE');
    await expectAllToStopAt(4, lines, /takes 2 ballots/);
  });

  /** Trustee 1's part of the secret key: the sum of the shares that are sealed for it. */
  function secretShare({ noble, opening, keys }) {
    return opening[1].deals.reduce((total, text, at) => {
      const deal = Buffer.from(text, 'base64');
      const shared = times(keys.receiving[0].secret, new Reader(deal.subarray(16)).point());
      const pad = H('pad', [noble.committeeId, at + 1, 1, pointBytes([shared]), 0]);
      return total + (toNumber(unsigned(deal).subarray(-96, -64)) ^ toNumber(pad));
    }, 0n);
  }

  test('counts what the noble prover makes honestly, and refuses a wrong share that is signed', async () => {
    const own = await open();
    const { noble, keys } = own;
    const ballots = [0, 1, 1].map((m, voter) =>
      prover.ballot(noble, keys.voters[voter], openingsOf([m, 1 - m])),
    );
    for (const ballot of ballots) await own.box.cast(ballot);
    const lines = parse((await finishElection(own)).record);
    expect(lines.slice(0, 5)).toEqual(closed(ballots, own).slice(0, 5));

    const tally = new Tally(noble);
    for (const ballot of ballots) tally.addBallot(readBallot(noble, ballot));
    const bases = tally.totals.map(([C1]) => C1);
    const withShare = (secret, shift, totals) => {
      const multiples = bases.map((base) => times(secret, base).add(times(shift, G)));
      const { prefix, points, claims } = multiplesOf(
        tally.request,
        noble.verificationPoints[0],
        bases,
        multiples,
      );
      const proof = prover.prove(
        prefix,
        points,
        claims.map((claim) => ({ ...claim, secrets: [secret] })),
      );
      const bytes = join(
        header(KIND.trustee, noble.committeeId),
        Buffer.of(MESSAGE.share, 1),
        prefix,
        pointBytes(multiples),
        proof,
      );
      const share = prover.signedByTrustee(noble, keys.signing[0], bytes).toString('base64');
      return lines
        .with(6, { type: 'share', trustee: 1, bytes: share })
        .with(-1, { type: 'result', questions: [{ totals, blank: 0 }] });
    };
    const secret = secretShare(own);
    await expectResults(
      write([...closed(ballots, own), ...withShare(secret, 0, [2, 1]).slice(6)]),
      [{ totals: [2, 1], blank: 0 }],
    );
    // Beside trustee 3, trustee 1 has λ = 3/2: but for its proof, this share gives each option 3 more.
    await expectStopAt(7, withShare(secret, -2, [5, 4]));
    await expectStopAt(7, withShare(secret + 1n, 0, [2, 1]));
  });
});

test('the noble checker takes claims with several secrets, and needs each of them', () => {
  const [r, m, key] = [randomScalar(), randomScalar(), times(randomScalar(), G)];
  const points = [times(r, G), times(r, key).add(times(m, G))];
  const equations = [
    { image: points[0], base: G },
    { image: points[1], base: key, plus: 1 },
  ];
  const statement = { prefix: H('test', []), points, claims: [{ equations }] };
  const proofOf = (secrets) => prover.prove(statement.prefix, points, [{ equations, secrets }]);
  expect(proofOf([r, m])).toHaveLength(2 * 33 + 3 * 32);
  checkProof(proofOf([r, m]), statement);
  expect(() => checkProof(proofOf([r + 1n, m]), statement)).toThrow('equation');
  expect(() => checkProof(proofOf([r, m + 1n]), statement)).toThrow('equation');
});
