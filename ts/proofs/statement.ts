// What can be proved, as callers write it and as the proof systems take it.
import { asPlaintext } from '../core/plaintexts.js';
import { type OfScheme, PublicKey } from '../core/public-key.js';
import {
  asBytes,
  asChoice,
  asInteger,
  asList,
  checkOptions,
  type Integer,
  type Name,
  wrongType,
} from '../runtime/arguments.js';
import { BlindsumError, invalid, type Path, phrase } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { type Context, readProofContext } from './context.js';

/** What every statement has. */
interface BaseStatement<Type extends ProofType> {
  /** Which statement it is. */
  type: Type;
  /** The key that it is about. */
  publicKey: KeyWithProof<Type>;
  /**
   * A proof holds for this context alone, so name the event and the sender. `null` asks for a proof
   * with no context, which anyone can copy. `prove` refuses an empty context.
   */
  context: Context | null;
}

/** The prover knows the secret key. */
export type SecretKeyStatement = BaseStatement<'secret-key'>;

/** The prover knows what is in the ciphertext. */
export interface PlaintextStatement extends BaseStatement<'plaintext'> {
  /** A ciphertext under `publicKey`. */
  ciphertext: Uint8Array;
}

/** The plaintext is one of `values`. */
export interface SetStatement extends BaseStatement<'set'> {
  /** A ciphertext under `publicKey`. */
  ciphertext: Uint8Array;
  /** The values allowed, in any order. */
  values: Iterable<Integer>;
}

/** min ≤ plaintext ≤ max */
export interface RangeStatement extends BaseStatement<'range'> {
  /** A ciphertext under `publicKey`. */
  ciphertext: Uint8Array;
  /** The lowest value allowed. */
  min: Integer;
  /** The highest value allowed. */
  max: Integer;
}

/** The values that a plaintext may have. */
export interface Bounds {
  /** The lowest value allowed. */
  min: Integer;
  /** The highest value allowed. */
  max: Integer;
}

/** Each plaintext of a list is within its bounds. It is one short proof, for ElGamal on a curve. */
export interface RangesStatement extends BaseStatement<'ranges'> {
  /** Ciphertexts under `publicKey`. */
  ciphertexts: Iterable<Uint8Array>;
  /** The bounds of each ciphertext in order, or one pair for all. */
  bounds: Bounds | Iterable<Bounds>;
}

/**
 * One plaintext is the product of two others, for ElGamal on a curve. That holds modulo the group's
 * order, so prove the factors' ranges too.
 */
export interface ProductStatement extends BaseStatement<'product'> {
  /** Two ciphertexts under `publicKey`. For a square, give one twice. */
  factors: Iterable<Uint8Array>;
  /** A ciphertext of their product. */
  product: Uint8Array;
}

/** min ≤ the sum of the plaintexts ≤ max. It says nothing of each: one may be negative. */
export interface SumStatement extends BaseStatement<'sum'> {
  /** The terms of the sum, under `publicKey`. */
  ciphertexts: Iterable<Uint8Array>;
  /** The lowest value allowed. */
  min: Integer;
  /** The highest value allowed. */
  max: Integer;
}

/** Two ciphertexts, under two keys of one group, hold the same plaintext. */
export interface EqualStatement extends BaseStatement<'equal'> {
  /** A ciphertext under `publicKey`. */
  ciphertext: Uint8Array;
  /** A key in the same group as `publicKey`. */
  otherKey: KeyWithProof<'equal'>;
  /** A ciphertext under `otherKey`. */
  otherCiphertext: Uint8Array;
}

/** The ciphertext decrypts to `plaintext`. */
export interface DecryptionStatement extends BaseStatement<'decryption'> {
  /** A ciphertext under `publicKey`. */
  ciphertext: Uint8Array;
  /** What the ciphertext is claimed to hold. */
  plaintext: Integer;
}

