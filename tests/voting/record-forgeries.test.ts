// Ballots and shares that are forged with the tests' own prover, against a box and both verifiers.
import { send } from 'blindsum/board';
import { describe, expect, test } from 'vitest';
import { openOnBoard } from '../support/board.js';
import { cheatsIn, keysOf } from '../support/forgery.js';
import { fails } from '../support/helpers.js';
import { checkBallot, readBallot } from '../support/noble/ballot.js';
import { holdTogether } from '../support/noble/batch.js';
import { write } from '../support/noble/changes.js';
import { plus } from '../support/noble/joint.js';
import { MESSAGE } from '../support/noble/key.js';
import { G, pointBytes, Reader, Scalar, times, toNumber } from '../support/noble/notation.js';
import { multiplesOf } from '../support/noble/proof.js';
import { openingsOf, Prover, randomScalar } from '../support/noble/prover.js';
import { Shares } from '../support/noble/shares.js';
import { bothOutcomesOf, independent, library } from '../support/record.js';

// Two options of which exactly one is chosen, so a ballot has these offsets.
const [CIPHERTEXTS, SEQUENCE] = [47, 47 + 4 * 33];
/** The line of the first ballot after the good ones. */
const THIRD_BALLOT = 6;

const prover = new Prover();
const parties = await openOnBoard({ voters: 4, minBallots: 2, trustees: 2 });
const cheats = await cheatsIn(parties);
const { election, forger } = cheats;
const voters = parties.voters.map(keysOf);

const ballotOf = (voter, plaintexts, options?) =>
  prover.ballot(election, voters[voter], openingsOf(plaintexts), options);
const signedBy = (voter, bytes) => prover.signed(election, voters[voter], bytes);
const unsigned = (message) => Buffer.from(message.subarray(0, -97));
const ciphertextsOf = (ballot, judge?) =>
  checkBallot(election, readBallot(election, ballot, judge), undefined, judge);
const verdictsOn = async (record) => [await library(record), await independent(record)];

const good = [ballotOf(0, [1, 0]), ballotOf(1, [1, 0])];
const totals = [0, 1].map((place) => good.map((one) => ciphertextsOf(one)[place]).reduce(plus));

/**
 * The whole record of the good ballots and some void ones, all of it made by the prover. `bend` may
 * change the secret and the multiples of trustee 1.
 */
function recordOf(voided, numbers = [2, 0], bend = (secret) => [secret, 0]) {
  const list = [...good, ...voided];
  const hash = cheats.hashOf(list, ...voided.map((_, at) => good.length + at));
  const { request } = new Shares(election, hash, totals);
  const endorsements = [1, 2].map((one) => forger.trusteeMessage(one, MESSAGE.endorsement, hash));
  const shares = [1, 2].map((trustee) => {
    const own = cheats.secretShareOf(trustee);
    const [secret, shift] = trustee === 1 ? bend(own) : [own, 0];
    const bases = totals.map(([C1]) => C1);
    const multiples = bases.map((base) => times(secret, base).add(times(shift, G)));
    const key = election.verificationPoints[trustee - 1];
    const { points, claims } = multiplesOf(request, key, bases, multiples);
    const known = claims.map((claim) => ({ ...claim, secrets: [secret] }));
    const body = [request, pointBytes(multiples), prover.prove(request, points, known)];
    const share = forger.trusteeMessage(trustee, MESSAGE.share, ...body);
    const bytes = cheats.release(trustee, share, endorsements).toString('base64');
    return { type: 'share', trustee, bytes };
  });
  const result = { type: 'result', totals: numbers, result: [{ totals: numbers, blank: 0 }] };
  return cheats.closed(list) + write([...shares, result]);
}

/** The board refuses each forgery, and in a list that has them anyway they count for nothing. */
async function expectVoid(forgeries) {
  await Promise.all(forgeries.map((one) => fails(send(parties.board, one), 'INVALID_PROOF')));
  const [ours, theirs] = await bothOutcomesOf(recordOf(forgeries));
  expect(theirs).toEqual(ours);
  expect(ours).toMatchObject({ counted: 2, voided: forgeries.length });
}

function addToScalar(bytes, at, amount) {
  const scalar = bytes.subarray(at).subarray(0, 32);
  scalar.set(Scalar.toBytes(Scalar.create(toNumber(scalar) + amount)));
  return bytes;
}

