// The JavaScript side of `struct job` (wasm/base/job.h): stages a call in the module's memory, and
// reads back its outcome.
import type { Bytes } from './arguments.js';
import { Checkpoint } from './checkpoint.js';
import { BlindsumError, type ErrorCode, phrase, type Text, unavailable } from './errors.js';
import { Block, type Heap } from './heap.js';

/** An input that is written straight into the module's memory, so that no other copy exists. */
export interface Writer {
  length: number;
  /** `into` starts as zeros. */
  write(into: Uint8Array): void;
}

/** `undefined` stands for an optional input that is absent. */
export type Input = Uint8Array | Writer | Block | undefined;

export interface Call<T> {
  /** The name of a C operation, whose comment lists its inputs and output. */
  operation: string;
  /** Items to work on. Default: 1. */
  count?: number;
  /** Into how many pieces the operation cuts an item, which C then counts as its items. Default: 1. */
  pieces?: number | undefined;
  inputs?: readonly Input[];
  /**
   * A length, or a block that is to keep the output. Calls that run at once on one block must each
   * write a part of their own, and not depend on what it held before.
   */
  output: number | Block;
  /** The inputs that the operation both reads and changes. They are copied, in case of a restart. */
  updates?: readonly Block[];
  /** A block of zeros that the operation fills. It may be large: a restart only clears it. */
  fills?: Block;
  /** Whether one chunk may far outlast a time slice, so that the call waits for threads to start. */
  isHeavy?: boolean;
  /** Copies the result out. The output is wiped as soon as this returns. */
  read(output: Uint8Array): T;
}

export interface Operation {
  pointer: number;
  /** Items in a chunk. */
  grain: number;
  isRandom: boolean;
}

// Offsets in 32-bit words.
const OPERATION = 0;
const COUNT = 1;
const CLAIMED = 2;
const FINISHED = 3;
const STOPPED = 4;
const FAILURE = 5;
const SEED = 6;
const BUFFERS = 14;
const HEADER_BYTES = 112;
const STATUS_BITS = 4;

// In the order of wasm/base/status.h, after STATUS_OK.
const FAILURES = [
  ['INVALID_ARGUMENT', 'The point is not in the group.', 'Pass the bytes that unmask gave.'],
  ['INVALID_KEY', 'The key is not a valid one for its group.', 'Check where it came from.'],
  [
    'INVALID_CIPHERTEXT',
    "The ciphertext is not in the key's group.",
    'It is damaged or forged: get it again, or leave it out.',
  ],
  [
    'INVALID_TABLE',
    'The table overflowed.',
    phrase`Build it with a slightly different ${['maxBytes']}.`,
  ],
  ['OUT_OF_RANGE', "The plaintext has grown past the key's plaintextRange.", 'Use smaller values.'],
] as const satisfies readonly (readonly [code: ErrorCode, problem: string, hint: Text])[];

export type Failure = (typeof FAILURES)[number][0];

export function statusOf(failure: Failure): number {
  return 1 + FAILURES.findIndex(([code]) => code === failure);
}

/** The operations of a module, by name. */
export function listOperations(heap: Heap): Map<string, Operation> {
  const operations = new Map<string, Operation>();
  for (;;) {
    const pointer = heap.instance.exports.operation(operations.size) >>> 0;
    if (pointer === 0) return operations;
    const [name = 0, grain = 0, , isRandom] = heap.words().subarray(pointer >>> 2);
    const text = heap.view(name, 64);
    operations.set(String.fromCharCode(...text.subarray(0, text.indexOf(0))), {
      pointer,
      grain,
      isRandom: isRandom === 1,
    });
  }
}

const stagedBytes = (buffer: Input | number): number => {
  if (buffer === undefined || buffer instanceof Block) return 0;
  return Math.ceil((typeof buffer === 'number' ? buffer : buffer.length) / 16) * 16;
};

/** The memory that a call takes up while it runs. */
export function jobBytes({ inputs = [], output }: Call<unknown>): number {
  let total = HEADER_BYTES + stagedBytes(output);
  for (const input of inputs) total += stagedBytes(input);
  return total;
}

/** An input that is safe from later changes to the caller's bytes. Wipe it if it is a `Uint8Array`. */
export function snapshot(input: Input): Bytes | Block | undefined {
  if (input === undefined || input instanceof Block) return input;
  const copy = new Uint8Array(input.length);
  writeInput(copy, input);
  return copy;
}

