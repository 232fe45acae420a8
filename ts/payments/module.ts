// The WebAssembly module of payments on a curve (wasm/payments), loaded once. It is apart from
// ElGamal's, so that a page that only encrypts downloads no range proofs.
import { files as RISTRETTO255_FILES } from '#wasm/payments-ristretto255';
import { files as SECP256K1_FILES } from '#wasm/payments-secp256k1';
import type { GroupName } from '../core/groups.js';
import { type KeyPoint, openPoint } from '../group/key-point.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import { Relation, sameLogarithm } from '../proofs/sigma/relation.js';
import { Activity } from '../runtime/activity.js';
import { asWords, Engine, ignored } from '../runtime/engine.js';
import type { Block } from '../runtime/heap.js';
import { instantiate } from '../runtime/loader.js';
import { memoizeAsync } from '../runtime/memoize.js';
import type { LoadedVariant } from '../schemes/elgamal/variant.js';
import { blindingGenerator } from '../schemes/twisted-elgamal/generator.js';
import { TWISTED } from '../schemes/twisted-elgamal/variant.js';

// As in wasm/payments/range.h and transfer.h.
export const RANGE = { length: 96, rounds: 5, points: 13, scalars: 7, ownPoints: 15 } as const;
export const GENERATOR_COUNT = 2 * RANGE.length + 2;
export const SIGMA_BYTES = 144;

export interface PaymentsModule {
  /** The group's operations in ElGamal's module, for hashes, encryptions and signatures. */
  algebra: PrimeOrderGroup;
  /** The blinding generator H of the Pedersen commitments. */
  blinding: KeyPoint;
  /** An owner's Schnorr signature under the key P: a proof of knowledge of the s with H = s·P. */
  ownership: Relation;
  twisted: LoadedVariant;
  engine: Engine;
  generators: Block;
  rangeProofBytes: number;
  proverBytes: number;
  /** The bytes of one transfer in a batch that is being verified. */
  entryBytes: number;
  /** The bytes of one term of a multi-scalar multiplication: a point and its scalar. */
  termBytes: number;
}

export const loadPayments = memoizeAsync(async (group: GroupName): Promise<PaymentsModule> => {
  const point = blindingGenerator(group);
  const files = group === 'secp256k1' ? SECP256K1_FILES : RISTRETTO255_FILES;
  const [algebra, instance] = await Promise.all([PrimeOrderGroup.of(group), instantiate(files)]);
  const engine = new Engine(instance);
  const [proverBytes = 0, entryBytes = 0, termBytes = 0] = engine.call({
    operation: 'sizes',
    output: 12,
    read: asWords,
  });
  const generators = engine.heap.allocate(GENERATOR_COUNT * algebra.module.elementBytes);
  const call = { operation: 'generators_vartime', count: GENERATOR_COUNT, inputs: [point] };
  await Activity.run({}, (activity) =>
    engine.run({ ...call, output: generators, read: ignored }, { activity }),
  );
  const blinding = openPoint(algebra.module, point);
  const [H, P] = [1, 2];
  return {
    algebra,
    blinding,
    ownership: new Relation(algebra, [blinding], 1, [sameLogarithm([H, P])]),
    twisted: await TWISTED.load(group),
    engine,
    generators,
    rangeProofBytes:
      RANGE.points * algebra.pointBytes + RANGE.scalars * algebra.scalars.encodedBytes,
    proverBytes,
    entryBytes,
    termBytes,
  };
});
