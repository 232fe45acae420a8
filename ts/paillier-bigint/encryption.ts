// What a public key computes, modulo n²: g^m · r^n, and products and powers of ciphertexts.
import { bitLength, Natural } from '../bignum/natural.js';
import { MAX_RING_BITS, Ring } from '../bignum/ring.js';
import { Workspace } from '../bignum/workspace.js';
import { magnitude } from '../core/integers.js';
import { BoundedMap } from '../runtime/bounded-map.js';
import { ignored } from '../runtime/engine.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import { onePlusToThe, unit } from '../schemes/residue/ingredients.js';
import { compile, type Evaluate, inlineEngine } from './formulas.js';
import { modulo, Products } from './integers.js';

const MAX_EXPONENT_BITS = 4 * MAX_RING_BITS;
const MAX_FORMULAS = 64;
/** Below this, a power in BigInt takes less time than the way to WebAssembly and back. */
const SMALL_EXPONENT = 64n;
/** The same for a key's first power, which in WebAssembly would also set up the ring. */
const SMALL_FIRST_EXPONENT = 1n << 32n;
/** The time of an encryption shows how many words of this size its plaintext has, at the most. */
const WORD_BITS = 64;

function lengthOf(exponent: bigint): number {
  const bits = bitLength(magnitude(exponent));
  if (bits <= MAX_EXPONENT_BITS) return bits;
  const problem = `A plaintext or factor may have ${MAX_EXPONENT_BITS} bits at most.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Reduce it modulo n.');
}

export function notACiphertext(): BlindsumError {
  const hint = 'Check that it is whole, and was made under this key.';
  return new BlindsumError('INVALID_CIPHERTEXT', 'The number is no ciphertext of this key.', hint);
}

export class Encryption {
  readonly #n: bigint;
  readonly #n2: bigint;
  readonly #g: bigint;
  /** Whether g is n + 1, whose powers need no exponentiation. */
  readonly #isSimple: boolean;
  readonly #products: Products;
  readonly #formulas = new BoundedMap<string, Evaluate>(MAX_FORMULAS, () => 1, ignored);
  #knownRing: Ring | undefined;
  #smallExponent = SMALL_FIRST_EXPONENT;

  constructor(n: bigint, n2: bigint, g: bigint) {
    this.#n = n;
    this.#n2 = n2;
    this.#g = modulo(g, this.#n2);
    this.#isSimple = this.#g === n + 1n;
    this.#products = new Products(this.#n2);
  }

  get #ring(): Ring {
    this.#knownRing ??= Ring.ofPower(Natural.of(new Workspace(inlineEngine()), this.#n), 2);
    return this.#knownRing;
  }

  #formula(name: string, equations: Parameters<typeof compile>[0]): Evaluate {
    let formula = this.#formulas.get(name);
    if (!formula) {
      formula = compile(equations);
      this.#formulas.set(name, formula);
    }
    return formula;
  }

  /** g^m · r^n. Without an r, one is drawn inside the module. */
  encrypt(m: bigint, r?: bigint): bigint {
    const exponent = this.#isSimple ? modulo(m, this.#n) : m;
    const bits = WORD_BITS * Math.ceil((lengthOf(this.#isSimple ? this.#n : m) || 1) / WORD_BITS);
    const evaluate = this.#encryption(bits, r !== undefined);
    for (;;) {
      const c = evaluate(magnitude(exponent), BigInt(exponent < 0n), modulo(r ?? 0n, this.#n));
      if (c !== 0n) return c;
      // A drawn r shares a factor with n only under a toy key.
      if (r !== undefined) throw invalid('r shares a factor with n.', 'Leave it out to draw one.');
    }
  }

  /** (|m|, whether m < 0, r) -> the ciphertext, or 0 if r is no unit. */
  #encryption(bits: number, hasR: boolean): Evaluate {
    return this.#formula(`encrypt ${bits} ${hasR}`, (workspace, argument, formula) => {
      const ring = this.#ring;
      const n = Natural.of(workspace, this.#n);
      const [size, isNegative] = [argument(bits), argument(1)];
      const r = hasR ? argument(n.bits) : new Ring(n).random(formula).value();
      const g = unit(ring, n, Natural.of(workspace, this.#g), 'g');
      const embedded = this.#isSimple
        ? onePlusToThe(ring, n, 1, size)
        : g.inverseVartime().when(isNegative, g).power(size);
      const c = embedded.times(ring.of(r).power(n)).value();
      return c.gcdVartime(n).equals(1).select(c, 0);
    });
  }

  productVartime(factors: readonly bigint[]): bigint {
    const residues = factors.map((factor) => modulo(factor, this.#n2));
    return residues.length > 0
      ? residues.reduce((a, b) => this.#products.productVartime(a, b))
      : 1n;
  }

  /** c · g^m. */
  plusPlaintextVartime(c: bigint, m: bigint): bigint {
    const n = this.#n;
    if (m === 0n) return modulo(c, this.#n2);
    if (!this.#isSimple) return this.productVartime([c, this.powerVartime(this.#g, m)]);
    return modulo(c + n * ((c * modulo(m, n)) % n), this.#n2);
  }

  /** Its time shows the exponent's sign and length, and a small exponent's value. */
  powerVartime(base: bigint, exponent: bigint): bigint {
    const residue = modulo(base, this.#n2);
    if (exponent < 0n) return this.powerVartime(this.#inverseVartime(residue), -exponent);
    const isSmall = exponent < this.#smallExponent;
    this.#smallExponent = SMALL_EXPONENT;
    if (isSmall) return this.#products.powerVartime(residue, exponent);
    const bits = lengthOf(exponent);
    const ring = this.#ring;
    return this.#formula(`power ${bits}`, (_, argument) =>
      ring.of(argument(ring.modulus.bits)).power(argument(bits)).value(),
    )(residue, exponent);
  }

  #inverseVartime(residue: bigint): bigint {
    const { modulus } = this.#ring;
    const inverse = this.#formula('inverse', (_, argument) =>
      argument(modulus.bits).inverseVartime(modulus),
    )(residue);
    if (inverse === 0n) throw notACiphertext();
    return inverse;
  }
}
