// The voter's side: encrypts and proves a ballot, which is then either cast or audited.
import { defer } from '#platform';
import { Credential } from '../board/credential.js';
import { inField } from '../board/fields.js';
import type { Membership } from '../board/link.js';
import { bigEndian, concatenateAll, pieces } from '../core/bytes.js';
import { type Secret, SecretHolder, wipeAll, wiping } from '../core/secret-holder.js';
import { toHex, toText } from '../core/text.js';
import { BLOCK_BYTES } from '../group/embedding.js';
import type { Scalar } from '../group/scalars.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asCount, asFlag, asList, type Bytes, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import { Election } from './election.js';
import { bindingOf, type EntryKind, SEQUENCE_BYTES, signed, trackingOf } from './entry.js';
import { type BallotOpening, encryptOpening, type Plaintext, writeOpening } from './plaintexts.js';
import { type Points, plaintextsOf } from './points.js';
import { type Answer, hasBudgets, isRanked } from './question.js';
import { RowCodec } from './ranked/row.js';
import type { BallotSpec } from './spec.js';

/** The options of `encryptBallot`. */
export interface BallotOptions extends CallOptions {
  /**
   * What the board says of this voter: their budget, and the sequence number that is due. It is
   * needed for a budget where the election is a voter's copy, and for a replaced credential.
   */
  membership?: Membership | undefined;
  /**
   * How many ballots of this voter the board has taken. Default: what `membership` says, or else how
   * many this `Credential` object has cast where ballots can be replaced.
   */
  sequence?: number | undefined;
  /**
   * Lets answers break the rules, to show what follows. The box refuses such points, since their
   * proof cannot hold, and such a ranking is counted as spoiled.
   */
  unchecked?: boolean | undefined;
}

interface UnsignedBallot extends Secret, BallotOpening {
  spec: BallotSpec;
  credential: Credential;
  sequence: number;
  /** The voter's point and the ciphertexts. */
  front: Uint8Array;
  /** The sequence number and the proof. */
  proved: Uint8Array;
}

/** For each credential and election, the sequence number after that of the last ballot cast. */
const nextSequences = new WeakMap<Credential, Map<string, number>>();

/**
 * An encrypted ballot that is not yet signed. Show the voter its tracking code first, and then let
 * them choose to cast or audit it (a Benaloh challenge): a device that changed the answers cannot
 * know that it will not be audited. The credential must not be disposed of before that choice.
 */
export class PreparedBallot extends SecretHolder<UnsignedBallot> {
  /** 64 hex digits, which show nothing of the answers. */
  readonly trackingCode: string;
  /** What the voter must be told before they cast it: above all, who could open it. */
  readonly disclosures: readonly string[];
  #choice: { kind: EntryKind; bytes: Promise<Uint8Array> } | undefined;

  /** Ballots come from `encryptBallot`. */
  constructor(unsigned: UnsignedBallot, trackingCode: string, disclosures: readonly string[]) {
    super('ballot', unsigned);
    this.disclosures = disclosures;
    this.trackingCode = trackingCode;
  }

  /** The signed ballot, for the box. Its randomness is wiped, so it can no longer be audited. */
  cast(): Promise<Bytes> {
    return this.#choose('ballot', ({ spec, credential, sequence, proved }) => {
      const known = nextSequences.get(credential) ?? new Map<string, number>();
      nextSequences.set(credential, known.set(toHex(spec.id), sequence + 1));
      return proved;
    });
  }

  /**
   * Answers a Benaloh challenge with the answers and their randomness, for `checkAudit` on another
   * device. Keep it on the voter's own devices. The ballot can then never be cast.
   */
  audit(): Promise<Bytes> {
    return this.#choose('ballot audit', (unsigned) => writeOpening(unsigned.spec, unsigned));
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
      const { spec, credential, front } = unsigned;
      Credential.pointOf(credential); // throws if it is disposed, before the randomness is wiped
      const parts = [spec.headers[kind], front, restOf(unsigned)];
      super.dispose();
      this.#choice = { kind, bytes: signed(spec, credential, parts) };
    }
    if (this.#choice.kind === kind) return (await this.#choice.bytes).slice();
    const problem =
      kind === 'ballot'
        ? 'An audited ballot can never be cast.'
        : 'A cast ballot can never be audited.';
    throw new BlindsumError('WRONG_STATE', problem, 'Encrypt a new one.');
  }
}

function defaultSequence({ id, manifest }: Election, credential: Credential): number {
  if (!manifest.replace) return 0;
  const next = nextSequences.get(credential)?.get(id) ?? 0;
  // In version 1 a sequence number was the time.
  return manifest.version === 1 ? Math.max(next, Date.now()) : next;
}

