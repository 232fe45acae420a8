// The scalars of a prime-order group, and their arithmetic in the C core (wasm/proofs/algebra.c).
import { pieces } from '../core/bytes.js';
import { centred, integerWriter } from '../core/integers.js';
import type { Bytes } from '../runtime/arguments.js';
import { copied } from '../runtime/engine.js';
import { snapshot, type Writer } from '../runtime/job.js';
import type { ElGamalModule } from './module.js';

/** An integer smaller than the order, as the C core reads it. Whoever holds a secret one wipes it. */
export type Scalar = Uint8Array;

export class Scalars {
  /** The length of a scalar in a message, where it is big-endian. */
  readonly encodedBytes: number;
  readonly #module: ElGamalModule;

  constructor(module: ElGamalModule) {
    this.#module = module;
    this.encodedBytes = Math.ceil(module.order.toString(2).length / 8);
  }

  /** The scalar of an integer that is smaller than the order. */
  of(value: bigint): Scalar {
    return snapshot(integerWriter([value], this.#module.integerBytes)) as Scalar;
  }

  random(count: number): Scalar[] {
    const { engine, integerBytes } = this.#module;
    const call = { operation: 'random_scalars', count, output: count * integerBytes, read: copied };
    return pieces(engine.call(call), integerBytes);
  }

  /** The sum of factors[i] · scalars[i], from 0 up to the order. The factors are public. */
  dot(scalars: readonly Scalar[], factors: readonly bigint[]): Scalar {
    const { engine, integerBytes } = this.#module;
    const inputs = [this.writer(scalars), this.factorWriter(factors)];
    return engine.call({ operation: 'scalar_dot', inputs, output: integerBytes, read: copied });
  }

  /** The big-endian bytes of a scalar that is not negative. */
  encode(scalar: Scalar): Bytes {
    return scalar.slice(0, this.encodedBytes).reverse();
  }

  /** Reads a scalar in constant time, or gives `undefined` if it is not below the order. */
  decode(bytes: Uint8Array): Scalar | undefined {
    const scalar = new Uint8Array(this.#module.integerBytes);
    scalar.subarray(0, this.encodedBytes).set(bytes);
    scalar.subarray(0, this.encodedBytes).reverse();
    if (this.isReduced(scalar)) return scalar;
    scalar.fill(0);
    return undefined;
  }

  /** Whether bytes are a scalar from 0 up to the order, in constant time. */
  isReduced(scalar: Uint8Array): boolean {
    const order = this.of(this.#module.order);
    if (scalar.length !== order.length) return false;
    return scalar.reduce((owed, byte, at) => (byte - (order[at] as number) + owed) >> 8, 0) !== 0;
  }

  /** Writes scalars straight into one input of the C core, so that no other copy is made. */
  writer(scalars: readonly Scalar[]): Writer {
    const { integerBytes } = this.#module;
    return {
      length: scalars.length * integerBytes,
      write(into) {
        for (const [index, scalar] of scalars.entries()) into.set(scalar, index * integerBytes);
      },
    };
  }

  /** Writes public integers of any size as the residues nearest to zero. */
  factorWriter(factors: readonly bigint[]): Writer {
    const { order, integerBytes } = this.#module;
    const small = factors.map((factor) => centred(factor, order));
    return integerWriter(small, integerBytes);
  }
}
