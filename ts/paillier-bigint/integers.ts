// The arithmetic that stays in BigInt, because a job in WebAssembly would cost more than it saves.
import { bitLength } from '../bignum/natural.js';

// Working out the folds costs about as much as they save in this many products.
const PRODUCTS_BEFORE_FOLDING = 8;

/** The residue that is not negative. */
export function modulo(value: bigint, modulus: bigint): bigint {
  if (value >= 0n && value < modulus) return value;
  const rest = value % modulus;
  return rest < 0n ? rest + modulus : rest;
}

/** The place above which a product's bits are folded down, and 2^place modulo the modulus. */
interface Fold {
  place: number;
  weight: bigint;
}

/** Products modulo one number. Folding replaces most of a division with cheaper multiplications. */
export class Products {
  readonly #modulus: bigint;
  #folds: Fold[] = [];
  #count = 0;

  constructor(modulus: bigint) {
    this.#modulus = modulus;
  }

  #foldAt(lengths: number): Fold {
    const place = 64 * Math.ceil((lengths * bitLength(this.#modulus)) / 64);
    return { place, weight: (1n << BigInt(place)) % this.#modulus };
  }

  /** The product of two residues. */
  productVartime(a: bigint, b: bigint): bigint {
    if (++this.#count === PRODUCTS_BEFORE_FOLDING)
      this.#folds = [this.#foldAt(1.5), this.#foldAt(1.25)];
    let value = a * b;
    for (const { place, weight } of this.#folds)
      value = BigInt.asUintN(place, value) + (value >> BigInt(place)) * weight;
    return value % this.#modulus;
  }

  /** A residue to a small power that is not negative. */
  powerVartime(base: bigint, exponent: bigint): bigint {
    if (exponent < 2n) return exponent === 0n ? 1n : base;
    const half = this.powerVartime(base, exponent >> 1n);
    const square = this.productVartime(half, half);
    return exponent & 1n ? this.productVartime(square, base) : square;
  }
}
