import { asText } from '../board/fields.js';
import { canonicalJson } from '../core/canonical-json.js';
import type { KeySource } from '../core/key-source.js';
import { laterVersion } from '../core/later-version.js';
import type { PublicKey } from '../core/public-key.js';
import type { Solver } from '../core/search.js';
import type { DecryptOptions } from '../core/secret-key.js';
import { toHex } from '../core/text.js';
import { Transcript } from '../proofs/transcript.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asCount, type Bytes, checkOptions, wrongType } from '../runtime/arguments.js';
import { reindex } from '../runtime/errors.js';
import { withTableUpTo } from '../schemes/elgamal/fitted-table.js';
import { MAX_SLOT } from './codecs/codec.js';
import { openAllowed } from './disclosure.js';
import type { Answers, Questionnaire, Results } from './fields.js';
import { readKey } from './key.js';
import { Layout, type WholeQuestionnaire } from './layout.js';
import { ReportSpec } from './report.js';
import { resultsOf } from './results.js';
import { decodeSender, encodeSender } from './sender.js';
import { type AggregateOptions, type Reports, SurveyTotal } from './total.js';

const VERSION = 1;
const INPUT_FIELDS = ['publicKey', 'fields', 'groupBy', 'minCount', 'context'] as const;
/** As many ciphertexts as trustees decrypt in one request. */
const DECRYPTED_AT_ONCE = 4096;

/** What `Survey.create` takes. Its `minCount` is 1 by default. */
export interface SurveyInput extends Questionnaire {
  /** An `elgamal` key on secp256k1 or ristretto255, or its bytes or text. */
  readonly publicKey: PublicKey | KeySource;
  /** What tells this survey from others with the same key and fields, such as a round's number. */
  readonly context?: string | null | undefined;
}

/** What `JSON.stringify` makes of a survey. */
export interface SurveyJson extends WholeQuestionnaire {
  /** The version of this format. */
  readonly version: 1;
  /** The key, in base64. */
  readonly publicKey: string;
  /** What tells this survey from others with the same key and fields, or null. */
  readonly context: string | null;
}

/** The options of `survey.encrypt`. */
export interface ReportOptions extends CallOptions {
  /** Who sends it, in up to 255 bytes. The report shows this, and holds under no other name. */
  sender: string;
}

/** A secret key, or anything that decrypts as one does, such as a quorum of trustees. */
export interface Decrypter {
  /** The plaintexts, in order. `options` has their bounds, and a table if they need one. */
  decryptMany(ciphertexts: Uint8Array[], options: DecryptOptions): Promise<bigint[]>;
}

/** The options of `survey.decrypt`. */
export interface ResultOptions extends CallOptions {
  /** A table that reaches 65,535 times the number of reports. Default: the survey finds or builds one. */
  table?: Solver | undefined;
}

/**
 * Typed fields under one key. It makes reports, adds them up and reads their total, and is public.
 *
 * @example
 * const survey = await Survey.create({ publicKey, fields: { age: { type: 'integer', min: 0, max: 120 } } });
 */
export class Survey<Q extends Questionnaire = Questionnaire> {
  /** The hash of its key, its fields and its other settings, in hex. Reports are bound to it. */
  readonly id: string;
  readonly #spec: ReportSpec;
  readonly #json: SurveyJson;

  private constructor(spec: ReportSpec, json: SurveyJson) {
    this.id = toHex(spec.id);
    this.#spec = spec;
    this.#json = json;
  }

  /** Checks the fields, and lays them out. The same input gives the same survey anywhere. */
  static async create<const Input extends SurveyInput>(input: Input): Promise<Survey<Input>> {
    checkOptions<SurveyInput>(input, INPUT_FIELDS);
    const layout = new Layout(input);
    const context = (input.context ?? null) === null ? null : asText(input.context, 'context');
    const { algebra, point, text } = await readKey(input.publicKey);
    const id = Transcript.hash(algebra, 'survey', [
      point,
      canonicalJson({ ...layout.json, context }),
    ]);
    const spec = new ReportSpec(algebra, point, layout, id);
    await spec.proof(); // a survey that is too large to prove is refused now
    const json = { version: VERSION, publicKey: text, ...layout.json, context } as const;
    return new Survey(spec, Object.freeze(json));
  }

