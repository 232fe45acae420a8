// The statements `ranges` and `product` of `blindsum/proofs`, as aggregate proofs.
import { concatenateAll } from '../../core/bytes.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Part } from '../../runtime/engine.js';
import { BlindsumError } from '../../runtime/errors.js';
import { errorFor } from '../errors.js';
import type { CheckedStatement } from '../statement.js';
import type { CiphertextSecrets, UnverifiedProof } from '../system.js';
import { Transcript } from '../transcript.js';
import { AggregateProof, type Constraint } from './index.js';

function constraintsOf({ type, ciphertexts, numbers }: CheckedStatement): Constraint[] {
  if (type === 'product') return [{ type, left: 0, right: 1, product: 2 }];
  return ciphertexts.map((_, value) => {
    const [min, max] = numbers.slice(2 * value, 2 * value + 2) as [bigint, bigint];
    return { type: 'range', value, min, max };
  });
}

const compile = (statement: CheckedStatement): Promise<AggregateProof> =>
  AggregateProof.create(statement.keys[0], statement.ciphertexts.length, constraintsOf(statement));

const contextOf = (algebra: PrimeOrderGroup, { context }: CheckedStatement): Bytes =>
  Transcript.hash(algebra, 'proof/context', [context]);

export async function proveAggregate(
  statement: CheckedStatement,
  secrets: readonly CiphertextSecrets[],
  activity: Activity,
): Promise<Bytes> {
  const system = await compile(statement);
  const context = contextOf(await PrimeOrderGroup.under(statement.keys[0]), statement);
  return system.prove(context, concatenateAll(statement.ciphertexts), secrets, activity);
}

/** Checks proofs of statements that differ only in their ciphertexts and contexts. */
export async function verifyAggregate(
  batch: readonly UnverifiedProof[],
  part: Part,
): Promise<(BlindsumError | undefined)[]> {
  const { statement: first } = batch[0] as UnverifiedProof;
  const system = await compile(first).catch((error: unknown) => {
    const isOfStatement = error instanceof BlindsumError && error.code !== 'UNAVAILABLE';
    return isOfStatement ? error : Promise.reject(error);
  });
  if (system instanceof BlindsumError) return batch.map(() => system);
  const algebra = await PrimeOrderGroup.under(first.keys[0]);
  const records = batch.map(({ statement, body }) => ({
    context: contextOf(algebra, statement),
    ciphertexts: concatenateAll(statement.ciphertexts),
    proof: body,
  }));
  return (await system.verify(records, part)).map(errorFor);
}
