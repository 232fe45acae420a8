// ElGamal's keys as provers and verifiers take them.
import { reorderScalar } from '../../core/groups.js';
import type { PublicKey } from '../../core/public-key.js';
import type { SecretKey } from '../../core/secret-key.js';
import { type KeyPoint, openPoint } from '../../group/key-point.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Scalar } from '../../group/scalars.js';
import type { SecretComponents } from '../../schemes/elgamal/secret-key.js';
import { blindingGenerator } from '../../schemes/twisted-elgamal/generator.js';
import { TWISTED } from '../../schemes/twisted-elgamal/variant.js';

/** The point of a plain or twisted ElGamal key in this group, with H if it is twisted. */
export function keyPointOf(algebra: PrimeOrderGroup, key: PublicKey): KeyPoint {
  const point = algebra.pointOf(key);
  if (key.scheme === TWISTED.name)
    point.blinding ??= openPoint(algebra.module, blindingGenerator(algebra.group.name));
  return point;
}

/** A copy of the key's secret scalar, for the caller to wipe. */
export function secretScalarOf(algebra: PrimeOrderGroup, key: SecretKey): Scalar {
  const { scalar } = key.components() as SecretComponents;
  const secret = algebra.scalars.of(0n);
  secret.set(reorderScalar(scalar, algebra.group));
  scalar.fill(0);
  return secret;
}
