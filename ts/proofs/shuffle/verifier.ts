// Verifies a shuffle as one random linear combination of its equations (wasm/joint/shuffle_verify.c).
// That is a single MSM, which is added up a page of rows at a time.
import { concatenate, concatenateAll } from '../../core/bytes.js';
import { randomBytes } from '../../core/random.js';
import { loadJointModule } from '../../group/joint-module.js';
import { addVectors, decodePoints, multiScalarMulVartime } from '../../group/msm.js';
import { copied, type Part } from '../../runtime/engine.js';
import { BlindsumError } from '../../runtime/errors.js';
import { hashedGenerators } from '../generators.js';
import {
  challengeDigest,
  POINT_BYTES,
  partsOf,
  proofBytes,
  type RawShuffle,
  SCALAR_BYTES,
  shapeOf,
  statementDigest,
} from './layout.js';
import { overlapped, Page, pagesOf, portion, SEED_BYTES } from './pages.js';

/** The scalars in a page's summary. */
const SUMMARY_SCALARS = 3;

/** A point or a scalar of the proof does not decode. */
class Malformed extends Error {}

/** The sum of all weighted equations. */
async function weightedSum(
  shuffle: RawShuffle,
  shuffled: Uint8Array,
  proofBody: Uint8Array,
  whole: Part,
): Promise<Uint8Array> {
  const { algebra, key, rows } = shuffle;
  const shape = shapeOf(rows);
  const rowBytes = 2 * shape.width * POINT_BYTES;
  const proof = partsOf(proofBody, shape);
  const module = await loadJointModule();
  const { engine, elementBytes, integerBytes } = module;
  const statement = await statementDigest(shuffle, shuffled, proof);
  const challenge = await challengeDigest(algebra, statement, proof);
  const seed = randomBytes(SEED_BYTES);
  let total = new Uint8Array(elementBytes);

  /** Adds points and then elements to the total, and gives what their job wrote after the factors. */
  const addTerms = async (
    { points, elements }: { points: Uint8Array[]; elements: Uint8Array[] },
    { operation, inputs, more }: { operation: string; inputs: Uint8Array[]; more: number },
    part: Part,
  ): Promise<Uint8Array> => {
    const decoded = await decodePoints(module, concatenateAll(points), portion(part, 0.4));
    if (!decoded) throw new Malformed();
    const terms = concatenate(decoded, ...elements);
    const factorBytes = (terms.length / elementBytes) * integerBytes;
    const call = { operation, inputs, output: factorBytes + more * integerBytes, read: copied };
    const output = await engine.run(call, portion(part, 0)).catch((error) => {
      const isPastOrder = error instanceof BlindsumError && error.code === 'INVALID_ARGUMENT';
      throw isPastOrder ? new Malformed() : error;
    });
    const factors = output.subarray(0, factorBytes);
    const sum = await multiScalarMulVartime(module, terms, factors, portion(part, 0.6));
    total = addVectors(module, total, sum);
    return output.slice(factorBytes);
  };

  const summaries: Uint8Array[] = [];
  await overlapped(pagesOf(shape), whole, async (page, part) => {
    const points = [
      page.of(rows.bytes, rowBytes),
      page.of(shuffled, rowBytes),
      page.of(proof.commitments, POINT_BYTES),
      page.of(proof.chain, 2 * POINT_BYTES),
    ];
    const elements = [await hashedGenerators(module, 1 + page.first, page.count, part)];
    const responses = page.of(proof.rowResponses, 2 * SCALAR_BYTES, 1);
    const inputs = [page.header, seed, concatenate(statement, challenge), responses];
    const job = { operation: 'shuffle_weigh_rows_vartime', inputs, more: SUMMARY_SCALARS };
    summaries.push(await addTerms({ points, elements }, job, part));
  });

  const last = portion(whole, 0);
  const elements = [algebra.generator, key.element, await hashedGenerators(module, 0, 1, last)];
  const { header } = new Page(shape.width, 0, shape.count);
  const inputs = [header, seed, challenge, proof.totalResponses, concatenateAll(summaries)];
  const job = { operation: 'shuffle_weigh_totals_vartime', inputs, more: 0 };
  await addTerms({ points: [proof.announcements], elements }, job, last);
  return total;
}

/**
 * Checks that `shuffled` holds the same rows, refreshed and permuted. A proof is `malformed` if a
 * length is wrong, a point is invalid or a scalar is past the order.
 */
export async function verifyRawShuffle(
  shuffle: RawShuffle,
  shuffled: Uint8Array,
  proof: Uint8Array,
  part: Part,
): Promise<'holds' | 'malformed' | 'false'> {
  const { rows } = shuffle;
  if (shuffled.length !== rows.bytes.length || proof.length !== proofBytes(shapeOf(rows)))
    return 'malformed';
  try {
    const total = await weightedSum(shuffle, shuffled, proof, part);
    return total.every((byte) => byte === 0) ? 'holds' : 'false';
  } catch (error) {
    if (error instanceof Malformed) return 'malformed';
    throw error;
  }
}
