// All that follows from a public seed (docs/formats/keys.md), so that nobody can have planted a
// weakness.
import { bitLength, fromBigEndian } from '../../bignum/natural.js';
import { MARGIN_BITS } from '../../bignum/ring.js';
import type { Form } from '../../classgroup/forms.js';
import { concatenate } from '../../core/bytes.js';
import { SHA256_BYTES, sha256 } from '../../core/sha256.js';
import type { Engine } from '../../runtime/engine.js';
import type { Orders } from './orders.js';
import type { Primes } from './primes.js';
import { fundamentalBits, radicalOf, type Shape } from './shape.js';

/** A distance far longer than any search, and far too short to choose a prime with a hidden structure. */
const MAX_SEARCH = 2n ** 32n;
/** A generator comes from one of about 2^500 primes, twice the highest security level. */
const GENERATOR_PRIME_BITS = 512;

const ascii = new TextEncoder();

/** The next number from `least` on that is `rest` modulo 4. */
const roundedUp = (least: bigint, rest: bigint): bigint => least + ((rest - least) & 3n);

export class Seed {
  readonly #engine: Engine;
  readonly #primes: Primes;
  readonly #digest: Uint8Array;

  constructor(engine: Engine, primes: Primes, bytes: Uint8Array) {
    this.#engine = engine;
    this.#primes = primes;
    this.#digest = sha256(engine, bytes);
  }

  #below(bound: bigint, ...label: (string | bigint | number)[]): bigint {
    const count = Math.ceil((bitLength(bound) + MARGIN_BITS) / (8 * SHA256_BYTES));
    const blocks = Array.from({ length: count }, (_, block) => {
      const text = ['blindsum cl', ...label, block].join(' ');
      return sha256(this.#engine, concatenate(this.#digest, ascii.encode(text)));
    });
    return fromBigEndian(concatenate(...blocks)) % bound;
  }

  /** A hashed number from `low` to below twice that. */
  #from(low: bigint, ...label: (string | bigint | number)[]): bigint {
    return low + this.#below(low, ...label);
  }

  /** Primes that are 1 modulo 4, each a square modulo the others. */
  async conductorPrimes(count: number, bits: number): Promise<bigint[]> {
    const found: bigint[] = [];
    const fits = (next: bigint): boolean => found.every((p) => this.#primes.hasSymbol(next, p, 1));
    while (found.length < count) {
      const start = this.#from(1n << BigInt(bits - 1), 'conductor', bits, found.length);
      found.push(await this.#primes.first(roundedUp(start, 1n), fits));
    }
    return found;
  }

  #cofactorStart(shape: Shape): bigint {
    const [radical, bits] = [radicalOf(shape), fundamentalBits(shape)];
    const low = (1n << BigInt(bits - 1)) / radical + 1n;
    return roundedUp(this.#from(low, 'cofactor', bits, ...shape.primes), -radical);
  }

  /** The first that fits, from a hashed start. A long prime that is 3 modulo 4 needs none. */
  async cofactor(shape: Shape): Promise<bigint> {
    const start = this.#cofactorStart(shape);
    if (start === 1n && shape.primes.length === 1) return start;
    return this.#primes.first(start, (p) => isCofactorOf(p, shape, this.#primes));
  }

  /** Whether the search could have ended here. Only the search itself shows that it did. */
  mayGiveCofactor(shape: Shape, cofactor: bigint): boolean {
    const distance = cofactor - this.#cofactorStart(shape);
    return distance >= 0n && distance < MAX_SEARCH;
  }

  /** The form of a hashed prime, in the maximal order or the suborder. */
  async primeForm(orders: Orders, order: 'maximal' | 'suborder'): Promise<Form> {
    const label = orders.suborder.discriminant;
    const start = this.#from(1n << BigInt(GENERATOR_PRIME_BITS - 1), 'generator', label);
    const splits = (prime: bigint): boolean => this.#primes.hasSymbol(label, prime, 1);
    return orders[order].primeForm(await this.#primes.first(roundedUp(start, 3n), splits)) as Form;
  }

  /** A hashed number that is coprime to the modulus. */
  unit({ modulus, suborder }: Orders): bigint {
    let unit = this.#below(modulus, 'unit', suborder.discriminant);
    while (!this.#primes.hasSymbol(unit * unit, modulus, 1)) unit++;
    return unit;
  }
}

/** Tests the Jacobi symbols that give the group of squares an odd order and recognisable members. */
export function isCofactorOf(cofactor: bigint, shape: Shape, primes: Primes): boolean {
  if (((cofactor * radicalOf(shape)) & 3n) !== 3n) return false;
  if (cofactor === 1n) return shape.primes.length === 1;
  return shape.primes.every((prime) => primes.hasSymbol(cofactor, prime, -1));
}
