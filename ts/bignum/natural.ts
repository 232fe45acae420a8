// Natural numbers that the C core computes on, and that can be wiped, as a bigint cannot. Methods are
// constant-time in the values unless their name says Vartime. The length of a known number is public.
// A number is known once it has been computed; before that it is a step of a formula (workspace.ts).
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { type Failure, statusOf } from '../runtime/job.js';
import { type Cell, type Opcode, Recorder, roomFor } from './formula.js';
import type { Workspace } from './workspace.js';

export type Operand = Natural | bigint | number;

export function bitLength(value: bigint): number {
  if (value <= 0n) return 0;
  const hex = value.toString(16);
  return 4 * hex.length + 28 - Math.clz32(Number.parseInt(hex.charAt(0), 16));
}

/** The square root of a value that is not negative, rounded down, by Newton's method. */
export function squareRoot(value: bigint): bigint {
  let root = 1n << BigInt(Math.ceil(bitLength(value) / 2));
  while (root * root > value) root = (root + value / root) >> 1n;
  return root;
}

export function fromBigEndian(bytes: Uint8Array): bigint {
  const padded = new Uint8Array(8 * Math.ceil(bytes.length / 8));
  padded.set(bytes, padded.length - bytes.length);
  const view = new DataView(padded.buffer);
  let value = 0n;
  for (let at = 0; at < padded.length; at += 8) value = (value << 64n) | view.getBigUint64(at);
  padded.fill(0);
  return value;
}

/** The bytes of a natural number that fits in `length` of them. It is not constant-time. */
export function toBigEndian(value: bigint, length = Math.ceil(bitLength(value) / 8)): Bytes {
  const hex = value.toString(16).padStart(2 * length, '0');
  return Uint8Array.from({ length }, (_, i) => Number.parseInt(hex.slice(2 * i, 2 * i + 2), 16));
}

function trimmed(cell: Cell): Cell {
  if (!cell.bytes || cell.recorder) return cell;
  let length = cell.bytes.length;
  while (length > 0 && cell.bytes[length - 1] === 0) length--;
  const top = 32 - Math.clz32(cell.bytes[length - 1] ?? 0);
  return { bytes: cell.bytes, bits: Math.max(0, 8 * (length - 1) + top) };
}

export class Natural {
  readonly workspace: Workspace;
  readonly cell: Cell;

  constructor(workspace: Workspace, cell: Cell) {
    this.workspace = workspace;
    this.cell = trimmed(cell);
  }

  static of(workspace: Workspace, value: Operand): Natural {
    if (value instanceof Natural) return value;
    let rest = BigInt(value);
    const bits = bitLength(rest);
    const bytes = workspace.hold(new Uint8Array(roomFor({ bits })));
    const view = new DataView(bytes.buffer);
    for (let at = 0; rest > 0n; at += 8, rest >>= 64n) view.setBigUint64(at, rest, true);
    return new Natural(workspace, { bits, bytes });
  }

  /** Reads big-endian bytes. */
  static fromBytes(workspace: Workspace, source: Uint8Array): Natural {
    const bits = 8 * source.length;
    const bytes = workspace.hold(new Uint8Array(roomFor({ bits })));
    bytes.set(source);
    bytes.subarray(0, source.length).reverse();
    return new Natural(workspace, { bits, bytes });
  }

  /** A uniform number below 2^bits: drawn now, or with a recorder afresh at each evaluation. */
  static random(workspace: Workspace, bits: number, recorder?: Recorder): Natural {
    const cell = recorder?.record('random', bits, []) ?? workspace.apply('random', bits, []);
    return new Natural(workspace, cell);
  }

  /** A secret exponent: `bits` uniform bits under a leading 1, so that its length is no secret. */
  static randomExponent(workspace: Workspace, bits: number): Natural {
    return Natural.random(workspace, bits).plus(1n << BigInt(bits));
  }

  /** A bound on the length: the number is below 2^bits. It is exact for a known number. */
  get bits(): number {
    return this.cell.bits;
  }

  /** Treats a known number as an input of a formula, so that what follows from it is recorded. */
  deferred(recorder = new Recorder()): Natural {
    return new Natural(this.workspace, { ...this.cell, recorder });
  }

  #apply(opcode: Opcode, bits: number, others: Operand[], numbers?: number[]): Natural {
    const operands = [this, ...others].map((value) => this.#like(value).cell);
    return new Natural(this.workspace, this.workspace.apply(opcode, bits, operands, numbers));
  }

