import { concatenate, startsWith } from '../core/bytes.js';
import { ChunkReader, type Chunks, withSources } from '../core/chunk-reader.js';
import { markConfirmed } from '../core/confirmed.js';
import type { GroupName } from '../core/groups.js';
import { Handle } from '../core/handle.js';
import { withPoints } from '../core/points.js';
import { SEARCH_OPTIONS, type SearchOptions, type Solver } from '../core/search.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import {
  asBytes,
  asChoice,
  asCount,
  asList,
  type Bytes,
  checkOptions,
  isBytes,
} from '../runtime/arguments.js';
import { BlindsumError, onlyItem, phrase } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { anySearchModule } from './any-search-module.js';
import {
  buildPart,
  buildWhole,
  checkJournal,
  checkWorkers,
  merge,
  type PieceWorkers,
  type TableJournal,
} from './assembly.js';
import { Bsgs } from './bsgs.js';
import { Compact } from './compact.js';
import { damagedTable, readTableHeader, writeParameters } from './format.js';
import { Kangaroo } from './kangaroo.js';
import { type Method, TABLE_HEADER_BYTES, type TablePlan, type TableShape } from './layout.js';
import { planTable, TABLE_OPTIONS, type TableOptions } from './plan.js';
import { Searcher, type Shards } from './searcher.js';
import { disposedTable } from './shard.js';
import { intervalOf, searchAllVartime, throwOnMiss } from './solve.js';

/** The options of `DlogTable.create`. */
export interface BuildOptions extends TableOptions, CallOptions {
  /** Lets a kangaroo build go on from an earlier one. Baby steps make no use of it. */
  journal?: TableJournal | undefined;
  /** Workers from `connectWorkers` that build the pieces. They make `'kangaroo'` the default method. */
  workers?: PieceWorkers | undefined;
}

/** The options of `DlogTable.buildPart`. */
export interface PartOptions extends BuildOptions {
  /** Takes the part's pieces. */
  journal: TableJournal;
  /** The part to build, from 1 to `parts`. */
  part: number;
  /** How many the build is split into. */
  parts: number;
}

const BUILD_OPTIONS = [...TABLE_OPTIONS, ...CALL_OPTIONS, 'journal', 'workers'] as const;
const METHODS: Record<Method, new (plan: TablePlan, shards: Shards) => Bsgs | Kangaroo> = {
  bsgs: Bsgs,
  kangaroo: Kangaroo,
};
const MAX_PARTS = 16_384;
const CHUNK_BYTES = 2 ** 20;
// The checksum's part in the progress.
const CHECKSUM_SHARE = { bsgs: 0.15, kangaroo: 0.001, merging: 0.1, reading: 0.7 };

const closeWhenDropped = new FinalizationRegistry((table: Searcher) => table.close());

/**
 * Finds m from m·G, for every m with |m| < 2^bits. It holds no secret, and serves every key of its
 * group. A search is not constant-time: its memory accesses show m, and without `fixedLength` its
 * length shows the size of m.
 *
 * @example
 * const table = await DlogTable.create({ bits: 40 });
 * await secretKey.decrypt(total, { table });
 */
export class DlogTable extends Handle implements Solver, TableShape {
  /** The group whose keys the table serves. */
  readonly group: GroupName;
  /** How it searches. */
  readonly method: Method;
  /** The table finds every m with |m| < 2^bits. */
  readonly bits: number;
  readonly entries: number;
  readonly shards: number;
  readonly walkSteps: number;
  /** The table's size in a file. In memory, a kangaroo table adds up to 2.6 MB of baby steps. */
  readonly byteLength: number;
  /** A bound on the chance that a search gives up on a value in range: 0 for `'bsgs'`. */
  readonly failureProbability: number;
  readonly #header: Uint8Array;
  #table: Searcher | undefined;

  static {
    markConfirmed(DlogTable.prototype.solveMany);
  }

