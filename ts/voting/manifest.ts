// What an election is about, who votes and who counts. It is fixed before the key is made.
import { GROUP } from '../board/credential.js';
import { asText } from '../board/fields.js';
import { newNonce } from '../board/submission.js';
import type { Field } from '../core/framing.js';
import type { KeySource } from '../core/key-source.js';
import { toHex, toText } from '../core/text.js';
import { SCHEME } from '../group/module.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import { type Label, Transcript } from '../proofs/transcript.js';
import {
  asCount,
  asFlag,
  asList,
  type Bytes,
  checkOptions,
  copyFields,
  wrongType,
} from '../runtime/arguments.js';
import { BlindsumError, invalid, type Path, phrase } from '../runtime/errors.js';
import { Committee, type Setup } from '../threshold/committee.js';
import { MAX_OPTIONS, type Question, type QuestionInput, readQuestion } from './question.js';
import { MAX_VOTERS, type Roll, readOrganiser, readVoters } from './roll.js';

/** An election's description: plain data that goes through JSON unchanged, with keys in base64. */
export interface Manifest {
  /** The version of this format. */
  version: 1;
  /** A random value, so that no two elections are the same or share a key. */
  nonce: string;
  /** The election's name, which voters see first. */
  title: string;
  /** The questions, in the order of a ballot's answers. */
  questions: readonly Question[];
  /** The voters' public credentials. A weight multiplies the voter's points. */
  voters: readonly Readonly<{ credential: string; weight: number }>[];
  /** The credential that closes the election. */
  organiser: string;
  /** The trustees' identities. Trustees are numbered from 1, in this order. */
  trustees: readonly string[];
  /** How many trustees it takes to decrypt. */
  threshold: number;
  /** The fewest ballots whose totals the trustees will decrypt. */
  minBallots: number;
  /** Whether a voter's later ballot replaces an earlier one. */
  replace: boolean;
}

/** What `createManifest` takes. Keys are bytes or base64. */
export interface ManifestInput {
  /** The election's name, which voters see first. */
  title: string;
  /** The questions, in the order of a ballot's answers. */
  questions: Iterable<QuestionInput>;
  /** The voters' public credentials. A weight, 1 by default, multiplies the voter's points. */
  voters: Iterable<KeySource | { credential: KeySource; weight?: number | undefined }>;
  /** The `publicCredential` of whoever closes the election. */
  organiser: KeySource;
  /** Each `ElectionTrustee`'s identity. */
  trustees: Iterable<KeySource>;
  /** How many trustees it takes to decrypt. */
  threshold: number;
  /** The fewest ballots that trustees will decrypt. Default: 3, or all voters if they are fewer. */
  minBallots?: number | undefined;
  /** Whether a voter's later ballot replaces an earlier one. Default: false. */
  replace?: boolean | undefined;
}

/** A manifest that has been checked, with its hash and its decoded credentials. */
export interface CheckedManifest {
  manifest: Manifest;
  algebra: PrimeOrderGroup;
  manifestHash: Uint8Array;
  roll: Roll;
  organiserPoint: Uint8Array;
}

const MAX_QUESTIONS = 100;
/** A table of a few dozen megabytes finds this in seconds. */
const MAX_TOTAL = 2 ** 48;
const INPUT_FIELDS = [
  'title',
  'questions',
  'voters',
  'organiser',
  'trustees',
  'threshold',
  'minBallots',
  'replace',
] as const;

/** Manifests are frozen, so what was worked out for one stays true. */
const checkedManifests = new WeakMap<Manifest, CheckedManifest>();

export function readQuestions(given: ManifestInput['questions']): readonly Question[] {
  const list = asList(given, 'questions');
  asCount(list.length, phrase`The number of ${['questions']}`, 1, MAX_QUESTIONS);
  const questions = list.map((question, index) => readQuestion(question, ['questions', index]));
  const allOptions = questions.flatMap(({ options }) => options);
  asCount(allOptions.length, 'The number of options in all', 1, MAX_OPTIONS);
  return Object.freeze(questions);
}

/** The largest total that any option can reach. */
export function largestTotal({
  questions,
  voters,
}: Pick<Manifest, 'questions' | 'voters'>): number {
  const weights = voters.reduce((total, { weight }) => total + weight, 0);
  return weights * Math.max(...questions.map(({ max, maxPoints }) => Math.min(max, maxPoints)));
}

