// Building a kangaroo table from pieces: in one go, over several runs, or on several machines.
import { sameBytes } from '../core/bytes.js';
import type { Chunks } from '../core/chunk-reader.js';
import type { Activity } from '../runtime/activity.js';
import { wrongType } from '../runtime/arguments.js';
import type { Part } from '../runtime/engine.js';
import {
  BlindsumError,
  describeCause,
  invalid,
  optionSetTo,
  phrase,
  unavailable,
} from '../runtime/errors.js';
import { anySearchModule } from './any-search-module.js';
import { writeParameters } from './format.js';
import { Kangaroo } from './kangaroo.js';
import { LINE_BYTES, type TablePlan } from './layout.js';
import { type Piece, pieceCount, readPieces, writePiece } from './pieces.js';
import { Searcher } from './searcher.js';
import { Shard } from './shard.js';

/** A store of a build's finished pieces, so that another run can go on from them. */
export interface TableJournal {
  /** The pieces so far, end to end. It is called once, before any `append`. */
  read(): Chunks;
  /** Keeps one more piece. */
  append(piece: Uint8Array): void | Promise<void>;
}

export function checkJournal(journal: TableJournal | undefined): TableJournal {
  if (typeof journal?.read === 'function' && typeof journal.append === 'function') return journal;
  throw wrongType('journal', 'an object with read and append', journal);
}

/** What `connectWorkers` of `blindsum/node` gives. */
export interface PieceWorkers {
  /** @internal */
  tracePieces(plan: TablePlan, numbers: readonly number[], part: Part): AsyncIterable<Piece>;
}

export function checkWorkers(workers: PieceWorkers | undefined, plan: TablePlan): void {
  if (workers === undefined) return;
  if (typeof workers?.tracePieces !== 'function')
    throw wrongType('workers', 'what connectWorkers gives', workers);
  if (plan.method !== 'kangaroo') {
    const problem = 'Workers build only kangaroo tables, as baby steps take seconds here.';
    throw invalid(problem, phrase`Use ${optionSetTo('method', 'kangaroo')}, or no workers.`);
  }
}

const describe = ({ bits, group, entries, walkSteps }: TablePlan): string =>
  `${bits} bits on ${group}, with ${entries} walks of ${walkSteps} steps`;

/** The pieces of a table that are still missing. */
class MissingPieces {
  readonly numbers: Set<number>;
  readonly total: number;
  readonly #plan: TablePlan;

  constructor(plan: TablePlan, part = 1, parts = 1) {
    const all = Array.from({ length: pieceCount(plan) }, (_, number) => number);
    this.numbers = new Set(all.filter((number) => number % parts === part - 1));
    this.total = this.numbers.size;
    this.#plan = plan;
  }

  /** Crosses a piece off, and tells whether it was missing. */
  take({ plan, number }: Piece & { plan: TablePlan }): boolean {
    if (sameBytes(writeParameters(plan), writeParameters(this.#plan)))
      return this.numbers.delete(number);
    const problem = `Some pieces are of another table: ${describe(plan)}, and not ${describe(this.#plan)}.`;
    const hint = 'Use the same options throughout, or another file.';
    throw new BlindsumError('INVALID_TABLE', problem, hint);
  }
}

async function keep(journal: TableJournal, bytes: Uint8Array): Promise<void> {
  try {
    await journal.append(bytes);
  } catch (cause) {
    if (cause instanceof BlindsumError) throw cause;
    const problem = `The journal could not keep a piece: ${describeCause(cause)}.`;
    throw unavailable(problem, 'Mend that, and build again to go on.', cause);
  }
}

export interface Building extends Part {
  journal: TableJournal | undefined;
  workers?: PieceWorkers | undefined;
  signal: AbortSignal | undefined;
}

/** Yields each missing piece once: those in the journal, and then new ones, which it adds there. */
async function* gather(
  table: Kangaroo,
  missing: MissingPieces,
  { journal, workers, signal, activity, share = 1 }: Building,
): AsyncGenerator<Piece> {
  const each = share / missing.total;
  for await (const piece of readPieces(journal ? [journal.read()] : [], signal)) {
    if (!missing.take(piece)) continue;
    activity.advance(each);
    yield piece;
  }
  const [numbers, part] = [[...missing.numbers], { activity, share: each }];
  const traced = workers?.tracePieces(table.plan, numbers, part) ?? table.trace(numbers, part);
  for await (const piece of traced) {
    if (journal) await keep(journal, writePiece(table.shards[0].engine, table.plan, piece));
    yield piece;
  }
}

export async function buildWhole(table: Kangaroo, building: Building): Promise<void> {
  for await (const piece of gather(table, new MissingPieces(table.plan), building))
    await table.store(piece, building.activity);
}

/** Makes a searcher that only builds pieces, and so holds no table. */
export async function walkerFor(plan: TablePlan, activity: Activity): Promise<Kangaroo> {
  const walker = new Kangaroo(plan, [await Shard.create(anySearchModule, plan.group, LINE_BYTES)]);
  try {
    await walker.prepare(activity);
    return walker;
  } catch (error) {
    walker.close();
    throw error;
  }
}

/** Adds to the journal what it lacks of one part. No table is held in memory. */
export async function buildPart(
  plan: TablePlan,
  { part, parts }: { part: number; parts: number },
  building: Building,
): Promise<void> {
  const walker = await walkerFor(plan, building.activity);
  try {
    for await (const _ of gather(walker, new MissingPieces(plan, part, parts), building))
      building.activity.check();
  } finally {
    walker.close();
  }
}

/** The table whose pieces are all among the sources. `finish` is its last step. */
export async function merge(
  sources: readonly Chunks[],
  { activity, share = 1, signal }: Omit<Building, 'journal'>,
  finish: (table: Searcher) => Promise<unknown>,
): Promise<Searcher> {
  const pieces = readPieces(sources, signal);
  const advice = 'Run each part to its end, and merge them all.';
  try {
    let next = await pieces.next();
    if (next.done) throw new BlindsumError('INVALID_TABLE', 'The parts hold no piece.', advice);
    return await Searcher.create(
      anySearchModule,
      Kangaroo,
      next.value.plan,
      activity,
      async (table) => {
        const missing = new MissingPieces(table.plan);
        for (; !next.done; next = await pieces.next()) {
          if (!missing.take(next.value)) continue;
          await table.store(next.value, activity);
          activity.advance(share / missing.total);
        }
        if (missing.numbers.size > 0) {
          const fault = `${missing.numbers.size} of the table's ${missing.total} pieces are missing or damaged`;
          throw new BlindsumError('INVALID_TABLE', `${fault}.`, advice);
        }
        await finish(table);
      },
    );
  } finally {
    await pieces.return(undefined);
  }
}
