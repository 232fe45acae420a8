// What a scheme over a ring of integers consists of. All else about it is shared.
import type { Recorder } from '../../bignum/formula.js';
import type { Natural } from '../../bignum/natural.js';
import type { Residue, Ring } from '../../bignum/ring.js';
import type { Modularity, Ranges } from '../../core/plaintexts.js';
import type { Activity } from '../../runtime/activity.js';
import type { Fields, Parts } from './parts.js';
import type { Size, SizeOptions } from './size.js';

/** Declares a base of the key, whose powers with exponents of `bits` bits may come from a table. */
export type FixedBase = (base: Residue, bits: number) => (exponent: Natural) => Residue;

/** A ciphertext is `width` residues, each the product of a mask and an embedded plaintext. */
export interface Encryption {
  ring: Ring;
  width: number;
  /** A part of a ciphertext is coprime to this; with `needsJacobi`, its symbol over it is 1. */
  n: Natural;
  needsJacobi: boolean;
  /** Plaintexts and weights count modulo this. */
  modulus: bigint;
  /** The ranges of plaintexts. Default: the residues nearest to zero, with a guard band or without. */
  ranges?: Ranges;
  /** `undefined` stands for 1. `m` is below `modulus`. */
  embed(m: Natural, slot: number): (Residue | undefined)[];
  /** A fresh encryption of zero. */
  mask(formula: Recorder): Residue[];
  /** An encryption of zero that hides where any ciphertext came from, if `mask` does not. */
  fullMask?(formula: Recorder): Residue[];
}

export interface Descriptor<Options extends SizeOptions> {
  name: string;
  /** The scheme's number in headers. */
  id: number;
  fields: Fields;
  /** The options of `generateKeys`, beside the size. */
  options: readonly (keyof Options)[];
  /** Whether no result can overflow, so that no key needs a guard band. */
  isAlwaysModular?: true;
  /** Fills in the parts of a new secret key. */
  generate(
    parts: Parts,
    size: Size,
    options: Options & Modularity,
    activity: Activity,
  ): Promise<void>;
  /** Fills in the parts that another library may leave out. */
  complete(parts: Parts, activity: Activity): Promise<void> | void;
  /** Checks the public parts. */
  encryption(parts: Parts, fixedBase: FixedBase, insecure: boolean): Encryption;
  /** Checks that the secret parts fit the public ones, and gives the factors that must be prime. */
  checkSecret(parts: Parts, insecure: boolean): Natural[];
  /** The plaintext below `modulus`, from parts that are known to be members. */
  decrypt(parts: Parts, encryption: Encryption, ciphertext: Natural[], slot: number): Natural;
  /** A flag for whether the plaintext is zero, where that is quicker than decrypting. */
  isZero?(parts: Parts, ciphertext: Natural[]): Natural;
  /** A fresh encryption of zero, where the secret makes that quicker than `mask`. */
  secretMask?(parts: Parts, formula: Recorder): Natural[];
}

export type AnyDescriptor = Omit<Descriptor<SizeOptions>, 'generate' | 'options'>;

/** The one part of a ciphertext whose width is 1. */
export const only = <T>(parts: T[]): T => parts[0] as T;
