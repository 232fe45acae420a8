// What a ballot's ciphertexts hold, and their randomness: to be encrypted, or shown in an audit.
import { ByteReader } from '../core/byte-reader.js';
import { bigEndian, concatenateAll, pieces } from '../core/bytes.js';
import { BLOCK_BYTES, encryptBlocks } from '../group/embedding.js';
import type { Scalar } from '../group/scalars.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { BallotSpec } from './spec.js';

const NUMBER_BYTES = 4;

/** A number of points, or a block of a ranking's row. */
export type Plaintext = bigint | Uint8Array;

export interface BallotOpening {
  plaintexts: readonly Plaintext[];
  randomness: readonly Scalar[];
}

/** The raw ciphertexts, one after another. */
export async function encryptOpening(
  { algebra, key }: BallotSpec,
  { plaintexts, randomness }: BallotOpening,
  activity: Activity,
): Promise<Bytes> {
  const isNumber = plaintexts.map((plaintext) => typeof plaintext === 'bigint');
  const numbers = plaintexts.filter((plaintext) => typeof plaintext === 'bigint');
  const blocks = concatenateAll(plaintexts.filter((plaintext) => typeof plaintext !== 'bigint'));
  const [forNumbers = [], forBlocks = []] = [true, false].map((wanted) =>
    randomness.filter((_, at) => isNumber[at] === wanted),
  );
  try {
    const added =
      numbers.length > 0 ? await algebra.encrypt(key, numbers, forNumbers, activity) : [];
    const mixed =
      blocks.length > 0 ? await encryptBlocks(algebra, key, blocks, forBlocks, activity) : blocks;
    const [nextAdded, nextMixed] = [added.values(), pieces(mixed, 2 * algebra.pointBytes).values()];
    return concatenateAll(isNumber.map((is) => (is ? nextAdded : nextMixed).next().value as Bytes));
  } finally {
    blocks.fill(0);
  }
}

export function openingBytes({ algebra, isMixed }: BallotSpec): number {
  const { encodedBytes } = algebra.scalars;
  return isMixed.reduce((sum, is) => sum + (is ? BLOCK_BYTES : NUMBER_BYTES) + encodedBytes, 0);
}

/** Each plaintext and then its randomness. */
export function writeOpening({ algebra }: BallotSpec, opening: BallotOpening): Bytes {
  return concatenateAll(
    opening.plaintexts.flatMap((plaintext, at) => [
      typeof plaintext === 'bigint' ? bigEndian(Number(plaintext), NUMBER_BYTES) : plaintext,
      algebra.scalars.encode(opening.randomness[at] as Scalar),
    ]),
  );
}

/** Reads what `writeOpening` gave, or gives `undefined` if a scalar is past the order. */
export function readOpening(spec: BallotSpec, bytes: Uint8Array): BallotOpening | undefined {
  const { scalars } = spec.algebra;
  const reader = new ByteReader(
    bytes,
    () => new BlindsumError('INVALID_BALLOT', 'The audit is cut.'),
  );
  const [plaintexts, randomness]: [Plaintext[], Scalar[]] = [[], []];
  for (const isBlock of spec.isMixed) {
    plaintexts.push(isBlock ? reader.take(BLOCK_BYTES) : BigInt(reader.uint(NUMBER_BYTES) | 0));
    const scalar = scalars.decode(reader.take(scalars.encodedBytes));
    if (!scalar) return undefined;
    randomness.push(scalar);
  }
  return { plaintexts, randomness };
}
