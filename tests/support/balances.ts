// Reads the balances of a ledger from `fundedLedger`.
import { readAmount } from 'blindsum/payments';
import { expect } from 'vitest';

/** Available and pending, which the owner and the auditor must read alike. */
export async function balancesOf({ ledger, auditor }, { publicKey, secretKey }) {
  const read = (key, { available, pending }) => key.decryptMany([available, pending]);
  const own = await read(secretKey, ledger.account(publicKey));
  expect(await read(auditor.secretKey, ledger.audit(publicKey.fingerprint))).toEqual(own);
  return own;
}

/** The payer's wallet finds its balance with no table, and sends it to a payee; the auditor reads it too. */
export async function readsEverywhere({ ledger, auditor, payee, pay }, balance) {
  await ledger.apply(await pay(balance));
  const [own, audited] = [ledger.account(payee.publicKey), ledger.audit(payee.publicKey)];
  expect(await readAmount(ledger.terms, payee.secretKey, own.pending)).toBe(balance);
  expect(await readAmount(ledger.terms, auditor.secretKey, audited.pending)).toBe(balance);
}
