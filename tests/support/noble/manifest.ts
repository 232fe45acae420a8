// "manifest" in docs/formats/record.md.
import { fields, flag, list, text, whole } from './json.js';
import { at, check, fromBase64, H, header, KIND, type Point, Reader } from './notation.js';

export interface Question {
  readonly options: readonly string[];
  readonly min: number;
  readonly max: number;
  readonly maxPoints: number;
  readonly blank: boolean;
}

export interface Manifest {
  readonly id: Buffer;
  readonly questions: readonly Question[];
  /** By the hex of the voter's point. */
  readonly weights: ReadonlyMap<string, number>;
  readonly organiser: Point;
  readonly trustees: readonly { readonly bytes: Buffer; readonly signer: Point }[];
  readonly threshold: number;
  readonly minBallots: number;
}

const distinct = (items: readonly string[]): boolean => new Set(items).size === items.length;

/** The points of a credential or an identity. */
function readKeySet(value: unknown, kind: number, count: number): Point[] {
  const reader = new Reader(fromBase64(value));
  const head = reader.take(14);
  const points = reader.points(count);
  reader.end();
  check(!points.some((point) => point.is0()), 'a key is the identity point');
  const encoded = points.map((point) => point.toBytes(true));
  check(head.equals(header(kind, H('key-set', encoded))), 'wrong header of a key');
  return points;
}

const readCredential = (value: unknown): Point => at(readKeySet(value, KIND.credential, 1), 0);

function readQuestion(value: unknown): Question & { readonly hash: Buffer } {
  const json = fields(value, 'type', 'title', 'options', 'min', 'max', 'maxPoints', 'blank');
  const type = text(json.type);
  const options = list(json.options, 1).map(text);
  const max = whole(json.max, 1);
  const maxPoints = whole(json.maxPoints, 1);
  const min = whole(json.min, 0, Math.min(max, options.length * maxPoints));
  const blank = flag(json.blank);
  check(distinct(options), 'an option is listed twice');
  check(
    type === 'points' ||
      (type === 'approval' && maxPoints === 1) ||
      (type === 'single' && maxPoints === 1 && min === 1 && max === 1),
    'the numbers of a question do not fit its type',
  );
  const hash = H('question', [type, text(json.title), min, max, maxPoints, blank, ...options]);
  return { options, min, max, maxPoints, blank, hash };
}

export function readManifest(value: unknown): Manifest {
  const json = fields(
    value,
    ...(['version', 'nonce', 'title', 'questions', 'voters', 'organiser'] as const),
    ...(['trustees', 'threshold', 'minBallots', 'replace'] as const),
  );
  whole(json.version, 1, 1);
  const questions = list(json.questions, 1).map(readQuestion);

  const voters = list(json.voters, 1).map((voter) => {
    const { credential, weight } = fields(voter, 'credential', 'weight');
    return { credential: text(credential), weight: whole(weight, 1) };
  });
  const weights = new Map(voters.map((v) => [readCredential(v.credential).toHex(true), v.weight]));
  check(weights.size === voters.length, 'a voter is listed twice');

  const identities = list(json.trustees, 1, 255).map(text);
  const keys = identities.map((identity) => readKeySet(identity, KIND.identity, 2));
  check(distinct(keys.flat().map((key) => key.toHex(true))), 'trustees share a point');
  const trustees = identities.map((identity, i) => ({
    bytes: fromBase64(identity),
    signer: at(at(keys, i), 0),
  }));

  const organiser = readCredential(json.organiser);
  const threshold = whole(json.threshold, 1, trustees.length);
  const minBallots = whole(json.minBallots, 1, voters.length);
  const questionHashes = questions.map(({ hash }) => hash);
  const roll = voters.flatMap(({ credential, weight }) => [credential, weight]);
  const id = H('manifest', [
    ...[json.nonce, json.title, json.organiser].map(text),
    ...[threshold, minBallots, flag(json.replace)],
    ...[H('trustees', identities), H('questions', questionHashes), H('voters', roll)],
  ]);
  return { id, questions, weights, organiser, trustees, threshold, minBallots };
}
