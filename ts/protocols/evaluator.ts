// The evaluator of the protocols on encrypted values, as its caller sees it.
import type { BasePublicKey } from '../core/base-public-key.js';
import { unlessAborted } from '../runtime/abort.js';
import {
  asChoice,
  asCount,
  asFlag,
  asInteger,
  asList,
  type Bytes,
  checkOptions,
  type Integer,
  isBytes,
  wrongType,
} from '../runtime/arguments.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import type { MultiplicativeElGamalPublicKey } from '../schemes/elgamal-multiplicative/index.js';
import type { PaillierPublicKey } from '../schemes/paillier/index.js';
import { Batches } from '../two-party/batches.js';
import type { Channel } from '../two-party/channel.js';
import { at, type Ciphertext } from '../two-party/lists.js';
import { SESSION_OPTIONS, Session, type SessionOptions } from '../two-party/session.js';
import { type Comparison, compare, divide, factorMask, multiply } from './arithmetic.js';
import { addElGamal } from './elgamal-addition.js';
import { flagsIn } from './fields.js';
import {
  asBits,
  type BitKey,
  checkKey,
  isOfKind,
  MAX_BITS,
  type ModularKey,
  type ValueKey,
  type WideKey,
} from './keys.js';
import { bestRows } from './ranking.js';
import { type Relation, readRelation } from './relations.js';
import { ProtocolRun } from './run.js';

/** The options of `runEvaluator`. */
export interface EvaluatorOptions extends SessionOptions {
  /** The public half of the key holder's `bitKey`. Default: ask for it, which works for ElGamal. */
  bitKey?: BitKey | undefined;
  /** The statistical security, in bits, of a mask that is not uniform. Default: 80; at least 40. */
  hidingBits?: number | undefined;
}

/** How long values are, and how their bits are compared. */
interface Width {
  /** Values run from 0 to 2^bits - 1. */
  bits: number;
  /**
   * The variant of the DGK comparison that compares the bits. Default: 1, which has a published
   * proof.
   */
  bitProtocol?: 1 | 3 | undefined;
}

/** The width of a comparison, which is right only if its sides differ by less than 2^bits. */
interface CheckedWidth extends Width {
  /**
   * Whether to check that the values fit, which takes a round and over half the time. Default:
   * true.
   */
  checkRange?: boolean | undefined;
}

/**
 * The options of a comparison. `protocol` is 2 by default, which has a published proof but does not
 * fit in a DGK key.
 */
export type CompareOptions<Key extends ValueKey> = CheckedWidth &
  (Key extends WideKey
    ? { protocol?: (Key extends ModularKey ? 2 | 4 : 2) | undefined }
    : { protocol: 4 });

/** The options of `evaluator.divide`. */
export interface DivideOptions extends Width {
  /** Whether to skip the comparison, so that a quotient may be one too large. Default: false. */
  approximate?: boolean | undefined;
  /** Whether values run from 1 - 2^bits, and not from 0. Default: false. */
  signed?: boolean | undefined;
}

/** What `argMin` and `argMax` give. */
export interface Extreme {
  /** A ciphertext of the least or the largest value. */
  value: Bytes;
  /** A ciphertext of its place in the list. Among equal values, the first one's place is given. */
  index: Bytes;
}

/** Ciphertexts under the evaluator's key. */
type Ciphertexts = Iterable<Uint8Array>;
type AnyCompareOptions = CheckedWidth & {
  protocol?: 2 | 4 | undefined;
  result?: string | undefined;
};
type Best = 'largest' | 'smallest';

const MAX_RANKED = 2 ** 16;

const bitProtocolOf = ({ bitProtocol }: Width): 1 | 3 =>
  asChoice(bitProtocol ?? 1, 'bitProtocol', [1, 3]);

function listOf(values: Ciphertexts): Ciphertext[] {
  if (isBytes(values))
    throw invalid('This takes a list of ciphertexts.', 'Put a single one in [ ].');
  return asList(values, 'The ciphertexts');
}

function readComparison(options: AnyCompareOptions, ...more: 'result'[]): Comparison {
  checkOptions(options, ['bits', 'protocol', 'bitProtocol', 'checkRange', ...more]);
  const protocol = asChoice(options.protocol ?? 2, 'protocol', [2, 4]);
  const checkRange = asFlag(options.checkRange ?? true, 'checkRange');
  return { bits: asBits(options.bits), protocol, variant: bitProtocolOf(options), checkRange };
}

