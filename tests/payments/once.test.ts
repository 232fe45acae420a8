// Retries and arrivals at any moment: money is made once, and a transfer under way holds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, toText } from 'blindsum';
import { Ledger } from 'blindsum/payments';
import { importSecretKey } from 'blindsum/twisted-elgamal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { balancesOf } from '../support/balances.js';
import { fails, flipped, ROOT, range } from '../support/helpers.js';
import { CURVES, fundedLedger } from '../support/payments.js';

const reopened = (ledger) => Ledger.fromBytes(ledger.toBytes());

describe('an issue', () => {
  it('takes effect once under its id, even at the same time or after a restart', async () => {
    const bank = await fundedLedger('secp256k1', 1000, { maxSupply: 1100 });
    const { ledger, payer, payee } = bank;
    const issue = (on, id) => on.issue(payee.publicKey, 50, { id });
    await Promise.all([issue(ledger, 'a'), issue(ledger, 'a'), issue(ledger, 'b')]);
    const copy = await reopened(ledger);
    await issue(copy, new TextEncoder().encode('b'));
    await fails(copy.issue(payee.publicKey, 0, { id: 'a' }), 'WRONG_STATE');
    await fails(copy.issue(payer.publicKey, 50, { id: 'a' }), 'WRONG_STATE');
    for (const id of ['', null, 7]) await fails(issue(copy, id), 'INVALID_ARGUMENT');
    expect(copy.supply).toBe(1100n);
    expect(await balancesOf({ ...bank, ledger: copy }, payee)).toEqual([0n, 100n]);
  });

  it('is refused the second time if it has no id', async () => {
    const { ledger, payer, payee } = await fundedLedger('secp256k1', 1000);
    for (const on of [ledger, await reopened(ledger)]) {
      await fails(on.issue(payer.publicKey.fingerprint, 1000), 'WRONG_STATE');
      expect(on.supply).toBe(1000n);
    }
    await ledger.issue(payee.publicKey, 1000);
    await ledger.issue(payer.publicKey, 1000, { id: 'a second deposit' });
    expect(ledger.supply).toBe(3000n);
  });

  it('leaves its id free if it fails, and is remembered over many pages', async () => {
    const { ledger, payee } = await fundedLedger('secp256k1', 0);
    await fails(ledger.issue(payee.publicKey, -1, { id: '0' }), 'OUT_OF_RANGE');
    const issueAll = (on) =>
      Promise.all(range(300).map((at) => on.issue(payee.publicKey, 1, { id: `${at}` })));
    await issueAll(ledger);
    const copy = await reopened(ledger);
    await issueAll(copy);
    expect([copy.supply, copy.toBytes()]).toEqual([300n, ledger.toBytes()]);
  });
});

describe.each(CURVES)('a collection on %s', (group) => {
  it.each([0, 5])(
    'and its transfer hold when %i arrives before and between them',
    async (stray) => {
      const bank = await fundedLedger(group, 1000);
      const { ledger, payer, payee, pay } = bank;
      await ledger.apply(await pay(400));
      const seen = ledger.account(payee.publicKey);
      const collection = await payee.wallet.collect(seen);
      const available = payee.publicKey.add(seen.available, seen.pending);
      const account = { ...seen, sequence: seen.sequence + 1, available };
      const transfer = await payee.wallet.transfer({ account, to: payer.publicKey, amount: 300 });

      await ledger.apply(await pay(stray));
      const between = await pay(stray);
      const copy = await reopened(ledger);
      for (const on of [ledger, copy]) await on.applyMany([collection, between, transfer]);
      expect(await balancesOf(bank, payee)).toEqual([100n, BigInt(2 * stray)]);
      expect(copy.toBytes()).toEqual(ledger.toBytes());
    },
  );

  it('takes only a balance that is pending', async () => {
    const bank = await fundedLedger(group, 1000);
    const { ledger, payee, pay } = bank;
    const collect = async (account) => ledger.apply(await payee.wallet.collect(account));
    await collect(ledger.account(payee.publicKey));
    const transfer = await pay(400);
    await ledger.apply(transfer);
    const seen = ledger.account(payee.publicKey);
    await fails(collect({ ...seen, pending: payee.publicKey.encrypt(400) }), 'WRONG_STATE');
    await fails(ledger.apply(flipped(await payee.wallet.collect(seen), -1)), 'INVALID_PROOF');
    await collect(seen);
    await fails(collect({ ...seen, sequence: 2 }), 'WRONG_STATE');
    expect(await balancesOf(bank, payee)).toEqual([400n, 0n]);
  });

  it('applies as it was frozen, to a frozen ledger that remembers its issue', async () => {
    const file = join(ROOT, 'tests/fixtures/v2/payments/collections.json');
    const frozen = JSON.parse(readFileSync(file, 'utf8'))[group];
    const ledger = await Ledger.fromBytes(fromText(frozen.before));
    const [, payee] = ledger.fingerprints();
    await ledger.issue(payee, 7, { id: 'frozen' });
    await ledger.apply(fromText(frozen.collection));
    expect(toText(ledger.toBytes())).toBe(frozen.after);
    const { available, pending } = ledger.audit(payee);
    const auditor = await importSecretKey(frozen.auditorKey);
    expect(await auditor.decryptMany([available, pending])).toEqual([250n, 7n]);
  });
});

it('keeps the balances of a plain model through any order of steps', async () => {
  const step = fc.tuple(
    fc.constantFrom('pay', 'drop', 'issue', 'look', 'collect', 'restart'),
    fc.nat(9),
  );
  const agrees = fc.asyncProperty(
    fc.array(step, { minLength: 20, maxLength: 30 }),
    async (steps) => {
      const bank = await fundedLedger('secp256k1', 1000);
      const { payer, payee } = bank;
      const pay = (amount) =>
        payer.wallet.transfer({
          account: bank.ledger.account(payer.publicKey),
          to: payee.publicKey,
          amount,
        });
      let [available, pending] = [0, 0];
      const look = () => ({ account: bank.ledger.account(payee.publicKey), amount: pending });
      let seen = look();
      for (const [at, [name, amount]] of steps.entries()) {
        const { ledger } = bank;
        if (name === 'pay') await ledger.apply(await pay(amount));
        if (name === 'issue') await ledger.issue(payee.publicKey, amount, { id: `${at}` });
        if (name === 'pay' || name === 'issue') pending += amount;
        if (name === 'drop') await ledger.verifyMany([await pay(amount)]);
        if (name === 'restart') bank.ledger = await reopened(ledger);
        if (name === 'collect') {
          await ledger.apply(await payee.wallet.collect(seen.account));
          [available, pending] = [available + seen.amount, pending - seen.amount];
        }
        if (name === 'look' || name === 'collect') seen = look();
        expect(await balancesOf(bank, payee)).toEqual([available, pending].map(BigInt));
      }
    },
  );
  await fc.assert(agrees, { numRuns: 4 });
});
