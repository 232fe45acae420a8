// Discrete-log key pairs that sign and receive, as opposed to those that encrypt sums: a voter's
// credential has one, and a trustee's identity two. docs/formats.md has their bytes.

import { joined, pieces, sameBytes } from '../core/bytes.js';
import { groupNumbered } from '../core/groups.js';
import {
  FINGERPRINT_BYTES,
  HEADER_BYTES,
  type Kind,
  readHeader,
  writeHeader,
} from '../core/header.js';
import { type Secret, wipeAll, wiping } from '../core/secret-holder.js';
import type { Activity } from '../runtime/activity.js';
import { BlindsumError } from '../runtime/errors.js';
import { Algebra, type Scalar } from './algebra.js';
import { SCHEME } from './module.js';

export interface KeyPair {
  secret: Scalar;
  point: Uint8Array;
}

export interface KeySet extends Secret {
  algebra: Algebra;
  pairs: KeyPair[];
}

export class KeySetFormat {
  readonly #publicKind: Kind;
  readonly #secretKind: Kind;
  readonly #size: number;

  constructor(publicKind: Kind, secretKind: Kind, size: number) {
    this.#publicKind = publicKind;
    this.#secretKind = secretKind;
    this.#size = size;
  }

  /** Its fingerprint is a checksum of the points. */
  #header(algebra: Algebra, kind: Kind, points: readonly Uint8Array[]): Uint8Array {
    const fingerprint = algebra.hashList('key-set', points).subarray(0, FINGERPRINT_BYTES);
    return writeHeader({ kind, scheme: SCHEME.id, group: algebra.group.id, fingerprint });
  }

  /** Takes over the secrets. */
  async #complete(algebra: Algebra, secrets: Scalar[], activity: Activity): Promise<KeySet> {
    try {
      const points = await algebra.timesGenerator(secrets, activity);
      const pairs = secrets.map((secret, at) => ({ secret, point: points[at] as Uint8Array }));
      return { algebra, pairs, ...wiping(...secrets) };
    } catch (error) {
      wipeAll(secrets);
      throw error;
    }
  }

  generate(algebra: Algebra, activity: Activity): Promise<KeySet> {
    return this.#complete(algebra, algebra.randomScalars(this.#size), activity);
  }

  writePublic({ algebra, pairs }: KeySet): Uint8Array {
    const points = pairs.map(({ point }) => point);
    return joined([this.#header(algebra, this.#publicKind, points), ...points]);
  }

  writeSecret({ algebra, pairs }: KeySet): Uint8Array {
    const header = this.#header(
      algebra,
      this.#secretKind,
      pairs.map(({ point }) => point),
    );
    const scalars = pairs.map(({ secret }) => algebra.encodeScalar(secret));
    const bytes = joined([header, ...scalars]);
    wipeAll(scalars);
    return bytes;
  }

  algebraOfPublic(bytes: Uint8Array): Promise<Algebra> {
    return Algebra.of(groupNumbered(readHeader(bytes, this.#publicKind).group).name);
  }

  /** The points, which match their checksum and are not the identity. They may lie outside the group. */
  readPublic(algebra: Algebra, bytes: Uint8Array): Uint8Array[] {
    const { group } = readHeader(bytes, this.#publicKind);
    if (group !== algebra.group.id) {
      const problem = `The ${this.#publicKind} is not of the group ${algebra.group.name}.`;
      throw new BlindsumError('INVALID_KEY', problem, 'Make one that is.');
    }
    if (bytes.length !== HEADER_BYTES + this.#size * algebra.pointBytes)
      throw damaged(this.#publicKind);
    const points = pieces(new Uint8Array(bytes.subarray(HEADER_BYTES)), algebra.pointBytes);
    const header = this.#header(algebra, this.#publicKind, points);
    if (
      !sameBytes(bytes.subarray(0, HEADER_BYTES), header) ||
      points.some((point) => algebra.isIdentity(point))
    )
      throw damaged(this.#publicKind);
    return points;
  }

  async readSecret(bytes: Uint8Array, activity: Activity): Promise<KeySet> {
    const algebra = await Algebra.of(groupNumbered(readHeader(bytes, this.#secretKind).group).name);
    if (bytes.length !== HEADER_BYTES + this.#size * algebra.scalarBytes)
      throw damaged(this.#secretKind);
    const secrets = pieces(bytes.subarray(HEADER_BYTES), algebra.scalarBytes).map(
      (scalar) => algebra.decodeScalar(scalar) ?? algebra.scalar(0n),
    );
    const keys = await this.#complete(algebra, secrets, activity);
    const points = keys.pairs.map(({ point }) => point);
    const header = this.#header(algebra, this.#secretKind, points);
    if (
      sameBytes(bytes.subarray(0, HEADER_BYTES), header) &&
      !points.some((point) => algebra.isIdentity(point))
    )
      return keys;
    keys.release();
    throw damaged(this.#secretKind);
  }
}

function damaged(kind: Kind): BlindsumError {
  const problem = `The ${kind} is cut or damaged.`;
  return new BlindsumError('INVALID_KEY', problem, 'Copy it again, whole.');
}
