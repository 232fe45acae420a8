// The check of answers from outside: a thread, a service, workers, or any other solver.
import { COMPACT, type Group, WORKING } from '../../core/groups.js';
import { type Bounds, readBounds } from '../../core/search.js';
import { loadModule } from '../../group/module.js';
import { unlessAborted } from '../../runtime/abort.js';
import { Activity, type CallOptions } from '../../runtime/activity.js';
import { type BlindsumError, eachItem, mapItems, unavailable } from '../../runtime/errors.js';
import { inPages, pageItems } from '../../runtime/pages.js';
import { type Arithmetic, addToPage, identityFlag, readPairs, writePairs } from './points.js';

export type ArithmeticLoader = (group: Group) => Promise<Arithmetic>;

export async function elGamalArithmetic(group: Group): Promise<Arithmetic> {
  const module = await loadModule(group.name);
  return {
    order: module.order,
    pageSize: pageItems(2 * group.pointBytes[WORKING]),
    async subtract(points, values, part) {
      const negated = values.map((m) => -m);
      const rests = await addToPage(module, points, negated, part);
      const slots = writePairs(group, rests);
      const call = {
        operation: 'recode',
        count: rests.length,
        inputs: [slots, Uint8Array.of(COMPACT)],
        output: slots.length,
        read: (output: Uint8Array) => readPairs(group, output, COMPACT),
      };
      return module.engine.run(call, part);
    },
  };
}

function wrongAnswer(fault: string): BlindsumError {
  const hint = 'Check the worker or service behind it, or use a table of your own.';
  return unavailable(`The table gave a wrong answer: ${fault}.`, hint);
}

/**
 * A copy of the answers, once each is known to be the m of its point, and within the bounds. The
 * solver must not have been able to change `points`.
 */
export async function checkAnswers(
  arithmeticOf: ArithmeticLoader,
  group: Group,
  points: readonly Uint8Array[],
  answers: unknown,
  { signal, ...bounds }: Bounds & Pick<CallOptions, 'signal'>,
): Promise<bigint[]> {
  if (!Array.isArray(answers) || answers.length !== points.length)
    throw wrongAnswer(`it is not a list of ${points.length} values`);
  const given = Array.from(points, (_, at): unknown => answers[at]);
  const { order, pageSize, subtract } = await unlessAborted(arithmeticOf(group), signal);
  const { min, max } = readBounds(bounds);
  const values = mapItems(given, (m) => {
    if (typeof m !== 'bigint') throw wrongAnswer('it is not a bigint');
    // Adding the order to m leaves m·G as it is, so only the residue nearest to zero counts.
    if (m < -order / 2n || m > order / 2n || m < (min ?? m) || m > (max ?? m))
      throw wrongAnswer('it lies outside the bounds of the search');
    return m;
  });
  await Activity.run({ signal }, (activity) =>
    inPages(points, { activity, size: pageSize }, async (page, part, start) => {
      eachItem(await subtract(page, values.slice(start, start + page.length), part), (rest) => {
        if (!identityFlag(group, rest)) throw wrongAnswer('m·G is not the point that it was given');
      });
      return [];
    }),
  );
  return values;
}
