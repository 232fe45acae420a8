import { unlessAborted } from '../runtime/abort.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import {
  asArray,
  asCount,
  asList,
  asPairedLists,
  type Bytes,
  checkOptions,
  type Integer,
} from '../runtime/arguments.js';
import type { Engine, Part } from '../runtime/engine.js';
import { mapItems } from '../runtime/errors.js';
import type { Call, Input } from '../runtime/job.js';
import { inPages, pageItems } from '../runtime/pages.js';
import { concatenate } from './bytes.js';
import { type CiphertextCodec, formByte } from './ciphertext.js';
import { type PointEncoding, WORKING } from './groups.js';
import { HEADER_BYTES, type Header, writeHeader } from './header.js';
import { withJson } from './json.js';
import {
  asFactor,
  asPlaintext,
  type Modularity,
  type PlaintextSpace,
  type Range,
} from './plaintexts.js';
import { toHex, toText } from './text.js';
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

/** The part of a call into C that depends on the scheme. */
export type KeyCall = Pick<Call<unknown>, 'operation' | 'inputs' | 'isHeavy' | 'pieces'>;

/** What a scheme supplies to make a public key. */
export interface PublicKeyBackend<Components = unknown> extends PlaintextSpace {
  scheme: string;
  engine: Engine;
  header: Omit<Header, 'kind'>;
  /** The key's canonical bytes, which follow the header. */
  body: Uint8Array;
  codec: CiphertextCodec;
  plaintexts(values: readonly bigint[]): Input;
  weights(values: readonly bigint[]): Input;
  components(): Components;
  /** The C operation that does this, and its inputs. */
  job(operation: KeyOperation, operands: Input[]): KeyCall;
  /** Builds whatever makes a batch of encryptions faster. */
  prepare(): Promise<void>;
}

// Adding costs a twentieth of encrypting or less, so its pages are longer.
const SUM_PAGE_FACTOR = 3;

/** Gives a key's backend to the layers that run jobs of their own under it. */
export let backendOf: (key: BasePublicKey) => PublicKeyBackend;

/**
 * What the public keys of all schemes share. Every method checks its ciphertexts, takes them in any
 * form, and returns new bytes. Only the encryptions and `rerandomize` use randomness.
 */
