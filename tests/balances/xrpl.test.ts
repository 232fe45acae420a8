// blindsum/balances/xrpl, on ciphertexts from XRPL's own @xrplf/mpt-crypto.
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { decryptAmount, encryptAmount, generateBlindingFactor } from '@xrplf/mpt-crypto';
import { readBalance } from 'blindsum/balances/xrpl';
import { DlogTable } from 'blindsum/dlog';
import { expect, it, vi } from 'vitest';
import { fails, flipped, hex, unhex } from '../support/helpers.js';

const { secretKey, publicKey } = secp256k1.keygen();
const key = hex(secretKey).toUpperCase();
const encrypt = async (amount) =>
  encryptAmount(amount, hex(publicKey), await generateBlindingFactor());
const small = await DlogTable.create({ bits: 16 });

/** As the ledger adds to a balance or subtracts from it: point by point. */
function combined(first, second, method) {
  const pointsOf = (text) => text.match(/.{66}/g).map((half) => secp256k1.Point.fromHex(half));
  return pointsOf(first)
    .map((point, place) => point[method](pointsOf(second)[place]).toHex())
    .join('');
}

it.each([0n, 1n, 65_536n, 2n ** 32n, 2n ** 48n - 1n])('reads %i', async (amount) => {
  expect(await readBalance(await encrypt(amount), key)).toBe(amount);
});

it("searches the caller's table", async () => {
  const table = await DlogTable.create({ bits: 36, maxBytes: 1e6 });
  expect(await readBalance(await encrypt(2n ** 36n - 1n), key, { table })).toBe(2n ** 36n - 1n);
});

it('reads what the peer reads, after money has come and gone', async () => {
  const received = combined(await encrypt(700n), await encrypt(55n), 'add');
  const left = combined(received, await encrypt(300n), 'subtract');
  expect([await readBalance(left, key), await decryptAmount(left, key, 500n)]).toEqual([
    455n,
    455n,
  ]);
});

it('takes bytes, either case, 0x, and a key as ripple-keypairs writes it', async () => {
  const field = await encrypt(77n);
  for (const spell of [unhex, (text) => text.toLowerCase(), (text) => ` 0x${text}\n`])
    for (const prefix of ['', '00'])
      expect(await readBalance(spell(field), spell(prefix + key))).toBe(77n);
});

it("reads its arguments at once, and leaves the caller's key as it was", async () => {
  const [field, bytes] = [unhex(await encrypt(5n)), unhex(key)];
  const reading = readBalance(field, bytes);
  field.fill(0);
  expect([await reading, bytes]).toEqual([5n, secretKey]);
});

it('finds the largest balance from a last known one on either side', async () => {
  const largest = 2n ** 63n - 1n;
  const field = await encrypt(largest);
  for (const change of [0n, 1n, -(2n ** 47n)])
    expect(await readBalance(field, key, { near: largest + change })).toBe(largest);
});

it('gives the right balance after a wrong guess', async () => {
  for (const amount of [0n, 9n])
    for (const near of [10, 2n ** 64n - 1n])
      expect(await readBalance(await encrypt(amount), key, { near, table: small })).toBe(amount);
});

it('searches no table for zero or an unchanged balance', async () => {
  const table = { solveMany: vi.fn() };
  expect(await readBalance(await encrypt(0n), key, { table })).toBe(0n);
  expect(await readBalance(await encrypt(12n), key, { table, near: 12 })).toBe(12n);
  expect(table.solveMany).not.toHaveBeenCalled();
});

it('gives no number for a wrong key, too large a balance or a negative one', async () => {
  const [one, large] = [await encrypt(1n), await encrypt(2n ** 20n)];
  const negative = combined(one, await encrypt(2n), 'subtract');
  for (const [field, secret] of [
    [one, flipped(secretKey, 5)],
    [large, key],
    [negative, key],
  ]) {
    const error = await fails(
      readBalance(field, secret, { table: small, near: 3 }),
      'OUT_OF_RANGE',
    );
    expect(error.hint).toMatch(/key.*near/);
  }
});

it('names what is wrong with its input, and never the key', async () => {
  const field = await encrypt(1n);
  const cases = [
    [[undefined, key], 'INVALID_CIPHERTEXT', /is undefined/],
    [[field.slice(2), key], 'INVALID_CIPHERTEXT', /65 bytes instead of 66/],
    [[field.slice(1), key], 'INVALID_CIPHERTEXT', /not hex/],
    [[`05${field.slice(2)}`, key], 'INVALID_CIPHERTEXT', /group/],
    [[field, `${key.slice(1)}g`], 'INVALID_KEY', /not hex/],
    [[field, `ED${key}`], 'INVALID_KEY', /signing key/],
    [[field, publicKey], 'INVALID_KEY', /public key/],
    [[field, new Uint8Array(32)], 'INVALID_KEY', /not a valid/],
    [[field, key, { near: -1 }], 'INVALID_ARGUMENT', /near/],
    [[field, key, { rangeHigh: 9n }], 'INVALID_ARGUMENT', /no option/],
    [[field, key, { signal: AbortSignal.abort() }], 'ABORTED', /aborted/],
  ];
  for (const [inputs, code, text] of cases) {
    const { message } = await fails(readBalance(...inputs), code);
    expect(message).toMatch(text);
    expect(message).not.toContain(key.slice(1, 9));
  }
});
