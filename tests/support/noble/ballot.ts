// "ballot" and "audit" in docs/formats/record.md.
import type { Election } from './key.js';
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
} from './notation.js';
import { type Claim, type Judge, readProof, readSigned } from './proof.js';
import { placesOf, rulesOf, valuesOfRule } from './rules.js';

export interface Vote {
  /** The hex of X. */
  readonly voter: string;
  readonly weight: number;
  readonly code: Buffer;
  readonly ciphertexts: readonly Ciphertext[];
}

export const electionDigest = (election: Election, signed: Buffer): Buffer =>
  H('election-message', [election.id, signed]);

export const trackingCode = (election: Election, voter: Buffer, ciphertexts: Buffer): Buffer =>
  H('tracking', [election.id, voter, ciphertexts]);

export const ballotPrefix = (election: Election, voter: Point, sequence: bigint): Buffer =>
  H('ballot', [pointBytes([election.key]), election.id, pointBytes([voter]), sequence]);

/** Reads what ballots and audits have in common, up to the end of the ciphertexts. */
function readVote(election: Election, message: Buffer, kind: number, judge?: Judge) {
  const X = new Reader(message.subarray(14)).point();
  const voter = X.toHex(true);
  const weight = election.manifest.weights.get(voter);
  check(weight !== undefined, 'the voter is not listed');
  const reader = readSigned(message, X, (signed) => electionDigest(election, signed), judge);
  reader.expect(header(kind, election.id), 'header');
  const credential = reader.take(33);
  const ciphertexts = reader.ciphertexts(placesOf(election.manifest.questions));
  const code = trackingCode(election, credential, pointBytes(ciphertexts.flat()));
  return { reader, X, vote: { voter, weight, code, ciphertexts } };
}

export function readBallot(election: Election, message: Buffer, judge?: Judge): Vote {
  const { reader, X, vote } = readVote(election, message, KIND.ballot, judge);
  const sequence = toNumber(reader.take(8));
  check(sequence < 2n ** 53n, 'the sequence is too large');

  const points = vote.ciphertexts.flat();
  const claims: Claim[] = [];
  const claimAbout = ([C1, C2]: Ciphertext, values: bigint[]): void => {
    const equations = [
      { image: C1, base: G },
      { image: C2, base: election.key },
    ];
    claims.push({ equations, values });
  };
  for (const rule of rulesOf(election.manifest.questions)) {
    const { digits, rest } = valuesOfRule(rule);
    const terms = rule.terms.map(({ place, factor }): Ciphertext => {
      const [C1, C2] = at(vote.ciphertexts, place);
      return [times(factor, C1), times(factor, C2)];
    });
    for (const values of digits) {
      const [C1, C2] = at(reader.ciphertexts(1), 0);
      points.push(C1, C2);
      claimAbout([C1, C2], values);
      terms.push([C1.negate(), C2.negate()]);
    }
    claimAbout([sum(terms.map(([C1]) => C1)), sum(terms.map(([, C2]) => C2))], rest);
  }
  readProof(reader, { prefix: ballotPrefix(election, X, sequence), points, claims }, judge);
  reader.end();
  return vote;
}

export function readAudit(election: Election, message: Buffer): Vote {
  const { reader, vote } = readVote(election, message, KIND.audit);
  for (const [C1, C2] of vote.ciphertexts) {
    const m = reader.take(4).readInt32BE();
    const r = reader.scalar();
    check(
      C1.equals(times(r, G)) && C2.equals(times(r, election.key).add(times(m, G))),
      'an audit does not open its ciphertext',
    );
  }
  reader.end();
  return vote;
}
