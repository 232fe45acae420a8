// Compiles constraints into the gates and rows of wasm/range/circuit.h. The order of both is part of
// the format (docs/formats/aggregate.md).
import { concatenate } from '../../core/bytes.js';
import { integerWriter, words } from '../../core/integers.js';
import type { VectorModule } from '../../group/msm.js';
import type { Bytes } from '../../runtime/arguments.js';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import { type ArgumentShape, shapeFor } from './argument.js';
import { type Constraint, expand, type Linear } from './constraints.js';
import { type DigitPlan, decompose, planDigits } from './digits.js';

const MAX_GATES = 65_536;
const MAX_CIPHERTEXTS = 32_768;
const MAX_SPAN = 2n ** 200n;

// As in wasm/range/circuit.h.
const [WIRE_A, WIRE_B, PLAINTEXT, CONSTANT] = [0, 1, 2, 3];
const [KNOWN, DIGIT, REST] = [0, 1, 2];
const TERM_HEAD_BYTES = 16;

type Term = readonly [role: number, kind: number, index: number, factor: bigint];

const constant = (value: bigint): Term[] => (value === 0n ? [] : [[KNOWN, CONSTANT, 0, value]]);

/** The terms that take a linear combination away from a row. */
function less(linear: Linear): Term[] {
  const form = expand(linear);
  const terms = form.terms.map(([index, factor]): Term => [KNOWN, PLAINTEXT, index, -factor]);
  return [...terms, ...constant(-form.constant)];
}

function spansOf(constraint: Constraint): bigint[] {
  if (constraint.type === 'product') return [];
  return [constraint.max - (constraint.type === 'range' ? constraint.min : 0n)];
}

function productGates(constraint: Constraint): number {
  if (constraint.type === 'squares') return 2 * constraint.values.length;
  return Number(constraint.type === 'product');
}

export class Circuit {
  readonly shape: ArgumentShape;
  readonly #ciphertextCount: number;
  readonly #plan: DigitPlan;
  readonly #tableSize: number;
  readonly #terms: { row: number; term: Term }[] = [];
  #nextDigit = 0;
  #nextGate: number;
  #nextRow: number;

  constructor(ciphertextCount: number, constraints: readonly Constraint[]) {
    const spans = constraints.flatMap(spansOf);
    if (spans.some((span) => span < 0n || span >= MAX_SPAN))
      throw new BlindsumError('LIMIT_EXCEEDED', 'A range must have from 1 to 2^200 values.');
    this.#plan = planDigits(spans);
    const gates = constraints.reduce((sum, one) => sum + productGates(one), this.#plan.gates);
    if (gates > MAX_GATES || ciphertextCount > MAX_CIPHERTEXTS) {
      const problem = `The proof needs ${ciphertextCount} ciphertexts and ${gates} gates, and may have ${MAX_CIPHERTEXTS} and ${MAX_GATES}.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use fewer values, or narrower ranges.');
    }
    this.shape = shapeFor(gates);
    this.#ciphertextCount = ciphertextCount;
    this.#tableSize = this.#plan.digitCount > 0 ? this.#plan.base : 0;
    this.#nextGate = this.#plan.digitCount + this.#tableSize;
    this.#nextRow = this.shape.length + 1;
    for (const constraint of constraints) this.#add(constraint);
  }

  #addTerms(row: number, terms: readonly Term[]): void {
    for (const term of terms) {
      const [, kind, index] = term;
      // The C core trusts indices.
      if (kind === PLAINTEXT && !(index >= 0 && index < this.#ciphertextCount))
        throw invalid(`A constraint names ciphertext ${index} of ${this.#ciphertextCount}.`);
      this.#terms.push({ row, term });
    }
  }

  #addRow(terms: readonly Term[]): void {
    this.#addTerms(this.#nextRow++, terms);
  }

  #add(constraint: Constraint): void {
    if (constraint.type === 'range') {
      const { value, min, max } = constraint;
      this.#addRange([...less(value), ...constant(min)], max - min);
    } else if (constraint.type === 'product') {
      this.#addTerms(this.#addFactors(constraint.left, constraint.right), less(constraint.product));
    } else {
      // A square's negative is the wire a of the next gate.
      const negatives = constraint.values.map((value): Term => {
        const gate = this.#addFactors(value, value);
        const next = this.#nextGate++;
        this.#addTerms(gate, [[REST, WIRE_A, next, 1n]]);
        return [KNOWN, WIRE_A, next, 1n];
      });
      this.#addRange(negatives, constraint.max);
    }
  }

  /** Gives a new gate, whose wires are these two. */
  #addFactors(left: Linear, right: Linear): number {
    const gate = this.#nextGate++;
    this.#addRow([...less(left), [REST, WIRE_A, gate, 1n]]);
    this.#addRow([...less(right), [REST, WIRE_B, gate, 1n]]);
    return gate;
  }

  /** Holds a value from 0 to `span`, given the terms of its negative. */
  #addRange(negative: readonly Term[], span: bigint): void {
    const { base } = this.#plan;
    const { steps, rest } = decompose(span, base);
    const digits = steps.map((step): Term => [DIGIT, WIRE_A, this.#nextDigit++, step]);
    if (rest === 0) {
      this.#addRow([...negative, ...digits]);
      return;
    }

    const last = rest === 1 ? this.#nextGate++ : this.#nextDigit++;
    this.#addRow([...negative, ...digits, [REST, WIRE_A, last, 1n]]);
    // A bit's gate is a·(a − 1). A larger rest, raised by what it lacks of the top, is a digit too.
    const [shift, kind, index] =
      rest === 1 ? [-1, WIRE_B, last] : [base - 1 - rest, WIRE_A, this.#nextDigit++];
    this.#addRow([
      [KNOWN, WIRE_A, last, -1n],
      ...constant(BigInt(-shift)),
      [REST, kind, index, 1n],
    ]);
  }

  /** The circuit as the C core reads it. */
  toBytes({ order, integerBytes }: VectorModule, digest: Uint8Array, maskedPlace: number): Bytes {
    const { length, rounds } = this.shape;
    const counts = [this.#plan.digitCount, this.#tableSize, this.#ciphertextCount];
    const head = concatenate(
      digest,
      words(length, rounds, ...counts, maskedPlace, this.#terms.length),
    );
    const termBytes = TERM_HEAD_BYTES + integerBytes;
    const bytes = new Uint8Array(head.length + this.#terms.length * termBytes);
    bytes.set(head);
    const view = new DataView(bytes.buffer);
    // Few factors differ, so each is reduced and written once, and then copied.
    const written = new Map<bigint, number>();
    let at = head.length;
    for (const { row, term } of this.#terms) {
      const [role, kind, index, factor] = term;
      for (const word of [row, role, kind, index]) {
        view.setUint32(at, word, true);
        at += 4;
      }
      const earlier = written.get(factor);
      if (earlier === undefined) {
        const reduced = ((factor % order) + order) % order;
        integerWriter([reduced], integerBytes).write(bytes.subarray(at, at + integerBytes));
        written.set(factor, at);
      } else {
        bytes.copyWithin(at, earlier, earlier + integerBytes);
      }
      at += integerBytes;
    }
    return bytes;
  }
}
