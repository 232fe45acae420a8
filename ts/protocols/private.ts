// The DGK comparison of inputs that each party has in the clear (Yao's millionaires' problem).
// It takes three messages, for any number of pairs.
import { sameBytes } from '../core/bytes.js';
import type { PublicKey } from '../core/public-key.js';
import { randomBits } from '../core/random.js';
import { wipeAll } from '../core/secret-holder.js';
import type { Activity, CallOptions } from '../runtime/activity.js';
import {
  asChoice,
  asInteger,
  asList,
  type Bytes,
  checkOptions,
  type Integer,
} from '../runtime/arguments.js';
import { BlindsumError, eachItem, invalid, phrase } from '../runtime/errors.js';
import { Batches, encryptedByHolder } from '../two-party/batches.js';
import type { Channel } from '../two-party/channel.js';
import {
  bitsVartime,
  blindedTerms,
  type DgkVariant,
  termCount,
} from '../two-party/dgk-comparison.js';
import { at, type Ciphertext, mapInSlices } from '../two-party/lists.js';
import { checkFits, invalidMessage } from '../two-party/message.js';
import { SESSION_OPTIONS, Session, type SessionOptions } from '../two-party/session.js';
import { ciphertextsIn, flagsIn, textField, zerosIn } from './fields.js';
import {
  asBits,
  type BitKey,
  checkKey,
  checkSecretKey,
  checkTermsFit,
  type SecretKeyOf,
  type ValueKey,
} from './keys.js';
import { type Relation, readRelation } from './relations.js';

/** Who gets the result of a comparison, and in what form. */
export type PrivateResult = 'public' | 'shared' | 'encrypted';

/**
 * The options of a private comparison. Both parties give the same `bits`, `relation`, `result`,
 * `resultKey` and `protocol`.
 */
export interface PrivateOptions<Result extends PrivateResult = PrivateResult>
  extends SessionOptions,
    CallOptions {
  /** Inputs run from 0 to 2^bits - 1. */
  bits: number;
  /** The relation to test, with the evaluator's input on the left. Default: `'<='`. */
  relation?: Relation | undefined;
  /** Who gets the result: both (the default), each an XOR share, or the evaluator a ciphertext. */
  result?: Result | undefined;
  /** A public key of the key holder's, for an encrypted result. Default: the key of the bits. */
  resultKey?: ValueKey | BitKey | undefined;
  /** The variant of the DGK comparison. Default: 1, which has a published proof. */
  protocol?: 1 | 3 | undefined;
}

// The parts of the progress that the first two messages stand for. The zero tests take the rest.
const [BITS_SHARE, TERMS_SHARE] = [0.2, 0.55];

interface ComparisonPlan {
  count: number;
  bits: number;
  variant: DgkVariant;
  isSwapped: boolean;
  isNegated: boolean;
  result: PrivateResult;
  resultKey: PublicKey;
  /** The options on which the two parties must agree, as text. */
  summary: Uint8Array;
}

function planOf(key: BitKey, count: number, options: PrivateOptions): ComparisonPlan {
  const names = ['bits', 'relation', 'result', 'resultKey', 'protocol', 'onProgress'] as const;
  checkOptions(options, [...names, ...SESSION_OPTIONS]);
  const { relation = '<=', resultKey = key } = options;
  const bits = asBits(options.bits);
  const { isEquality, isSwapped, isNegated } = readRelation(relation);
  const protocol = asChoice(options.protocol ?? 1, 'protocol', [1, 3]);
  const variant = isEquality ? 'equality' : protocol;
  const result = asChoice(options.result ?? 'public', 'result', ['public', 'shared', 'encrypted']);
  if (options.resultKey !== undefined && result !== 'encrypted') {
    const hint = phrase`Add ${['result']}: 'encrypted'.`;
    throw invalid(phrase`${['resultKey']} is for an encrypted result.`, hint);
  }
  checkKey(resultKey, 'results', 'resultKey');
  checkTermsFit(key, variant, bits);
  checkFits(count * (bits + 1) + 1, key.ciphertextBytes);
  if (result === 'encrypted') checkFits(count, resultKey.ciphertextBytes);
  const summary = textField(
    [count, bits, relation, variant, result, resultKey.fingerprint].join(' '),
  );
  return { count, bits, variant, isSwapped, isNegated, result, resultKey, summary };
}

/** The inputs' bits, lowest first. Flipping them all reverses the order, for swapped sides. */
async function inputBitsVartime(
  inputs: readonly Integer[],
  { bits, isSwapped }: ComparisonPlan,
  activity: Activity,
): Promise<Bytes> {
  eachItem(inputs, (input) => {
    if (asInteger(input, 'An input') >> BigInt(bits) === 0n) return;
    const hint = phrase`Raise ${['bits']}, or add one offset to both parties' inputs.`;
    throw new BlindsumError('OUT_OF_RANGE', `The input is not between 0 and 2^${bits} - 1.`, hint);
  });
  const all = new Uint8Array(inputs.length * bits);
  try {
    await mapInSlices(inputs, activity, (input, index) => {
      const some = bitsVartime(BigInt(input) ^ -BigInt(isSwapped), bits);
      all.set(some, index * bits);
      some.fill(0);
    });
    return all;
  } catch (error) {
    all.fill(0);
    throw error;
  }
}

