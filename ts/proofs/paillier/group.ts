// The numbers of a Paillier public key, as proofs and trustees compute with them.
import { loadRings } from '../../bignum/module.js';
import { Natural, raised } from '../../bignum/natural.js';
import { type Residue, Ring } from '../../bignum/ring.js';
import { Workspace } from '../../bignum/workspace.js';
import { keyIdentity } from '../../core/base-public-key.js';
import { integerWriter } from '../../core/integers.js';
import type { PublicKey } from '../../core/public-key.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Engine } from '../../runtime/engine.js';
import { yieldIfDue } from '../../runtime/scheduler.js';
import type { PublicComponents } from '../../schemes/paillier/key.js';
import { onePlusToThe } from '../../schemes/residue/ingredients.js';
import { sizeOf } from '../../schemes/residue/size.js';

const MIN_CHALLENGE_BITS = 128;

export const byteLength = ({ bits }: Natural): number => Math.ceil(bits / 8);

export class PaillierGroup {
  readonly workspace: Workspace;
  readonly key: PublicKey;
  readonly n: Natural;
  readonly s: number;
  /** The plaintext modulus, n^s. */
  readonly N: Natural;
  /** N as a bigint. */
  readonly modulus: bigint;
  readonly g: Natural;
  /** Whether g is 1 + n. */
  readonly isSimple: boolean;
  /** The ring modulo n^(s+1). */
  readonly ciphertexts: Ring;
  /** The ring modulo N. */
  readonly plaintexts: Ring;
  /** The ring modulo n. A mask x^N depends only on its root x modulo n. */
  readonly roots: Ring;
  /** The length of a Fiat-Shamir challenge: the key's security level, and at least 128 bits. */
  readonly challengeBytes: number;
  readonly engine: Engine;
  /** The whole public key, to which every `Transcript` under it is bound. */
  readonly domainFields: readonly Bytes[];

  private constructor(workspace: Workspace, key: PublicKey) {
    const { n, g, s } = key.components() as PublicComponents;
    this.workspace = workspace;
    this.key = key;
    this.n = Natural.of(workspace, n);
    this.s = s;
    this.N = raised(this.n, s);
    this.modulus = this.N.toBigInt();
    this.g = Natural.of(workspace, g);
    this.isSimple = g === n + 1n;
    this.ciphertexts = Ring.ofPower(this.n, s + 1);
    this.roots = new Ring(this.n);
    this.plaintexts = s === 1 ? this.roots : new Ring(this.N);
    this.challengeBytes = Math.max(MIN_CHALLENGE_BITS, sizeOf(this.n.bits).security) / 8;
    this.engine = workspace.engine;
    this.domainFields = [keyIdentity(key)];
  }

  /** Runs `use` in a key's group, and then wipes whatever was computed in it. */
  static async with<T>(key: PublicKey, use: (group: PaillierGroup) => Promise<T>): Promise<T> {
    const { engine } = await loadRings();
    await yieldIfDue();
    return Workspace.with(engine, (workspace) => use(new PaillierGroup(workspace, key)));
  }

  /** The ciphertext g^m · x^N, within a formula. */
  encryption(m: Natural, x: Natural): Residue {
    const { ciphertexts: ring, n, s, N, g } = this;
    const embedded = this.isSimple ? onePlusToThe(ring, n, s, m) : ring.of(g).power(m);
    return embedded.times(ring.of(x).power(N));
  }

  /** The bytes of m + N, for a formula to reduce. Their length shows neither the sign of m nor its size. */
  plaintextBytes(m: bigint): Uint8Array {
    const { length, write } = integerWriter(
      [m + this.modulus],
      8 * Math.ceil((this.N.bits + 1) / 64),
    );
    const bytes = this.workspace.hold(new Uint8Array(length));
    write(bytes);
    return bytes.reverse();
  }

  /** A flag that says whether a public number is below the ring's modulus, and coprime to n. */
  isUnitVartime(value: Natural, ring: Ring): Natural {
    return value.isBelow(ring.modulus).and(value.gcdVartime(this.n).equals(1));
  }
}
