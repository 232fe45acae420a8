// The blinded zero test, a plaintext equivalence test (PET) on a mixed list. The trustees mix the
// ciphertexts, multiply each by a secret scalar that is not 0, and decrypt them to points. A zero
// gives the identity and any other plaintext a uniform point, so only the number of zeros comes out.
import { concatenateAll } from '../../core/bytes.js';
import type { CiphertextVector } from '../../group/vector-algebra.js';
import { decryptVector } from './decrypt.js';
import { mix } from './mix.js';
import type { Run } from './run.js';
import { scaleInTurn } from './scale.js';
import { vectorsOf } from './vectors.js';

/** From this many numbers on, two short mixes take less time than one long one. */
const GRID_FROM = 64;

async function mixed(run: Run, ciphertexts: CiphertextVector): Promise<CiphertextVector> {
  const v = await vectorsOf(run);
  if (v.count(ciphertexts[0]) === 1) return ciphertexts;
  const { bytes } = await mix(run, { width: 1, bytes: v.encodeCiphertexts(ciphertexts) });
  return v.decodeCiphertexts(bytes);
}

/** Opens which of some ciphertexts hold 0, and counts those. */
async function zerosAmong(run: Run, ciphertexts: CiphertextVector): Promise<number> {
  const v = await vectorsOf(run);
  const [blinded] = await scaleInTurn(run, 'blinding', [ciphertexts]);
  return v.areIdentity(await decryptVector(run, blinded)).filter(Boolean).length;
}

/** How many of some ciphertexts hold 0. There is at least one ciphertext. */
export async function countZeros(run: Run, ciphertexts: CiphertextVector): Promise<number> {
  return zerosAmong(run, await mixed(run, ciphertexts));
}

/**
 * Whether one ciphertext holds start + i·step for some i below `length`. It also finds a few numbers
 * past the last, so the caller must know that the plaintext is none of those.
 *
 * At most one difference is zero, so only its place must be hidden. The numbers form a grid whose
 * rows and whose columns are mixed apart, which makes that place uniform for 2·√length mixed items.
 */
export async function isInProgression(
  run: Run,
  ciphertext: CiphertextVector,
  { start, step, length }: { start: bigint; step: bigint; length: number },
): Promise<boolean> {
  const v = await vectorsOf(run);
  const width = length < GRID_FROM ? 1 : Math.floor(Math.sqrt(length));
  const height = Math.ceil(length / width);
  const repeated = (points: Uint8Array, times: number): Uint8Array =>
    concatenateAll(Array.from({ length: times }, () => points));
  const mixedNumbers = async (count: number, first: bigint, gap: bigint) => {
    const numbers = v.scalars(Array.from({ length: count }, (_, i) => first + BigInt(i) * gap));
    return mixed(run, [repeated(v.identity, count), await v.timesBase(0, numbers)]);
  };
  const rows = await mixedNumbers(height, start, BigInt(width) * step);
  const columns = await mixedNumbers(width, 0n, step);
  const lessRows = await v.addCiphertexts(ciphertext, rows, v.minusOne);
  const byRow = (points: Uint8Array): Uint8Array =>
    concatenateAll(v.eachPoint(points).map((point) => repeated(point, width)));
  const differences = await v.addCiphertexts(
    [byRow(lessRows[0]), byRow(lessRows[1])],
    [repeated(columns[0], height), repeated(columns[1], height)],
    v.minusOne,
  );
  return (await zerosAmong(run, differences)) > 0;
}
