// An election whose key has been made: all that a voter needs, and all public.
import { inField } from '../board/fields.js';
import { headerOf, type SubmissionSpec } from '../board/submission.js';
import { decodeText, toHex, toText } from '../core/text.js';
import type { KeyPoint } from '../group/key-point.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { ConstraintRelation } from '../proofs/elgamal/constraints.js';
import { Transcript } from '../proofs/transcript.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asList, type Bytes, checkOptions, copyFields, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { readCeremony } from '../threshold/ceremony.js';
import { senderOf } from '../threshold/committee.js';
import { type ElGamalTypes, sharing } from '../threshold/elgamal/deal.js';
import type { Ceremony } from '../threshold/scheme.js';
import { type CheckedManifest, checkManifest, type Manifest, setupOf } from './manifest.js';
import { describeRules, type Question, rulesOf, widthOf } from './question.js';

/** What `JSON.stringify` makes of an election. Messages are in base64. */
export interface ElectionJson {
  /** The election's id, in hex. */
  id: string;
  /** The manifest, as `createManifest` gave it. */
  manifest: Manifest;
  /** Each trustee's DKG deal. */
  deals: string[];
  /** Each trustee's confirmation of the deals. */
  confirmations: string[];
}

/** Everything that is needed to check a ballot, except the list of voters. */
export interface BallotSpec extends SubmissionSpec {
  /** The number of ciphertexts in a ballot. */
  width: number;
  /** What each rule asks, in words. */
  ruleTexts: string[];
  headers: Record<'ballot' | 'ballot audit' | 'closing message', Uint8Array>;
}

/** Everything that is fixed before voting starts: the manifest, the key and the ballots' rules. */
export interface ElectionTerms extends BallotSpec, CheckedManifest {
  ceremony: Ceremony<ElGamalTypes>;
}

export function ballotSpecOf(
  algebra: PrimeOrderGroup,
  key: KeyPoint,
  id: Uint8Array,
  questions: readonly Question[],
): BallotSpec {
  let width = 0;
  const rules = questions.flatMap((question) => {
    const own = rulesOf(question, width);
    width += widthOf(question);
    return own;
  });
  return {
    algebra,
    id,
    key,
    width,
    rules: new ConstraintRelation(algebra, key, width, rules),
    ruleTexts: questions.flatMap((question, index) =>
      describeRules(question).map((rule) => `in question ${index + 1}, ${rule}`),
    ),
    headers: {
      ballot: headerOf(algebra, 'ballot', id),
      'ballot audit': headerOf(algebra, 'ballot audit', id),
      'closing message': headerOf(algebra, 'closing message', id),
    },
  };
}

async function termsFrom(
  checked: CheckedManifest,
  messages: { deals: Iterable<Uint8Array>; confirmations: Iterable<Uint8Array> },
  activity: Activity,
): Promise<ElectionTerms> {
  const { algebra, manifest } = checked;
  const plan = { ...(await sharing.readSetup(setupOf(checked), activity)), isPinned: true };
  const ceremony = await readCeremony(sharing, plan, messages, activity);
  const key = algebra.pointOf(ceremony.publicKey);
  const id = Transcript.hash(algebra, 'election', [
    checked.manifestHash,
    ceremony.transcript,
    key.point,
  ]);
  return { ...checked, ceremony, ...ballotSpecOf(algebra, key, id, manifest.questions) };
}

/** Works out an election's terms from its DKG messages in base64, and checks its id. */
export async function termsFromText(
  checked: CheckedManifest,
  json: Omit<ElectionJson, 'manifest'>,
  activity: Activity,
): Promise<ElectionTerms> {
  const decode = (name: 'deals' | 'confirmations'): Bytes[] =>
    asList(json[name], name).map((text, index) => {
      const path = [name, index];
      const message = inField(path, () => decodeText(text, 'The message', 'INVALID_MESSAGE'), path);
      if (senderOf(message) === index + 1) return message;
      const problem = phrase`${path} is not from trustee ${index + 1}.`;
      throw new BlindsumError('INVALID_MESSAGE', problem, 'Get the election again.');
    });
  const messages = { deals: decode('deals'), confirmations: decode('confirmations') };
  const terms = await termsFrom(checked, messages, activity);
  if (json.id === toHex(terms.id)) return terms;
  const problem = "The election's id is not that of its manifest and key.";
  throw invalid(problem, 'Get it again.');
}

/** A manifest with its trustees' key: all that a voter needs but a credential. It is public. */
export class Election {
  /**
   * The hash of the manifest and the key, in hex. Anyone can make an election that looks like this
   * one, so voters and verifiers compare it with an id that they have from the organiser.
   */
  readonly id: string;
  /** Its title, questions, voters and trustees. */
  readonly manifest: Manifest;
  readonly #terms: ElectionTerms;

  /** Elections come from `create` and `fromJSON`. */
  constructor(terms: ElectionTerms) {
    this.id = toHex(terms.id);
    this.manifest = terms.manifest;
    this.#terms = terms;
  }

  /** Checks the trustees' deals and confirmations, and works out the key. */
  static async create(
    manifest: Manifest,
    deals: Iterable<Uint8Array>,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Election> {
    checkOptions(options, CALL_OPTIONS);
    const messages = {
      deals: asList(deals, 'deals'),
      confirmations: asList(confirmations, 'confirmations'),
    };
    return Activity.run(options, async (activity) => {
      const checked = await checkManifest(manifest);
      return new Election(await termsFrom(checked, messages, activity));
    });
  }

  /** Reads what `toJSON` gave, and checks the manifest, the trustees' messages and the id. */
  static async fromJSON(json: ElectionJson, options: CallOptions = {}): Promise<Election> {
    checkOptions(options, CALL_OPTIONS);
    if (typeof json !== 'object' || json === null)
      throw wrongType('The election', 'parsed JSON', json);
    return Activity.run(options, async (activity) => {
      const given = { ...json, ...copyFields(json, ['id', 'deals', 'confirmations']) };
      // The manifest has the version, and a later one may bring other fields.
      const checked = await checkManifest(json.manifest);
      checkOptions(given, ['id', 'manifest', 'deals', 'confirmations']);
      return new Election(await termsFromText(checked, given, activity));
    });
  }

  /** Plain data, for `fromJSON`. `JSON.stringify` calls it. */
  toJSON(): ElectionJson {
    const { deals, confirmations } = this.#terms.ceremony;
    return {
      id: this.id,
      manifest: this.manifest,
      deals: deals.map(({ bytes }) => toText(bytes)),
      confirmations: confirmations.map(({ bytes }) => toText(bytes)),
    };
  }

  /** @internal */
  static termsOf(election: unknown): ElectionTerms {
    if (election instanceof Election) return election.#terms;
    throw wrongType('The election', 'an Election, from Election.fromJSON or create', election);
  }
}
