// blindsum/balances/solana, on accounts that the official codec writes and @solana/zk-sdk encrypts.
import { ristretto255 } from '@noble/curves/ed25519.js';
import { getAddressDecoder } from '@solana/kit';
import { AeKey, ElGamalKeypair } from '@solana/zk-sdk/node';
import { AccountState, getMintEncoder, getTokenEncoder } from '@solana-program/token-2022';
import { readBalance } from 'blindsum/balances/solana';
import { DlogTable } from 'blindsum/dlog';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { fails, hex, range } from '../support/helpers.js';

const [keypair, ae] = [new ElGamalKeypair(), new AeKey()];
const [key, aesKey] = [keypair.secret().toBytes(), ae.toBytes()];
const address = getAddressDecoder().decode(keypair.pubkey().toBytes());
const encrypt = (amount) => keypair.pubkey().encryptU64(amount).toBytes();
const ZERO = new Uint8Array(64); // as the program leaves a new or an applied balance
const small = await DlogTable.create({ group: 'ristretto255', bits: 16 });

/** As the program adds or subtracts: the commitments, and then the handles. */
function combined(first, second, method = 'add') {
  const point = (bytes, at) => ristretto255.Point.fromBytes(bytes.subarray(at, at + 32));
  return Buffer.concat([0, 32].map((at) => point(first, at)[method](point(second, at)).toBytes()));
}

const confidential = ({ low = ZERO, high = ZERO, available = ZERO, copy = 0n }) => ({
  __kind: 'ConfidentialTransferAccount',
  approved: true,
  elgamalPubkey: address,
  pendingBalanceLow: low,
  pendingBalanceHigh: high,
  availableBalance: available,
  decryptableAvailableBalance: ae.encrypt(copy).toBytes(),
  allowConfidentialCredits: true,
  allowNonConfidentialCredits: true,
  pendingBalanceCreditCounter: 1,
  maximumPendingBalanceCreditCounter: 65_536,
  expectedPendingBalanceCreditCounter: 0,
  actualPendingBalanceCreditCounter: 0,
});

const withExtensions = (extensions) =>
  getTokenEncoder().encode({
    ...{ mint: address, owner: address, amount: 123, state: AccountState.Initialized },
    ...{ delegate: null, isNative: null, delegatedAmount: 0, closeAuthority: null, extensions },
  });

const BEFORE = [{ __kind: 'ImmutableOwner' }, { __kind: 'TransferFeeAmount', withheldAmount: 5 }];
const AFTER = { __kind: 'ConfidentialTransferFeeAmount', withheldAmount: encrypt(8n) };
const account = (fields) => withExtensions([...BEFORE, confidential(fields), AFTER]);
const balance = (available, pending) => ({ available, pending, total: available + pending });

it('reads a new account', async () => {
  expect(await readBalance(account({}), key)).toEqual(balance(0n, 0n));
});

it('adds up transfers whose parts have grown', async () => {
  const amounts = [65_535n, 65_535n, 2n ** 46n - 1n, 2n ** 48n - 1n, 2n ** 63n];
  const sumOf = (part) =>
    amounts.map((amount) => encrypt(part(amount))).reduce((a, b) => combined(a, b));
  const [low, high] = [sumOf((amount) => amount & 0xffffn), sumOf((amount) => amount >> 16n)];
  const available = 2n ** 48n - 1n;
  expect(await readBalance(account({ low, high, available: encrypt(available) }), key)).toEqual(
    balance(
      available,
      amounts.reduce((a, b) => a + b),
    ),
  );
});

it('reads a low part that a fee has made negative, but no negative balance', async () => {
  const low = combined(encrypt(3n), encrypt(500n), 'subtract');
  expect(await readBalance(account({ low, high: encrypt(2n) }), key)).toEqual(
    balance(0n, 130_575n),
  );
  await fails(readBalance(account({ low }), key), 'INVALID_CIPHERTEXT');
});

it('reads any 64-bit balance with the AES key, and searches no table for it', async () => {
  const table = { solveMany: vi.fn() };
  await fc.assert(
    fc.asyncProperty(fc.bigInt(0n, 2n ** 64n - 1n), async (amount) => {
      const data = account({ available: encrypt(amount), copy: amount });
      expect(await readBalance(data, key, { aesKey, table })).toEqual(balance(amount, 0n));
    }),
    { numRuns: 20, examples: [[2n ** 64n - 1n]] },
  );
  expect(table.solveMany).not.toHaveBeenCalled();
});

it("believes the ciphertext over the owner's copy", async () => {
  const read = async (available, copy, options) =>
    (
      await readBalance(account({ available: encrypt(available), copy }), key, {
        table: small,
        ...options,
      })
    ).available;
  const large = 2n ** 60n;
  expect(await read(large + 999n, large, { aesKey })).toBe(large + 999n);
  expect(await read(7n, large, { aesKey })).toBe(7n);
  expect(await read(7n, 7n, { aesKey: new AeKey().toBytes() })).toBe(7n);
  expect(await read(large, 0n, { aesKey, near: large + 5n })).toBe(large);
  expect((await fails(read(large, large, {}), 'OUT_OF_RANGE')).hint).toMatch(/aesKey or near/);
});

it('takes the data as each client gives it, with the extension anywhere', async () => {
  const fields = { available: encrypt(40n), low: encrypt(2n) };
  const data = Buffer.from(account(fields));
  const forms = [
    data.toString('base64'),
    [data.toString('base64'), 'base64'],
    Buffer.concat([Buffer.alloc(3), data, Buffer.alloc(7)]).subarray(3),
    withExtensions([confidential(fields)]),
  ];
  for (const form of forms) expect(await readBalance(form, hex(key))).toEqual(balance(40n, 2n));
});

it('names what is wrong with its input', async () => {
  const data = account({ available: encrypt(1n) });
  const mint = getMintEncoder().encode({
    ...{ mintAuthority: null, supply: 0, decimals: 9, isInitialized: true, freezeAuthority: null },
    extensions: [{ __kind: 'NonTransferable' }],
  });
  const cases = [
    [[data, new ElGamalKeypair().secret().toBytes()], 'KEY_MISMATCH', /not this token account's/],
    [[data, new Uint8Array(64)], 'INVALID_KEY', /64 bytes instead of 32/],
    [[data, key, { aesKey: key }], 'INVALID_KEY', /32 bytes instead of 16/],
    [[mint, key], 'INVALID_CIPHERTEXT', /not of the mint/],
    [[withExtensions(null), key], 'INVALID_CIPHERTEXT', /no confidential balance/],
    [
      [Buffer.concat([withExtensions(BEFORE), Buffer.alloc(9)]), key],
      'INVALID_CIPHERTEXT',
      /no confidential/,
    ],
    [[['3yZe', 'base58'], key], 'INVALID_CIPHERTEXT', /base64/],
    [[{ data }, key], 'INVALID_CIPHERTEXT', /is an object/],
    [[account({ high: new Uint8Array(64).fill(255) }), key], 'INVALID_CIPHERTEXT', /group/],
  ];
  for (const [inputs, code, text] of cases)
    expect((await fails(readBalance(...inputs), code)).message).toMatch(text);

  const whole = withExtensions([confidential({})]);
  for (const length of range(whole.length))
    await fails(readBalance(whole.slice(0, length), key), 'INVALID_CIPHERTEXT');
});