function writeInput(into: Uint8Array, input: Uint8Array | Writer): void {
  if (ArrayBuffer.isView(input)) into.set(input);
  else input.write(into);
}

// getRandomValues refuses shared memory, so a seed passes through here.
const seed = new Int32Array(new ArrayBuffer(32));

function writeSeed(words: Int32Array, at: number): void {
  if (typeof globalThis.crypto?.getRandomValues !== 'function') {
    const reason = 'This host has no crypto.getRandomValues, and nothing else is safe to use.';
    throw new BlindsumError('UNAVAILABLE', reason);
  }
  if (crypto.getRandomValues(seed).reduce((bits, word) => bits | word) === 0) {
    throw unavailable('crypto.getRandomValues gave only zeros.', 'Remove whatever replaces it.');
  }
  words.set(seed, at);
  seed.fill(0);
}

export class Job<T = unknown> {
  readonly #heap: Heap;
  readonly #call: Call<T>;
  readonly #block: Block;
  readonly #count: number;
  readonly #at: number;
  #checkpoint: Checkpoint | undefined;

  constructor(heap: Heap, operation: Operation, call: Call<T>) {
    this.#heap = heap;
    this.#call = call;
    this.#count = (call.count ?? 1) * (call.pieces ?? 1);
    this.#block = heap.allocate(jobBytes(call));
    this.#at = this.#block.pointer >>> 2;
    try {
      this.#stage(operation);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  #stage(operation: Operation): void {
    const words = this.#heap.words();
    words[this.#at + OPERATION] = operation.pointer;
    words[this.#at + COUNT] = this.#count;
    if (operation.isRandom) writeSeed(words, this.#at + SEED);

    let field = this.#at + BUFFERS;
    let next = this.#block.pointer + HEADER_BYTES;
    for (const buffer of [this.#call.output, ...(this.#call.inputs ?? [])]) {
      if (buffer !== undefined) {
        words[field] = buffer instanceof Block ? buffer.pointer : next;
        words[field + 1] = typeof buffer === 'number' ? buffer : buffer.length;
        if (typeof buffer !== 'number' && !(buffer instanceof Block))
          writeInput(this.#heap.view(next, buffer.length), buffer);
      }
      field += 2;
      next += stagedBytes(buffer);
    }
  }

  #load(field: number): number {
    return Atomics.load(this.#heap.words(), this.#at + field) >>> 0;
  }

  get pointer(): number {
    return this.#block.pointer;
  }

  /** Whether a chunk is left to claim. Others may still be running. */
  get hasWork(): boolean {
    return this.#load(STOPPED) === 0 && this.#load(CLAIMED) < this.#count;
  }

  get fractionDone(): number {
    return this.#load(FINISHED) / Math.max(this.#count, 1);
  }

  /** Runs one chunk on the calling thread, and tells whether more are left. */
  step(): boolean {
    return this.#heap.instance.exports.step(this.pointer) !== 0;
  }

  stop(): void {
    Atomics.store(this.#heap.words(), this.#at + STOPPED, 1);
  }

  /** Makes `restart` possible. Call it before the first step. */
  saveStart(): void {
    const { output, updates } = this.#call;
    const changed = output instanceof Block ? [output, ...(updates ?? [])] : updates;
    if (changed) this.#checkpoint = new Checkpoint(changed);
  }

  /** Undoes all work, even that of a chunk which was left half done. No thread may be on the job. */
  restart(): void {
    const { output, fills } = this.#call;
    this.#checkpoint?.restore();
    fills?.view().fill(0);
    if (!(output instanceof Block)) this.#block.view(HEADER_BYTES, HEADER_BYTES + output).fill(0);
    for (const field of [CLAIMED, FINISHED, STOPPED, FAILURE])
      Atomics.store(this.#heap.words(), this.#at + field, 0);
  }

  /** The outcome, once no thread is on the job. A failure has the index of its item. */
  result(): T {
    const failure = this.#load(FAILURE);
    const cause = FAILURES[(failure % 2 ** STATUS_BITS) - 1];
    const { output, read, pieces = 1 } = this.#call;
    const index = Math.floor((failure >>> STATUS_BITS) / pieces);
    if (cause) throw new BlindsumError(cause[0], cause[1], { hint: cause[2], index });
    if (output instanceof Block) return read(output.view());
    return read(this.#block.view(HEADER_BYTES, HEADER_BYTES + output));
  }

  /** Wipes the inputs, the output and the seed. */
  release(): void {
    this.#checkpoint?.release();
    this.#block.release();
  }
}