/** The voter's budget, which is 0 if they have none. It throws for one who is known not to be listed. */
function budgetOf(
  election: Election,
  point: Uint8Array,
  membership: Membership | undefined,
): number {
  const { roll } = Election.openingOf(election).terms;
  const member = membership?.member ?? roll?.members[roll.numbers.get(toText(point)) ?? -1];
  if (member) return member.budget ?? 0;
  if (roll) {
    const problem = "The credential is not on this election's list of voters.";
    throw new BlindsumError('UNAUTHORIZED', problem, 'Use the one that was issued for it.');
  }
  if (!hasBudgets(election.manifest.questions)) return 0;
  const problem = "This copy of the election does not have the voter's budget.";
  throw invalid(problem, { hint: 'Give their `membership`.', path: ['membership'] });
}

function readAnswers(
  { manifest }: Election,
  answers: Iterable<Answer>,
  limits: { budget: number; unchecked: boolean },
): Plaintext[] {
  const list = asList(answers, 'answers');
  if (list.length !== manifest.questions.length) {
    const problem = `There are ${list.length} answers for ${manifest.questions.length} questions.`;
    const hint = 'Give a list of points or of names for each, such as [[0, 1, 0]].';
    throw invalid(problem, { hint, path: ['answers'] });
  }
  return manifest.questions.flatMap((question, index) =>
    inField(['answers', index], (): Plaintext[] => {
      const [answer, name] = [list[index] as Answer, `question ${index + 1}`];
      if (!isRanked(question))
        return plaintextsOf(question, answer as Points, { name, ...limits }).map(BigInt);
      const codec = new RowCodec(question);
      return pieces(codec.encode(codec.read(answer, name, limits.unchecked)), BLOCK_BYTES);
    }),
  );
}

/** The ciphertexts of a ballot, and the proof that they keep the rules. */
async function encryptAndProve(
  spec: BallotSpec,
  binding: Uint8Array,
  { plaintexts, randomness, budget }: BallotOpening & { budget: number },
  activity: Activity,
): Promise<[ciphertexts: Uint8Array, proof: Bytes]> {
  const { algebra, width, hasBudget, rules } = spec;
  // The proof takes the budget as one more ciphertext, with no randomness, that anyone can make.
  const opening = {
    plaintexts: hasBudget ? [...plaintexts, BigInt(budget)] : plaintexts,
    randomness: hasBudget ? [...randomness, algebra.scalars.of(0n)] : randomness,
  };
  const all = await encryptOpening(spec, opening, activity);
  const secrets = opening.plaintexts.map((plaintext, at) => ({
    plaintext: typeof plaintext === 'bigint' ? plaintext : 0n,
    randomness: opening.randomness[at] as Scalar,
  }));
  const proof = await rules.prove([binding, all], secrets, activity);
  return [all.subarray(0, 2 * width * algebra.pointBytes), proof];
}

/**
 * Encrypts a voter's answers, and proves that they keep the rules. An answer is the points for each
 * option of its question, which in a blank vote are all zeros. To a ranked or write-in question it
 * is a list of names, the best first, which in a blank vote is empty.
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
  checkOptions(options, ['membership', 'sequence', 'unchecked', ...CALL_OPTIONS]);
  const spec = Election.specOf(election);
  const { algebra, width } = spec;
  const { membership } = options;
  const point = Credential.pointOf(credential);
  const budget = budgetOf(election, point, membership);
  const unchecked = asFlag(options.unchecked ?? false, 'unchecked');
  const plaintexts = readAnswers(election, answers, { budget, unchecked });
  const sequence = asCount(
    options.sequence ?? membership?.nextSequence ?? defaultSequence(election, credential),
    'sequence',
    0,
    Number.MAX_SAFE_INTEGER,
  );

  const prepare = async (activity: Activity): Promise<PreparedBallot> => {
    const randomness = algebra.scalars.random(width);
    const secrets = [...randomness, ...plaintexts.filter((one) => typeof one !== 'bigint')];
    try {
      const binding = bindingOf(spec, point, sequence);
      const opening = { plaintexts, randomness, budget };
      const [ciphertexts, proof] = await encryptAndProve(spec, binding, opening, activity);
      const unsigned = {
        ...{ spec, credential, sequence, plaintexts, randomness },
        front: concatenateAll([point, ciphertexts]),
        proved: concatenateAll([bigEndian(sequence, SEQUENCE_BYTES), proof]),
        release: wiping(...secrets).release,
      };
      const trackingCode = toHex(trackingOf(spec, point, ciphertexts));
      return new PreparedBallot(unsigned, trackingCode, election.disclosures);
    } catch (error) {
      wipeAll(secrets);
      throw error;
    }
  };
  return Activity.run(options, prepare, (ballot) => ballot.dispose());
}
