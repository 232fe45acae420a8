// The Schnorr proof on secp256k1 within a `discrete-log` proof. No other CL proof loads that curve.
import type { Natural } from '../../bignum/natural.js';
import { openPoint } from '../../group/key-point.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { invalid, phrase } from '../../runtime/errors.js';
import type { ParameterSet } from '../../schemes/cl/parameter-set.js';

export class Curve {
  /** The statement's point Q, compressed. */
  readonly point: Uint8Array;
  readonly #algebra: PrimeOrderGroup;

  private constructor(algebra: PrimeOrderGroup, point: Uint8Array) {
    this.#algebra = algebra;
    this.point = point;
  }

  static async of({ components }: ParameterSet, point: Uint8Array): Promise<Curve> {
    const algebra = await PrimeOrderGroup.of('secp256k1');
    if (components.primes[0] !== algebra.order) {
      const problem = "The key's q is not the order of secp256k1.";
      throw invalid(problem, 'Use a key with the default q.');
    }
    if (algebra.isKey(point)) return new Curve(algebra, openPoint(algebra.module, point).point);
    const problem = phrase`The ${['point']} is not on secp256k1, or is its identity.`;
    throw invalid(problem, 'Pass its 33 or 65 bytes, as in SEC 1.');
  }

  /** The point k·G, for a secret k. */
  async multiple(k: Natural, activity: Activity): Promise<Bytes> {
    const algebra = this.#algebra;
    const scalar = k.workspace.hold(algebra.scalars.of(0n));
    scalar.set(k.remainderVartime(algebra.order).toBytes().reverse());
    return (await algebra.timesGenerator([scalar], activity))[0] as Bytes;
  }

  /** The commitment that a response implies: u·G − e·Q. */
  async commitment(u: bigint, e: bigint, activity: Activity): Promise<Bytes> {
    const algebra = this.#algebra;
    const scalar = algebra.scalars.of(u % algebra.order);
    const points = [...(await algebra.timesGenerator([scalar], activity)), this.point];
    return (await algebra.multiScalarMul([points], [[1n, -e]], activity))[0] as Bytes;
  }
}
