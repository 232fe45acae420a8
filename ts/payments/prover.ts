// The proofs of a transfer: the jobs of wasm/payments/range.h and transfer.h, in their order.
import { concatenate } from '../core/bytes.js';
import type { Scalar } from '../group/scalars.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { copied, ignored } from '../runtime/engine.js';
import type { Input } from '../runtime/job.js';
import { type PaymentsModule, RANGE, SIGMA_BYTES } from './module.js';

/** The opening of a Pedersen commitment: its value, and its blinding factor. */
type Opening = readonly [value: Scalar, blind: Scalar];

interface TransferSecrets {
  amount: Opening;
  rest: Opening;
  key: Scalar;
}

async function proveRanges(
  module: PaymentsModule,
  statement: Uint8Array,
  openings: readonly Opening[],
  activity: Activity,
): Promise<Bytes> {
  const { algebra, engine, generators, proverBytes, rangeProofBytes } = module;
  const state = engine.heap.allocate(proverBytes);
  const step = (operation: string, count = 1, share = 0, inputs: Input[] = []): Promise<void> =>
    engine.run({ operation, count, inputs, output: state, read: ignored }, { activity, share });
  try {
    await step('range_begin', 1, 0, [
      generators,
      statement,
      algebra.scalars.writer(openings.flat()),
    ]);
    for (let round = 1; round <= RANGE.rounds; round++) {
      const share = 2 ** -(round + 1);
      await step('range_cross', 2, share);
      await step('range_fold_scalars');
      await step('range_fold_points', RANGE.length >> round, share);
    }
    await step('range_finish');
    return state.view(0, rangeProofBytes).slice();
  } finally {
    state.release();
  }
}

/** The range proof and then the sigma proof. They hold if the secrets fit the statement. */
export async function proveTransfer(
  module: PaymentsModule,
  statement: Uint8Array,
  { amount, rest, key }: TransferSecrets,
  activity: Activity,
): Promise<Bytes> {
  const { algebra, engine, generators } = module;
  const ranges = await proveRanges(module, statement, [amount, rest], activity);
  const inputs = [
    generators,
    concatenate(statement, ranges),
    algebra.scalars.writer([...amount, rest[1], key]),
  ];
  const call = { operation: 'sign', inputs, output: SIGMA_BYTES, read: copied };
  return concatenate(ranges, await engine.run(call, { activity }));
}
