// The statements of `blindsum/proofs` for ElGamal, plain or twisted, in any of its groups.
import { keyIdentity } from '../../core/base-public-key.js';
import { concatenateAll } from '../../core/bytes.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { SecretKey } from '../../core/secret-key.js';
import { toHex } from '../../core/text.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Scalar } from '../../group/scalars.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Part } from '../../runtime/engine.js';
import { type BlindsumError, invalid } from '../../runtime/errors.js';
import type { PublicComponents } from '../../schemes/elgamal/index.js';
import { errorFor, falseStatement } from '../errors.js';
import { proveRelation } from '../sigma/prover.js';
import { verifyRelation } from '../sigma/verifier.js';
import { type CheckedStatement, PROOF_TYPES, type SchemeProofs } from '../statement.js';
import type { CheckedWitness, CiphertextSecrets, ProofSystem, UnverifiedProof } from '../system.js';
import { Transcript } from '../transcript.js';
import { ConstraintRelation } from './constraints.js';
import { keyPointOf, secretScalarOf } from './keys.js';
import { relationFor } from './relations.js';

type Type = SchemeProofs['elgamal'];
/** The types that are sigma proofs. */
type SigmaType = Exclude<Type, 'ranges' | 'product'>;

const isAggregate = ({ type }: CheckedStatement<Type>): boolean =>
  type === 'ranges' || type === 'product';
const loadAggregate = (): Promise<typeof import('../aggregate/statements.js')> =>
  import('../aggregate/statements.js');

function keyMismatch({ keys }: CheckedStatement<Type>): BlindsumError | undefined {
  const groups = keys.map(
    (key) =>
      ['elgamal', 'twisted-elgamal'].includes(key.scheme) &&
      (key.components() as PublicComponents).group,
  );
  if (groups.every((group) => group === groups[0])) return undefined;
  return invalid('Both keys must be ElGamal keys of one group.');
}

/** Each statement as the sigma protocol takes it: the hash of all that is public, then its points. */
async function encodeStatements(
  algebra: PrimeOrderGroup,
  statements: CheckedStatement<Type>[],
  activity: Activity,
): Promise<Uint8Array[][]> {
  const scalars = statements.flatMap(({ type, numbers }) =>
    type === 'decryption' ? numbers.map((m) => algebra.scalars.of(m)) : [],
  );
  const points = scalars.length === 0 ? [] : await algebra.timesGenerator(scalars, activity);
  let next = 0;
  return statements.map(({ type, keys, numbers, ciphertexts, total, context }) => {
    const keyPoints = keys.map((key) => {
      const { point, blinding } = keyPointOf(algebra, key);
      return concatenateAll([point, blinding?.point ?? []]);
    });
    const hash = Transcript.hash(algebra, `proof/${type as SigmaType}`, [
      ...keyPoints,
      context,
      concatenateAll(ciphertexts),
      ...numbers,
    ]);
    if (total) return [hash, total];
    return [hash, ...ciphertexts, ...(type === 'decryption' ? [points[next++] as Uint8Array] : [])];
  });
}

/** Proves a set, a range or a sum, each of which constrains one ciphertext: the sum of those given. */
async function proveConstraint(
  relation: ConstraintRelation,
  statement: Uint8Array[],
  parts: CiphertextSecrets[],
  activity: Activity,
): Promise<Bytes> {
  const plaintext = parts.reduce((sum, part) => sum + part.plaintext, 0n);
  const randomness = relation.algebra.scalars.dot(
    parts.map((part) => part.randomness),
    parts.map(() => 1n),
  );
  return relation
    .prove(statement, [{ plaintext, randomness }], activity)
    .finally(() => randomness.fill(0));
}

/** The witness of a statement about the secret key. It refuses a false `decryption`. */
function secretOf(
  algebra: PrimeOrderGroup,
  { keys, ciphertexts, numbers }: CheckedStatement<Type>,
  key: SecretKey,
): Scalar {
  const [raw, plaintext = 0n] = [ciphertexts[0], numbers[0]];
  if (raw && !key.isZero(keys[0].addPlain(keys[0].fromRaw(raw), -plaintext)))
    throw falseStatement('The ciphertext holds another plaintext');
  return secretScalarOf(algebra, key);
}

