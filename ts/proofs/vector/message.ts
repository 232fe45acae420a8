// What the proofs about vectors share. A message is some vectors of points and then some of scalars,
// whose lengths follow from the statement.
import { concatenate } from '../../core/bytes.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { PointVector, ScalarVector, VectorAlgebra } from '../../group/vector-algebra.js';
import type { Bytes } from '../../runtime/arguments.js';
import { type Label, Transcript } from '../transcript.js';

/** One kind of proved message about one statement. `context` is a hash that names its sender. */
export interface Proved<Value> {
  /** The exact length of a message. */
  bytes: number;
  /** Checks a message of that length. It gives `undefined` if a point or the proof is invalid. */
  check(context: Uint8Array, message: Uint8Array): Promise<Value | undefined>;
}

/** A message, and what `check` gives for it. */
export interface Made<Value> {
  message: Bytes;
  value: Value;
}

/** How many points and scalars a message has. */
export interface Layout {
  points: number;
  scalars: number;
}

export const bytesOf = (v: VectorAlgebra, { points, scalars }: Layout): number =>
  points * v.pointBytes + scalars * v.scalarBytes;

/** Hands out a message's points and scalars in order. */
export interface MessageReader {
  points(count: number): PointVector;
  scalars(count: number): ScalarVector;
}

/** Decodes a message, or gives `undefined` if a point or a scalar is not a canonical one. */
export async function readMessage(
  v: VectorAlgebra,
  layout: Layout,
  message: Uint8Array,
): Promise<MessageReader | undefined> {
  const scalarsAt = layout.points * v.pointBytes;
  const scalars = v.decodeScalars(message.subarray(scalarsAt));
  const points = scalars && (await v.decode(message.subarray(0, scalarsAt)));
  if (!scalars || !points) return undefined;
  const reader = (all: Uint8Array, size: number) => {
    let at = 0;
    return (count: number): Uint8Array => {
      at += count * size;
      return all.subarray(at - count * size, at);
    };
  };
  const { elementBytes, integerBytes } = v.module;
  return { points: reader(points, elementBytes), scalars: reader(scalars, integerBytes) };
}

/** The two Fiat-Shamir challenges of a proof, and the bytes of the points that they cover. */
export class Challenges {
  /** A weight for each item, from the statement and the prover's first points. */
  readonly weights: ScalarVector;
  readonly #v: VectorAlgebra;
  readonly #digest: Uint8Array;
  readonly #first: Uint8Array;

  constructor(
    v: VectorAlgebra,
    label: Label,
    { context, statement, count }: { context: Uint8Array; statement: PointVector[]; count: number },
    first: PointVector[],
  ) {
    this.#v = v;
    this.#first = v.encode(...first);
    const known = v.encode(v.bases[1], ...statement);
    this.#digest = Transcript.hash(v, label, [context, count, known, this.#first]);
    this.weights = v.challenges(this.#digest, count);
  }

  /** The challenge that follows the prover's commitments. */
  after(commitments: PointVector[]): ScalarVector {
    const fields = [this.#digest, this.#v.encode(...commitments)];
    return this.#v.challenges(Transcript.hash(this.#v, 'vector/challenge', fields), 1);
  }

  /** The prover's whole message. */
  message(commitments: PointVector[], responses: ScalarVector[]): Bytes {
    const v = this.#v;
    return concatenate(this.#first, v.encode(...commitments), v.encodeScalars(...responses));
  }
}

/** Runs a prover, and then wipes every vector that it passed through `secret`. */
export async function withSecrets<T>(
  prove: (secret: (vector: Uint8Array) => Uint8Array) => Promise<T>,
): Promise<T> {
  const secrets: Uint8Array[] = [];
  try {
    return await prove((vector) => {
      secrets.push(vector);
      return vector;
    });
  } finally {
    wipeAll(secrets);
  }
}
