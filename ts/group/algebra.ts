// One group's scalars, points and hash (wasm/proofs/algebra.c), for proofs and what is built on
// them. Points are in the compact form.
import { joined, pieces, sameBytes } from '../core/bytes.js';
import { type Field, framed } from '../core/framing.js';
import { COMPACT, type Group, type GroupName } from '../core/groups.js';
import { centred, integerWriter } from '../core/integers.js';
import type { PublicKey } from '../core/public-key.js';
import { sha256 } from '../core/sha256.js';
import type { Activity } from '../runtime/activity.js';
import { copied, type Engine } from '../runtime/engine.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Block } from '../runtime/heap.js';
import { type Call, type Input, snapshot, type Writer } from '../runtime/job.js';
import { memoizeAsync } from '../runtime/memoize.js';
import { type KeyPoint, openPoint } from './key-point.js';
import { type ElGamalModule, loadModule } from './module.js';

/** An integer smaller than the order, as the C core reads it. Whoever holds a secret one wipes it. */
export type Scalar = Uint8Array;

type GroupKeyParts = { group: GroupName; point: Uint8Array };

export class Algebra {
  static readonly of = memoizeAsync(async (name: GroupName) => new Algebra(await loadModule(name)));

  readonly group: Group;
  readonly order: bigint;
  readonly engine: Engine;
  readonly module: ElGamalModule;
  /** The group's name, to which every `Transcript` in this group is bound. */
  readonly domainFields: readonly string[];
  readonly pointBytes: number;
  /** Of a scalar in a message, where it is big-endian. */
  readonly scalarBytes: number;
  /** G, as an element. */
  readonly generator: Uint8Array;
  readonly #identity: Uint8Array;
  readonly #keys = new WeakMap<PublicKey, KeyPoint>();

  private constructor(module: ElGamalModule) {
    ({ group: this.group, order: this.order, engine: this.engine } = module);
    this.module = module;
    this.domainFields = [module.group.name];
    this.pointBytes = module.group.pointBytes[COMPACT];
    this.scalarBytes = Math.ceil(module.order.toString(2).length / 8);
    this.generator = this.engine.call({
      operation: 'generator',
      output: module.elementBytes,
      read: copied,
    });
    this.#identity = new Uint8Array(this.pointBytes).fill(this.isModp ? 1 : 0, -1);
  }

  /** That of an ElGamal key. */
  static under(key: PublicKey): Promise<Algebra> {
    return Algebra.of((key.components() as GroupKeyParts).group);
  }

  /** Whether one product takes milliseconds, as it does modulo a prime. */
  get isModp(): boolean {
    return this.group.family === 'modp';
  }

  /** The SHA-256 of a label, the group's name and some fields. */
  hash(label: string, ...fields: Field[]): Uint8Array {
    return this.hashList(label, fields);
  }

  /** The same for a list of any length. */
  hashList(label: string, fields: readonly Field[]): Uint8Array {
    const message = framed([`blindsum/1/${label}`, this.group.name, ...fields]);
    try {
      return sha256(this.engine, message);
    } finally {
      message.fill(0);
    }
  }

  /** `key` is of this group. */
  pointOf(key: PublicKey): KeyPoint {
    const known =
      this.#keys.get(key) ?? openPoint(this.module, (key.components() as GroupKeyParts).point);
    this.#keys.set(key, known);
    return known;
  }

