// How elections of version 1 differ (docs/formats/record.md), so that one engine finishes and
// verifies those that were stored: their manifest's hash, their closing message and their lines.
//
//   closing   header | number of ballots (4 bytes) | the end of the list's hash chain | signature
import type { LegacyList } from '../board/application.js';
import { hasFields } from '../board/record/lines.js';
import { headerOf } from '../board/submission.js';
import { ByteReader } from '../core/byte-reader.js';
import { bigEndian, concatenateAll, sameBytes } from '../core/bytes.js';
import type { Field } from '../core/framing.js';
import { readHeader } from '../core/header.js';
import { SHA256_BYTES } from '../core/sha256.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { signatureBytes } from '../proofs/sigma/schnorr.js';
import { type Label, Transcript } from '../proofs/transcript.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { digestOf, type Entry } from './entry.js';
import type { Manifest } from './manifest-fields.js';
import type { PointsQuestion } from './points.js';
import type { BallotSpec } from './spec.js';

const COUNT_BYTES = 4;

/** All that a manifest of version 1 holds, and its hash covers. Other fields take their defaults. */
export const VERSION_1_FIELDS = [
  'version',
  'nonce',
  'title',
  'questions',
  'voters',
  'organiser',
  'trustees',
  'threshold',
  'minBallots',
  'replace',
] as const;

export function hashOfVersion1(algebra: PrimeOrderGroup, manifest: Manifest): Bytes {
  const { nonce, title, organiser, threshold, minBallots, replace, trustees, questions, voters } =
    manifest;
  const isCovered =
    voters.length > 0 &&
    voters.every((voter) => Object.keys(voter).length === 2) &&
    questions.every(({ type }) => ['single', 'approval', 'points'].includes(type));
  if (!isCovered)
    throw new BlindsumError('INVALID_ARGUMENT', 'The manifest has what version 1 could not hold.');
  const hash = (label: Label, fields: readonly Field[]): Bytes =>
    Transcript.hash(algebra, label, fields);
  const questionHashes = (questions as PointsQuestion[]).map(
    ({ type, title, min, max, maxPoints, blank, options }) =>
      hash('question', [type, title, min, max, maxPoints, Number(blank), ...options]),
  );
  const rollFields = voters.flatMap(({ credential, weight }) => [credential, weight]);
  return hash('manifest', [
    ...[nonce, title, organiser, threshold, minBallots, Number(replace)],
    hash('trustees', trustees),
    hash('questions', questionHashes),
    hash('voters', rollFields),
  ]);
}

export function legacyListOf(spec: BallotSpec): LegacyList<Entry> {
  const { algebra, id } = spec;
  const header = headerOf(algebra, 'closing message', id);
  const damaged = (): BlindsumError =>
    new BlindsumError(
      'INVALID_MESSAGE',
      'The closing message is cut or damaged, or for another election.',
      'Get it again.',
    );
  return {
    chain: (hash, { isAudit, code }) =>
      Transcript.hash(algebra, isAudit ? 'list/audit' : 'list/ballot', [hash, code]),
    writeSummary: (count, hash) => concatenateAll([header, bigEndian(count, COUNT_BYTES), hash]),
    readClosing(bytes) {
      readHeader(bytes, 'closing message');
      const reader = new ByteReader(bytes, damaged);
      if (!sameBytes(reader.take(header.length), header)) throw damaged();
      const [count, root] = [reader.uint(COUNT_BYTES), reader.take(SHA256_BYTES)];
      const summary = reader.consumed;
      const signature = reader.take(reader.remaining > 0 ? signatureBytes(algebra) : 0);
      reader.end();
      const digest = digestOf(spec, summary);
      const order = new Uint8Array();
      return { summary, signature, digest, size: undefined, count, root, time: 0, order };
    },
  };
}

/** A line of version 1 as today's. The ballots of such a record are those that count. */
export function upgradeLine({ questions }: Manifest, given: object): object {
  const line = given as Record<string, unknown>;
  const is = (type: string, ...fields: string[]): boolean =>
    line.type === type && hasFields(line, fields);
  if (is('key', 'id', 'deals', 'confirmations')) return { ...line, joins: [] };
  if (is('ballot', 'code', 'bytes')) return { ...line, counts: true };
  if (is('audit', 'code', 'bytes')) return { ...line, type: 'ballot', counts: false };
  if (is('close', 'ballots', 'bytes'))
    return { type: 'close', count: line.ballots, bytes: line.bytes };
  if (!is('result', 'questions')) return line;
  const results = Array.isArray(line.questions) ? line.questions : [];
  const totals = questions.flatMap(({ blank }, at) =>
    [results[at]?.totals, blank ? results[at]?.blank : []].flat(),
  );
  return { type: 'result', totals, result: line.questions };
}
