// Records instructions, and lays them out as wasm/schemes/residue/formula.h reads them.
import { BlindsumError } from '../runtime/errors.js';

const OPCODES = [
  ...['read', 'readLittle', 'write', 'random', 'require'],
  ...['add', 'sub', 'mul', 'slice', 'isBelow', 'isEqual', 'select'],
  ...['enter', 'leave', 'product', 'square', 'power', 'comb', 'combPower'],
  ...['quotient', 'remainder', 'gcd', 'inverse', 'jacobi', 'ring', 'squareRing', 'babies', 'log'],
] as const;
export type Opcode = (typeof OPCODES)[number];

const SLOW: readonly Opcode[] = ['power', 'comb', 'combPower', 'babies', 'log'];
const SPACES = ['registers', 'formula', 'tables', 'output'] as const;
const HEADER_WORDS = 4;
const INSTRUCTION_WORDS = 16;
// What a thread's scratch has left beside the widest power.
const MAX_REGISTER_BYTES = 270_000;

/** The place of a value: bytes that are known now, or a formula that has yet to run. */
export interface Cell {
  bits: number;
  bytes?: Uint8Array | undefined;
  recorder?: Recorder | undefined;
  /** A set place in the key's tables or the output, instead of a register or a constant. */
  fixed?: [space: 'tables' | 'output', offset: number] | undefined;
}

interface Instruction {
  opcode: Opcode;
  numbers: number[];
  out: Cell;
  operands: Cell[];
}

export interface Formula {
  /** The instructions and the constants. Wipe them if the constants are secret. */
  bytes: Uint8Array;
  /** One evaluation may take milliseconds, or far more. */
  isHeavy: boolean;
}

/** The room that a cell takes in any space. */
export const roomFor = ({ bits }: Pick<Cell, 'bits'>): number =>
  16 * Math.ceil(Math.max(bits, 1) / 128);

export class Recorder {
  readonly #instructions: Instruction[] = [];
  /** Whether the key's fixed-base tables will be there when it runs. */
  readonly hasTables: boolean;

  constructor(hasTables = false) {
    this.hasTables = hasTables;
  }

  record(opcode: Opcode, bits: number, operands: Cell[], numbers: number[] = []): Cell {
    const out = { bits, recorder: this };
    this.#instructions.push({ opcode, numbers, out, operands });
    return out;
  }

  /** Gives each result a register, which is free again after its last use. */
  #assignRegisters(): { offsets: Map<Cell, number>; end: number } {
    const lastUse = new Map<Cell, Instruction>();
    for (const step of this.#instructions)
      for (const cell of [step.out, ...step.operands]) lastUse.set(cell, step);
    const offsets = new Map<Cell, number>();
    const free = new Map<number, number[]>();
    let end = 0;
    for (const step of this.#instructions) {
      if (!step.out.fixed) {
        const room = roomFor(step.out);
        const reused = free.get(room)?.pop();
        offsets.set(step.out, reused ?? end);
        if (reused === undefined) end += room;
      }
      for (const cell of new Set([step.out, ...step.operands])) {
        const offset = offsets.get(cell);
        if (offset !== undefined && lastUse.get(cell) === step)
          free.set(roomFor(cell), [...(free.get(roomFor(cell)) ?? []), offset]);
      }
    }
    if (end <= MAX_REGISTER_BYTES) return { offsets, end };
    const problem = 'The key is too large to compute with.';
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use a smaller one.');
  }

  compile(): Formula {
    const steps = this.#instructions;
    const registers = this.#assignRegisters();
    const constants = new Map<Uint8Array, number>();
    let length = 4 * (HEADER_WORDS + INSTRUCTION_WORDS * steps.length);
    const placeOf = (cell: Cell): number => {
      const { bytes, fixed } = cell;
      if (fixed) return fixed[1] + SPACES.indexOf(fixed[0]);
      if (!bytes) return registers.offsets.get(cell) as number;
      if (!constants.has(bytes)) {
        constants.set(bytes, length);
        length += roomFor({ bits: 8 * bytes.length });
      }
      return (constants.get(bytes) as number) + SPACES.indexOf('formula');
    };

    const code = new Uint32Array(length / 4);
    code.set([steps.length, registers.end]);
    for (const [index, { opcode, numbers, out, operands }] of steps.entries()) {
      const at = HEADER_WORDS + INSTRUCTION_WORDS * index;
      code.set([OPCODES.indexOf(opcode), ...numbers], at);
      code.set(
        [out, ...operands].flatMap((cell) => [placeOf(cell), cell.bits]),
        at + 4,
      );
    }
    const bytes = new Uint8Array(length);
    bytes.set(new Uint8Array(code.buffer));
    for (const [constant, offset] of constants) bytes.set(constant, offset);
    return { bytes, isHeavy: steps.some(({ opcode }) => SLOW.includes(opcode)) };
  }
}
