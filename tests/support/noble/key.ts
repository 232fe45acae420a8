// "key" in docs/formats/record.md: the trustees' messages, and the key that they make.
import { list } from './json.js';
import {
  areDistinct,
  at,
  check,
  fromBase64,
  H,
  header,
  KIND,
  type Point,
  pointBytes,
  Reader,
  readKeySet,
  repeat,
  Scalar,
  sum,
  times,
} from './notation.js';
import { isSignedBy, Notice } from './notice.js';
import { knows, readProof } from './proof.js';
import { remember } from './remember.js';
import type { Terms } from './terms.js';

export const MESSAGE = {
  deal: 1,
  confirmation: 2,
  share: 4,
  endorsement: 5,
  release: 6,
  offer: 7,
  turn: 8,
};

export interface Committee {
  readonly terms: Terms;
  readonly committeeId: Buffer;
  /** X of each trustee. */
  readonly signers: readonly Point[];
}

export interface Key extends Committee {
  /** The key id. */
  readonly id: Buffer;
  readonly transcript: Buffer;
  /** P. */
  readonly key: Point;
  /** V1…Vn. */
  readonly verificationPoints: readonly Point[];
}

export const trusteeDigest = ({ committeeId }: Committee, signed: Buffer): Buffer =>
  H('trustee-message', [committeeId, signed]);

export const senderOf = (message: Buffer): number => message[15] ?? 0;

/** Checks a trustee message's frame, and returns a reader of its body. */
export function readTrusteeMessage(
  committee: Committee,
  message: Buffer,
  type: number,
  sender = senderOf(message),
): Reader {
  const signed = message.subarray(0, -97);
  const reader = new Reader(signed);
  reader.expect(header(KIND.trustee, committee.committeeId), 'header');
  reader.expect(Uint8Array.of(type, sender), 'type or sender');
  const digest = trusteeDigest(committee, signed);
  const signer = committee.signers[sender - 1];
  check(isSignedBy(signer, digest, message.subarray(-97)), "wrong signature of a trustee's");
  return reader;
}

/** λ of trustee j, within a quorum. */
export const lagrange = (j: number, quorum: readonly number[]): bigint =>
  quorum
    .filter((k) => k !== j)
    .map((k) => Scalar.div(BigInt(k), Scalar.create(BigInt(k - j))))
    .reduce((a, b) => Scalar.mul(a, b), 1n);

export function readCommittee(terms: Terms, joins: unknown): Committee {
  const notices = list(joins, 0).map((join) => new Notice(terms.id, fromBase64(join), 'join'));
  const identities = terms.seats.map((seat, i) => {
    if (Buffer.isBuffer(seat)) return seat;
    const join = notices.shift();
    check(join, 'an invitation lacks its join');
    check(join.isFrom(seat) && join.number() === i + 1, 'a join is for another seat');
    return join.bytes();
  });
  check(notices.length === 0, 'a join is for no invitation');
  const points = identities.map((identity) => readKeySet(identity, KIND.identity, 2));
  check(areDistinct(points.flat().map((point) => point.toHex(true))), 'trustees share a point');
  const committeeId = H('committee', [1, terms.threshold, terms.id, ...identities]);
  return { terms, committeeId, signers: points.map((pair) => at(pair, 0)) };
}

/** Returns A0…A(t−1). */
function readDeal(committee: Committee, deal: Buffer, sender: number): Point[] {
  const { threshold, seats } = committee.terms;
  const reader = readTrusteeMessage(committee, deal, MESSAGE.deal, sender);
  const points = reader.points(1 + threshold);
  check(!points.some((point) => point.is0()), 'a point of a deal is the identity');
  const prefix = H('deal', [committee.committeeId, sender]);
  readProof(reader, { prefix, points, claims: points.slice(0, 2).map(knows) });
  reader.take(32 * seats.length);
  reader.end();
  return points.slice(1);
}

export const verificationPointsOf = (commitments: readonly Point[], n: number): Point[] =>
  repeat(n, (i) => sum(commitments.map((point, k) => times(BigInt(i + 1) ** BigInt(k), point))));

type KeyLine = Readonly<Record<'joins' | 'deals' | 'confirmations', unknown>>;

function keyOf(terms: Terms, line: KeyLine): Key {
  const committee = readCommittee(terms, line.joins);
  const n = terms.seats.length;
  const deals = list(line.deals, n, n).map(fromBase64);
  const dealt = deals.map((deal, i) =>
    remember(['deal', committee.committeeId, deal, i], () => readDeal(committee, deal, i + 1)),
  );
  const transcript = H('transcript', [committee.committeeId, ...deals]);
  list(line.confirmations, n, n).forEach((message, i) => {
    const reader = readTrusteeMessage(committee, fromBase64(message), MESSAGE.confirmation, i + 1);
    reader.expect(transcript, 'transcript');
    reader.end();
  });

  const joint = repeat(terms.threshold, (k) => sum(dealt.map((points) => at(points, k))));
  check(!at(joint, 0).is0(), 'the key is the identity');
  const key = at(joint, 0).precompute(4);
  const verificationPoints = verificationPointsOf(joint, n);
  const id = H('election', [terms.id, transcript, pointBytes([key])]);
  return { ...committee, id, transcript, key, verificationPoints };
}

export function readKey(terms: Terms, line: KeyLine): Key {
  const messages = JSON.stringify([line.joins, line.deals, line.confirmations]);
  return remember(['key', terms.id, messages], () => keyOf(terms, line));
}
