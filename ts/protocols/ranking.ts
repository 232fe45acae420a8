// The largest or smallest few of some encrypted values, in order. Neither party learns how any
// comparison came out: with s = ⟦a is at least as good as b⟧, the better is b + s·(a - b).
import { bitLength } from '../bignum/natural.js';
import { reindex } from '../runtime/errors.js';
import { at, type Ciphertext, groupsOf } from '../two-party/lists.js';
import { checkFits } from '../two-party/message.js';
import { selectionNetwork } from '../two-party/sorting-network.js';
import { type Comparison, checkComparison, compare, factorMask, multiply } from './arithmetic.js';
import type { ProtocolRun } from './run.js';

/** A value, and whatever moves with it, which is a number below the count of rows. */
export type Row = readonly Ciphertext[];

/** The best `count` rows, in order. It takes four rounds for each layer of the network. */
export async function bestRows(
  run: ProtocolRun,
  input: readonly Row[],
  count: number,
  best: 'largest' | 'smallest',
  comparison: Comparison,
): Promise<Row[]> {
  const rows = input.slice();
  const draw = factorMask(run, Math.max(comparison.bits, bitLength(BigInt(rows.length))));
  // No layer is wider than this. The widest need not be the first, and may come hours later.
  const pairs = Math.floor(rows.length / 2);
  await checkComparison(run, comparison, pairs);
  checkFits(2 * pairs * (rows[0]?.length ?? 0), run.key.ciphertextBytes);
  const { layers, outputs } = selectionNetwork(rows.length, count);
  for (const layer of layers) {
    const firsts = layer.map(([first]) => at(rows, first));
    const seconds = layer.map(([, second]) => at(rows, second));
    const [lower, upper] = best === 'largest' ? [seconds, firsts] : [firsts, seconds];
    const values = (some: Row[]): Ciphertext[] => some.map((row) => at(row, 0));
    const stays = await compare(run, values(lower), values(upper), comparison).catch((error) => {
      throw reindex(error, () => undefined); // the pair's place in a layer says nothing to the caller
    });

    const [a, b] = [firsts.flat(), seconds.flat()];
    const flags = firsts.flatMap((row, pair) => row.map(() => at(stays, pair)));
    const moves = await multiply(run, flags, await run.differencesVartime(a, b), draw);
    const width = a.length / layer.length;
    const better = groupsOf(await run.batch.sums(b, moves), width);
    const worse = groupsOf(await run.differencesVartime(a, moves), width);
    for (const [pair, [first, second]] of layer.entries())
      [rows[first], rows[second]] = [at(better, pair), at(worse, pair)];
  }
  return outputs.map((place) => at(rows, place));
}
