import { Activity, CALL_OPTIONS, type CallOptions, unlessAborted } from '../runtime/activity.js';
import { asCount, asInteger, asList, checkOptions, type Integer } from '../runtime/arguments.js';
import type { Engine, Part } from '../runtime/engine.js';
import { BlindsumError, mapItems } from '../runtime/errors.js';
import type { Call, Input } from '../runtime/job.js';
import { inPages, pageItems } from '../runtime/pages.js';
import { type CiphertextCodec, formByte } from './ciphertext.js';
import { concatenate, HEADER_BYTES, type Header, writeHeader } from './envelope.js';
import { type Form, WORKING } from './groups.js';
import { centred } from './integers.js';
import { toHex } from './text.js';
import { ZeroPool } from './zero-pool.js';

/** What every scheme computes, named as if its operation were addition. */
export type KeyOperation =
  | 'encrypt' // (plaintexts, or nothing for zeros)
  | 'rerandomize' // (ciphertexts)
  | 'add_plain' // (ciphertexts, plaintexts)
  | 'spend_zero' // the same on precomputed zeros, which are secret and need no check
  | 'recode' // (ciphertexts, form)
  | 'add' // (ciphertexts, ciphertexts)
  | 'subtract' // (ciphertexts, ciphertexts)
  | 'negate' // (ciphertexts)
  | 'scale' // (ciphertext, weight)
  | 'sum' // (ciphertexts), to one for each chunk
  | 'dot'; // (ciphertexts, weights), likewise

/** Both ends are included. */
export type Range = Readonly<{ min: bigint; max: bigint }>;

/** What a scheme supplies to make a public key. */
export interface PublicKeyBackend<Components = unknown> {
  scheme: string;
  engine: Engine;
  header: Omit<Header, 'kind'>;
  /** The key's canonical bytes, which follow the header. */
  body: Uint8Array;
  codec: CiphertextCodec;
  plaintextRange: Range;
  /** Weights count only modulo this. */
  modulus: bigint;
  plaintexts(values: readonly bigint[]): Input;
  weights(values: readonly bigint[]): Input;
  components(): Components;
  /** The C operation that does this, and its inputs. */
  job(
    operation: KeyOperation,
    operands: Input[],
  ): Pick<Call<unknown>, 'operation' | 'inputs' | 'isHeavy' | 'pieces'>;
  /** Builds whatever makes a batch of encryptions faster. */
  prepare(): Promise<void>;
}

// Adding costs a twentieth of encrypting or less, so its pages are longer.
const SUM_PAGE_FACTOR = 3;

/** For the layers that run jobs of their own under a key. */
export let backendOf: (key: BasePublicKey) => PublicKeyBackend;

/**
 * What the public keys of all schemes share. Every method checks its ciphertexts, takes them in any
 * form, and returns new bytes. Only the encryptions and `rerandomize` use randomness.
 */
export abstract class BasePublicKey<Components = unknown> {
  /** What combining two ciphertexts does to their plaintexts, and the method that does it. */
  abstract readonly operation: 'add' | 'xor' | 'multiply';
  /** Its name in `schemes`. */
  readonly scheme: string;
  /** Sixteen hex digits, which every ciphertext under this key carries. */
  readonly fingerprint: string;
  /** What `encrypt` accepts. A table that decrypts may cover less. */
  readonly plaintextRange: Range;
  readonly #backend: PublicKeyBackend<Components>;
  readonly #codec: CiphertextCodec;
  readonly #zeros: ZeroPool;
  readonly #pageItems: number;

  static {
    backendOf = (key) => key.#backend;
  }

  /** Keys come from a scheme's `generateKeys` and `importPublicKey`. */
  constructor(backend: PublicKeyBackend<Components>) {
    this.scheme = backend.scheme;
    this.fingerprint = toHex(backend.header.fingerprint);
    this.plaintextRange = Object.freeze({ ...backend.plaintextRange });
    this.#backend = backend;
    this.#codec = backend.codec;
    this.#zeros = new ZeroPool(backend.codec.slotBytes);
    this.#pageItems = pageItems(backend.codec.slotBytes);
  }

