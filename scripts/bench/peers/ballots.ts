// The same ballots on @noble/curves, by the prover and the verifier of the tests.
import { checkBallot, type Election, readBallot } from '../../../tests/support/noble/ballot.js';
import { holdTogether } from '../../../tests/support/noble/batch.js';
import { readKey } from '../../../tests/support/noble/key.js';
import { at, G, type Point, Scalar, times } from '../../../tests/support/noble/notation.js';
import type { Judge } from '../../../tests/support/noble/proof.js';
import { keyPairOf, openingsOf, Prover } from '../../../tests/support/noble/prover.js';
import { readQuestion } from '../../../tests/support/noble/questions.js';
import { readTerms } from '../../../tests/support/noble/terms.js';
import { answerOf, boxWith, type Parties } from '../election.js';
import { checked, type Entrant, entrant, expectSame, repeat } from '../timing.js';

const WINDOW_BITS = 8;
/** About as many as one of our own batches holds. */
const BATCH = 100;

/** With tables for both the generator and the key, as ours has. */
function electionOf({ election }: Parties): Election {
  const json = election.toJSON();
  const { voters: _, ...terms } = json.manifest;
  const { id, key } = readKey(readTerms(terms).terms, json);
  for (const base of [G, key]) base.precompute(WINDOW_BITS, false);
  return { id, key, questions: terms.questions.map((question) => readQuestion(question, 0)) };
}

/** noble's multiplication for secrets. It refuses 0, for which this does the same work on 1. */
function timesSecret(k: bigint, point: Point): Point {
  const scalar = Scalar.create(k);
  const product = point.multiply(scalar || 1n);
  return scalar ? product : times(0, point);
}

export function nobleBallots(parties: Parties, ballots: Uint8Array[]): Record<string, Entrant> {
  const election = electionOf(parties);
  const voters = parties.voters.slice(0, 21).map((voter) => keyPairOf(voter.toBytes()));
  const making = (prover: Prover): Entrant =>
    checked(
      repeat(voters.length),
      (voter) => prover.ballot(election, at(voters, voter), openingsOf(answerOf(voter))),
      (ballot) => boxWith(parties, [ballot]),
    );
  const batch = ballots.slice(0, BATCH).map((ballot) => Buffer.from(ballot));
  const verify = (ballot: Buffer, judge?: Judge): unknown =>
    checkBallot(election, readBallot(election, ballot, judge), undefined, judge);
  const together = (): boolean =>
    holdTogether((judge) => batch.map((ballot) => verify(ballot, judge)));
  return {
    nobleMake: making(new Prover(timesSecret)),
    nobleMakeUnsafe: making(new Prover()),
    nobleEach: entrant(batch.slice(0, 21), (ballot) => verify(ballot)),
    nobleBatch: entrant(repeat(3), () => expectSame(together(), true), BATCH),
  };
}