  private constructor(table: Searcher) {
    super();
    ({
      group: this.group,
      method: this.method,
      bits: this.bits,
      entries: this.entries,
      shards: this.shards,
      walkSteps: this.walkSteps,
      byteLength: this.byteLength,
      failureProbability: this.failureProbability,
    } = table.plan);
    this.#header = concatenate(writeParameters(table.plan), table.checksum);
    this.#table = table;
    closeWhenDropped.register(this, table, this);
  }

  /** Runs `make`, which gives a full and sealed table. */
  static #open(
    options: CallOptions,
    make: (activity: Activity) => Promise<Searcher>,
  ): Promise<DlogTable> {
    const run = async (activity: Activity) => new DlogTable(await make(activity));
    return Activity.run(options, run, (table) => table.dispose());
  }

  /** The size and times of a table, without building it. It chooses the method, unless given one. */
  static plan(options: TableOptions = {}): TablePlan {
    checkOptions(options, TABLE_OPTIONS);
    return planTable(options, 'auto');
  }

  /** Builds a table. `plan` tells beforehand how large and how slow that is. */
  static async create(options: BuildOptions = {}): Promise<DlogTable> {
    checkOptions(options, BUILD_OPTIONS);
    const { workers, signal } = options;
    const plan = planTable(options, workers === undefined ? 'bsgs' : 'kangaroo');
    checkWorkers(workers, plan);
    const journal = options.journal === undefined ? undefined : checkJournal(options.journal);
    const share = CHECKSUM_SHARE[plan.method];
    return DlogTable.#open(options, (activity) =>
      Searcher.create(anySearchModule, METHODS[plan.method], plan, activity, async (empty) => {
        const building = { activity, share: 1 - share, journal, workers, signal };
        await (empty instanceof Kangaroo ? buildWhole(empty, building) : empty.build(building));
        await empty.seal({ activity, share });
      }),
    );
  }

  /** Builds one part of a kangaroo table into a journal, or what the journal still lacks of it. */
  static async buildPart(options: PartOptions): Promise<void> {
    checkOptions(options, [...BUILD_OPTIONS, 'part', 'parts']);
    asChoice(options.method ?? 'kangaroo', phrase`The ${['method']} of a part`, ['kangaroo']);
    const plan = planTable(options, 'kangaroo');
    const parts = asCount(options.parts, 'parts', 1, MAX_PARTS);
    const part = asCount(options.part, 'part', 1, parts);
    const { workers, signal } = options;
    checkWorkers(workers, plan);
    const building = { journal: checkJournal(options.journal), workers, signal };
    await Activity.run(options, (activity) =>
      buildPart(plan, { part, parts }, { activity, ...building }),
    );
  }

  /** Makes a kangaroo table from the journals of all its parts, each read as a stream, in any order. */
  static async merge(
    parts: Iterable<Chunks | Uint8Array>,
    options: CallOptions = {},
  ): Promise<DlogTable> {
    const sources = asList(parts, 'parts').map((part) => (isBytes(part) ? [part] : part));
    const share = CHECKSUM_SHARE.merging;
    return withSources(sources, () => {
      checkOptions(options, CALL_OPTIONS);
      return DlogTable.#open(options, (activity) =>
        merge(sources, { activity, share: 1 - share, signal: options.signal }, (full) =>
          full.seal({ activity, share }),
        ),
      );
    });
  }

  /** Opens what `toBytes` gave, and checks its checksum. */
  static async fromBytes(bytes: Uint8Array, options: CallOptions = {}): Promise<DlogTable> {
    return DlogTable.fromChunks([asBytes(bytes, 'A table', 'INVALID_TABLE')], options);
  }

  /** Reads a table from a stream, without holding a second copy. A chunk's buffer may be reused. */
  static async fromChunks(chunks: Chunks, options: CallOptions = {}): Promise<DlogTable> {
    checkOptions(options, CALL_OPTIONS);
    return DlogTable.#open(options, async (activity) => {
      const reader = new ChunkReader(chunks, options.signal, 'The table');
      try {
        const { plan, piece, checksum } = readTableHeader(await reader.read(TABLE_HEADER_BYTES));
        if (piece !== undefined) {
          const problem = 'This is an unfinished table, or a part of one.';
          const hint = 'Finish its build, or merge its parts.';
          throw new BlindsumError('INVALID_TABLE', problem, hint);
        }
        const kind = plan.isCompact ? Compact : METHODS[plan.method];
        return await Searcher.create<Searcher>(
          anySearchModule,
          kind,
          plan,
          activity,
          async (empty) => {
            await readLines(empty, reader, activity);
            await empty.seal({ activity, share: CHECKSUM_SHARE.reading });
            if (!startsWith(empty.checksum, checksum))
              throw damagedTable('does not match its checksum');
          },
        );
      } finally {
        await reader.close();
      }
    });
  }

  /** @internal */
  static searcherOf(table: DlogTable): Searcher {
    return table.#live();
  }

  /** @internal */
  static isDisposed(table: DlogTable): boolean {
    return table.#table === undefined;
  }

  #live(): Searcher {
    if (this.#table) return this.#table;
    throw disposedTable();
  }

  /** The m of a point from `secretKey.unmask`, or `OUT_OF_RANGE`. */
  solve(point: Uint8Array, options: SearchOptions = {}): Promise<bigint> {
    return onlyItem(this.solveMany([point], options));
  }

  /** `solve` for each point, in order. */
  async solveMany(points: Iterable<Uint8Array>, options: SearchOptions = {}): Promise<bigint[]> {
    const table = this.#live();
    checkOptions(options, SEARCH_OPTIONS);
    const interval = intervalOf(this.bits, options);
    const accept = throwOnMiss(interval, this.failureProbability);
    const values = await withPoints(points, this.group, (list) =>
      Activity.run(options, (activity) =>
        searchAllVartime(table, list, interval, { activity }, accept),
      ),
    );
    this.#live(); // also keeps this object, and so the table, from the collector until here
    return values;
  }

  /** The whole file at once. For a large table, `toChunks` needs less memory. */
  toBytes(): Bytes {
    const views = this.#live().shards.map(({ lines }) => lines.view());
    try {
      return concatenate(this.#header, ...views);
    } catch (cause) {
      const problem = 'There is no room for a copy of the table.';
      const hint = 'Use toChunks or saveTable.';
      throw new BlindsumError('OUT_OF_MEMORY', problem, { hint, cause });
    }
  }

  /** The file in order, a megabyte at a time. */
  *toChunks(): Generator<Bytes> {
    const { shards } = this.#live();
    yield this.#header.slice();
    for (const { lines } of shards) {
      for (let start = 0; start < lines.length; start += CHUNK_BYTES) {
        this.#live();
        yield lines.view(start, Math.min(start + CHUNK_BYTES, lines.length)).slice();
      }
    }
  }

  /** Ends its searches with `DISPOSED`, and lets go of its threads and memory. */
  dispose(): void {
    closeWhenDropped.unregister(this);
    this.#table?.close();
    this.#table = undefined;
  }
}

async function readLines(
  { shards, plan }: Searcher,
  reader: ChunkReader,
  activity: Activity,
): Promise<void> {
  let read = TABLE_HEADER_BYTES;
  for (const { lines } of shards) {
    for (let filled = 0; filled < lines.length; ) {
      const piece = await reader.next(Math.min(CHUNK_BYTES, lines.length - filled));
      if (piece.length === 0)
        throw damagedTable(`ends after ${read} of its ${plan.byteLength} bytes`);
      lines.view(filled).set(piece);
      filled += piece.length;
      read += piece.length;
      activity.advance(((1 - CHECKSUM_SHARE.reading) * piece.length) / plan.byteLength);
      await yieldIfDue();
      activity.check();
    }
  }
  if ((await reader.next(1)).length > 0)
    throw damagedTable(`goes on past its ${plan.byteLength} bytes`);
}
