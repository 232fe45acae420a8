// The sizes, the parts and the transcript of a shuffle's proof (docs/formats/shuffle.md).

import { concatenateAll } from '../../core/bytes.js';
import { MAX_SHUFFLED, type Rows, rowCount } from '../../group/ciphertext-rows.js';
import type { KeyPoint } from '../../group/key-point.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Bytes } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { yieldIfDue } from '../../runtime/scheduler.js';
import { Transcript } from '../transcript.js';

/** What is shuffled, and what the proof is bound to. There is at least one row. */
export interface RawShuffle {
  algebra: PrimeOrderGroup;
  key: KeyPoint;
  context: Uint8Array;
  rows: Rows;
}

/** The size of a shuffle. */
export interface Shape {
  count: number;
  width: number;
}

export const POINT_BYTES = 33;
export const SCALAR_BYTES = 32;
/** The equations that are neither a link of the chain nor a column: AT_COLUMNS in wasm/joint/shuffle.h. */
export const FIXED_EQUATIONS = 3;

const MAX_WIDTH = 64;
const PIECE_BYTES = 65_536;

export function checkShuffleLimits({ count, width }: Shape): void {
  if (width > MAX_WIDTH) {
    const problem = `A row of a shuffle may hold ${MAX_WIDTH} ciphertexts at most, but has ${width}.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Pack several values into each.');
  }
  if (count * width > MAX_SHUFFLED) {
    const problem = `A shuffle may hold ${MAX_SHUFFLED} ciphertexts at most, but has ${count * width}.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Shuffle the rows in several batches.');
  }
}

export const shapeOf = (rows: Rows): Shape => ({
  count: rowCount(rows, POINT_BYTES),
  width: rows.width,
});

/** Views of the parts of a proof, in their order. */
export interface ProofParts {
  /** C[j], for each input row. */
  commitments: Uint8Array;
  /** B[i] and the announcement of its link, for each output row. */
  chain: Uint8Array;
  /** Those of the other equations. */
  announcements: Uint8Array;
  /** For b[i] and v[i], for each output row. */
  rowResponses: Uint8Array;
  /** For the other witnesses. */
  totalResponses: Uint8Array;
}

function partLengths({ count, width }: Shape): Record<keyof ProofParts, number> {
  return {
    commitments: count * POINT_BYTES,
    chain: 2 * count * POINT_BYTES,
    announcements: (FIXED_EQUATIONS + 2 * width) * POINT_BYTES,
    rowResponses: 2 * count * SCALAR_BYTES,
    totalResponses: (FIXED_EQUATIONS + width) * SCALAR_BYTES,
  };
}

export function proofBytes(shape: Shape): number {
  return Object.values(partLengths(shape)).reduce((sum, length) => sum + length);
}

/** Cuts up a proof of the right length. */
export function partsOf(proof: Uint8Array, shape: Shape): ProofParts {
  const lengths = partLengths(shape);
  let at = 0;
  const take = (length: number): Uint8Array => {
    at += length;
    return proof.subarray(at - length, at);
  };
  return {
    commitments: take(lengths.commitments),
    chain: take(lengths.chain),
    announcements: take(lengths.announcements),
    rowResponses: take(lengths.rowResponses),
    totalResponses: take(lengths.totalResponses),
  };
}

/** The digests of a long list's pieces, which stand for it in a transcript. */
async function pieceDigests(algebra: PrimeOrderGroup, list: Uint8Array): Promise<Bytes> {
  const digests: Uint8Array[] = [];
  for (let at = 0; at < list.length; at += PIECE_BYTES) {
    digests.push(Transcript.hash(algebra, 'shuffle/piece', [list.subarray(at, at + PIECE_BYTES)]));
    await yieldIfDue();
  }
  return concatenateAll(digests);
}

/** The digest of the whole statement and the permutation's commitment, which gives each u[j]. */
export async function statementDigest(
  { algebra, key, context, rows }: RawShuffle,
  shuffled: Uint8Array,
  { commitments }: ProofParts,
): Promise<Bytes> {
  const { count, width } = shapeOf(rows);
  const lists: Uint8Array[] = [];
  for (const list of [rows.bytes, shuffled, commitments])
    lists.push(await pieceDigests(algebra, list));
  return Transcript.hash(algebra, 'shuffle', [context, key.point, count, width, ...lists]);
}

/** The digest that gives the sigma protocol's challenge c. */
export async function challengeDigest(
  algebra: PrimeOrderGroup,
  statement: Uint8Array,
  { chain, announcements }: ProofParts,
): Promise<Bytes> {
  const fields = [statement, await pieceDigests(algebra, chain), announcements];
  return Transcript.hash(algebra, 'shuffle/challenge', fields);
}
