// Modulo a power of two, each doubling shifts a plaintext's top bit out, and enough of them take any
// value through the guard band to a true zero. No ciphertext can show that, so a guarded key counts
// the doublings behind each result. The count stays in this process, since it tells of the factors.
import type { BasePublicKey } from '../../core/base-public-key.js';
import { GUARD_BITS } from '../../core/plaintexts.js';
import { PublicKey } from '../../core/public-key.js';
import type { CallOptions } from '../../runtime/activity.js';
import { asArray, type Bytes, type Integer } from '../../runtime/arguments.js';
import { BlindsumError, eachItem } from '../../runtime/errors.js';

const counts = new WeakMap<Uint8Array, number>();

/** The doublings behind a ciphertext, times a factor if it has one. A product with zero is exact. */
function doublingsOf(ciphertext: Uint8Array, factor: Integer | undefined): number {
  const earlier = counts.get(ciphertext) ?? 0;
  if (factor === undefined) return earlier;
  const k = BigInt(factor);
  return k === 0n ? 0 : earlier + (k & -k).toString(2).length - 1;
}

/** The ciphertexts that were added up to a result, and the factors of those that had one. */
type Origin = [terms: (Uint8Array | undefined)[], factors?: (Integer | undefined)[]];

function counted(result: Bytes, [terms, factors = []]: Origin): Bytes {
  const count = terms.reduce(
    (most, term, at) => Math.max(most, doublingsOf(term as Uint8Array, factors[at])),
    0,
  );
  if (count > 0) counts.set(result, count);
  if (count <= GUARD_BITS) return result;
  const problem = 'These factors double a value so often that it could overflow unseen.';
  throw new BlindsumError('OUT_OF_RANGE', problem, 'Use Paillier for such a chain of factors.');
}

/** A key that refuses a result whose factors, taken together, could shift a value out. */
export class PowerOfTwoKey<Components> extends PublicKey<Components> {
  override add(a: Uint8Array, b: Uint8Array): Bytes {
    return this.#counted(super.add(a, b), [a, b], a === b ? [2] : []);
  }

  override subtract(a: Uint8Array, b: Uint8Array): Bytes {
    return this.#counted(super.subtract(a, b), [a, b]);
  }

  override negate(a: Uint8Array): Bytes {
    return this.#counted(super.negate(a), [a]);
  }

  override addPlain(a: Uint8Array, plaintext: Integer): Bytes {
    return this.#counted(super.addPlain(a, plaintext), [a]);
  }

  override scale(a: Uint8Array, factor: Integer): Bytes {
    return this.#counted(super.scale(a, factor), [a], [factor]);
  }

  override divide(a: Uint8Array, divisor: Integer): Bytes {
    return this.#counted(super.divide(a, divisor), [a]);
  }

  override rerandomize(a: Uint8Array): Bytes {
    return this.#counted(super.rerandomize(a), [a]);
  }

  override async combine(ciphertexts: Iterable<Uint8Array>, options?: CallOptions): Promise<Bytes> {
    const terms = asArray(ciphertexts, 'ciphertexts').slice();
    return this.#counted(await super.combine(terms, options), terms);
  }

  override async dot(
    ciphertexts: Iterable<Uint8Array>,
    weights: Iterable<Integer>,
    options?: CallOptions,
  ): Promise<Bytes> {
    const terms = asArray(ciphertexts, 'ciphertexts').slice();
    const factors = asArray(weights, 'weights').slice();
    return this.#counted(await super.dot(terms, factors, options), terms, factors);
  }

  #counted(result: Bytes, terms: Uint8Array[], factors: Integer[] = []): Bytes {
    return this.modular ? result : counted(result, [terms, factors]);
  }
}

/** Counts the doublings behind each result of a batch, if the key is one that does. */
export function countDoublings(
  key: BasePublicKey,
  results: Bytes[],
  originOf: (index: number) => Origin,
): Bytes[] {
  if (key instanceof PowerOfTwoKey && !key.modular)
    eachItem(results, (result, index) => counted(result, originOf(index)));
  return results;
}
