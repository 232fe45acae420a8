// The points of a prime-order group (wasm/proofs/algebra.c): validation, scalar multiplication and
// MSM, for proofs and what is built on them. Points are in the compact encoding.
import { concatenateAll, pieces, sameBytes } from '../core/bytes.js';
import { COMPACT, type Group, type GroupName } from '../core/groups.js';
import { integerWriter } from '../core/integers.js';
import type { PublicKey } from '../core/public-key.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { copied, type Engine } from '../runtime/engine.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Block } from '../runtime/heap.js';
import type { Call, Input } from '../runtime/job.js';
import { memoizeAsync } from '../runtime/memoize.js';
import { type KeyPoint, openPoint } from './key-point.js';
import { type ElGamalModule, loadModule } from './module.js';
import { type Scalar, Scalars } from './scalars.js';

type GroupKeyParts = { group: GroupName; point: Uint8Array };

export class PrimeOrderGroup {
  static readonly of = memoizeAsync(
    async (name: GroupName) => new PrimeOrderGroup(await loadModule(name)),
  );

  readonly group: Group;
  readonly order: bigint;
  readonly engine: Engine;
  readonly module: ElGamalModule;
  /** The group's name, to which every `Transcript` in this group is bound. */
  readonly domainFields: readonly string[];
  readonly pointBytes: number;
  readonly scalars: Scalars;
  /** The generator G, as the C core holds it in memory. */
  readonly generator: Bytes;
  readonly #identity: Uint8Array;
  readonly #keys = new WeakMap<PublicKey, KeyPoint>();

  /** `of` gives the group in ElGamal's own module, which has every operation below. */
  constructor(module: ElGamalModule) {
    ({ group: this.group, order: this.order, engine: this.engine } = module);
    this.module = module;
    this.domainFields = [module.group.name];
    this.pointBytes = module.group.pointBytes[COMPACT];
    this.scalars = new Scalars(module);
    this.generator = this.engine.call({
      operation: 'generator',
      output: module.elementBytes,
      read: copied,
    });
    this.#identity = new Uint8Array(this.pointBytes).fill(this.isModp ? 1 : 0, -1);
  }

  /** The group of an ElGamal key. */
  static under(key: PublicKey): Promise<PrimeOrderGroup> {
    return PrimeOrderGroup.of((key.components() as GroupKeyParts).group);
  }

  /** Whether the group is modulo a prime, where one scalar multiplication takes milliseconds. */
  get isModp(): boolean {
    return this.group.family === 'modp';
  }

  /** The decoded point of an ElGamal key in this group. */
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

  /** Runs one of the jobs in wasm/proofs/operations.h. */
  run<T>(call: Call<T>, activity: Activity, share = 0, long = false): Promise<T> {
    call.isHeavy = this.isModp;
    return this.engine.run(call, { activity, share, long });
  }

  /** The points k[i]·G. */
  timesGenerator(k: readonly Scalar[], activity: Activity): Promise<Bytes[]> {
    return this.#products(this.module.baseTable, undefined, k, undefined, activity);
  }

  /** The points k[i]·bases[i]. The bases must be valid. */
  times(bases: readonly Uint8Array[], k: readonly Scalar[], activity: Activity): Promise<Bytes[]> {
    return this.#products(undefined, concatenateAll(bases), k, undefined, activity);
  }

  /** The raw ElGamal ciphertexts (r[i]·G, r[i]·P + m[i]·G), or twisted (r[i]·H + m[i]·G, r[i]·P). */
  async encrypt(
    key: KeyPoint,
    m: readonly bigint[],
    r: readonly Scalar[],
    activity: Activity,
  ): Promise<Bytes[]> {
    // With the tables at hand both jobs are staged at once, and so at the same addresses each time.
    await key.blinding?.table.prepare();
    await key.table.prepare();
    const [first, second] = await Promise.all(
      key.blinding
        ? [this.#timesKey(key.blinding, r, activity, m), this.#timesKey(key, r, activity)]
        : [this.timesGenerator(r, activity), this.#timesKey(key, r, activity, m)],
    );
    return first.map((point, index) => concatenateAll([point, second[index] as Uint8Array]));
  }

  /** The points r[i]·key + m[i]·G. If `m` is given, it is constant-time only for uniform r[i]. */
  async timesKey(
    key: KeyPoint,
    r: readonly Scalar[],
    activity: Activity,
    m?: readonly bigint[],
  ): Promise<Bytes[]> {
    await key.table.prepare();
    return this.#timesKey(key, r, activity, m);
  }

  #timesKey(
    key: KeyPoint,
    r: readonly Scalar[],
    activity: Activity,
    m?: readonly bigint[],
  ): Promise<Bytes[]> {
    const table = key.table.get();
    const bases = table ? undefined : concatenateAll(r.map(() => key.point));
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
  ): Promise<Bytes[]> {
    const inputs = [this.module.baseTable, table, bases, this.scalars.writer(k), l];
    return this.#points('products', k.length, inputs, activity);
  }

  /** An MSM for each row: the sum of factors[i][j] · rows[i][j]. Rows are valid and equally long. */
  multiScalarMul(
    rows: readonly (readonly Uint8Array[])[],
    factors: readonly (readonly bigint[])[],
    activity: Activity,
  ): Promise<Bytes[]> {
    const inputs = [concatenateAll(rows.flat()), this.scalars.factorWriter(factors.flat())];
    return this.#points('point_dot', rows.length, inputs, activity);
  }

  #points(operation: string, count: number, inputs: Input[], activity: Activity): Promise<Bytes[]> {
    const read = (output: Uint8Array): Bytes[] => pieces(output.slice(), this.pointBytes);
    return this.run({ operation, count, inputs, output: count * this.pointBytes, read }, activity);
  }
}
