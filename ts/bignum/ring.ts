// The integers modulo a known odd number, which may be a secret (wasm/bignum/ring.h).
import type { Activity } from '../runtime/activity.js';
import { BlindsumError } from '../runtime/errors.js';
import { type Cell, type Opcode, Recorder } from './formula.js';
import { sizesFor } from './module.js';
import { Natural, type Operand, raised } from './natural.js';
import type { Workspace } from './workspace.js';

export const MAX_RING_BITS = 32768;
/** Extra random bits, which make a remainder as good as uniform. */
export const MARGIN_BITS = 128;

export class Ring {
  readonly modulus: Natural;
  readonly workspace: Workspace;
  readonly cell: Cell;
  readonly residueBits: number;

  /** The ring modulo base^exponent. Where that is a square, products take about a third less time. */
  static ofPower(base: Natural, exponent: number): Ring {
    const root = exponent % 2 === 0 ? raised(base, exponent / 2) : undefined;
    return new Ring(raised(base, exponent), root);
  }

  constructor(modulus: Natural, squareRoot?: Natural) {
    if (modulus.bits > MAX_RING_BITS) {
      const problem = `The key needs a modulus of ${modulus.bits} bits, and ${MAX_RING_BITS} is the most.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use a smaller key.');
    }
    if (modulus.bits < 2 || !modulus.isOdd) {
      const problem = 'A modulus of the key is even, or 1.';
      throw new BlindsumError('INVALID_KEY', problem, 'Check its source.');
    }
    const { ringBytes, residueBytes } = sizesFor(modulus.workspace.engine, modulus.bits);
    this.modulus = modulus;
    this.workspace = modulus.workspace;
    this.cell = squareRoot
      ? this.workspace.apply('squareRing', 8 * ringBytes, [squareRoot.cell])
      : this.workspace.apply('ring', 8 * ringBytes, [modulus.cell]);
    this.residueBits = 8 * residueBytes;
  }

  /** An operation that gives a residue. */
  apply(opcode: Opcode, operands: Cell[], numbers?: number[]): Residue {
    const cell = this.workspace.apply(opcode, this.residueBits, [this.cell, ...operands], numbers);
    return new Residue(this, cell);
  }

  of(value: Operand): Residue {
    return this.apply('enter', [Natural.of(this.workspace, value).cell]);
  }

  /** Reduces a natural of any size. */
  reduce(value: Operand): Natural {
    return this.of(value).value();
  }

  /** A uniform residue. That it is no unit is as unlikely as guessing a factor of the modulus. */
  random(recorder?: Recorder): Residue {
    return this.of(Natural.random(this.workspace, this.modulus.bits + MARGIN_BITS, recorder));
  }

  combBits(exponentBits: number): number {
    return this.residueBits * sizesFor(this.workspace.engine, exponentBits).combResidues;
  }

  /** The power of a base, given its comb for exponents of `bits` bits. */
  combPower(comb: Cell, exponent: Natural, bits: number): Residue {
    return this.apply('combPower', [comb, exponent.cell], [bits]);
  }
}

export class Residue {
  readonly ring: Ring;
  readonly cell: Cell;

  constructor(ring: Ring, cell: Cell) {
    this.ring = ring;
    this.cell = cell;
  }

  /** The natural below the modulus. */
  value(): Natural {
    const { workspace, cell, modulus } = this.ring;
    return new Natural(workspace, workspace.apply('leave', modulus.bits, [cell, this.cell]));
  }

  /** A flag for whether the residue is 1. */
  isOne(): Natural {
    return this.value().equals(1);
  }

  times(other: Residue): Residue {
    return this.ring.apply('product', [this.cell, other.cell]);
  }

  /** The residue to the power 2^count. */
  squared(count = 1): Residue {
    return this.ring.apply('square', [this.cell], [count]);
  }

  /** Exponentiates in a time that depends only on `bits`. Give it if the length is secret. */
  power(exponent: Operand, bits?: number): Residue {
    const e = Natural.of(this.ring.workspace, exponent);
    return this.ring.apply('power', [this.cell, e.cell], [Math.max(bits ?? 0, e.bits)]);
  }

  /** `power` of known numbers, off the calling thread. */
  async powerAsync(exponent: Operand, activity: Activity): Promise<Residue> {
    const { cell } = this.deferred().power(exponent);
    return new Residue(this.ring, await this.ring.workspace.evaluateAsync(cell, activity));
  }

  /** Treats a known residue as an input of a formula, so that what follows from it is recorded. */
  deferred(recorder = new Recorder()): Residue {
    return new Residue(this.ring, { ...this.cell, recorder });
  }

  /** A Lim-Lee comb: a table that makes powers with `bits`-bit exponents about six times faster. */
  comb(bits: number): Cell {
    const { ring } = this;
    return ring.workspace.apply('comb', ring.combBits(bits), [ring.cell, this.cell], [bits]);
  }

  /** Selects this residue if the flag is set, and `other` if not. */
  when(flag: Natural, other: Residue): Residue {
    const { ring } = this;
    const operands = [flag.cell, this.cell, other.cell];
    return new Residue(ring, ring.workspace.apply('select', ring.residueBits, operands));
  }

  /** The multiplicative inverse, or zero if there is none. */
  inverseVartime(): Residue {
    return this.ring.of(this.value().inverseVartime(this.ring.modulus));
  }
}

/** The natural below the product of coprime moduli that has these residues (Garner's method). */
export function chineseRemainder(first: Residue, ...others: Residue[]): Natural {
  let [value, modulus] = [first.value(), first.ring.modulus];
  for (const next of others) {
    const { ring } = next;
    const gap = ring.of(next.value().plus(ring.modulus).minus(ring.reduce(value)));
    const digit = gap.times(ring.of(modulus).inverseVartime()).value();
    value = value.plus(digit.times(modulus));
    modulus = modulus.times(ring.modulus);
  }
  return value.slice(0, modulus.bits);
}
