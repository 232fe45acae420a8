import { generateKeys } from 'blindsum/elgamal';
import { describe, expect, it } from 'vitest';
import { plainBsgs } from '../../scripts/bench/papers/fast-ecdlp/plain-bsgs.js';

const { publicKey, secretKey } = await generateKeys();
const decrypt = plainBsgs(secretKey, 16);

describe("the benchmark's plain BSGS", () => {
  it.each([0n, 1n, 15n, 16n, 17n, 32n, 255n])('finds %s', (m) => {
    expect(decrypt(publicKey.encrypt(m), 8)).toBe(m);
  });

  it.each([-1n, -15n, 256n])('misses %s, as it makes no use of negatives', (m) => {
    expect(() => decrypt(publicKey.encrypt(m), 8)).toThrow('not below 2^8');
  });
});
