// The proofs of a transfer: the jobs of wasm/payments/range.h and transfer.h, in their order.
import { concatenate } from '../core/bytes.js';
import type { Scalar } from '../group/scalars.js';
import { Proving, proveArgument, proverBytes } from '../proofs/aggregate/argument.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { copied } from '../runtime/engine.js';
import { type PaymentsModule, RANGE_SHAPE, SIGMA_BYTES } from './module.js';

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
  const { algebra, vectors, generators } = module;
  const stateBytes = proverBytes(vectors, RANGE_SHAPE.length);
  const inputs = [generators, statement, algebra.scalars.writer(openings.flat())];
  const proving = new Proving(vectors, { activity, share: 1 });
  try {
    const begun = await proving.run('range_begin', inputs, stateBytes + algebra.pointBytes);
    const [prover, A] = [begun.subarray(0, stateBytes), begun.subarray(stateBytes)];
    return concatenate(A, await proveArgument(proving, RANGE_SHAPE, generators, prover));
  } finally {
    proving.wipe();
  }
}

/** The range proof and then the sigma proof. They hold if the secrets fit the statement. */
export async function proveTransfer(
  module: PaymentsModule,
  statement: Uint8Array,
  { amount, rest, key }: TransferSecrets,
  activity: Activity,
): Promise<Bytes> {
  const { algebra, vectors, generators } = module;
  const ranges = await proveRanges(module, statement, [amount, rest], activity);
  const inputs = [
    generators,
    concatenate(statement, ranges),
    algebra.scalars.writer([...amount, rest[1], key]),
  ];
  const call = { operation: 'sign', inputs, output: SIGMA_BYTES, read: copied };
  return concatenate(ranges, await vectors.engine.run(call, { activity }));
}
