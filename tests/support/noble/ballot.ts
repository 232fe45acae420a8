// "Ballots" and "Audits" in docs/formats/election.md.
import {
  at,
  type Ciphertext,
  check,
  G,
  H,
  header,
  KIND,
  type Point,
  pointBytes,
  Reader,
  sum,
  times,
  toNumber,
  ZERO,
} from './notation.js';
import { type Claim, type Judge, knows, readProof, readSigned } from './proof.js';
import type { Question } from './questions.js';
import { placesOf, rulesOf, valuesOfRule } from './rules.js';

export interface Election {
  /** The key id. */
  readonly id: Buffer;
  readonly key: Point;
  readonly questions: readonly Question[];
}

/** A ballot of the right length, whose signature holds. */
export interface Ballot {
  readonly sender: Point;
  readonly code: Buffer;
  readonly sequence: bigint;
  readonly ciphertexts: Buffer;
  /** The digits and the proof. */
  readonly proof: Buffer;
}

export const electionDigest = ({ id }: { id: Buffer }, signed: Buffer): Buffer =>
  H('election-message', [id, signed]);

export const ballotPrefix = (election: Election, voter: Point, sequence: bigint): Buffer =>
  H('ballot', [pointBytes([election.key]), election.id, pointBytes([voter]), sequence]);

/** The tracking code of a ballot or an audit. */
export function trackingCode({ id, questions }: Election, message: Buffer): Buffer {
  const ciphertexts = message.subarray(47, 47 + 66 * placesOf(questions));
  return H('tracking', [id, message.subarray(14, 47), ciphertexts]);
}

/** Reads what ballots and audits have in common, up to the end of the ciphertexts. */
function readFront(election: Election, message: Buffer, kind: number, judge?: Judge) {
  const sender = new Reader(message.subarray(14)).point();
  const reader = readSigned(message, sender, (signed) => electionDigest(election, signed), judge);
  reader.expect(header(kind, election.id), 'header');
  reader.take(33);
  const ciphertexts = reader.take(66 * placesOf(election.questions));
  return { reader, sender, ciphertexts, code: trackingCode(election, message) };
}

function proofLength({ questions }: Election): number {
  const rules = rulesOf(questions);
  const lists = rules.filter(({ isFree }) => !isFree).map(valuesOfRule);
  const digits = lists.flatMap((list) => list.digits);
  const branches = digits.flat().length + lists.flatMap((list) => list.rest).length;
  return 66 * digits.length + 130 * branches + 97 * (rules.length - lists.length);
}

export function readBallot(election: Election, message: Buffer, judge?: Judge): Ballot {
  const { reader, ...front } = readFront(election, message, KIND.ballot, judge);
  const sequence = toNumber(reader.take(8));
  check(sequence < 2n ** 53n, 'the sequence is too large');
  const proof = reader.take(proofLength(election));
  reader.end();
  return { ...front, sequence, proof };
}

/** Throws unless the ballot's proof holds, and gives its ciphertexts. */
export function checkBallot(
  election: Election,
  ballot: Ballot,
  budget: number | undefined,
  judge?: Judge,
): Ciphertext[] {
  const ciphertexts = new Reader(ballot.ciphertexts).ciphertexts(placesOf(election.questions));
  const B: Ciphertext[] = budget === undefined ? [] : [[ZERO, times(budget, G)]];
  const places = [...ciphertexts, ...B];
  const reader = new Reader(ballot.proof);
  const points = places.flat();
  const claims: Claim[] = [];
  const claimAbout = ([C1, C2]: Ciphertext, values: bigint[]): void => {
    const equations = [
      { image: C1, base: G },
      { image: C2, base: election.key },
    ];
    claims.push({ equations, values });
  };
  for (const rule of rulesOf(election.questions)) {
    const { digits, rest } = valuesOfRule(rule);
    const terms = rule.terms.map(({ place, factor }): Ciphertext => {
      const [C1, C2] = at(places, place);
      return [times(factor, C1), times(factor, C2)];
    });
    if (rule.isFree) {
      claims.push(knows(at(terms, 0)[0]));
      continue;
    }
    for (const values of digits) {
      const [C1, C2] = at(reader.ciphertexts(1), 0);
      points.push(C1, C2);
      claimAbout([C1, C2], values);
      terms.push([C1.negate(), C2.negate()]);
    }
    claimAbout([sum(terms.map(([C1]) => C1)), sum(terms.map(([, C2]) => C2))], rest);
  }
  const prefix = ballotPrefix(election, ballot.sender, ballot.sequence);
  readProof(reader, { prefix, points, claims }, judge);
  return ciphertexts;
}

/** An audit in a record, which only version 1 has. */
export function checkAudit(election: Election, message: Buffer): { sender: Point; code: Buffer } {
  const { reader, ciphertexts, ...front } = readFront(election, message, KIND.audit);
  for (const [C1, C2] of new Reader(ciphertexts).ciphertexts(placesOf(election.questions))) {
    const m = reader.take(4).readInt32BE();
    const r = reader.scalar();
    check(
      C1.equals(times(r, G)) && C2.equals(times(r, election.key).add(times(m, G))),
      'an audit does not open its ciphertext',
    );
  }
  reader.end();
  return front;
}