/**
 * Computes on encrypted values with a key holder's help. Each method takes whole lists, in as many
 * rounds as one item takes, and rerandomizes its results.
 */
export class Evaluator<Key extends ValueKey = PaillierPublicKey> {
  readonly #run: ProtocolRun;

  /** Evaluators come from {@link runEvaluator}. */
  constructor(run: ProtocolRun) {
    this.#run = run;
  }

  /** Whether `xs[i]` stands in the relation to `ys[i]`: an encrypted 0 or 1, or a boolean for both parties. */
  compare<Result extends 'encrypted' | 'public' = 'encrypted'>(
    xs: Ciphertexts,
    relation: Relation,
    ys: Ciphertexts,
    options: CompareOptions<Key> & { result?: Result | undefined },
  ): Promise<Result extends 'public' ? boolean[] : Bytes[]>;
  async compare(
    xs: Ciphertexts,
    relation: Relation,
    ys: Ciphertexts,
    options: AnyCompareOptions,
  ): Promise<boolean[] | Bytes[]> {
    const run = this.#run;
    const comparison = readComparison(options, 'result');
    const result = asChoice(options.result ?? 'encrypted', 'result', ['encrypted', 'public']);
    const { isEquality, isSwapped, isNegated } = readRelation(relation);
    if (isEquality) comparison.variant = 'equality';
    const [x, y] = await this.#pairs(xs, ys);
    const [lower, upper] = isSwapped ? [y, x] : [x, y];
    const bits = await compare(run, lower, upper, comparison, isNegated);
    if (result === 'encrypted') return run.refreshed(bits);
    return Array.from(flagsIn((await run.ask('reveal', [], bits, 1))[0], bits.length), Boolean);
  }