  #like(value: Operand): Natural {
    return Natural.of(this.workspace, value);
  }

  plus(other: Operand): Natural {
    const b = this.#like(other);
    return this.#apply('add', Math.max(this.bits, b.bits) + 1, [b]);
  }

  /** The difference. It means nothing if `other` is the larger. */
  minus(other: Operand): Natural {
    return this.#apply('sub', this.bits, [other]);
  }

  /** The product, or with `bits` only that many of its low bits. */
  times(other: Operand, bits?: number): Natural {
    const b = this.#like(other);
    return this.#apply('mul', bits ?? this.bits + b.bits, [b]);
  }

  /** `count` bits from bit `first` on; by default all the rest. */
  slice(first: number, count = Math.max(this.bits - first, 0)): Natural {
    return this.#apply('slice', count, [], [first]);
  }

  /** Compares two numbers, and gives a flag: a number that is 1 for true and 0 for false. */
  isBelow(other: Operand): Natural {
    return this.#apply('isBelow', 1, [other]);
  }

  equals(other: Operand): Natural {
    return this.#apply('isEqual', 1, [other]);
  }

  /** The logical AND of two flags. */
  and(other: Natural): Natural {
    return this.times(other, 1);
  }

  /** Selects one of two numbers by this flag. */
  select(ifSet: Operand, ifClear: Operand): Natural {
    const [a, b] = [this.#like(ifSet), this.#like(ifClear)];
    return this.#apply('select', Math.max(a.bits, b.bits), [a, b]);
  }

  /** Makes the evaluation of a formula fail here unless this flag is set. */
  require(failure: Failure): void {
    this.#apply('require', 0, [], [statusOf(failure)]);
  }

  /** The quotient by a known odd number that divides this one. */
  exactlyOver(divisor: Natural): Natural {
    const bits = Math.max(this.bits - divisor.bits + 1, 1);
    return this.times(divisor.inverseVartime(1n << BigInt(bits)), bits);
  }

  /** Divides by a public number, as a product with its reciprocal (Granlund and Montgomery). */
  dividedBy(divisor: bigint): { quotient: Natural; remainder: Natural } {
    const shift = this.bits + bitLength(divisor);
    const quotient = this.times((1n << BigInt(shift)) / divisor + 1n).slice(shift);
    const remainder = this.minus(quotient.times(divisor, this.bits));
    return { quotient, remainder: remainder.slice(0, bitLength(divisor - 1n)) };
  }

  #divisor(value: Operand): Natural {
    const divisor = this.#like(value);
    if (divisor.bits > 0) return divisor;
    throw new BlindsumError('INVALID_KEY', 'A part of the key is too small.', 'Check its source.');
  }

  quotientVartime(divisor: Operand): Natural {
    return this.#apply('quotient', this.bits, [this.#divisor(divisor)]);
  }

  remainderVartime(divisor: Operand): Natural {
    const b = this.#divisor(divisor);
    return this.#apply('remainder', b.bits, [b]);
  }

  gcdVartime(other: Operand): Natural {
    const b = this.#like(other);
    return this.#apply('gcd', Math.max(this.bits, b.bits), [b]);
  }

  /** The inverse modulo `modulus`, or zero if there is none. */
  inverseVartime(modulus: Operand): Natural {
    const b = this.#divisor(modulus);
    return this.#apply('inverse', b.bits, [b]);
  }

  /** A flag for whether the Jacobi symbol over an odd n has this value. */
  hasJacobiVartime(n: Natural, symbol: 1 | -1): Natural {
    return this.#apply('jacobi', 2, [n]).equals(symbol + 1);
  }

  // The rest is for known numbers.

  /** Whether a flag is 1. */
  get isSet(): boolean {
    return this.bits > 0;
  }

  get isOdd(): boolean {
    return this.slice(0, 1).isSet;
  }

  /** The number's big-endian bytes, with no leading zero. The workspace wipes them. */
  toBytes(): Uint8Array {
    return this.workspace.hold(this.#bigEndian());
  }

  toBigInt(): bigint {
    const bytes = this.#bigEndian();
    const value = fromBigEndian(bytes);
    bytes.fill(0);
    return value;
  }

  #bigEndian(): Bytes {
    return (this.cell.bytes as Uint8Array).slice(0, Math.ceil(this.bits / 8)).reverse();
  }
}

export function product(first: Natural, ...others: Operand[]): Natural {
  return others.reduce((total: Natural, factor) => total.times(factor), first);
}

export function raised(base: Natural, exponent: number): Natural {
  return product(Natural.of(base.workspace, 1), ...new Array(exponent).fill(base));
}
