// Makes proofs, signatures and ballots, for forgeries in tests and as the benchmark's peer. It wipes
// nothing and proves what it is told to.
//
// Knowing the true value m, it commits in every branch to u·base + c·(v − m)·G and responds with
// u + c·w, so it multiplies the bases alone and never an image.
import { randomBytes } from 'node:crypto';
import { ballotPrefix, type Election, electionDigest } from './ballot.js';
import {
  at,
  G,
  header,
  join,
  KIND,
  numberBytes,
  type Point,
  pointBytes,
  Scalar,
  times,
  toNumber,
} from './notation.js';
import { challenge, type Equation, valuesOf } from './proof.js';
import { rulesOf, valuesOfRule } from './rules.js';

/** A claim as its prover sees it. If `value` is not among `values`, every branch is simulated. */
export interface KnownClaim {
  readonly equations: readonly Omit<Equation, 'image'>[];
  readonly values?: readonly bigint[];
  readonly secrets: readonly bigint[];
  readonly value?: bigint;
}

export interface KeyPair {
  readonly secret: bigint;
  readonly point: Point;
}

/** What is in a ciphertext. */
export interface Opening {
  readonly m: bigint;
  readonly r: bigint;
}

export const randomScalar = (): bigint => Scalar.create(toNumber(randomBytes(48)));

/** The pair of a secret as the library stores it: a header, and then the scalar. */
export function keyPairOf(stored: Uint8Array): KeyPair {
  const secret = toNumber(Buffer.from(stored.subarray(14, 46)));
  return { secret, point: times(secret, G) };
}

export const openingsOf = (plaintexts: readonly number[]): Opening[] =>
  plaintexts.map((m) => ({ m: BigInt(m), r: randomScalar() }));

/** The claims of a ballot, and the digits among them. */
function splitByRules(election: Election, openings: readonly Opening[]) {
  const equations = [{ base: G }, { base: election.key }];
  const digits: Opening[] = [];
  const claims: KnownClaim[] = [];
  for (const rule of rulesOf(election.questions)) {
    let [m, r] = [0n, 0n];
    for (const { place, factor } of rule.terms) {
      m += BigInt(factor) * at(openings, place).m;
      r += BigInt(factor) * at(openings, place).r;
    }
    const lists = valuesOfRule(rule);
    for (const values of lists.digits) {
      const digit = {
        m: values.findLast((v) => v <= m - BigInt(rule.from)) ?? 0n,
        r: randomScalar(),
      };
      digits.push(digit);
      claims.push({ equations, values, secrets: [digit.r], value: digit.m });
      [m, r] = [m - digit.m, r - digit.r];
    }
    claims.push({ equations, values: lists.rest, secrets: [r], value: m });
  }
  return { digits, claims };
}

export class Prover {
  readonly #times: (k: bigint, point: Point) => Point;

  constructor(multiply: (k: bigint, point: Point) => Point = times) {
    this.#times = multiply;
  }

  prove(prefix: Uint8Array, points: readonly Point[], claims: readonly KnownClaim[]): Buffer {
    const commitments: Point[] = [];
    const drafts = claims.map((claim) => {
      const { equations, secrets, value = 0n } = claim;
      const values = valuesOf(claim);
      const branches = values.map((v) => {
        const [c, nonces] = [randomScalar(), secrets.map(randomScalar)];
        equations.forEach(({ base, secret = 0, plus }, index) => {
          let commitment = this.#times(at(nonces, secret), base);
          if (plus !== undefined) commitment = commitment.add(this.#times(at(nonces, plus), G));
          if (claim.values && index === equations.length - 1)
            commitment = commitment.add(this.#times(c * (v - value), G));
          commitments.push(commitment);
        });
        return { c, nonces, isTrue: v === value };
      });
      return { secrets, branches };
    });

    const committed = pointBytes(commitments);
    const e = challenge(prefix, pointBytes(points), committed);
    const scalars = drafts.flatMap(({ secrets, branches }) => {
      const missing = branches.reduce((rest, { c }) => rest - c, e);
      return branches.flatMap(({ c: drawn, nonces, isTrue }) => {
        const c = isTrue ? drawn + missing : drawn;
        return [c, ...nonces.map((nonce, i) => nonce + c * at(secrets, i))];
      });
    });
    return join(committed, ...scalars.map((scalar) => Scalar.toBytes(Scalar.create(scalar))));
  }

  sign({ secret, point }: KeyPair, digest: Uint8Array): Buffer {
    return this.prove(digest, [point], [{ equations: [{ base: G }], secrets: [secret] }]);
  }

  /** A ballot or an audit, from all its bytes but the signature. */
  signed(election: Election, signer: KeyPair, bytes: Buffer): Buffer {
    return join(bytes, this.sign(signer, electionDigest(election, bytes)));
  }

  /** C1 and C2 of each opening in turn. */
  encrypt({ key }: Election, openings: readonly Opening[]): Point[] {
    return openings.flatMap(({ m, r }) => [
      this.#times(r, G),
      this.#times(r, key).add(this.#times(m, G)),
    ]);
  }

  /** In an election without budgets or rankings: encrypts `openings`, and proves the rules as if the ciphertexts held `claimed`. */
  ballot(
    election: Election,
    voter: KeyPair,
    openings: readonly Opening[],
    { claimed = openings, sequence = 0n } = {},
  ): Buffer {
    const { digits, claims } = splitByRules(election, claimed);
    const [ciphertexts, digitPoints] = [
      this.encrypt(election, openings),
      this.encrypt(election, digits),
    ];
    const prefix = ballotPrefix(election, voter.point, sequence);
    const bytes = join(
      header(KIND.ballot, election.id),
      pointBytes([voter.point, ...ciphertexts]),
      numberBytes(sequence, 8),
      pointBytes(digitPoints),
      this.prove(prefix, [...ciphertexts, ...digitPoints], claims),
    );
    return this.signed(election, voter, bytes);
  }
}