  /**
   * A fresh ciphertext. A plaintext outside `plaintextRange` is `OUT_OF_RANGE`.
   *
   * @example
   * const total = publicKey.add(publicKey.encrypt(20n), publicKey.encrypt(22n));
   */
  encrypt(plaintext: Integer): Uint8Array {
    const m = this.plaintextInput(plaintext);
    if (this.#zeros.size === 0) return this.now('encrypt', m);
    const zero = this.#zeros.take(1);
    try {
      return this.now('spend_zero', zero, m);
    } finally {
      zero.fill(0);
    }
  }

  /** A ciphertext of the same plaintext, which cannot be linked to `a` or to how `a` was made. */
  rerandomize(a: Uint8Array): Uint8Array {
    return this.now('rerandomize', this.slot(a));
  }

  /** Throws unless `a` is a well-formed ciphertext under this key. */
  validate(a: Uint8Array): void {
    this.#recode(a, WORKING);
  }

  /** The small form, for the wire, which is slower to compute on. Most schemes have only one form. */
  compress(a: Uint8Array): Uint8Array {
    return this.#recode(a, this.#codec.compactForm);
  }

  /** The bare bytes that other libraries use, with no header. */
  toRaw(a: Uint8Array): Uint8Array {
    return this.#codec.unwrap(this.compress(a));
  }

  /** The inverse of `toRaw`. Bare bytes do not say which key they are for: that is taken on trust. */
  fromRaw(raw: Uint8Array): Uint8Array {
    return this.#recode(this.#codec.wrap(raw), WORKING);
  }

  /** A fresh ciphertext of each, in order. It is faster than one by one. */
  async encryptMany(
    plaintexts: Iterable<Integer>,
    options: CallOptions = {},
  ): Promise<Uint8Array[]> {
    const list = asList(plaintexts, 'plaintexts');
    return this.#slowly(options, async (activity) => {
      await this.#prepare(options);
      const pages = { activity, size: this.#pageItems };
      return inPages(list, pages, (page, part) => this.#encryptPage(page, part));
    });
  }

  /** Combines any number of ciphertexts by the scheme's `operation`; none give its neutral value. */
  async combine(ciphertexts: Iterable<Uint8Array>, options: CallOptions = {}): Promise<Uint8Array> {
    const list = asList(ciphertexts, 'ciphertexts');
    return this.#slowly(options, (activity) => this.#sum(list, activity, 1));
  }

  /**
   * Does most of the work of the next `count` encryptions now, such as while a voter reads the
   * ballot. The results stay inside this object, and each is used once.
   */
  async precompute(count: number, options: CallOptions = {}): Promise<void> {
    const wanted = asCount(count, 'count', 0, this.#zeros.capacity);
    await this.#slowly(options, (activity) =>
      this.#zeros.fill(wanted, async (add) => {
        await this.#prepare(options);
        const pages = { activity, size: this.#pageItems };
        await inPages(new Array(wanted), pages, async ({ length }, part) => {
          await this.#backend.engine.run({ ...this.#batch('encrypt', length), read: add }, part);
          return [];
        });
      }),
    );
  }

  /** How many precomputed encryptions are left. */
  get precomputed(): number {
    return this.#zeros.size;
  }

  /** The length of a ciphertext, before any `compress`. */
  get ciphertextBytes(): number {
    return HEADER_BYTES + this.#codec.slotBytes;
  }

  /** The key, for `importPublicKey`. `toText` makes it text. */
  toBytes(): Uint8Array {
    return concatenate(
      writeHeader({ ...this.#backend.header, kind: 'public key' }),
      this.#backend.body,
    );
  }

  /** The key's plain parts, as other libraries take them. */
  components(): Components {
    return this.#backend.components();
  }

  protected get modulus(): bigint {
    return this.#backend.modulus;
  }

  protected slot(ciphertext: Uint8Array): Input {
    return this.#codec.toSlots([ciphertext]);
  }

  protected plaintextInput(value: Integer): Input {
    return this.#backend.plaintexts([asPlaintext(value, this.plaintextRange)]);
  }

  protected weightInput(values: Integer[]): Input {
    const weigh = (k: Integer): bigint => centred(asInteger(k, 'A factor'), this.modulus);
    return this.#backend.weights(mapItems(values, weigh));
  }

  /** One ciphertext, on the calling thread. */
  protected now(operation: KeyOperation, ...operands: Input[]): Uint8Array {
    // Spreading the job into the call would cost microseconds, a tenth of an encryption.
    const job = this.#backend.job(operation, operands);
    return this.#backend.engine.call({
      operation: job.operation,
      pieces: job.pieces,
      inputs: job.inputs ?? [],
      output: this.#codec.slotBytes,
      read: this.#codec.fromSlot,
    });
  }

  protected scaled(a: Uint8Array, factor: Integer): Uint8Array {
    return this.now('scale', this.slot(a), this.weightInput([asInteger(factor, 'A factor')]));
  }