describe('a ballot is void', () => {
  test('if it is copied from another voter', () => {
    const bytes = unsigned(good[0]);
    bytes.set(pointBytes([voters[2].point]), 14);
    return expectVoid([signedBy(2, bytes)]);
  });

  test('if it is rerandomised, though its responses are shifted to fit', () => {
    const bytes = unsigned(ballotOf(2, [1, 0]));
    const shift = randomScalar();
    const zero = prover.encrypt(election, [{ m: 0n, r: shift }]);
    const first = new Reader(bytes.subarray(CIPHERTEXTS)).points(2);
    bytes.set(pointBytes(first.map((point, i) => point.add(zero[i]))), CIPHERTEXTS);
    // Of the five branches, those of the first option and of the sum are about that ciphertext.
    for (const branch of [0, 1, 4]) {
      const at = bytes.length - 64 * (5 - branch);
      addToScalar(bytes, at + 32, shift * toNumber(bytes.subarray(at, at + 32)));
    }
    return expectVoid([signedBy(2, bytes)]);
  });

  test('if its proof is for another sequence number', () => {
    const bytes = unsigned(ballotOf(2, [1, 0], { sequence: 1n })).fill(0, SEQUENCE, SEQUENCE + 8);
    return expectVoid([signedBy(2, bytes)]);
  });

  test('if it has a point past the prime, or a scalar past q', () => {
    const point = unsigned(ballotOf(2, [1, 0])).fill(0xff, CIPHERTEXTS + 1, CIPHERTEXTS + 33);
    const scalar = unsigned(ballotOf(3, [1, 0]));
    scalar.subarray(-32).fill(0xff);
    return expectVoid([signedBy(2, point), signedBy(3, scalar)]);
  });

  test.each([
    ['an overvote', [1, 1]],
    ['a negative vote that pays for a double one', [2, -1]],
  ])('if it is %s, with a simulated proof or with that of a good vote', (_, plaintexts) => {
    const openings = openingsOf(plaintexts);
    const claimed = openings.map(({ r }, place) => ({ m: BigInt(place), r }));
    const lie = prover.ballot(election, voters[3], openings, { claimed });
    return expectVoid([ballotOf(2, plaintexts), lie]);
  });
});

describe('errors that cancel in an unweighted batch are found', () => {
  const withResponse = (voter, amount) =>
    addToScalar(unsigned(ballotOf(voter, [1, 0])), -32, amount);
  const expectToCancel = (forgeries) => {
    const read = (judge) => forgeries.map((ballot) => ciphertextsOf(ballot, judge));
    expect([holdTogether(read, () => 1n), holdTogether(read)]).toEqual([true, false]);
    return forgeries;
  };

  test('in two proofs', () =>
    expectVoid(
      expectToCancel([signedBy(2, withResponse(2, 1n)), signedBy(3, withResponse(3, -1n))]),
    ));

  test('in two claims of one proof', () =>
    expectVoid(expectToCancel([signedBy(2, addToScalar(withResponse(2, 1n), -96, -1n))])));

  test('in two signatures', async () => {
    const forgeries = [1n, -1n].map((by, i) => addToScalar(ballotOf(2 + i, [1, 0]), -32, by));
    expectToCancel(forgeries);
    await Promise.all(forgeries.map((one) => fails(send(parties.board, one), 'INVALID_BALLOT')));
    expect(await verdictsOn(recordOf(forgeries))).toEqual([THIRD_BALLOT, THIRD_BALLOT]);
  });
});

test("a voter's second ballot is refused where none may be replaced", async () => {
  const record = recordOf([ballotOf(0, [0, 1], { sequence: 1n })]);
  expect(await verdictsOn(record)).toEqual([THIRD_BALLOT, THIRD_BALLOT]);
});

test('a good ballot cannot be passed off as void', async () => {
  const firstShare = THIRD_BALLOT + 2;
  expect(await verdictsOn(recordOf([ballotOf(2, [0, 1])]))).toEqual([firstShare, firstShare]);
});

test('void ballots do not make up the minimum', async () => {
  const record = cheats.closed([good[0], ballotOf(2, [1, 1])]);
  expect(await verdictsOn(record)).toEqual([6, 6]);
});

test('a wrong share is refused though it is signed, and the totals fit it', async () => {
  expect(await verdictsOn(recordOf([]))).toEqual(['accepted', 'accepted']);
  // Beside trustee 2, trustee 1 has λ = 2: but for its proof, this share gives each option 4 more.
  expect(await verdictsOn(recordOf([], [6, 4], (secret) => [secret, -2]))).toEqual([7, 7]);
  expect(await verdictsOn(recordOf([], [2, 0], (secret) => [secret + 1n, 0]))).toEqual([7, 7]);
});