  /** Reads what `toJSON` gave. Compare its `id` with one that you trust. */
  static async fromJSON(json: SurveyJson): Promise<Survey> {
    if (typeof json !== 'object' || json === null)
      throw wrongType('The survey', 'parsed JSON', json);
    const { version, ...input } = json;
    if (asCount(version, 'version', 1, Infinity) > VERSION) throw laterVersion('The survey');
    return Survey.create(input) as Promise<Survey>;
  }

  /** @internal For tests that play a cheating sender. */
  static specOf(survey: Survey): ReportSpec {
    return survey.#spec;
  }

  /** Plain data with every default filled in, for `fromJSON`. `JSON.stringify` calls it. */
  toJSON(): SurveyJson {
    return this.#json;
  }

  /** One sender's report: the encrypted answers, and one proof that they all keep the rules. */
  async encrypt(answers: Answers<Q>, options: ReportOptions): Promise<Bytes> {
    const given = options ?? ({} as ReportOptions);
    checkOptions(given, ['sender', ...CALL_OPTIONS]);
    const sender = encodeSender(given.sender);
    const plaintexts = this.#spec.layout.encode(answers);
    return Activity.run(given, (activity) => this.#spec.seal(sender, plaintexts, activity));
  }

  /** The sender that a report names. It checks no proof, and anyone can make a report under any name. */
  senderOf(report: Uint8Array): string {
    return decodeSender(this.#spec.read(report).sender);
  }

  /** Checks every proof, and adds the reports up. A bad or repeated one is an error with its index. */
  async aggregate(reports: Reports = [], options: AggregateOptions = {}): Promise<SurveyTotal> {
    const total = await SurveyTotal.empty(this.#spec);
    await total.add(reports, options);
    return total;
  }

  /** The total that `total.toBytes()` saved. */
  restore(bytes: Uint8Array): Promise<SurveyTotal> {
    return SurveyTotal.restore(this.#spec, bytes);
  }

  /**
   * The results of a total. It decrypts nothing that rests on fewer than `minCount` answers. Two
   * totals that differ in one report give that report away, so decrypt one only.
   */
  async decrypt(
    total: SurveyTotal,
    secretKey: Decrypter,
    options: ResultOptions = {},
  ): Promise<Results<Q>> {
    checkOptions(options, ['table', ...CALL_OPTIONS]);
    const { algebra, layout } = this.#spec;
    const { count } = SurveyTotal.of(this.#spec, total);
    if (typeof secretKey?.decryptMany !== 'function')
      throw wrongType('The key', 'a secret key', secretKey, 'INVALID_KEY');
    const raws = SurveyTotal.rawsOf(total);
    return Activity.run(options, async (activity) => {
      // A sender needs none of that code.
      const key = await (await import('#scheme/elgamal')).importPublicKey(this.#json.publicKey);
      const open = (places: number[], kind: 'counts' | 'values'): Promise<bigint[]> => {
        const max = kind === 'counts' ? count : count * Number(MAX_SLOT);
        return withTableUpTo(algebra.group.name, max, options, async (table) => {
          const values: bigint[] = [];
          while (values.length < places.length) {
            const page = places.slice(values.length, values.length + DECRYPTED_AT_ONCE);
            const ciphertexts = page.map((place) => key.fromRaw(raws[place] as Uint8Array));
            const search = { table, min: 0, max, ...activity.delegate(page.length / layout.width) };
            const found = await secretKey.decryptMany(ciphertexts, search);
            if (found?.length !== page.length)
              throw wrongType('What decryptMany gave', `a list of ${page.length}`, found);
            values.push(...found);
          }
          return values;
        });
      };
      const isTooFew = (answers: bigint): boolean => answers > 0 && answers < layout.json.minCount;
      const opened = await openAllowed(layout, count, { open, isTooFew }).catch((error) =>
        Promise.reject(reindex(error, () => undefined)),
      );
      return resultsOf(layout, count, opened) as Results<Q>;
    });
  }
}