async function prove(
  statement: CheckedStatement<Type>,
  witness: CheckedWitness,
  activity: Activity,
): Promise<Bytes> {
  const fault = keyMismatch(statement);
  if (fault) throw fault;
  if (isAggregate(statement) && Array.isArray(witness))
    return (await loadAggregate()).proveAggregate(statement, witness, activity);
  const algebra = await PrimeOrderGroup.under(statement.keys[0]);
  const relation = relationFor(algebra, statement);
  const [bytes = []] = await encodeStatements(algebra, [statement], activity);
  if (relation instanceof ConstraintRelation && Array.isArray(witness))
    return proveConstraint(relation, bytes, witness, activity);

  const witnesses = Array.isArray(witness)
    ? [
        algebra.scalars.of(witness[0]?.plaintext ?? 0n),
        ...witness.map(({ randomness }) => randomness),
      ]
    : [secretOf(algebra, statement, witness)];
  try {
    return await proveRelation(relation, bytes, [{ witnesses }], activity, 1);
  } finally {
    wipeAll(witnesses);
  }
}

/** Checks sigma proofs of statements with one shape. */
async function verifySigma(
  batch: UnverifiedProof<Type>[],
  part: Part,
): Promise<(BlindsumError | undefined)[]> {
  const statements = batch.map(({ statement }) => statement);
  const first = statements[0] as CheckedStatement<Type>;
  const algebra = await PrimeOrderGroup.under(first.keys[0]);
  const bytes = await encodeStatements(algebra, statements, part.activity);
  const records = batch.map(({ body }, at) => [...(bytes[at] ?? []), body]);
  return (await verifyRelation(relationFor(algebra, first), records, part)).map(errorFor);
}

/** Statements with the same shape share a relation, and so a batch. */
function shapeOf({ type, keys, numbers }: CheckedStatement<Type>): string {
  const names = keys.map((key) => toHex(keyIdentity(key)));
  return [type, ...names, ...(type === 'decryption' ? [] : numbers)].join();
}

async function verify(
  proofs: UnverifiedProof<Type>[],
  activity: Activity,
  share: number,
): Promise<(BlindsumError | undefined)[]> {
  const errors = proofs.map(({ statement }) => keyMismatch(statement));
  const batches = new Map<string, number[]>();
  for (const [index, { statement }] of proofs.entries()) {
    const shape = shapeOf(statement);
    if (errors[index]) continue;
    if (!batches.has(shape)) batches.set(shape, []);
    batches.get(shape)?.push(index);
  }
  for (const indices of batches.values()) {
    const batch = indices.map((index) => proofs[index] as UnverifiedProof<Type>);
    const part = { activity, share: (share * batch.length) / proofs.length };
    const found = isAggregate((batch[0] as UnverifiedProof<Type>).statement)
      ? await (await loadAggregate()).verifyAggregate(batch, part)
      : await verifySigma(batch, part);
    for (const [at, index] of indices.entries()) errors[index] = found[at];
  }
  return errors;
}

export const system: ProofSystem<Type> = {
  types: PROOF_TYPES.filter((type) => type !== 'discrete-log'),
  async encrypt(publicKey, plaintext, activity) {
    const algebra = await PrimeOrderGroup.under(publicKey);
    const [randomness] = algebra.scalars.random(1) as [Scalar];
    try {
      const key = keyPointOf(algebra, publicKey);
      const [raw] = await algebra.encrypt(key, [plaintext], [randomness], activity);
      return { ciphertext: publicKey.fromRaw(raw as Uint8Array), randomness };
    } catch (error) {
      randomness.fill(0);
      throw error;
    }
  },
  isRandomness: async (publicKey, randomness) =>
    (await PrimeOrderGroup.under(publicKey)).scalars.isReduced(randomness),
  prove,
  verify,
};
