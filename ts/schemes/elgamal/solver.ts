// The last step of a decryption, from m·G to m, with the caller's table or the built-in one.
import { isConfirmed } from '../../core/confirmed.js';
import type { Group } from '../../core/groups.js';
import { withPoints } from '../../core/points.js';
import { checkGroup, readBounds, readOrder, type Solver } from '../../core/search.js';
import type { DecryptOptions } from '../../core/secret-key.js';
import type { CallOptions } from '../../runtime/activity.js';
import { wrongType } from '../../runtime/arguments.js';
import { memoizeAsync } from '../../runtime/memoize.js';
import { type ArithmeticLoader, checkAnswers, elGamalArithmetic } from './solver-check.js';

/**
 * What solving needs for a scheme's groups. BGN brings its own, so that no ElGamal page imports
 * BGN's modules.
 */
export interface Solving {
  defaultTable(group: Group): Promise<Solver>;
  arithmeticOf: ArithmeticLoader;
}

export const ELGAMAL_SOLVING: Solving = {
  // Imported on demand, so that a page that only encrypts downloads no search.
  defaultTable: memoizeAsync(async (group: Group) => {
    const { DefaultTable } = await import('../../dlog/default-table.js');
    return new DefaultTable(group);
  }),
  arithmeticOf: elGamalArithmetic,
};

/**
 * Checks the table and the bounds now, before any work is spent on the points. Every use of a
 * caller's solver goes through here, so that none is believed.
 */
export function solverFor(
  group: Group,
  options: DecryptOptions,
  { defaultTable, arithmeticOf } = ELGAMAL_SOLVING,
): (points: Uint8Array[], call: CallOptions) => Promise<bigint[]> {
  const { table } = options;
  const solveMany = table?.solveMany; // read once, so that the function that is judged is the one called
  if (table !== undefined && typeof solveMany !== 'function')
    throw wrongType('table', 'a DlogTable', table);
  checkGroup(table, group.name);
  const bounds = readBounds(options);
  const order = readOrder(options);
  return async (points, call) => {
    const search = { ...bounds, ...order, ...call };
    if (!solveMany) return (await defaultTable(group)).solveMany(points, search);
    const ask = (list: Uint8Array[]): Promise<bigint[]> =>
      Reflect.apply(solveMany, table, [list, search]);
    if (isConfirmed(solveMany)) return ask(points);
    const answers = await withPoints(points, group.name, ask); // it gets only copies
    return checkAnswers(arithmeticOf, group, points, answers, { ...bounds, signal: call.signal });
  };
}