  /** `xs[i]` times `ys[i]`. Okamoto-Uchiyama needs a bound: every factor is within ±2^bits. */
  async multiply(
    xs: Ciphertexts,
    ys: Ciphertexts,
    ...[given]: Key extends ModularKey ? [options?: { bits?: number }] : [options: { bits: number }]
  ): Promise<Bytes[]> {
    const run = this.#run;
    const options: { bits?: number } = given ?? {};
    checkOptions(options, ['bits']);
    const bits = asBits(options.bits ?? (isOfKind(run.key, 'modular') ? MAX_BITS : undefined));
    const draw = factorMask(run, bits);
    return run.refreshed(await multiply(run, ...(await this.#pairs(xs, ys)), draw));
  }

  /** Each value over a public divisor, rounded down. */
  async divide(
    values: Ciphertexts,
    by: Integer,
    options: Key extends WideKey ? DivideOptions : never,
  ): Promise<Bytes[]> {
    checkOptions<DivideOptions>(options, ['bits', 'bitProtocol', 'approximate', 'signed']);
    const divisor = asInteger(by, 'The divisor');
    if (divisor < 1n || divisor > 1n << BigInt(MAX_BITS))
      throw invalid(`The divisor must be between 1 and 2^${MAX_BITS}.`);
    const protocol = bitProtocolOf(options);
    const variant = asFlag(options.approximate ?? false, 'approximate') ? undefined : protocol;
    const division = {
      bits: asBits(options.bits),
      divisor,
      variant,
      isSigned: asFlag(options.signed ?? false, 'signed'),
    };
    return this.#run.refreshed(await divide(this.#run, await this.#list(values), division));
  }

  /** A ciphertext of the least value. */
  async min(values: Ciphertexts, options: CompareOptions<Key>): Promise<Bytes> {
    return at(await this.#best(values, 1, 'smallest', options), 0);
  }

  /** A ciphertext of the largest value. */
  async max(values: Ciphertexts, options: CompareOptions<Key>): Promise<Bytes> {
    return at(await this.#best(values, 1, 'largest', options), 0);
  }

  /** The least value and its place. */
  argMin(values: Ciphertexts, options: CompareOptions<Key>): Promise<Extreme> {
    return this.#extreme(values, 'smallest', options);
  }

  /** The largest value and its place. */
  argMax(values: Ciphertexts, options: CompareOptions<Key>): Promise<Extreme> {
    return this.#extreme(values, 'largest', options);
  }

  /** The `k` largest values, largest first. */
  async topK(values: Ciphertexts, k: number, options: CompareOptions<Key>): Promise<Bytes[]> {
    return this.#best(values, asCount(k, 'k', 1, MAX_RANKED), 'largest', options);
  }

  /** Ciphertexts of the values in order, smallest first. */
  sort(values: Ciphertexts, options: CompareOptions<Key>): Promise<Bytes[]> {
    return this.#best(values, undefined, 'smallest', options);
  }

  /**
   * `xs[i]` plus `ys[i]` under multiplicative ElGamal, for values below 2^bits.
   *
   * @experimental No proof of its privacy is published, and it may change.
   */
  async experimentalAddElGamal(
    key: Key extends PaillierPublicKey ? MultiplicativeElGamalPublicKey : never,
    xs: Ciphertexts,
    ys: Ciphertexts,
    options: { bits: number },
  ): Promise<Bytes[]> {
    checkOptions(options, ['bits']);
    checkKey(key, 'products', 'Adding under multiplicative ElGamal');
    const bits = asCount(options.bits, 'bits', 1, MAX_BITS - 1);
    const sums = await addElGamal(this.#run, key, ...(await this.#pairs(xs, ys, key)), bits);
    return this.#run.refreshed(sums, key);
  }

  async #best(
    values: Ciphertexts,
    count: number | undefined,
    best: Best,
    options: AnyCompareOptions,
  ): Promise<Bytes[]> {
    const comparison = readComparison(options);
    const rows = (await this.#ranked(values, count ?? 0)).map((value) => [value]);
    const chosen = await bestRows(this.#run, rows, count ?? rows.length, best, comparison);
    return this.#run.refreshed(chosen.flat());
  }

  async #extreme(values: Ciphertexts, best: Best, options: AnyCompareOptions): Promise<Extreme> {
    const run = this.#run;
    const comparison = readComparison(options);
    const list = await this.#ranked(values, 1);
    if (list.length - 1 > run.key.plaintextRange.max) {
      const problem = `The key's plaintexts cannot number ${list.length} values.`;
      throw new BlindsumError('OUT_OF_RANGE', problem, 'Use a key with more room.');
    }
    const place = list.map((_, index) => Uint8Array.of(index >> 8, index));
    const indices = await run.computed({ place }, (row, on) => on.encrypt(row.place));
    const rows = list.map((value, index) => [value, at(indices, index)]);
    const row = await run.refreshed((await bestRows(run, rows, 1, best, comparison)).flat());
    return { value: at(row, 0), index: at(row, 1) };
  }

  #ranked(values: Ciphertexts, least: number): Promise<Ciphertext[]> {
    const list = listOf(values);
    asCount(list.length, 'The number of values', least, MAX_RANKED);
    return this.#list(list);
  }

  async #pairs(
    xs: Ciphertexts,
    ys: Ciphertexts,
    key?: BasePublicKey,
  ): Promise<[Ciphertext[], Ciphertext[]]> {
    const [x, y] = await Promise.all([this.#list(xs, key), this.#list(ys, key)]);
    if (x.length === y.length) return [x, y];
    const problem = `One list has ${x.length} ciphertexts and the other ${y.length}.`;
    throw invalid(problem, 'Give them in pairs.');
  }

  async #list(values: Ciphertexts, key: BasePublicKey = this.#run.key): Promise<Ciphertext[]> {
    this.#run.checkRunning();
    return new Batches(key, this.#run.activity).checked(listOf(values));
  }
}

/**
 * Runs `work` against one `runKeyHolder`, or against a service, and resolves to what it returns.
 *
 * @example
 * const best = await runEvaluator(channel, publicKey, (evaluator) => evaluator.max(bids, { bits: 40 }));
 */
export function runEvaluator<Key extends ValueKey, T>(
  channel: Channel,
  publicKey: Key,
  work: (evaluator: Evaluator<Key>) => T | Promise<T>,
  options: EvaluatorOptions = {},
): Promise<T> {
  return Session.run(channel, options ?? {}, async (session) => {
    checkOptions(options, ['bitKey', 'hidingBits', ...SESSION_OPTIONS]);
    checkKey(publicKey, 'values', 'The evaluator');
    if (options.bitKey !== undefined) checkKey(options.bitKey, 'bits', 'bitKey');
    if (typeof work !== 'function') throw wrongType('The work', 'a function', work);
    const hidingBits = asCount(options.hidingBits ?? 80, 'hidingBits', 40, 256);
    const run = new ProtocolRun(session, publicKey, options.bitKey, hidingBits);
    try {
      const result = await unlessAborted(Promise.resolve(work(new Evaluator(run))), options.signal);
      await run.exchange('done', [], 0);
      return result;
    } finally {
      run.end();
    }
  });
}
