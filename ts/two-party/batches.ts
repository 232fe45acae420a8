// Operations on whole lists of ciphertexts, on threads, under a key on a curve or over a ring. They
// are constant-time unless they say otherwise, so their inputs may have been selected by a secret.
import type { Residue } from '../bignum/ring.js';
import {
  type BasePublicKey,
  backendOf,
  type KeyOperation,
  type PublicKeyBackend,
} from '../core/base-public-key.js';
import { computeInPages } from '../core/batch.js';
import { formByte } from '../core/ciphertext.js';
import { WORKING } from '../core/groups.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Input } from '../runtime/job.js';
import { ElGamalSecretKey } from '../schemes/elgamal/secret-key.js';
import { ResidueBackend } from '../schemes/residue/public-key.js';
import { type AnyResidueSecretKey, ResidueSecretKey } from '../schemes/residue/secret-key.js';
import { computed, isOverRing } from './formulas.js';
import { at, type Ciphertext, chosen, groupsOf, type List, mapInSlices } from './lists.js';

/** Items from `start` up to `end`, as an input of a job. */
type Operand = (start: number, end: number) => Input;

type Operation = KeyOperation | 'blind';

function jobOf(
  key: BasePublicKey,
  operation: Operation,
  inputs: Input[],
): ReturnType<PublicKeyBackend['job']> {
  const backend = backendOf(key);
  if (operation === 'blind') return { ...backend.job('rerandomize', inputs), operation };
  if (operation !== 'add' || !(backend instanceof ResidueBackend))
    return backend.job(operation, inputs);
  // A ring's own addition tests the sum, in a time that depends on it.
  return backend.formulaJob('add unchecked', inputs, (formula) => {
    const { layout } = backend;
    const read = (input: number): Residue[] =>
      layout.readParts(formula, input).map((part) => layout.encryption.ring.of(part));
    const others = read(1);
    return read(0).map((part, place) => part.times(at(others, place)).value());
  });
}

const constants = new WeakMap<BasePublicKey, Map<number, Ciphertext>>();

export class Batches {
  readonly key: BasePublicKey;
  readonly activity: Activity;

  constructor(key: BasePublicKey, activity: Activity) {
    this.key = key;
    this.activity = activity;
  }

  /** Checks public ciphertexts, and gives them in the working form. */
  checked(list: List): Promise<Ciphertext[]> {
    return this.#run('recode', list.length, [this.#slots(list), () => formByte(WORKING)]);
  }

  /** Negates ciphertexts, which must be public. */
  negated(list: List): Promise<Ciphertext[]> {
    return this.#run('negate', list.length, [this.#slots(list)]);
  }

  /** [1 - b] for each [b], which is taken to be public. */
  async complements(bits: List): Promise<List> {
    return this.sums(await this.negated(bits), await this.constants(1, bits.length));
  }

  /** One ciphertext of a small public number, many times over. It hides nothing until refreshed. */
  async constants(m: number, count: number): Promise<List> {
    const known = constants.get(this.key) ?? new Map<number, Ciphertext>();
    const c = known.get(m) ?? at(await this.key.encryptMany([m], this.activity.delegate(0)), 0);
    constants.set(this.key, known.set(m, c));
    return new Array(count).fill(c);
  }

  /** [a ⊕ b] for each secret flag a, and each [b], which is taken to be public. */
  async xored(bits: List, flags: Uint8Array): Promise<Ciphertext[]> {
    return this.chosen(flags, await this.complements(bits), bits);
  }

  /** Selects from two lists place by place, by secret flags and in constant time. */
  chosen(flags: ArrayLike<number>, ifSet: List, ifClear: List): Promise<Ciphertext[]> {
    return mapInSlices(ifClear, this.activity, (other, index) =>
      chosen(at(flags, index), at(ifSet, index), other),
    );
  }

  /** Adds lists of ciphertexts place by place. */
  async sums(first: List, ...others: List[]): Promise<List> {
    let total = first;
    for (const list of others)
      total = await this.#run('add', list.length, [this.#slots(total), this.#slots(list)]);
    return total;
  }

  refreshed(list: List): Promise<Bytes[]> {
    return isOverRing(this.key)
      ? computed(this.key, { c: list }, ({ c }, on) => on.refreshed(on.read(c)), this.activity)
      : this.#run('rerandomize', list.length, [this.#slots(list)]);
  }

  /**
   * Rerandomizes each ciphertext, and multiplies it by a uniform factor of its own. Where plaintexts
   * count modulo a prime, that hides everything except which of them are zero.
   */
  blinded(list: List): Promise<Ciphertext[]> {
    if (!isOverRing(this.key)) return this.#run('blind', list.length, [this.#slots(list)]);
    return computed(
      this.key,
      { c: list },
      ({ c }, on) => on.refreshed(on.times(on.read(c), on.below(on.modulus - 1n).plus(1))),
      this.activity,
    );
  }

  /** Encrypts secret flags, which never become bigints. */
  encrypted(flags: Uint8Array): Promise<Ciphertext[]> {
    if (isOverRing(this.key)) {
      const flag = Array.from(flags, (_, index) => flags.subarray(index, index + 1));
      return computed(this.key, { flag }, (row, on) => on.encrypt(row.flag), this.activity);
    }
    const width = backendOf(this.key).plaintexts([0n])?.length ?? 0;
    const integers: Operand = (start, end) => ({
      length: (end - start) * width,
      write(into) {
        for (let index = start; index < end; index++)
          into[(index - start) * width] = at(flags, index);
      },
    });
    return this.#run('encrypt', flags.length, [integers]);
  }

  #slots(list: List): Operand {
    return (start, end) => backendOf(this.key).codec.toSlots(list.slice(start, end));
  }

  async #run(operation: Operation, count: number, operands: Operand[]): Promise<Bytes[]> {
    const backend = backendOf(this.key);
    await backend.prepare();
    return computeInPages(backend, count, { activity: this.activity, share: 0 }, (start, end) => {
      const inputs = operands.map((operand) => operand(start, end));
      return jobOf(this.key, operation, inputs);
    });
  }
}

/** Encrypts secret flags as `Batches.encrypted` does, with the secret key if that is quicker. */
export function encryptedByHolder(
  key: { publicKey: BasePublicKey },
  flags: Uint8Array,
  activity: Activity,
): Promise<Ciphertext[]> {
  const quickly =
    key instanceof ResidueSecretKey && ResidueSecretKey.encryptedFlags(key, flags, activity);
  return quickly || new Batches(key.publicKey, activity).encrypted(flags);
}

/** Gives 1 for each group that has a zero. It checks and tests every ciphertext, with no table. */
export async function anyZero(
  key: { publicKey: BasePublicKey },
  groups: readonly List[],
  activity: Activity,
): Promise<Bytes> {
  const all = groups.flat();
  const flags = await (key instanceof ElGamalSecretKey
    ? ElGamalSecretKey.zeroFlags(key, all, activity)
    : ResidueSecretKey.zeroFlags(key as AnyResidueSecretKey, all, activity));
  const perGroup = groupsOf(flags, groups[0]?.length ?? 1);
  const found = Uint8Array.from(perGroup, (group) => group.reduce((any, flag) => any | flag, 0));
  for (const list of [flags, ...perGroup]) list.fill(0);
  return found;
}
