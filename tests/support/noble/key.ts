// "key" in docs/formats/record.md: the trustees' messages, and the election that they define.
import { list } from './json.js';
import type { Manifest } from './manifest.js';
import {
  at,
  check,
  fromBase64,
  H,
  header,
  KIND,
  type Point,
  pointBytes,
  type Reader,
  repeat,
  sum,
  times,
} from './notation.js';
import { knows, readProof, readSigned } from './proof.js';

export const MESSAGE = { deal: 1, confirmation: 2, share: 4 };

export interface Committee {
  readonly manifest: Manifest;
  readonly committeeId: Buffer;
}

export interface Election extends Committee {
  readonly id: Buffer;
  readonly transcript: Buffer;
  /** P. */
  readonly key: Point;
  /** V1…Vn. */
  readonly verificationPoints: readonly Point[];
}

export const trusteeDigest = ({ committeeId }: Committee, signed: Buffer): Buffer =>
  H('trustee-message', [committeeId, signed]);

/** Checks a trustee message's frame, and returns a reader of its body. */
export function readTrusteeMessage(
  committee: Committee,
  message: Buffer,
  type: number,
  sender: number,
): Reader {
  const { signer } = at(committee.manifest.trustees, sender - 1);
  const reader = readSigned(message, signer, (signed) => trusteeDigest(committee, signed));
  reader.expect(header(KIND.trustee, committee.committeeId), 'header');
  reader.expect(Uint8Array.of(type, sender), 'type or sender');
  return reader;
}

/** Returns A0…A(t−1). */
function readDeal(committee: Committee, deal: Buffer, sender: number): Point[] {
  const { threshold, trustees } = committee.manifest;
  const reader = readTrusteeMessage(committee, deal, MESSAGE.deal, sender);
  const points = reader.points(1 + threshold);
  check(!points.some((point) => point.is0()), 'a point of a deal is the identity');
  const prefix = H('deal', [committee.committeeId, sender]);
  readProof(reader, { prefix, points, claims: points.slice(0, 2).map(knows) });
  reader.take(32 * trustees.length);
  reader.end();
  return points.slice(1);
}

export function readKey(
  manifest: Manifest,
  line: { readonly deals: unknown; readonly confirmations: unknown },
): Election {
  const { threshold, trustees } = manifest;
  const n = trustees.length;
  const identities = trustees.map(({ bytes }) => bytes);
  const committeeId = H('committee', [1, threshold, manifest.id, ...identities]);
  const committee = { manifest, committeeId };

  const deals = list(line.deals, n, n).map(fromBase64);
  const dealt = deals.map((deal, i) => readDeal(committee, deal, i + 1));
  const transcript = H('transcript', [committeeId, ...deals]);
  list(line.confirmations, n, n).forEach((message, i) => {
    const reader = readTrusteeMessage(committee, fromBase64(message), MESSAGE.confirmation, i + 1);
    reader.expect(transcript, 'transcript');
    reader.end();
  });

  const joint = repeat(threshold, (k) => sum(dealt.map((points) => at(points, k))));
  check(!at(joint, 0).is0(), 'the key is the identity');
  const key = at(joint, 0).precompute(4);
  const verificationPoints = repeat(n, (i) =>
    sum(joint.map((point, k) => times(BigInt(i + 1) ** BigInt(k), point))),
  );
  const id = H('election', [manifest.id, transcript, pointBytes([key])]);
  return { ...committee, id, transcript, key, verificationPoints };
}