const booleans = (flags: Uint8Array): boolean[] => Array.from(flags, Boolean);

const xor = (a: Uint8Array, b: Uint8Array): boolean[] =>
  Array.from(a, (flag, index) => flag !== at(b, index));

/**
 * Compares each input with the key holder's in the same place.
 *
 * @example
 * const [isAtMost] = await compareAsEvaluator(channel, publicKey, [myOffer], { bits: 40 });
 */
export function compareAsEvaluator<Result extends PrivateResult = 'public'>(
  channel: Channel,
  key: BitKey,
  inputs: Iterable<Integer>,
  options: PrivateOptions<Result>,
): Promise<Result extends 'encrypted' ? Bytes[] : boolean[]>;
export function compareAsEvaluator(
  channel: Channel,
  key: BitKey,
  inputs: Iterable<Integer>,
  options: PrivateOptions,
): Promise<Ciphertext[] | boolean[]> {
  return Session.run(channel, options ?? {}, async (session) => {
    const { activity } = session;
    checkKey(key, 'bits', 'Comparing private inputs');
    const list = asList(inputs, 'inputs');
    const plan = planOf(key, list.length, options);
    const { count, bits, variant, isNegated, result, resultKey, summary } = plan;
    const x = await inputBitsVartime(list, plan, activity);
    const coins = randomBits(count);
    const shares = coins.map((coin) => coin ^ Number(isNegated));
    try {
      const [theirs, ...fields] = await session.receive('private/bits');
      if (!theirs || !sameBytes(theirs, summary) || fields.length !== count * bits)
        throw invalidMessage('is for another key or number of inputs, or has other options');
      activity.advance(BITS_SHARE);
      const bitBatch = new Batches(key, activity);
      const y = await ciphertextsIn(bitBatch, fields);
      const notY = await bitBatch.complements(y);
      const terms = await blindedTerms(key, variant, { x, y, notY, coins }, activity);
      await session.send('private/terms', [result === 'public' ? shares : textField(''), ...terms]);
      activity.advance(TERMS_SHARE);

      const expected = { public: 1, shared: 0, encrypted: count }[result];
      const reply = await session.receive('private/result', expected);
      if (result === 'shared') return booleans(shares);
      if (result === 'public') return xor(shares, flagsIn(reply[0], count));
      const batch = new Batches(resultKey, activity);
      const sealed = await ciphertextsIn(batch, reply);
      return await batch.refreshed(await batch.xored(sealed, shares));
    } finally {
      wipeAll([x, coins, shares]);
    }
  });
}

/** The key holder's side of {@link compareAsEvaluator}. It gets nothing of an encrypted result. */
export function compareAsKeyHolder<Result extends PrivateResult = 'public'>(
  channel: Channel,
  secretKey: SecretKeyOf<BitKey>,
  inputs: Iterable<Integer>,
  options: PrivateOptions<Result>,
): Promise<Result extends 'encrypted' ? undefined : boolean[]>;
export function compareAsKeyHolder(
  channel: Channel,
  secretKey: SecretKeyOf<BitKey>,
  inputs: Iterable<Integer>,
  options: PrivateOptions,
): Promise<boolean[] | undefined> {
  return Session.run(channel, options ?? {}, async (session) => {
    const { activity } = session;
    checkSecretKey(secretKey, 'bits', 'Comparing private inputs');
    const key = secretKey.publicKey;
    const list = asList(inputs, 'inputs');
    const plan = planOf(key, list.length, options);
    const { count, bits, variant, result, resultKey, summary } = plan;
    const y = await inputBitsVartime(list, plan, activity);
    const encrypted = await encryptedByHolder(secretKey, y, activity).finally(() => y.fill(0));
    await session.send('private/bits', [summary, ...encrypted]);
    activity.advance(BITS_SHARE);

    const size = termCount(variant, bits);
    const [first, ...fields] = await session.receive('private/terms', 1 + count * size);
    const theirs = flagsIn(first, result === 'public' ? count : 0);
    activity.advance(TERMS_SHARE);
    const shares = await zerosIn(secretKey, fields, size, activity);
    try {
      if (result === 'encrypted') {
        const sealed = await new Batches(resultKey, activity).encrypted(shares);
        await session.send('private/result', sealed);
        return undefined;
      }
      await session.send('private/result', result === 'public' ? [shares] : []);
      return result === 'public' ? xor(shares, theirs) : booleans(shares);
    } finally {
      shares.fill(0);
    }
  });
}
