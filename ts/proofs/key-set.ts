// Key pairs for Schnorr signatures and Diffie-Hellman, and their bytes (docs/formats/notation.md). A
// voter's credential is one pair, and a trustee's identity is two.
import { concatenateAll, pieces, startsWith } from '../core/bytes.js';
import { groupNumbered } from '../core/groups.js';
import {
  FINGERPRINT_BYTES,
  HEADER_BYTES,
  type Kind,
  readHeader,
  writeHeader,
} from '../core/header.js';
import { type Secret, wipeAll, wiping } from '../core/secret-holder.js';
import { SCHEME } from '../group/module.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import type { Scalar } from '../group/scalars.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { Transcript } from './transcript.js';

export interface KeyPair {
  secret: Scalar;
  point: Uint8Array;
}

export interface KeySet extends Secret {
  algebra: PrimeOrderGroup;
  pairs: KeyPair[];
}

const pointsOf = (pairs: KeyPair[]): Uint8Array[] => pairs.map(({ point }) => point);

export class KeySetFormat {
  readonly #publicKind: Kind;
  readonly #secretKind: Kind;
  readonly #size: number;

  constructor(publicKind: Kind, secretKind: Kind, size: number) {
    this.#publicKind = publicKind;
    this.#secretKind = secretKind;
    this.#size = size;
  }

  /** The header of a key set, whose fingerprint is a checksum of the points. */
  #header(algebra: PrimeOrderGroup, kind: Kind, points: readonly Uint8Array[]): Bytes {
    const fingerprint = Transcript.hash(algebra, 'key-set', points).subarray(0, FINGERPRINT_BYTES);
    return writeHeader({ kind, scheme: SCHEME.id, group: algebra.group.id, fingerprint });
  }

  #isIntact(
    algebra: PrimeOrderGroup,
    kind: Kind,
    bytes: Uint8Array,
    points: Uint8Array[],
  ): boolean {
    const hasIdentity = points.some((point) => algebra.isIdentity(point));
    return !hasIdentity && startsWith(bytes, this.#header(algebra, kind, points));
  }

  /** Makes a key set that owns the secrets, and wipes them if that fails. */
  async #complete(
    algebra: PrimeOrderGroup,
    secrets: Scalar[],
    activity: Activity,
  ): Promise<KeySet> {
    try {
      const points = await algebra.timesGenerator(secrets, activity);
      const pairs = secrets.map((secret, at) => ({ secret, point: points[at] as Uint8Array }));
      return { algebra, pairs, ...wiping(...secrets) };
    } catch (error) {
      wipeAll(secrets);
      throw error;
    }
  }

  generate(algebra: PrimeOrderGroup, activity: Activity): Promise<KeySet> {
    return this.#complete(algebra, algebra.scalars.random(this.#size), activity);
  }

  writePublic({ algebra, pairs }: KeySet): Bytes {
    const points = pointsOf(pairs);
    return concatenateAll([this.#header(algebra, this.#publicKind, points), ...points]);
  }

  writeSecret({ algebra, pairs }: KeySet): Bytes {
    const header = this.#header(algebra, this.#secretKind, pointsOf(pairs));
    const scalars = pairs.map(({ secret }) => algebra.scalars.encode(secret));
    const bytes = concatenateAll([header, ...scalars]);
    wipeAll(scalars);
    return bytes;
  }

  algebraOfPublic(bytes: Uint8Array): Promise<PrimeOrderGroup> {
    return PrimeOrderGroup.of(groupNumbered(readHeader(bytes, this.#publicKind).group).name);
  }

  /** Reads points that match their checksum and are not the identity. They may be outside the group. */
  readPublic(algebra: PrimeOrderGroup, bytes: Uint8Array): Bytes[] {
    const { group } = readHeader(bytes, this.#publicKind);
    if (group !== algebra.group.id) {
      const problem = `The ${this.#publicKind} is not of the group ${algebra.group.name}.`;
      throw new BlindsumError('INVALID_KEY', problem, 'Make one in that group.');
    }
    if (bytes.length !== HEADER_BYTES + this.#size * algebra.pointBytes)
      throw damaged(this.#publicKind);
    const points = pieces(new Uint8Array(bytes.subarray(HEADER_BYTES)), algebra.pointBytes);
    if (this.#isIntact(algebra, this.#publicKind, bytes, points)) return points;
    throw damaged(this.#publicKind);
  }

  async readSecret(bytes: Uint8Array, activity: Activity): Promise<KeySet> {
    const algebra = await PrimeOrderGroup.of(
      groupNumbered(readHeader(bytes, this.#secretKind).group).name,
    );
    if (bytes.length !== HEADER_BYTES + this.#size * algebra.scalars.encodedBytes)
      throw damaged(this.#secretKind);
    const secrets = pieces(bytes.subarray(HEADER_BYTES), algebra.scalars.encodedBytes).map(
      (scalar) => algebra.scalars.decode(scalar) ?? algebra.scalars.of(0n),
    );
    const keys = await this.#complete(algebra, secrets, activity);
    if (this.#isIntact(algebra, this.#secretKind, bytes, pointsOf(keys.pairs))) return keys;
    keys.release();
    throw damaged(this.#secretKind);
  }
}

function damaged(kind: Kind): BlindsumError {
  const problem = `The ${kind} is cut or damaged.`;
  return new BlindsumError('INVALID_KEY', problem, 'Copy it again, whole.');
}
