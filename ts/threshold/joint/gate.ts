// The conditional gate of Schoenmakers and Tuyls, with the last refresh that Cortier, Gaudry and Yang
// add so that gates compose. For any [x] and a bit [b]:
//
//     start        X = [x], Y = [2b − 1]
//     in turn      each trustee multiplies X and Y by one secret sign, and refreshes both
//     together     they decrypt Y to y = ±1, which is uniform if one of them is honest
//     together     each adds a fresh encryption of 0 to y·X + [x], which is [2·x·b]
import { concatenateAll, sameBytes } from '../../core/bytes.js';
import type { CiphertextVector } from '../../group/vector-algebra.js';
import { provedZeros } from '../../proofs/vector/zeros.js';
import { BlindsumError, mapItems } from '../../runtime/errors.js';
import { decryptVector } from './decrypt.js';
import type { Run } from './run.js';
import { scaleInTurn } from './scale.js';
import { vectorsOf } from './vectors.js';

/** Twice the product of each value and its bit. The vectors are equally long, and not empty. */
export async function conditionalGate(
  run: Run,
  values: CiphertextVector,
  bits: CiphertextVector,
): Promise<CiphertextVector> {
  const v = await vectorsOf(run);
  const [G] = v.bases;
  const minusG = await v.add(v.identity, G, v.minusOne);
  const signs = await v.addCiphertexts(await v.addCiphertexts(bits, bits), [v.identity, minusG]);
  const [X, Y] = await scaleInTurn(run, 'sign-flip', [values, signs]);

  const y = mapItems(v.eachPoint(await decryptVector(run, Y)), (point) => {
    if (sameBytes(point, G)) return v.one;
    if (sameBytes(point, minusG)) return v.minusOne;
    const hint = 'Check a proof that each is 0 or 1 before the trustees take it.';
    throw new BlindsumError('OUT_OF_RANGE', "A gate's bit is neither 0 nor 1.", hint);
  });
  let products = await v.addCiphertexts(values, X, concatenateAll(y));

  const { bytes, make, check } = provedZeros(v, y.length);
  const zeros = await run.together({
    name: 'refresh',
    bytes,
    make: ({ context }) => make(context),
    check: ({ context }, message) => check(context, message),
  });
  for (const zero of zeros) products = await v.addCiphertexts(products, zero);
  return products;
}