function hashOf(algebra: PrimeOrderGroup, manifest: Manifest): Bytes {
  const { nonce, title, organiser, threshold, minBallots, replace, trustees, questions, voters } =
    manifest;
  const hash = (label: Label, fields: readonly Field[]): Bytes =>
    Transcript.hash(algebra, label, fields);
  const questionHashes = questions.map(({ type, title, min, max, maxPoints, blank, options }) =>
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

/** `input` must be a copy that the caller cannot change. Without `nonce`, the manifest is a new one. */
async function build(input: ManifestInput, nonce?: string): Promise<CheckedManifest> {
  const title = asText(input.title, 'title');
  const questions = readQuestions(input.questions);
  const algebra = await PrimeOrderGroup.of(GROUP);
  const organiser = readOrganiser(algebra, input.organiser);
  const trustees = asList(input.trustees, 'trustees');
  const committee = await Committee.of(
    { threshold: input.threshold, trustees, context: '' },
    SCHEME.id,
  ).catch((error) => {
    const isOfOne = error instanceof BlindsumError && error.index !== undefined;
    throw isOfOne ? error.with({ path: ['trustees', error.index] }) : error;
  });
  if (committee.algebra !== algebra) {
    const problem = phrase`An election's ${['trustees']} must be of the group ${GROUP}.`;
    throw new BlindsumError('INVALID_KEY', problem);
  }
  const { voters, roll } = await readVoters(algebra, input.voters);
  if (largestTotal({ questions, voters }) > MAX_TOTAL) {
    const problem = 'The weights and points allow a total past 2^48.';
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use smaller units.');
  }
  const { minBallots: fewest = Math.min(3, voters.length), replace = false } = input;
  const minBallots = asCount(fewest, 'minBallots', 1, MAX_VOTERS);
  if (minBallots > voters.length) {
    const problem = phrase`${['minBallots']} is more than the ${voters.length} voters could cast.`;
    throw invalid(problem, 'Lower it.');
  }

  const manifest: Manifest = Object.freeze({
    version: 1,
    nonce: nonce ?? toHex(newNonce(algebra)),
    title,
    questions,
    voters,
    organiser: organiser.text,
    trustees: Object.freeze(committee.members.map(({ identity }) => toText(identity))),
    threshold: committee.threshold,
    minBallots,
    replace: asFlag(replace, 'replace'),
  });
  const checked = {
    manifest,
    algebra,
    manifestHash: hashOf(algebra, manifest),
    roll,
    organiserPoint: organiser.point,
  };
  checkedManifests.set(manifest, checked);
  return checked;
}

/** Checks an election's description, and fills in the defaults. */
export async function createManifest(input: ManifestInput): Promise<Manifest> {
  checkOptions(input, INPUT_FIELDS);
  return (await build(copyFields(input, INPUT_FIELDS))).manifest;
}

/** The path of the first field of `whole` that `given` leaves out or spells otherwise. */
function difference(given: unknown, whole: unknown): Path | undefined {
  if (typeof whole !== 'object' || whole === null) return given === whole ? undefined : [];
  if (typeof given !== 'object' || given === null || Array.isArray(given) !== Array.isArray(whole))
    return [];
  for (const [key, value] of Object.entries(whole)) {
    const path = difference(Reflect.get(given, key), value);
    if (path) return [Array.isArray(whole) ? Number(key) : key, ...path];
  }
  return undefined;
}

/** Checks a manifest, which may have come through JSON. It must be as `createManifest` gave it. */
export async function checkManifest(manifest: Manifest): Promise<CheckedManifest> {
  const known = checkedManifests.get(manifest);
  if (known) return known;
  if (typeof manifest !== 'object' || manifest === null)
    throw wrongType('The manifest', 'an object', manifest);
  if (manifest.version !== 1) {
    const code = typeof manifest.version === 'number' ? 'UNSUPPORTED_VERSION' : 'INVALID_ARGUMENT';
    const problem = 'This is not a manifest of version 1.';
    throw new BlindsumError(code, problem, 'Make it with createManifest, or upgrade blindsum.');
  }
  const fields = ['version', 'nonce', ...INPUT_FIELDS] as const;
  checkOptions(manifest, fields);
  const given = copyFields(manifest, fields);
  const checked = await build(given, asText(given.nonce, 'nonce'));
  const path = difference(given, checked.manifest);
  if (!path) return checked;
  throw invalid(phrase`${['manifest', ...path]} is missing, or not as createManifest writes it.`);
}

/** The hash of a manifest, in hex. Trustees compare it with the organiser's before they deal. */
export async function manifestId(manifest: Manifest): Promise<string> {
  return toHex((await checkManifest(manifest)).manifestHash);
}

/** The setup of the election's key. Its context is the manifest, so the key serves no other. */
export function setupOf({ manifest, manifestHash }: CheckedManifest): Setup {
  return { threshold: manifest.threshold, trustees: manifest.trustees, context: manifestHash };
}