/** The plaintext, modulo the curve's order, is the discrete logarithm of a point. Only `cl` has it. */
export interface DiscreteLogStatement extends BaseStatement<'discrete-log'> {
  /** A ciphertext under `publicKey`. */
  ciphertext: Uint8Array;
  /** A point of secp256k1, in the 33 or 65 bytes of SEC 1. */
  point: Uint8Array;
}

/** What a proof shows. Prover and verifier give the same one. */
export type Statement =
  | SecretKeyStatement
  | PlaintextStatement
  | SetStatement
  | RangeStatement
  | RangesStatement
  | ProductStatement
  | SumStatement
  | EqualStatement
  | DecryptionStatement
  | DiscreteLogStatement;

/** The members that each type adds to `BaseStatement`. */
const MEMBERS = {
  'secret-key': [],
  plaintext: ['ciphertext'],
  set: ['ciphertext', 'values'],
  range: ['ciphertext', 'min', 'max'],
  sum: ['ciphertexts', 'min', 'max'],
  equal: ['ciphertext', 'otherKey', 'otherCiphertext'],
  decryption: ['ciphertext', 'plaintext'],
  'discrete-log': ['ciphertext', 'point'],
  ranges: ['ciphertexts', 'bounds'],
  product: ['factors', 'product'],
} as const;

export type ProofType = keyof typeof MEMBERS;
export const PROOF_TYPES = Object.keys(MEMBERS) as ProofType[];

/** The types of statement that can be proved under each scheme. Twisted ElGamal counts as ElGamal. */
export interface SchemeProofs {
  /** Exponential ElGamal, in any group. */
  elgamal: Exclude<ProofType, 'discrete-log'>;
  /** Paillier and Damgård-Jurik. */
  paillier: 'plaintext' | 'set' | 'decryption';
  /** Castagnos-Laguillaumie, in its default variant. */
  cl: 'plaintext' | 'discrete-log';
}

/** A public key of a scheme that has this type of proof, or one whose type names no scheme. */
export type KeyWithProof<Type extends ProofType> = PublicKey &
  OfScheme<
    {
      [Name in keyof SchemeProofs]: Type extends SchemeProofs[Name] ? Name : never;
    }[keyof SchemeProofs]
  >;

const MAX_SET_SIZE = 1024;
const MAX_CIPHERTEXTS = 16_384;
const MAX_RANGE_SIZE = 2n ** 64n;

/** Any statement, checked and copied. */
export interface CheckedStatement<Type extends ProofType = ProofType> {
  type: Type;
  /** Two keys for `equal`, and otherwise one. */
  keys: [PublicKey, ...PublicKey[]];
  /** Valid ciphertexts, as `toRaw` gives them. */
  ciphertexts: Uint8Array[];
  /** The raw sum of the ciphertexts, in a `sum` statement. */
  total?: Uint8Array;
  /** The set in rising order; or min and max, for each range; or the plaintext. All are in `plaintextRange`. */
  numbers: bigint[];
  context: Uint8Array;
  /** The point of a `discrete-log` statement, which is not yet validated. */
  point?: Uint8Array;
}

export function asPublicKey(key: unknown, name = 'publicKey'): PublicKey {
  if (key instanceof PublicKey) return key;
  throw wrongType(name, 'the public key of an additive scheme', key);
}

function nonEmptyList<T>(items: Iterable<T>, name: string, max: number): T[] {
  const list = asList(items, name);
  if (list.length === 0) throw invalid(phrase`${[name]} must not be empty.`);
  if (list.length <= max) return list;
  throw new BlindsumError('LIMIT_EXCEEDED', phrase`${[name]} may hold ${max} items at most.`);
}

function readNumbers(statement: Statement): bigint[] {
  const inRange = (value: Integer, name: Name): bigint =>
    asPlaintext(asInteger(value, name), statement.publicKey.plaintextRange);
  if (statement.type === 'decryption') return [inRange(statement.plaintext, 'plaintext')];
  if (statement.type === 'set') {
    const values = nonEmptyList(statement.values, 'values', MAX_SET_SIZE);
    const distinct = new Set(values.map((value, at) => inRange(value, ['values', at])));
    return [...distinct].sort((a, b) => (a < b ? -1 : 1));
  }
  return statement.type === 'range' || statement.type === 'sum'
    ? readBounds(statement.publicKey, statement, [])
    : [];
}

