// blindsum/balances/aptos, on balances that noble makes from the equations in Aptos's Move reference
// (confidential_balance): ek = H / dk, and chunk i is P = a·G + r·H with R = r·ek.
import { createHash, randomBytes } from 'node:crypto';
import { ristretto255, ristretto255_hasher } from '@noble/curves/ed25519.js';
import { bytesToNumberLE, numberToBytesLE } from '@noble/curves/utils.js';
import { readBalance } from 'blindsum/balances/aptos';
import { DlogTable } from 'blindsum/dlog';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fails, hex, range, unhex } from '../support/helpers.js';

const { BASE: G, Fn } = ristretto255.Point;
const H = ristretto255_hasher.deriveToCurve(createHash('sha3-512').update(G.toBytes()).digest());
const scalarOf = (bytes) => Fn.create(bytesToNumberLE(bytes));
const encryptionKey = (dk) => H.multiplyUnsafe(Fn.inv(scalarOf(dk)));
const [key, auditorKey] = [randomBytes(32), randomBytes(32)];

const split = (amount, count) =>
  range(count).map((i) => BigInt.asUintN(16, amount >> BigInt(16 * i)));

/** What a view function gives. A deposit is encrypted with r = 0. */
function view(chunks, { dk = key, auditor, isDeposit } = {}) {
  const rs = chunks.map(() => (isDeposit ? 0n : scalarOf(randomBytes(64))));
  const json = (point) => ({ data: `0x${point.toHex()}` });
  const handles = (ek) => rs.map((r) => json(ek.multiplyUnsafe(r)));
  const P = chunks.map((a, i) => json(G.multiplyUnsafe(a).add(H.multiplyUnsafe(rs[i]))));
  const R_aud = auditor ? handles(encryptionKey(auditor)) : [];
  return [{ __variant__: 'V1', P, R: handles(encryptionKey(dk)), R_aud }];
}

it.each([
  [0n, 4],
  [1n, 4],
  [2n ** 64n - 1n, 4],
  [65_536n, 8],
  [2n ** 128n - 1n, 8],
])('reads %i from %i chunks, with randomness or none', async (amount, count) => {
  for (const isDeposit of [false, true])
    expect(await readBalance(view(split(amount, count), { isDeposit }), key)).toBe(amount);
});

it('reads the sum of transfers, whose chunks have grown', async () => {
  const transfers = fc.array(fc.bigInt(0n, 2n ** 64n - 1n), { minLength: 2, maxLength: 300 });
  await fc.assert(
    fc.asyncProperty(transfers, async (amounts) => {
      const chunks = amounts
        .map((amount) => split(amount, 4))
        .reduce((a, b) => a.map((x, i) => x + b[i]));
      expect(await readBalance(view(chunks), key)).toBe(amounts.reduce((a, b) => a + b));
    }),
    { numRuns: 8 },
  );
});

it('reads a full balance after the rollover of 2^16 of the largest transfers', async () => {
  const chunks = range(8).map((i) => 65_535n * (i < 4 ? 65_537n : 1n));
  expect(await readBalance(view(chunks), key)).toBe(2n ** 128n - 1n + 2n ** 16n * (2n ** 64n - 1n));
});

it.each([1n, Fn.ORDER - 1n, Fn.ORDER + 1n, 2n ** 256n - 1n])(
  'takes the key %i modulo the order',
  async (value) => {
    const dk = numberToBytesLE(value, 32);
    expect(await readBalance(view(split(70_000n, 4), { dk }), `0x${hex(dk)}`)).toBe(70_000n);
  },
);

it("reads the auditor's handles", async () => {
  const balance = view(split(10n ** 20n, 8), { auditor: auditorKey });
  expect(await readBalance(balance, auditorKey, { auditor: true })).toBe(10n ** 20n);
  expect(await readBalance(balance, key)).toBe(10n ** 20n);
});

it('takes the balance alone, as pairs of points, and as bytes', async () => {
  const [balance] = view(split(10n ** 15n, 4));
  const chunks = balance.P.map((left, i) => ({ left, right: balance.R[i] }));
  const digits = chunks.map(({ left, right }) => left.data.slice(2) + right.data.slice(2)).join('');
  for (const form of [balance, [{ chunks }], `0x${digits}`, unhex(digits)])
    expect(await readBalance(form, key)).toBe(10n ** 15n);
});

it('names what is wrong with its input', async () => {
  const [balance] = view(split(5n, 8));
  const { P, R } = balance;
  const table = await DlogTable.create({ group: 'ristretto255', bits: 16 });
  const cases = [
    [[balance, auditorKey, { table }], 'OUT_OF_RANGE', /rotated/],
    [[balance, numberToBytesLE(Fn.ORDER, 32)], 'INVALID_KEY', /not a valid/],
    [[balance, key.subarray(1)], 'INVALID_KEY', /31 bytes/],
    [[balance, auditorKey, { auditor: true }], 'INVALID_CIPHERTEXT', /no handles for an auditor/],
    [[{ P, R: R.slice(4) }, key], 'INVALID_CIPHERTEXT', /8 commitments but 4/],
    [[{ P: P.slice(1), R }, key], 'INVALID_CIPHERTEXT', /7 items in P/],
    [[{ P }, key], 'INVALID_CIPHERTEXT', /R must be an array/],
    [[{ P, R: R.with(3, null) }, key], 'INVALID_CIPHERTEXT', /point must be/],
    [[{ P, R: R.with(3, { data: 'ff'.repeat(32) }) }, key], 'INVALID_CIPHERTEXT', /group/],
    [[new Uint8Array(64), key], 'INVALID_CIPHERTEXT', /256 or 512/],
    [[null, key], 'INVALID_CIPHERTEXT', /is null/],
    [[Promise.resolve(balance), key], 'INVALID_CIPHERTEXT', /await/],
  ];
  for (const [inputs, code, text] of cases)
    expect((await fails(readBalance(...inputs), code)).message).toMatch(text);
});
