import { Ledger, readTransfer, Wallet } from 'blindsum/payments';
import { generateKeys } from 'blindsum/twisted-elgamal';

export const CURVES = ['secp256k1', 'ristretto255'];

/** A ledger on which a payer can spend `balance`, and a payee has nothing. */
export async function fundedLedger(group, balance, options = {}) {
  const auditor = await generateKeys({ group });
  const ledger = await Ledger.create({ auditor: auditor.publicKey, ...options });
  const member = async () => {
    const keys = await generateKeys({ group });
    const wallet = await Wallet.open(ledger.terms, keys.secretKey);
    await ledger.apply(await wallet.register());
    return { ...keys, wallet };
  };
  const [payer, payee] = [await member(), await member()];
  await ledger.issue(payer.publicKey, balance);
  await ledger.apply(await payer.wallet.collect(ledger.account(payer.publicKey)));
  const pay = (amount, more = {}) =>
    payer.wallet.transfer({
      account: ledger.account(payer.publicKey),
      to: payee.publicKey,
      amount,
      ...more,
    });
  return { ledger, auditor, payer, payee, pay, member };
}

/** The payer's account as it will be after a transfer of theirs. */
export async function accountAfter({ ledger, payer }, { available, sequence }, transfer) {
  const { amount } = await readTransfer(ledger.terms, transfer);
  return { sequence: sequence + 1, available: payer.publicKey.subtract(available, amount.sender) };
}

/** What the independent verifier needs beside a transfer from the payer to the payee. */
export const aboutTransfer = ({ ledger, payer, payee }) => ({
  terms: ledger.terms,
  sender: payer.publicKey.components().point,
  receiver: payee.publicKey.components().point,
  balance: payer.publicKey.toRaw(ledger.account(payer.publicKey).available),
});
