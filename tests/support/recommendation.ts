// Follows a recommendation as a user would, with the worst values that its needs allow.
import { recommend } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { expect } from 'vitest';
import { load } from './keys.js';

export const largest = (bits) => 2n ** BigInt(bits) - 1n;

export function worstResult({ valueBits, additions, weightBits = 1, operation = 'add' }) {
  const [value, terms] = [largest(valueBits), BigInt(additions) + 1n];
  if (operation === 'xor') return value;
  if (operation === 'multiply') return value ** terms;
  return value * (operation === 'add' ? 1n : value) * largest(weightBits) * terms;
}

/** Equal terms are added by scaling one, so that there may be billions. */
function worstCiphertexts(publicKey, { valueBits, additions, weightBits = 1, operation = 'add' }) {
  const [value, terms] = [largest(valueBits), BigInt(additions) + 1n];
  const one = publicKey.encrypt(value);
  if (operation === 'multiply') return [publicKey.power(one, terms)];
  if (operation === 'xor') return [one, publicKey.encrypt(-value)];
  const term = operation === 'add' ? one : publicKey.multiply(one, one);
  const total = publicKey.scale(term, largest(weightBits) * terms);
  return [total, publicKey.negate(total)];
}

/** Gives the recommendation and its public key. */
export async function expectWorstCaseToDecrypt(needs) {
  const answer = recommend(needs);
  const { publicKey, secretKey } = await (await load(answer.scheme)).generateKeys(answer.options);
  const table = answer.table && (await DlogTable.create(answer.table));
  const ciphertexts = worstCiphertexts(publicKey, needs);
  const worst = worstResult(needs);
  expect(await secretKey.decryptMany(ciphertexts, { table })).toEqual(
    [worst, -worst].slice(0, ciphertexts.length),
  );
  expect(table?.byteLength ?? 0).toBeLessThanOrEqual(needs.maxTableBytes ?? 720e6);
  table?.dispose();
  secretKey.dispose();
  return { ...answer, publicKey };
}
