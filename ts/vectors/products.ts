// A plain matrix times an encrypted vector, and its special cases.
import type { PublicKeyBackend } from '../core/base-public-key.js';
import { asFactor } from '../core/plaintexts.js';
import type { PublicKey } from '../core/public-key.js';
import { BoundedPacking } from '../encoding/bounded-packing.js';
import { type Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import {
  asCount,
  asList,
  type Bytes,
  checkOptions,
  type Integer,
  wrongType,
} from '../runtime/arguments.js';
import { BlindsumError, invalid, mapItems, phrase, reindex } from '../runtime/errors.js';
import { countDoublings } from '../schemes/joye-libert/doublings.js';
import {
  addingBackend,
  checkLength,
  hasProducts,
  itemsOf,
  listsOf,
  oneByOne,
  run,
  within,
} from './calls.js';
import { checkMany } from './elementwise.js';
import { eachTotal, termsOf, totalOf } from './totals.js';
import { publicProduct } from './vartime.js';

/** Takes a copy of the vector now, and gives what computes the product. */
type Method = (
  key: PublicKey,
  rows: bigint[][],
  vector: Uint8Array[],
) => (progress: { activity: Activity; share?: number }) => Promise<Bytes[]>;

const byDots: Method = (key, rows, vector) => {
  if (hasProducts(key, vector)) {
    const copy = asList(vector, 'ciphertexts');
    return ({ activity, share = 1 }) =>
      oneByOne(rows.length, { activity, share }, (row) =>
        key.dot(copy, rows[row] ?? [], activity.delegate(0)),
      );
  }
  const terms = termsOf(key, vector);
  return (progress) =>
    eachTotal(rows.length, progress, (row, part) => totalOf(key, terms, rows[row], part));
};

/** Class groups have no constant-time `dot` to improve on. BGN and the groups modulo a prime keep theirs. */
const fastestVartime: Method = (...product) => publicProduct(...product) ?? byDots(...product);

function weightsOf(backend: PublicKeyBackend, row: Integer[], count: number): bigint[] {
  checkLength(row, 'weights', count);
  return mapItems(row, (k) => asFactor(k, backend));
}

async function multiply(
  method: Method,
  key: PublicKey,
  matrix: Iterable<Iterable<Integer>>,
  ciphertexts: Iterable<Uint8Array>,
  options: CallOptions,
): Promise<Bytes[]> {
  const backend = addingBackend(key);
  const vector = itemsOf(ciphertexts, 'vector');
  const given = listsOf(matrix, 'matrix', 'A row');
  const rows = given.map((row, place) => {
    try {
      return weightsOf(backend, row, vector.length);
    } catch (error) {
      throw within(error, `Row ${place}`);
    }
  });
  const results = await run(options, (activity) => method(key, rows, vector)({ activity }));
  return countDoublings(key, results, (row) => [vector, given[row] ?? []]);
}

/**
 * A plain matrix times an encrypted vector: `key.dot` of the vector with each row. It is as
 * constant-time as `dot`, so the weights may be secret. A failure has the `index` of its column.
 */
export function multiplyMatrix(
  key: PublicKey,
  matrix: Iterable<Iterable<Integer>>,
  vector: Iterable<Uint8Array>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  return multiply(byDots, key, matrix, vector, options);
}

/**
 * `multiplyMatrix` for **public** weights: the same result, several times as fast on a curve and
 * over a ring. Its time and memory accesses show the weights, but nothing of the plaintexts.
 */
export function multiplyMatrixVartime(
  key: PublicKey,
  matrix: Iterable<Iterable<Integer>>,
  vector: Iterable<Uint8Array>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  return multiply(fastestVartime, key, matrix, vector, options);
}

/**
 * `key.dot` for **public** weights: the same result, and faster on a curve and over a ring. Its
 * time and memory accesses show the weights, but nothing of the plaintexts.
 */
export async function dotVartime(
  key: PublicKey,
  ciphertexts: Iterable<Uint8Array>,
  weights: Iterable<Integer>,
  options: CallOptions = {},
): Promise<Bytes> {
  const backend = addingBackend(key);
  const [vector, given] = [itemsOf(ciphertexts, 'ciphertexts'), itemsOf(weights, 'weights')];
  const rows = [weightsOf(backend, given, vector.length)];
  const results = await run(options, (activity) => fastestVartime(key, rows, vector)({ activity }));
  return countDoublings(key, results, () => [vector, given])[0] as Bytes;
}

/** The options of `packCiphertexts`. */
export interface PackOptions extends CallOptions {
  /** How many of the packing's slots each ciphertext fills already. Default: 1. */
  filled?: number | undefined;
}

/**
 * Does `packing.packMany` under encryption, so that fewer ciphertexts are left to rerandomize, send
 * and decrypt. `packing.unpackMany` reads their plaintexts.
 *
 * @example
 * const packing = new BoundedPacking({ publicKey, bound: 2 ** 40 });
 * const plaintexts = await secretKey.decryptMany(await packCiphertexts(publicKey, sums, packing));
 * packing.unpackMany(plaintexts, { length: sums.length });
 */
export async function packCiphertexts(
  key: PublicKey,
  ciphertexts: Iterable<Uint8Array>,
  packing: BoundedPacking,
  options: PackOptions = {},
): Promise<Bytes[]> {
  addingBackend(key);
  checkOptions(options, ['filled', ...CALL_OPTIONS]);
  const { filled, ...call } = options;
  const list = itemsOf(ciphertexts, 'ciphertexts');
  const shifts = shiftsOf(key, packing, asCount(filled ?? 1, 'filled', 1, 2 ** 16));
  if (shifts.length === 1) return checkMany(key, list, call);

  const runs = Array.from({ length: Math.ceil(list.length / shifts.length) }, (_, place) =>
    list.slice(place * shifts.length, (place + 1) * shifts.length),
  );
  const failIn = (place: number, error: unknown): never => {
    throw reindex(error, (index) => (index === undefined ? index : place * shifts.length + index));
  };
  const products = runs.map((terms, place) => {
    try {
      return fastestVartime(key, [shifts.slice(0, terms.length)], terms);
    } catch (error) {
      return failIn(place, error);
    }
  });
  const packed = await run(call, (activity) =>
    eachTotal(runs.length, { activity }, async (place, part) => {
      const product = products[place] as ReturnType<Method>;
      return (await product(part).catch((error) => failIn(place, error)))[0] as Bytes;
    }),
  );
  // The shifts move no bit out at the top, so they count as no doublings.
  return countDoublings(key, packed, (place) => [runs[place] ?? []]);
}

/** The factor that moves each ciphertext of a run to its slots. */
function shiftsOf(key: PublicKey, packing: BoundedPacking, filled: number): bigint[] {
  if (!(packing instanceof BoundedPacking)) throw wrongType('packing', 'a BoundedPacking', packing);
  const { slots, slotBits, plaintextBits } = packing;
  if (slots % filled !== 0)
    throw invalid(phrase`${['filled']} must divide the packing's ${slots} slots.`);
  if (key.plaintextRange.max >> BigInt(plaintextBits - 1) === 0n) {
    const problem = `The packing's plaintexts have ${plaintextBits} bits, too many for this key.`;
    throw new BlindsumError('OUT_OF_RANGE', problem, 'Make the packing for this key.');
  }
  return Array.from({ length: slots / filled }, (_, i) => 1n << BigInt(i * filled * slotBits));
}
