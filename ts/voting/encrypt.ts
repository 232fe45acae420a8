// The voter's side: encrypts and proves a ballot, which is then either cast or audited.
import { defer } from '#platform';
import { Credential } from '../board/credential.js';
import { inField } from '../board/fields.js';
import { encryptAndProve } from '../board/submission.js';
import { bigEndian, concatenateAll } from '../core/bytes.js';
import { type Secret, SecretHolder, wipeAll, wiping } from '../core/secret-holder.js';
import { toHex } from '../core/text.js';
import type { Scalar } from '../group/scalars.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asCount, asFlag, asList, type Bytes, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import { Election, type ElectionTerms } from './election.js';
import {
  bindingOf,
  type EntryKind,
  PLAINTEXT_BYTES,
  SEQUENCE_BYTES,
  signed,
  trackingOf,
  voterOf,
} from './entry.js';
import { type Answer, plaintextsOf } from './question.js';

/** The options of `encryptBallot`. */
export interface BallotOptions extends CallOptions {
  /**
   * The ballot's public sequence number. Where ballots can be replaced, it must exceed that of the
   * voter's last one, and its default is the time in milliseconds. Elsewhere the default is 0.
   */
  sequence?: number | undefined;
  /** Lets answers break the rules, to show that the box refuses them: their proof cannot hold. */
  unchecked?: boolean | undefined;
}

interface UnsignedBallot extends Secret {
  terms: ElectionTerms;
  credential: Credential;
  /** The voter's point and the ciphertexts. */
  front: Uint8Array;
  /** The sequence number and the proof. */
  proved: Uint8Array;
  plaintexts: bigint[];
  randomness: Scalar[];
}

/**
 * An encrypted ballot that is not yet signed. Show the voter its tracking code first, and then let
 * them choose to cast or audit it (a Benaloh challenge): a device that changed the answers cannot
 * know that it will not be audited. The credential must not be disposed of before that choice.
 */
export class PreparedBallot extends SecretHolder<UnsignedBallot> {
  /** 64 hex digits, which show nothing of the answers. */
  readonly trackingCode: string;
  #choice: { kind: EntryKind; bytes: Promise<Uint8Array> } | undefined;

  /** Ballots come from `encryptBallot`. */
  constructor(unsigned: UnsignedBallot, trackingCode: string) {
    super('ballot', unsigned);
    this.trackingCode = trackingCode;
  }

  /** The signed ballot, for the box. Its randomness is wiped, so it can no longer be audited. */
  cast(): Promise<Bytes> {
    return this.#choose('ballot', ({ proved }) => proved);
  }

  /**
   * Answers a Benaloh challenge with the answers and their randomness, for `checkAudit` on another
   * device. The ballot can then never be cast.
   */
  audit(): Promise<Bytes> {
    return this.#choose('ballot audit', ({ terms, plaintexts, randomness }) =>
      concatenateAll(
        randomness.flatMap((scalar, at) => [
          bigEndian(Number(plaintexts[at]), PLAINTEXT_BYTES),
          terms.algebra.scalars.encode(scalar),
        ]),
      ),
    );
  }

  /** Wipes its randomness, and its own copy of an audit. */
  override dispose(): void {
    super.dispose();
    this.#choice?.bytes.then(
      (bytes) => defer(() => bytes.fill(0)),
      () => {},
    );
    this.#choice = undefined;
  }

  async #choose(kind: EntryKind, restOf: (unsigned: UnsignedBallot) => Uint8Array): Promise<Bytes> {
    if (!this.#choice) {
      const unsigned = this.secret();
      const { terms, credential, front } = unsigned;
      Credential.pointOf(credential); // throws if it is disposed, before the randomness is wiped
      const parts = [terms.headers[kind], front, restOf(unsigned)];
      super.dispose();
      this.#choice = {
        kind,
        bytes: Activity.run({}, (activity) => signed(terms, credential, parts, activity)),
      };
    }
    if (this.#choice.kind === kind) return (await this.#choice.bytes).slice();
    const problem =
      kind === 'ballot'
        ? 'An audited ballot can never be cast.'
        : 'A cast ballot can never be audited.';
    throw new BlindsumError('WRONG_STATE', problem, 'Encrypt a new one.');
  }
}

let lastSequence = 0;

function nextSequence(): number {
  lastSequence = Math.max(lastSequence + 1, Date.now());
  return lastSequence;
}

function readAnswers(
  { manifest }: ElectionTerms,
  answers: Iterable<Answer>,
  unchecked: boolean,
): bigint[] {
  const list = asList(answers, 'answers');
  if (list.length !== manifest.questions.length) {
    const problem = `There are ${list.length} answers for ${manifest.questions.length} questions.`;
    const hint = 'Give a list of points for each, such as [[0, 1, 0]].';
    throw invalid(problem, { hint, path: ['answers'] });
  }
  return manifest.questions
    .flatMap((question, index) =>
      inField(['answers', index], () =>
        plaintextsOf(question, list[index] as Answer, `question ${index + 1}`, unchecked),
      ),
    )
    .map(BigInt);
}

/**
 * Encrypts a voter's answers, and proves that they keep the rules. An answer is the points for each
 * option of its question; where a blank vote is allowed, it is all zeros.
 *
 * @example
 * const ballot = await encryptBallot(election, credential, [[0, 1, 0]]);
 * await box.cast(await ballot.cast());
 */
export async function encryptBallot(
  election: Election,
  credential: Credential,
  answers: Iterable<Answer>,
  options: BallotOptions = {},
): Promise<PreparedBallot> {
  checkOptions(options, ['sequence', 'unchecked', ...CALL_OPTIONS]);
  const terms = Election.termsOf(election);
  const { algebra, manifest } = terms;
  const point = Credential.pointOf(credential);
  voterOf(terms, point);
  const unchecked = asFlag(options.unchecked ?? false, 'unchecked');
  const plaintexts = readAnswers(terms, answers, unchecked);
  const sequence = asCount(
    options.sequence ?? (manifest.replace ? nextSequence() : 0),
    'sequence',
    0,
    Number.MAX_SAFE_INTEGER,
  );

  const prepare = async (activity: Activity): Promise<PreparedBallot> => {
    const randomness = algebra.scalars.random(plaintexts.length);
    try {
      const opening = { plaintexts, randomness };
      const binding = bindingOf(terms, point, sequence);
      const [ciphertexts, proof] = await encryptAndProve(terms, binding, opening, activity);
      const unsigned = {
        terms,
        credential,
        front: concatenateAll([point, ciphertexts]),
        proved: concatenateAll([bigEndian(sequence, SEQUENCE_BYTES), proof]),
        ...opening,
        release: wiping(...randomness).release,
      };
      return new PreparedBallot(unsigned, toHex(trackingOf(terms, point, ciphertexts)));
    } catch (error) {
      wipeAll(randomness);
      throw error;
    }
  };
  return Activity.run(options, prepare, (ballot) => ballot.dispose());
}