export abstract class BasePublicKey<Components = unknown> {
  /** What combining two ciphertexts does to their plaintexts, and the method that does it. */
  abstract readonly operation: 'add' | 'xor' | 'multiply';
  /** The name of the key's scheme in `schemes`. */
  readonly scheme: string;
  /** Sixteen hex digits, which every ciphertext under this key carries. */
  readonly fingerprint: string;
  /** What `encrypt` accepts and `decrypt` gives. A table that decrypts may cover less. */
  readonly plaintextRange: Range;
  /** Plaintexts count modulo this; under Okamoto-Uchiyama, modulo a secret factor of it. */
  readonly plaintextModulus: bigint;
  /** Whether a result past `plaintextRange` wraps around. If not, `decrypt` refuses it. */
  readonly modular: boolean;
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
    this.plaintextRange = Object.freeze(withJson({ ...backend.plaintextRange }));
    this.plaintextModulus = backend.modulus;
    this.modular = backend.modular;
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
  encrypt(plaintext: Integer): Bytes {
    const m = this.plaintextInput(plaintext);
    if (this.#zeros.size === 0) return this.runSync('encrypt', m);
    const zero = this.#zeros.take(1);
    try {
      return this.runSync('spend_zero', zero, m);
    } finally {
      zero.fill(0);
    }
  }

  /** A ciphertext of the same plaintext, which cannot be linked to `a` or to how `a` was made. */
  rerandomize(a: Uint8Array): Bytes {
    return this.runSync('rerandomize', this.slot(a));
  }

  /** Throws unless `a` is a well-formed ciphertext under this key. */
  validate(a: Uint8Array): void {
    this.#recode(a, WORKING);
  }

  /** The small form, for the wire, which is slower to compute on. Most schemes have only one form. */
  compress(a: Uint8Array): Bytes {
    return this.#recode(a, this.#codec.compactForm);
  }

  /** The bare bytes that other libraries use, with no header. */
  toRaw(a: Uint8Array): Bytes {
    return this.#codec.unwrap(this.compress(a));
  }

  /** The inverse of `toRaw`. Bare bytes do not say which key they are for: that is taken on trust. */
  fromRaw(raw: Uint8Array): Bytes {
    return this.#recode(this.#codec.wrap(raw), WORKING);
  }

  /** A fresh ciphertext of each, in order. It is faster than one by one. */
  async encryptMany(plaintexts: Iterable<Integer>, options: CallOptions = {}): Promise<Bytes[]> {
    const list = asList(plaintexts, 'plaintexts');
    return this.#runAsync(options, async (activity) => {
      await this.#prepare(options);
      const pages = { activity, size: this.#pageItems };
      return inPages(list, pages, (page, part) => this.#encryptPage(page, part));
    });
  }

  /** Combines any number of ciphertexts by the scheme's `operation`; none give its neutral value. */
  async combine(ciphertexts: Iterable<Uint8Array>, options: CallOptions = {}): Promise<Bytes> {
    const list = asArray(ciphertexts, 'ciphertexts');
    return this.#runAsync(options, (activity) => this.#sum(list, activity, 1));
  }

  /**
   * Does most of the work of the next `count` encryptions now, such as while a voter reads the
   * ballot. The results stay inside this object, and each is used once.
   */
  async precompute(count: number, options: CallOptions = {}): Promise<void> {
    const wanted = asCount(count, 'count', 0, this.#zeros.capacity);
    await this.#runAsync(options, (activity) =>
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
  toBytes(): Bytes {
    return concatenate(
      writeHeader({ ...this.#backend.header, kind: 'public key' }),
      this.#backend.body,
    );
  }

  /** The key's plain parts, as other libraries take them. */
  components(): Components {
    return { ...this.#backend.components(), ...modularityOf(this) };
  }

  /** The key's text, which `importPublicKey` takes. */
  toJSON(): string {
    return toText(this.toBytes());
  }

  protected slot(ciphertext: Uint8Array): Input {
    return this.#codec.toSlots([ciphertext]);
  }

  protected plaintextInput(value: Integer): Input {
    return this.#backend.plaintexts([asPlaintext(value, this.plaintextRange)]);
  }

  protected weightInput(values: Integer[]): Input {
    return this.#backend.weights(mapItems(values, (k) => asFactor(k, this.#backend)));
  }

  /** Runs an operation that gives one ciphertext, on the calling thread. */
  protected runSync(operation: KeyOperation, ...operands: Input[]): Bytes {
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

  protected scaled(a: Uint8Array, factor: Integer): Bytes {
    return this.runSync(
      'scale',
      this.slot(a),
      this.#backend.weights([asFactor(factor, this.#backend)]),
    );
  }

  protected async weighted(
    ciphertexts: Iterable<Uint8Array>,
    weights: Iterable<Integer>,
    options: CallOptions,
  ): Promise<Bytes> {
    const [list, factors] = asWeighted(ciphertexts, weights);
    return this.#runAsync(options, async (activity) => {
      const pages = { activity, size: this.#wholeChunks('dot', this.#pageItems) };
      const subtotals = await inPages(list, pages, (page, part, start) =>
        this.#subtotals(
          'dot',
          page.length,
          part,
          this.#codec.toSlots(page),
          this.weightInput(factors.slice(start, start + page.length)),
        ),
      );
      return this.#finish(subtotals, activity);
    });
  }

  #prepare({ signal }: CallOptions): Promise<void> {
    return unlessAborted(this.#backend.prepare(), signal);
  }

  #recode(a: Uint8Array, form: PointEncoding): Bytes {
    return this.runSync('recode', this.slot(a), formByte(form));
  }

  #runAsync<T>(options: CallOptions, body: (activity: Activity) => Promise<T>): Promise<T> {
    checkOptions(options, CALL_OPTIONS);
    return Activity.run(options, body);
  }

  #batch(operation: KeyOperation, count: number, ...operands: Input[]): Call<Bytes[]> {
    return {
      ...this.#backend.job(operation, operands),
      count,
      output: count * this.#codec.slotBytes,
      read: this.#codec.fromSlots,
    };
  }

  async #encryptPage(page: Integer[], { share = 0, ...part }: Part): Promise<Bytes[]> {
    const ms = mapItems(page, (m) => asPlaintext(m, this.plaintextRange));
    const encryptSome = async (
      operation: KeyOperation,
      some: bigint[],
      ...first: Input[]
    ): Promise<Bytes[]> => {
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
    count: number,
    part: Part,
    ...operands: Input[]
  ): Promise<Bytes[]> {
    const { engine } = this.#backend;
    const call = this.#batch(operation, count, ...operands);
    const output = Math.ceil(count / engine.grain(operation)) * this.#codec.slotBytes;
    return engine.run({ ...call, output }, part);
  }

  /** Sums a list. It copies the list into pages before it first waits, so `asList` need not. */
  async #sum(list: readonly Uint8Array[], activity: Activity, share: number): Promise<Bytes> {
    if (list.length === 0) return this.scaled(this.runSync('encrypt'), 0);
    const size = this.#wholeChunks('sum', SUM_PAGE_FACTOR * this.#pageItems);
    const pages = this.#codec.toPages(list, size);
    const places = new Array(list.length);
    const subtotals = await inPages(places, { activity, share, size }, ({ length }, part, start) =>
      this.#subtotals('sum', length, part, pages[start / size]),
    );
    return this.#finish(subtotals, activity);
  }

  async #finish(subtotals: Uint8Array[], activity: Activity): Promise<Bytes> {
    return subtotals.length === 1 ? (subtotals[0] as Bytes) : this.#sum(subtotals, activity, 0);
  }
}

/** What a key's components add to its numbers: `modular`, unless it has its scheme's usual value. */
export function modularityOf(key: BasePublicKey): Modularity {
  const { modular } = backendOf(key).header;
  return modular === undefined ? {} : { modular };
}

/** A key's bytes without `modular`, which changes no ciphertext. Proofs are bound to these. */
export function keyIdentity(key: BasePublicKey): Bytes {
  const { header, body } = backendOf(key);
  return concatenate(writeHeader({ ...header, kind: 'public key', modular: undefined }), body);
}

/** The arguments of `dot`, as lists of one length. */
export function asWeighted(
  ciphertexts: Iterable<Uint8Array>,
  weights: Iterable<Integer>,
): [Uint8Array[], Integer[]] {
  return asPairedLists(ciphertexts, weights, ['ciphertexts', 'weights']);
}