  protected async weighted(
    ciphertexts: Iterable<Uint8Array>,
    weights: Iterable<Integer>,
    options: CallOptions,
  ): Promise<Uint8Array> {
    const [list, factors] = asWeighted(ciphertexts, weights);
    return this.#slowly(options, async (activity) => {
      const pages = { activity, size: this.#wholeChunks('dot', this.#pageItems) };
      const subtotals = await inPages(list, pages, (page, part, start) =>
        this.#subtotals(
          'dot',
          page,
          part,
          this.weightInput(factors.slice(start, start + page.length)),
        ),
      );
      return this.#finish(subtotals, activity);
    });
  }

  #prepare({ signal }: CallOptions): Promise<void> {
    return unlessAborted(this.#backend.prepare(), signal);
  }

  #recode(a: Uint8Array, form: Form): Uint8Array {
    return this.now('recode', this.slot(a), formByte(form));
  }

  #slowly<T>(options: CallOptions, body: (activity: Activity) => Promise<T>): Promise<T> {
    checkOptions(options, CALL_OPTIONS);
    return Activity.run(options, body);
  }

  #batch(operation: KeyOperation, count: number, ...operands: Input[]): Call<Uint8Array[]> {
    return {
      ...this.#backend.job(operation, operands),
      count,
      output: count * this.#codec.slotBytes,
      read: this.#codec.fromSlots,
    };
  }

  async #encryptPage(page: Integer[], { share = 0, ...part }: Part): Promise<Uint8Array[]> {
    const ms = mapItems(page, (m) => asPlaintext(m, this.plaintextRange));
    const encryptSome = async (
      operation: KeyOperation,
      some: bigint[],
      ...first: Input[]
    ): Promise<Uint8Array[]> => {
      if (some.length === 0) return [];
      const call = this.#batch(operation, some.length, ...first, this.#backend.plaintexts(some));
      return this.#backend.engine.run(call, { ...part, share: (share * some.length) / ms.length });
    };
    const pooled = Math.min(this.#zeros.size, ms.length);
    const zeros = this.#zeros.take(pooled);
    const [first, rest] = await Promise.all([
      encryptSome('spend_zero', ms.slice(0, pooled), zeros).finally(() => zeros.fill(0)),
      encryptSome('encrypt', ms.slice(pooled)),
    ]);
    return first.concat(rest);
  }

  /** A page size near `items` that leaves no short chunk, since each chunk has a fixed cost. */
  #wholeChunks(operation: 'sum' | 'dot', items: number): number {
    const grain = this.#backend.engine.grain(operation);
    return items < grain ? items : items - (items % grain);
  }

  /** One ciphertext for each chunk of the page. */
  #subtotals(
    operation: 'sum' | 'dot',
    page: Uint8Array[],
    part: Part,
    weights?: Input,
  ): Promise<Uint8Array[]> {
    const { engine } = this.#backend;
    const call = this.#batch(operation, page.length, this.#codec.toSlots(page), weights);
    const output = Math.ceil(page.length / engine.grain(operation)) * this.#codec.slotBytes;
    return engine.run({ ...call, output }, part);
  }

  async #sum(list: Uint8Array[], activity: Activity, share: number): Promise<Uint8Array> {
    if (list.length === 0) return this.scaled(this.now('encrypt'), 0);
    const size = this.#wholeChunks('sum', SUM_PAGE_FACTOR * this.#pageItems);
    const subtotals = await inPages(list, { activity, share, size }, (page, part) =>
      this.#subtotals('sum', page, part),
    );
    return this.#finish(subtotals, activity);
  }

  async #finish(subtotals: Uint8Array[], activity: Activity): Promise<Uint8Array> {
    return subtotals.length === 1
      ? (subtotals[0] as Uint8Array)
      : this.#sum(subtotals, activity, 0);
  }
}

/** The arguments of `dot`, as lists of one length. */
export function asWeighted(
  ciphertexts: Iterable<Uint8Array>,
  weights: Iterable<Integer>,
): [Uint8Array[], Integer[]] {
  const list = asList(ciphertexts, 'ciphertexts');
  const factors = asList(weights, 'weights');
  if (list.length === factors.length) return [list, factors];
  const reason = `There are ${list.length} ciphertexts but ${factors.length} weights. Give one weight for each.`;
  throw new BlindsumError('INVALID_ARGUMENT', reason);
}

export function asPlaintext(value: Integer, { min, max }: Range): bigint {
  const m = asInteger(value, 'A plaintext');
  if (m >= min && m <= max) return m;
  throw new BlindsumError(
    'OUT_OF_RANGE',
    "The plaintext is outside the key's plaintextRange. Use a value within it, or a key with more room.",
  );
}
