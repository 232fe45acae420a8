// What a signature scheme over a ring consists of.
import type { Recorder } from '../bignum/formula.js';
import type { Natural } from '../bignum/natural.js';
import type { Activity } from '../runtime/activity.js';
import type { Fields, Parts } from '../schemes/residue/parts.js';
import type { Size } from '../schemes/residue/size.js';

/** A signature is two naturals below the key's modulus. */
export type Pair = [Natural, Natural];

export interface SignatureDescriptor {
  /** The last part of its name in headers. */
  name: 'paillier' | 'elgamal';
  /** The first of them is the modulus. */
  fields: Fields;
  generate(parts: Parts, size: Size, activity: Activity): Promise<void>;
  checkPublic(parts: Parts, insecure: boolean): void;
  /** Gives the factors that must be prime. */
  checkSecret(parts: Parts, insecure: boolean): Natural[];
  /** `hash` is uniform, and 128 bits longer than the square of the modulus. */
  sign(parts: Parts, hash: Natural, formula: Recorder): Pair;
  /** A flag for whether the signature is valid. Everything that it works on is public. */
  verifyVartime(parts: Parts, hash: Natural, signature: Pair): Natural;
}