  isIdentity(point: Uint8Array): boolean {
    return sameBytes(point, this.#identity);
  }

  /** Whether these bytes could be a public key: a point of the group other than the identity. */
  isKey(point: Uint8Array): boolean {
    try {
      openPoint(this.module, point);
      return true;
    } catch (error) {
      if (error instanceof BlindsumError && error.code === 'INVALID_KEY') return false;
      throw error;
    }
  }

  /** `value` is smaller than the order. */
  scalar(value: bigint): Scalar {
    return snapshot(integerWriter([value], this.module.integerBytes)) as Scalar;
  }

  randomScalars(count: number): Scalar[] {
    const { integerBytes } = this.module;
    const call = { operation: 'random_scalars', count, output: count * integerBytes, read: copied };
    return pieces(this.engine.call(call), integerBytes);
  }

  /** The sum of factors[i] · scalars[i], from 0 up to the order. The factors are public. */
  scalarDot(scalars: readonly Scalar[], factors: readonly bigint[]): Scalar {
    const inputs = [this.listOf(scalars), this.#factors(factors)];
    const output = this.module.integerBytes;
    return this.engine.call({ operation: 'scalar_dot', inputs, output, read: copied });
  }

  /** `scalar` is not negative. */
  encodeScalar(scalar: Scalar): Uint8Array {
    return scalar.slice(0, this.scalarBytes).reverse();
  }

  /** A scalar from `scalarBytes` bytes, unless their number is past the order. Constant-time. */
  decodeScalar(bytes: Uint8Array): Scalar | undefined {
    const order = this.scalar(this.order);
    const scalar = new Uint8Array(order.length);
    scalar.subarray(0, this.scalarBytes).set(bytes);
    scalar.subarray(0, this.scalarBytes).reverse();
    const borrow = scalar.reduce((owed, byte, at) => (byte - (order[at] as number) + owed) >> 8, 0);
    if (borrow !== 0) return scalar;
    scalar.fill(0);
    return undefined;
  }

  /** Scalars as one input, of which no other copy is made. */
  listOf(scalars: readonly Scalar[]): Writer {
    const { integerBytes } = this.module;
    return {
      length: scalars.length * integerBytes,
      write(into) {
        for (const [index, scalar] of scalars.entries()) into.set(scalar, index * integerBytes);
      },
    };
  }

  #factors(factors: readonly bigint[]): Writer {
    const small = factors.map((factor) => centred(factor, this.order));
    return integerWriter(small, this.module.integerBytes);
  }

  /** Runs one of the jobs in wasm/proofs/operations.h. */
  run<T>(call: Call<T>, activity: Activity, share = 0, long = false): Promise<T> {
    call.isHeavy = this.isModp;
    return this.engine.run(call, { activity, share, long });
  }

  /** k[i]·G */
  timesGenerator(k: readonly Scalar[], activity: Activity): Promise<Uint8Array[]> {
    return this.#products(this.module.baseTable, undefined, k, undefined, activity);
  }

  /** k[i]·bases[i], for valid points. */
  times(
    bases: readonly Uint8Array[],
    k: readonly Scalar[],
    activity: Activity,
  ): Promise<Uint8Array[]> {
    return this.#products(undefined, joined(bases), k, undefined, activity);
  }

  /** The raw ElGamal ciphertexts (r[i]·G, r[i]·P + m[i]·G), or twisted (r[i]·H + m[i]·G, r[i]·P). */
  async encrypt(
    key: KeyPoint,
    m: readonly bigint[],
    r: readonly Scalar[],
    activity: Activity,
  ): Promise<Uint8Array[]> {
    // With the tables at hand both jobs are staged at once, and so at the same addresses each time.
    await key.blinding?.table.prepare();
    await key.table.prepare();
    const [first, second] = await Promise.all(
      key.blinding
        ? [this.#timesKey(key.blinding, r, activity, m), this.#timesKey(key, r, activity)]
        : [this.timesGenerator(r, activity), this.#timesKey(key, r, activity, m)],
    );
    return first.map((point, index) => joined([point, second[index] as Uint8Array]));
  }

  /** r[i]·key, or r[i]·key + m[i]·G for uniform r[i]. */
  async timesKey(
    key: KeyPoint,
    r: readonly Scalar[],
    activity: Activity,
    m?: readonly bigint[],
  ): Promise<Uint8Array[]> {
    await key.table.prepare();
    return this.#timesKey(key, r, activity, m);
  }

  #timesKey(
    key: KeyPoint,
    r: readonly Scalar[],
    activity: Activity,
    m?: readonly bigint[],
  ): Promise<Uint8Array[]> {
    const table = key.table.get();
    const bases = table ? undefined : joined(r.map(() => key.point));
    return this.#products(
      table,
      bases,
      r,
      m && integerWriter(m, this.module.integerBytes),
      activity,
    );
  }

  #products(
    table: Block | undefined,
    bases: Input,
    k: readonly Scalar[],
    l: Input,
    activity: Activity,
  ): Promise<Uint8Array[]> {
    const inputs = [this.module.baseTable, table, bases, this.listOf(k), l];
    return this.#points('products', k.length, inputs, activity);
  }

  /** The sum of factors[i][j] · rows[i][j] for each row. The rows are valid, and equally long. */
  multiScalarMul(
    rows: readonly (readonly Uint8Array[])[],
    factors: readonly (readonly bigint[])[],
    activity: Activity,
  ): Promise<Uint8Array[]> {
    const inputs = [joined(rows.flat()), this.#factors(factors.flat())];
    return this.#points('point_dot', rows.length, inputs, activity);
  }

  #points(
    operation: string,
    count: number,
    inputs: Input[],
    activity: Activity,
  ): Promise<Uint8Array[]> {
    const read = (output: Uint8Array): Uint8Array[] => pieces(output.slice(), this.pointBytes);
    return this.run({ operation, count, inputs, output: count * this.pointBytes, read }, activity);
  }
}
