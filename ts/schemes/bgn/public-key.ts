import { asWeighted } from '../../core/base-public-key.js';
import { COMPACT } from '../../core/groups.js';
import { HEADER_BYTES } from '../../core/header.js';
import { PublicKey, type schemeBrand } from '../../core/public-key.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import {
  asList,
  type Bytes,
  checkOptions,
  type Integer,
  isBytes,
} from '../../runtime/arguments.js';
import { inPartitions, type Picker } from '../../runtime/partitions.js';
import type { Levels, PublicComponents } from './backends.js';
import { GT } from './module.js';
import { asFactors, isProduct, multiplication, multiplyInPages } from './products.js';

/**
 * Adds any number of times, and multiplies once. Every method but the multiplications takes fresh
 * ciphertexts and products alike; where the two meet, the result is a product.
 */
export class BgnPublicKey extends PublicKey<PublicComponents<Bytes>> {
  /** @internal The scheme's name, for the compiler alone. */
  declare readonly [schemeBrand]?: 'bgn';
  readonly #levels: Levels;
  /** The key that computes on products. The base class computes on fresh ciphertexts. */
  readonly #products: PublicKey;

  /** Keys come from `generateKeys` and `importPublicKey`. */
  constructor(levels: Levels) {
    super(levels.fresh);
    this.#levels = levels;
    this.#products = new PublicKey(levels.products);
  }

  /** The length of a product, before any `compress`. */
  get productBytes(): number {
    return HEADER_BYTES + this.#levels.products.codec.slotBytes;
  }

  /**
   * A ciphertext of the product of two fresh ciphertexts' plaintexts.
   *
   * @example
   * const area = publicKey.multiply(publicKey.encrypt(6n), publicKey.encrypt(7n));
   */
  multiply(a: Uint8Array, b: Uint8Array): Bytes {
    return this.#levels.module.engine.call(multiplication(this.#levels, [a], [b]))[0] as Bytes;
  }

  /** Turns a ciphertext into a product of the same plaintext, so that one table of GT decrypts all. */
  lift(a: Uint8Array): Bytes {
    if (isProduct(a)) return this.#products.addPlain(a, 0);
    return this.#levels.module.engine.call(multiplication(this.#levels, [a]))[0] as Bytes;
  }

  /** The product of `left[i]` and `right[i]`, for each i. */
  async multiplyMany(
    left: Iterable<Uint8Array>,
    right: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Bytes[]> {
    const factors = asFactors(left, right);
    checkOptions(options, CALL_OPTIONS);
    return Activity.run(options, (activity) =>
      multiplyInPages(this.#levels, factors, activity, false),
    );
  }

  /** The sum of each `left[i]` times `right[i]`, in under half the time of `multiplyMany`. */
  async innerProduct(
    left: Iterable<Uint8Array>,
    right: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Bytes> {
    const factors = asFactors(left, right);
    checkOptions(options, CALL_OPTIONS);
    return Activity.run(options, async (activity) => {
      const subtotals = await multiplyInPages(this.#levels, factors, activity, true);
      if (subtotals.length > 1) return this.sum(subtotals, activity.delegate(0));
      return subtotals[0] ?? this.lift(await this.sum([]));
    });
  }

  override add(a: Uint8Array, b: Uint8Array): Bytes {
    if (!isProduct(a) && !isProduct(b)) return super.add(a, b);
    return this.#products.add(this.#asProduct(a), this.#asProduct(b));
  }

  override subtract(a: Uint8Array, b: Uint8Array): Bytes {
    if (!isProduct(a) && !isProduct(b)) return super.subtract(a, b);
    return this.#products.subtract(this.#asProduct(a), this.#asProduct(b));
  }

  override negate(a: Uint8Array): Bytes {
    return isProduct(a) ? this.#products.negate(a) : super.negate(a);
  }

  override addPlain(a: Uint8Array, plaintext: Integer): Bytes {
    return isProduct(a) ? this.#products.addPlain(a, plaintext) : super.addPlain(a, plaintext);
  }

  protected override scaled(a: Uint8Array, factor: Integer): Bytes {
    return isProduct(a) ? this.#products.scale(a, factor) : super.scaled(a, factor);
  }

  override rerandomize(a: Uint8Array): Bytes {
    return isProduct(a) ? this.#products.rerandomize(a) : super.rerandomize(a);
  }

  override validate(a: Uint8Array): void {
    if (isProduct(a)) this.#products.validate(a);
    else super.validate(a);
  }

  override compress(a: Uint8Array): Bytes {
    return isProduct(a) ? this.#products.compress(a) : super.compress(a);
  }

  /** The length of the bare bytes tells a product from a fresh ciphertext. */
  override fromRaw(raw: Uint8Array): Bytes {
    const isLong = isBytes(raw) && raw.length > 2 * GT.pointBytes[COMPACT];
    return isLong ? this.#products.fromRaw(raw) : super.fromRaw(raw);
  }

  override async combine(
    ciphertexts: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<Bytes> {
    const list = asList(ciphertexts, 'ciphertexts');
    if (!list.some(isProduct)) return super.combine(list, options);
    return this.#total(list, options, (key, pick, call) => key.combine(pick(list), call));
  }

  override async dot(
    ciphertexts: Iterable<Uint8Array>,
    weights: Iterable<Integer>,
    options: CallOptions = {},
  ): Promise<Bytes> {
    const [list, factors] = asWeighted(ciphertexts, weights);
    if (!list.some(isProduct)) return super.dot(list, factors, options);
    return this.#total(list, options, (key, pick, call) =>
      key.dot(pick(list), pick(factors), call),
    );
  }

  #asProduct(a: Uint8Array): Uint8Array {
    return isProduct(a) ? a : this.lift(a);
  }

  /** Each level is added up on its own, so that one lift serves all the fresh ciphertexts. */
  async #total(
    list: Uint8Array[],
    options: CallOptions,
    addUp: (key: PublicKey, pick: Picker, call: CallOptions) => Promise<Bytes>,
  ): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    const totals = await inPartitions(list, isProduct, options, async (areProducts, pick, call) => [
      await addUp(areProducts ? this.#products : this, pick, call),
    ]);
    return totals.reduce((a, b) => this.add(a, b)); // which skips the places with no result
  }
}
