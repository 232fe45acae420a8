// "close", "share" and "result" in docs/formats/record.md: from the list of ballots to the totals.
import { electionDigest, type Vote } from './ballot.js';
import { fields, list, whole } from './json.js';
import { type Election, MESSAGE, readTrusteeMessage } from './key.js';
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
  repeat,
  Scalar,
  sum,
  times,
  ZERO,
} from './notation.js';
import { checkProof, multiplesOf, readSigned } from './proof.js';
import { placesOf } from './rules.js';

export interface QuestionResult {
  readonly totals: number[];
  readonly blank: number;
}

export class Tally {
  readonly election: Election;
  listHash: Buffer;
  totals: Ciphertext[];
  readonly #codes = new Set<string>();
  readonly #voted = new Set<string>();
  readonly #audits = new Map<string, number>();
  /** D1…Dn of each trustee. */
  readonly #shares = new Map<number, Point[]>();

  constructor(election: Election) {
    this.election = election;
    this.listHash = election.id;
    this.totals = repeat(placesOf(election.manifest.questions), () => [ZERO, ZERO]);
  }

  get ballots(): number {
    return this.#voted.size;
  }

  get request(): Buffer {
    const totals = pointBytes(this.totals.flat());
    return H('decryption-share', [this.election.transcript, this.listHash, totals]);
  }

  #list(label: string, code: Buffer): void {
    check(!this.#codes.has(code.toString('hex')), 'another line has this code');
    this.#codes.add(code.toString('hex'));
    this.listHash = H(label, [this.listHash, code]);
  }

  addBallot({ voter, weight, code, ciphertexts }: Vote): void {
    this.#list('list/ballot', code);
    check(!this.#voted.has(voter), 'the voter has another ballot');
    this.#voted.add(voter);
    this.totals = this.totals.map(([T1, T2], place) => {
      const [C1, C2] = at(ciphertexts, place);
      return [T1.add(times(weight, C1)), T2.add(times(weight, C2))];
    });
  }

  addAudit({ voter, code }: Vote): void {
    this.#list('list/audit', code);
    const audits = (this.#audits.get(voter) ?? 0) + 1;
    check(audits <= 1000, 'the voter has too many audits');
    this.#audits.set(voter, audits);
  }

  close(message: Buffer): void {
    const { election } = this;
    const { organiser, minBallots } = election.manifest;
    const reader = readSigned(message, organiser, (signed) => electionDigest(election, signed));
    reader.expect(header(KIND.close, election.id), 'header');
    check(reader.take(4).readUInt32BE() === this.ballots, 'wrong number of ballots');
    reader.expect(this.listHash, 'list hash');
    reader.end();
    check(this.ballots >= minBallots, 'too few ballots');
  }

  addShare(trustee: number, message: Buffer): void {
    check(trustee > Math.max(0, ...this.#shares.keys()), 'the trustees do not rise');
    const { election, request } = this;
    const reader = readTrusteeMessage(election, message, MESSAGE.share, trustee);
    reader.expect(request, 'request');
    const bases = this.totals.map(([C1]) => C1);
    const multiples = reader.points(bases.length);
    const key = at(election.verificationPoints, trustee - 1);
    checkProof(reader.rest(), multiplesOf(request, key, bases, multiples));
    this.#shares.set(trustee, multiples);
  }

  /** m·G for each total. */
  #unmask(): Point[] {
    const { threshold } = this.election.manifest;
    check(this.#shares.size >= threshold, 'too few shares');
    const quorum = [...this.#shares].slice(0, threshold);
    const lagrange = (j: number): bigint =>
      quorum
        .filter(([k]) => k !== j)
        .map(([k]) => Scalar.div(BigInt(k), Scalar.create(BigInt(k - j))))
        .reduce((a, b) => Scalar.mul(a, b), 1n);
    return this.totals.map(([, C2], place) =>
      C2.subtract(sum(quorum.map(([j, multiples]) => times(lagrange(j), at(multiples, place))))),
    );
  }

  readResult(value: unknown): QuestionResult[] {
    const { questions } = this.election.manifest;
    const points = this.#unmask();
    const readTotal = (total: unknown): number => {
      const m = whole(total, 0);
      check(points.shift()?.equals(times(m, G)), 'a total is not what the shares decrypt to');
      return m;
    };
    return list(value, questions.length, questions.length).map((result, index) => {
      const { options, blank } = at(questions, index);
      const json = fields(result, 'totals', 'blank');
      const totals = list(json.totals, options.length, options.length).map(readTotal);
      return { totals, blank: blank ? readTotal(json.blank) : whole(json.blank, 0, 0) };
    });
  }
}
