// Every balance that a ledger allows can be read. tests/payments/payments.slow.test.ts has those past 2^40.
import { readAmount } from 'blindsum/payments';
import { expect, it } from 'vitest';
import { readsEverywhere } from '../support/balances.js';
import { fails } from '../support/helpers.js';
import { fundedLedger } from '../support/payments.js';

it('lets a default ledger hold only what decrypt reads with no table', async () => {
  const most = 2n ** 32n - 1n;
  const bank = await fundedLedger('secp256k1', most);
  const { ledger, auditor, payer } = bank;
  await fails(ledger.issue(payer.publicKey, 1), 'OUT_OF_RANGE');
  expect(await auditor.secretKey.decrypt(ledger.audit(payer.publicKey).available)).toBe(most);
  await readsEverywhere(bank, most);
});

it('reads a balance past 2^32 on a ledger that allows it', async () => {
  const balance = 2n ** 32n + 5n;
  await readsEverywhere(
    await fundedLedger('secp256k1', balance, { maxSupply: 2 ** 48 - 1 }),
    balance,
  );
});

it('refuses what is no amount of the ledger, and a wrong key', async () => {
  const { ledger, payer, payee } = await fundedLedger('secp256k1', 1, { maxSupply: 1500 });
  const read = (key, m, options?) =>
    readAmount(ledger.terms, key, payer.publicKey.encrypt(m), options);
  for (const m of [-1, 1501]) await fails(read(payer.secretKey, m), 'OUT_OF_RANGE');
  await fails(read(payee.secretKey, 1), 'KEY_MISMATCH');
  await fails(read(payer.publicKey, 1), 'INVALID_ARGUMENT');
  await fails(read(payer.secretKey, 1, { signal: AbortSignal.abort() }), 'ABORTED');
});
