// The WebAssembly module of payments on a curve (wasm/payments), loaded once. It is apart from
// ElGamal's, so that a page that only encrypts downloads no range proofs.
import { files as RISTRETTO255_FILES } from '#wasm/payments-ristretto255';
import { files as SECP256K1_FILES } from '#wasm/payments-secp256k1';
import type { GroupName } from '../core/groups.js';
import { type KeyPoint, openPoint } from '../group/key-point.js';
import type { VectorModule } from '../group/msm.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import { argumentBytes } from '../proofs/aggregate/argument.js';
import { Relation, sameLogarithm } from '../proofs/sigma/relation.js';
import { Activity } from '../runtime/activity.js';
import { copied, Engine } from '../runtime/engine.js';
import { instantiate } from '../runtime/loader.js';
import { memoizeAsync } from '../runtime/memoize.js';
import type { LoadedVariant } from '../schemes/elgamal/variant.js';
import { blindingGenerator } from '../schemes/twisted-elgamal/generator.js';
import { TWISTED } from '../schemes/twisted-elgamal/variant.js';

// As in wasm/payments/range.h and transfer.h.
export const RANGE_SHAPE = { length: 96, rounds: 5 } as const;
export const RANGE_OWN_POINTS = 15;
const GENERATOR_COUNT = 2 * RANGE_SHAPE.length + 2;
export const SIGMA_BYTES = 144;

export interface PaymentsModule {
  /** The group's operations in ElGamal's module, for hashes, encryptions and signatures. */
  algebra: PrimeOrderGroup;
  /** The blinding generator H of the Pedersen commitments. */
  blinding: KeyPoint;
  /** An owner's Schnorr signature under the key P: a proof of knowledge of the s with H = s·P. */
  ownership: Relation;
  twisted: LoadedVariant;
  /** The module of payments itself. */
  vectors: VectorModule;
  /** U, W, G and H, as elements. */
  generators: Uint8Array;
  rangeProofBytes: number;
}

export const loadPayments = memoizeAsync(async (group: GroupName): Promise<PaymentsModule> => {
  const point = blindingGenerator(group);
  const files = group === 'secp256k1' ? SECP256K1_FILES : RISTRETTO255_FILES;
  const [algebra, instance] = await Promise.all([PrimeOrderGroup.of(group), instantiate(files)]);
  const engine = new Engine(instance);
  const vectors: VectorModule = { ...algebra.module, engine };
  const call = { operation: 'range_generators_vartime', count: GENERATOR_COUNT, inputs: [point] };
  const output = GENERATOR_COUNT * vectors.elementBytes;
  const generators = await Activity.run({}, (activity) =>
    engine.run({ ...call, output, read: copied }, { activity }),
  );
  const blinding = openPoint(algebra.module, point);
  const [H, P] = [1, 2];
  return {
    algebra,
    blinding,
    ownership: new Relation(algebra, [blinding], 1, [sameLogarithm([H, P])]),
    twisted: await TWISTED.load(group),
    vectors,
    generators,
    rangeProofBytes: algebra.pointBytes + argumentBytes(vectors, RANGE_SHAPE),
  };
});