function readBounds({ plaintextRange }: PublicKey, bounds: Bounds, path: Path): bigint[] {
  const read = (name: keyof Bounds): bigint =>
    asPlaintext(asInteger(bounds[name], [...path, name]), plaintextRange);
  const [min, max] = [read('min'), read('max')];
  if (min > max) throw invalid(phrase`${[...path, 'min']} must not be above ${[...path, 'max']}.`);
  if (max - min < MAX_RANGE_SIZE) return [min, max];
  const problem = 'A range may span 2^64 values at most.';
  throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Narrow it.');
}

/** min and max for each of `count` ciphertexts. */
function readEachBounds({ publicKey, bounds }: RangesStatement, count: number): bigint[] {
  const read = (pair: Bounds, path: Path): bigint[] => {
    if (typeof pair !== 'object' || pair === null) throw wrongType(path, 'a { min, max }', pair);
    return readBounds(publicKey, pair, path);
  };
  if (!(Symbol.iterator in Object(bounds)))
    return new Array<bigint[]>(count).fill(read(bounds as Bounds, ['bounds'])).flat();
  const list = asList(bounds as Iterable<Bounds>, 'bounds');
  if (list.length === count) return list.flatMap((pair, at) => read(pair, ['bounds', at]));
  const problem = phrase`There are ${count} ciphertexts, but ${['bounds']} has ${list.length} items.`;
  throw invalid(problem, 'Give a { min, max } for each, or one for all.');
}

/** The raw forms of a list of ciphertexts. */
async function readRaw(key: PublicKey, ciphertexts: Uint8Array[]): Promise<Uint8Array[]> {
  const raw: Uint8Array[] = [];
  for (const ciphertext of ciphertexts) {
    raw.push(key.toRaw(ciphertext));
    await yieldIfDue();
  }
  return raw;
}

export async function checkStatement(statement: Statement): Promise<CheckedStatement> {
  if (typeof statement !== 'object' || statement === null)
    throw wrongType('A statement', 'an object', statement);
  const type = asChoice(statement.type, phrase`A statement's ${['type']}`, PROOF_TYPES);
  checkOptions<object>(statement, ['type', 'publicKey', 'context', ...MEMBERS[type]] as never[]);
  const key = asPublicKey(statement.publicKey);
  const checked: CheckedStatement = {
    type,
    keys: [key],
    ciphertexts: [],
    numbers: readNumbers(statement),
    context: readProofContext(statement.context),
  };
  if (statement.type === 'sum') {
    const summands = nonEmptyList(statement.ciphertexts, 'ciphertexts', MAX_CIPHERTEXTS);
    checked.ciphertexts = await readRaw(key, summands);
    checked.total = key.toRaw(await key.sum(summands));
  } else if (statement.type === 'ranges') {
    const list = nonEmptyList(statement.ciphertexts, 'ciphertexts', MAX_CIPHERTEXTS);
    checked.numbers = readEachBounds(statement, list.length);
    checked.ciphertexts = await readRaw(key, list);
  } else if (statement.type === 'product') {
    const factors = asList(statement.factors, 'factors');
    if (factors.length !== 2)
      throw invalid(
        phrase`${['factors']} must be two ciphertexts.`,
        'For a square, give one twice.',
      );
    checked.ciphertexts = await readRaw(key, [...factors, statement.product]);
  } else if (statement.type !== 'secret-key') {
    checked.ciphertexts.push(key.toRaw(statement.ciphertext));
  }
  if (statement.type === 'equal') {
    const otherKey = asPublicKey(statement.otherKey, 'otherKey');
    checked.keys.push(otherKey);
    checked.ciphertexts.push(otherKey.toRaw(statement.otherCiphertext));
  }
  if (statement.type === 'discrete-log')
    checked.point = new Uint8Array(asBytes(statement.point, 'point'));
  return checked;
}
