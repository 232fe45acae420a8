// An instance of a group's search module, with the lines of a hash table in its memory.
import { memoryBytes } from '#platform';
import { type Group, type GroupName, groupNamed, WORKING } from '../core/groups.js';
import { SHA256_BYTES } from '../core/sha256.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { asWords, copied, Engine, type Part } from '../runtime/engine.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
import type { Block } from '../runtime/heap.js';
import type { Writer } from '../runtime/job.js';
import { instantiate } from '../runtime/loader.js';
import { kangarooAdvice } from './kangaroo-plan.js';
import { TABLE_HEADER_BYTES, type TablePlan } from './layout.js';
import type { SearchModuleLoader } from './search-module.js';

/** The memory beside the hash table: staged jobs, and the scratch of the most threads allowed. */
const WORKING_MEMORY_BYTES = 96 * 2 ** 20;
const DIGEST_PIECE_BYTES = 256 * 1024;

/** Writes points into slots. A point's length tells which form it is in. */
function pointWriter(points: readonly Uint8Array[], { pointBytes }: Group): Writer {
  const slotBytes = 1 + pointBytes[WORKING];
  const write = (into: Uint8Array): void => {
    for (const [index, point] of points.entries()) {
      into[index * slotBytes] = pointBytes.indexOf(point.length);
      into.set(point, index * slotBytes + 1);
    }
  };
  return { length: points.length * slotBytes, write };
}

export function disposedTable(): BlindsumError {
  return new BlindsumError('DISPOSED', 'The table was disposed.', 'Create or open it again.');
}

export class Shard {
  readonly engine: Engine;
  readonly lines: Block;
  readonly #group: Group;
  readonly #elementBytes: number;

  private constructor(engine: Engine, group: Group, lineBytes: number) {
    this.engine = engine;
    this.#group = group;
    this.lines = engine.heap.reserve(lineBytes);
    this.#elementBytes = this.sizes('sizes', 2)[1] as number;
  }

  static async create(
    load: SearchModuleLoader,
    name: GroupName,
    lineBytes: number,
  ): Promise<Shard> {
    const group = groupNamed(name);
    const module = await load(group);
    const engine = new Engine(await instantiate(module.files, lineBytes + WORKING_MEMORY_BYTES));
    module.selectGroup?.(engine, group);
    return new Shard(engine, group, lineBytes);
  }

  /** The empty shards of a table. */
  static createAll(
    load: SearchModuleLoader,
    { group, byteLength, shards }: TablePlan,
  ): Promise<Shard[]> {
    // A system grants more than it has, and then kills the process that uses it.
    if (byteLength > memoryBytes()) {
      const problem = `The table takes ${byteLength} bytes, and this machine has ${memoryBytes()}.`;
      const hint = phrase`Lower ${['maxBytes']}${kangarooAdvice(group)}.`;
      throw new BlindsumError('OUT_OF_MEMORY', problem, hint);
    }
    const lineBytes = (byteLength - TABLE_HEADER_BYTES) / shards;
    return Promise.all(Array.from({ length: shards }, () => Shard.create(load, group, lineBytes)));
  }

  /** Lines for another table in the same instance, so that one job can read both. */
  beside({ byteLength }: TablePlan): Shard {
    return new Shard(this.engine, this.#group, byteLength - TABLE_HEADER_BYTES);
  }

  /** The sizes of the module's own structures, as an operation lists them. */
  sizes(operation: string, count: number): Uint32Array {
    return this.engine.call({ operation, output: 4 * count, read: asWords });
  }

  /** The SHA-256 of each piece of the lines, so that threads can share a checksum. */
  digests(part: Part): Promise<Bytes> {
    const count = Math.ceil(this.lines.length / DIGEST_PIECE_BYTES);
    const output = count * SHA256_BYTES;
    return this.engine.run(
      { operation: 'digest', count, inputs: [this.lines], output, read: copied },
      part,
    );
  }

  /** Runs `search` on the elements of some points, and wipes them afterwards. */
  async withElements<T>(
    points: readonly Uint8Array[],
    activity: Activity,
    search: (elements: Uint8Array) => Promise<T>,
  ): Promise<T> {
    const call = {
      operation: 'decode',
      count: points.length,
      inputs: [pointWriter(points, this.#group)],
      output: points.length * this.#elementBytes,
      read: copied,
    };
    const elements = await this.engine.run(call, { activity });
    try {
      return await search(elements);
    } finally {
      elements.fill(0);
    }
  }

  /**
   * Whether the lines hold the entries of some of their blocks, which `operation` works out again.
   * The blocks are evenly spread, and always include the last.
   */
  async holds(
    operation: string,
    state: Block | undefined,
    { blocks, sampled }: { blocks: number; sampled: number },
    activity: Activity,
  ): Promise<boolean> {
    const count = Math.min(Math.ceil(sampled), blocks);
    const numbers = Uint32Array.from({ length: count }, (_, i) => (i * blocks) / count);
    const inputs = [state, new Uint8Array(numbers.buffer)];
    const read = (verdicts: Uint8Array): boolean => !verdicts.includes(0);
    return this.engine.run({ operation, count, inputs, output: count, read }, { activity });
  }

  /** Ends its searches with `error`. */
  close(error = disposedTable()): void {
    this.engine.close(error);
  }
}
