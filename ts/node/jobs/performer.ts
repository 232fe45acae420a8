// What a worker does for each kind of job. It holds tables, and never a secret key.
import { GROUP } from '../../board/credential.js';
import { groupNamed } from '../../core/groups.js';
import { withPoints } from '../../core/points.js';
import { isDecimal } from '../../core/wire.js';
import { walkerFor } from '../../dlog/assembly.js';
import type { Kangaroo } from '../../dlog/kangaroo.js';
import { pieceCount } from '../../dlog/pieces.js';
import type { Interval } from '../../dlog/searcher.js';
import { intervalOf, searchAllVartime } from '../../dlog/solve.js';
import { DlogTable } from '../../dlog/table.js';
import { openPoint } from '../../group/key-point.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { Activity } from '../../runtime/activity.js';
import { asChoice, asCount, asList } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { checkBallots } from '../../voting/check.js';
import { readEntry } from '../../voting/entry.js';
import { readQuestions } from '../../voting/question.js';
import { type BallotSpec, ballotSpecOf } from '../../voting/spec.js';
import { builtInOf } from '../key-table.js';
import { IdleCache } from './idle-cache.js';
import {
  type BallotsJob,
  decode,
  encode,
  type JobKind,
  type Jobs,
  MAX_JOB_POINTS,
  planNamed,
  type SearchJob,
} from './protocol.js';

type Handlers = {
  [K in JobKind]: (input: Jobs[K]['input'], signal: AbortSignal) => Promise<Jobs[K]['output']>;
};

const malformed = (fault: string): BlindsumError =>
  new BlindsumError('INVALID_MESSAGE', `The job ${fault}.`, 'Send jobs only through blindsum.');

function readSearch({ points, min, max }: SearchJob): { list: Uint8Array[]; bounds: Interval } {
  if (!isDecimal(min) || !isDecimal(max)) throw malformed('has no bounds');
  asCount(asList(points, 'points').length, 'The number of points', 1, MAX_JOB_POINTS);
  return { list: points.map(decode), bounds: { min: BigInt(min), max: BigInt(max) } };
}

async function readBallotSpec(text: string): Promise<BallotSpec> {
  const { id, key, questions } = JSON.parse(text) as BallotsJob['election'];
  const algebra = await PrimeOrderGroup.of(GROUP);
  const point = openPoint(algebra.module, decode(key));
  return ballotSpecOf(algebra, point, decode(id), readQuestions(questions));
}

export class Performer {
  readonly #tables: ReadonlyMap<string, DlogTable>;
  readonly #ballotSpecs = new IdleCache(readBallotSpec, () => {});
  readonly #walkers = new IdleCache<Kangaroo>(
    (name) => Activity.run({}, (activity) => walkerFor(planNamed(name), activity)),
    (walker) => walker.close(),
  );

  readonly #handlers: Handlers = {
    solve: async (job, signal) => {
      const { list, bounds } = readSearch(job);
      const table =
        job.table === undefined ? builtInOf(groupNamed(job.group).name) : this.#tableOf(job);
      return (await table.solveMany(list, { ...bounds, signal })).map(String);
    },

    scan: (job, signal) => {
      const { list, bounds } = readSearch(job);
      const table = this.#tableOf(job);
      const [searcher, interval] = [DlogTable.searcherOf(table), intervalOf(table.bits, bounds)];
      return withPoints(list, table.group, (points) =>
        Activity.run({ signal }, (activity) =>
          searchAllVartime(searcher, points, interval, { activity }, (m) => m?.toString() ?? null),
        ),
      );
    },

    ballots: ({ election, entries, wantsPoints }, signal) =>
      this.#ballotSpecs.use(JSON.stringify(election), async (spec) => {
        const list = asList(entries, 'entries').map(({ kind, bytes, budget = 0 }) => ({
          submission: readEntry(spec, asChoice(kind, 'kind', ['ballot']), decode(bytes)),
          sender: { budget: asCount(budget, 'budget', 0, Number.MAX_SAFE_INTEGER) },
        }));
        const findings = await Activity.run({ signal }, (activity) =>
          checkBallots(spec, list, { activity, wantsPoints }),
        );
        return findings.map(({ error, points }) => ({
          ...(error && { error: error.toJSON() }),
          ...(points && { points: encode(points) }),
        }));
      }),

    piece: ({ table, number }, signal) => {
      const plan = planNamed(table);
      asChoice(plan.method, "The table's method", ['kangaroo']);
      const numbers = [asCount(number, 'The piece', 0, pieceCount(plan) - 1)];
      return this.#walkers.use(table, (walker) =>
        Activity.run({ signal }, async (activity) => {
          const { value } = await walker.trace(numbers, { activity }).next();
          return encode(value.hashes);
        }),
      );
    },
  };

  constructor(tables: ReadonlyMap<string, DlogTable>) {
    this.#tables = tables;
  }

  async perform(kind: string, input: unknown, signal: AbortSignal): Promise<unknown> {
    if (!Object.hasOwn(this.#handlers, kind)) throw malformed('is of no known kind');
    if (typeof input !== 'object' || input === null) throw malformed('is empty');
    return this.#handlers[kind as JobKind](input as never, signal);
  }

  #tableOf({ table: name = '' }: SearchJob): DlogTable {
    const table = this.#tables.get(name);
    if (table) return table;
    throw malformed('names a table that this worker does not have');
  }
}
