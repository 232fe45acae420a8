// How a key's ciphertexts, plaintexts and weights enter and leave its formulas.
import type { Recorder } from '../../bignum/formula.js';
import { bitLength, Natural } from '../../bignum/natural.js';
import type { Residue } from '../../bignum/ring.js';
import { integerWriter } from '../../core/integers.js';
import { centredRange, guardedRange, type Range, type Ranges } from '../../core/plaintexts.js';
import type { Writer } from '../../runtime/job.js';
import type { Encryption } from './descriptor.js';

// Time shows which of these bounds the weights of a page keep, and nothing else about them.
const WEIGHT_BITS = [32, 64, 256];

/** Weights, each raised by 2^bits so that none is negative. */
export interface Weights extends Writer {
  bits: number;
}

const wordBytes = (bits: number): number => 8 * Math.ceil(bits / 64);

export class Layout {
  readonly encryption: Encryption;
  readonly ranges: Ranges;
  readonly partBytes: number;
  /** The length of a plaintext, as a formula reads or writes it. */
  readonly valueBytes: number;
  readonly #modulusBits: number;
  /** No plaintext is below this, whether or not the key is modular. */
  readonly #least: bigint;

  constructor(encryption: Encryption) {
    const { modulus, ring, ranges } = encryption;
    this.encryption = encryption;
    this.ranges = ranges ?? { guarded: guardedRange(modulus), modular: centredRange(modulus) };
    this.#least = ((this.ranges.modular ?? this.ranges.guarded) as Range).min;
    this.partBytes = Math.ceil(ring.modulus.bits / 8);
    this.#modulusBits = bitLength(modulus - 1n);
    this.valueBytes = wordBytes(this.#modulusBits);
  }

  get bodyBytes(): number {
    return this.encryption.width * this.partBytes;
  }

  #read(formula: Recorder, opcode: 'read' | 'readLittle', bits: number, where: number[]): Natural {
    return new Natural(this.encryption.ring.workspace, formula.record(opcode, bits, [], where));
  }

  /** Parts below the modulus. Whether they are members is left to {@link requireMembersVartime}. */
  readParts(formula: Recorder, input: number): Natural[] {
    const { width, ring } = this.encryption;
    return Array.from({ length: width }, (_, place) => {
      const where = [input, 1 + place * this.partBytes, 1 + this.bodyBytes];
      const part = this.#read(formula, 'read', 8 * this.partBytes, where);
      part.isBelow(ring.modulus).require('INVALID_CIPHERTEXT');
      return part.slice(0, ring.modulus.bits);
    });
  }

  /** Makes a formula fail unless each part is in the group of ciphertexts. The parts must be public. */
  requireMembersVartime(parts: Natural[]): Natural[] {
    const { n, needsJacobi } = this.encryption;
    for (const part of parts) {
      const isMember = needsJacobi ? part.hasJacobiVartime(n, 1) : part.gcdVartime(n).equals(1);
      isMember.require('INVALID_CIPHERTEXT');
    }
    return parts;
  }

  readMembers(formula: Recorder, input: number): Natural[] {
    return this.requireMembersVartime(this.readParts(formula, input));
  }

  writeParts(formula: Recorder, parts: Natural[]): void {
    for (const [place, { cell }] of parts.entries())
      formula.record(
        'write',
        0,
        [cell],
        [this.partBytes, 1 + place * this.partBytes, 1 + this.bodyBytes],
      );
  }

  /** Writes each plaintext minus the least one allowed, so that no code here branches on a sign. */
  plaintexts(values: readonly bigint[]): Writer {
    return integerWriter(
      values.map((m) => m - this.#least),
      this.valueBytes,
    );
  }

  /** Plaintext `slot` of the `slots` that each item has, below the modulus. */
  readPlaintext(formula: Recorder, input: number, slot = 0, slots = 1): Natural {
    const { modulus } = this.encryption;
    const where = [input, slot * this.valueBytes, slots * this.valueBytes];
    const offset = this.#read(formula, 'readLittle', this.#modulusBits, where);
    const m = offset.plus((this.#least + modulus) % modulus);
    return m.isBelow(modulus).select(m, m.minus(modulus)).slice(0, this.#modulusBits);
  }

  /** `parts` times the embedding of a plaintext. */
  withPlaintext(parts: Residue[], m: Natural, slot = 0): Residue[] {
    const embedded = this.encryption.embed(m, slot);
    return parts.map((part, place) => embedded[place]?.times(part) ?? part);
  }

  writeValue(formula: Recorder, { cell }: Natural): void {
    formula.record('write', 0, [cell], [this.valueBytes, 0, this.valueBytes]);
  }

  weights(values: readonly bigint[]): Weights {
    const fit = (bits: number): boolean =>
      bits >= this.#modulusBits || values.every((k) => BigInt.asIntN(bits + 1, k) === k);
    const bits = Math.min(WEIGHT_BITS.find(fit) ?? this.#modulusBits, this.#modulusBits);
    const offset = 1n << BigInt(bits);
    return {
      ...integerWriter(
        values.map((k) => k + offset),
        wordBytes(bits + 1),
      ),
      bits,
    };
  }

  readWeight(
    formula: Recorder,
    input: number,
    bits: number,
  ): { isNegative: Natural; size: Natural } {
    const raised = this.#read(formula, 'readLittle', bits + 1, [input, 0, wordBytes(bits + 1)]);
    const offset = Natural.of(raised.workspace, 1n << BigInt(bits));
    const isNegative = raised.isBelow(offset);
    return { isNegative, size: isNegative.select(offset.minus(raised), raised.minus(offset)) };
  }
}

export const valuesOf = (residues: Residue[]): Natural[] =>
  residues.map((residue) => residue.value());
