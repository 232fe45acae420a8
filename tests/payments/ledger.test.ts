import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, inspect, toText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import * as plain from 'blindsum/elgamal';
import { Ledger, readMessage, readTerms, readTransfer, Wallet } from 'blindsum/payments';
import { generateKeys, importSecretKey } from 'blindsum/twisted-elgamal';
import { describe, expect, it } from 'vitest';
import { balancesOf } from '../support/balances.js';
import { fails, flipped, ROOT, range } from '../support/helpers.js';
import { joined } from '../support/oracle.js';
import { accountAfter, CURVES, fundedLedger } from '../support/payments.js';

describe.each(CURVES)('%s', (group) => {
  it('moves an amount that sender, receiver and auditor read, once', async () => {
    const bank = await fundedLedger(group, 1000);
    const { ledger, payer, payee, auditor } = bank;
    const transfer = await bank.pay(250);
    await ledger.apply(transfer);
    await fails(ledger.apply(transfer), 'WRONG_STATE');
    const { amount, ...rest } = await readTransfer(ledger.terms, transfer);
    expect(rest).toEqual({
      from: payer.publicKey.fingerprint,
      to: payee.publicKey.fingerprint,
      sequence: 1,
    });
    for (const [reader, { secretKey }] of Object.entries({
      sender: payer,
      receiver: payee,
      auditor,
    }))
      expect(await secretKey.decrypt(amount[reader])).toBe(250n);
    expect([await balancesOf(bank, payer), await balancesOf(bank, payee)]).toEqual([
      [750n, 0n],
      [0n, 250n],
    ]);
    expect(inspect(transfer)).toMatchObject({ kind: 'transfer', scheme: 'twisted-elgamal', group });
  });

  it('says what its terms and its messages are, before they are trusted', async () => {
    const options = { maxSupply: 1500, context: 'café' };
    const { ledger, auditor, payer, pay } = await fundedLedger(group, 1000, options);
    expect(await readTerms(ledger.terms)).toEqual({
      auditor: auditor.publicKey.components(),
      maxSupply: 1500n,
      context: new TextEncoder().encode('café'),
    });
    const from = payer.publicKey.fingerprint;
    const registration = await payer.wallet.register();
    const messages = [
      registration,
      await payer.wallet.collect({ sequence: 7 }),
      await pay(1, { balance: 1000 }),
    ];
    expect(await Promise.all(messages.map((each) => readMessage(ledger.terms, each)))).toEqual([
      { type: 'registration', from, key: payer.publicKey.components() },
      { type: 'collection', from, sequence: 7 },
      { type: 'transfer', from, sequence: 1 },
    ]);
    for (const bad of [
      ledger.terms,
      registration.subarray(0, -1),
      registration.slice().fill(0, 15),
    ])
      await fails(readMessage(ledger.terms, bad), 'INVALID_MESSAGE');
    await fails(readMessage(ledger.terms, flipped(registration, 7)), 'KEY_MISMATCH');
    await fails(readTerms(flipped(ledger.terms, -1)), 'INVALID_MESSAGE');
  });

  it('opens a frozen ledger, and applies frozen messages', async () => {
    const frozen = JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/v1/payments.json'), 'utf8'))[
      group
    ];
    const ledger = await Ledger.fromBytes(fromText(frozen.before));
    expect(toText(ledger.terms)).toBe(frozen.terms);
    await ledger.applyMany([frozen.registration, frozen.transfer, frozen.collection].map(fromText));
    expect(toText(ledger.toBytes())).toBe(frozen.after);
    const auditor = await importSecretKey(frozen.auditorKey);
    const balances = ledger.fingerprints().map((owner) => ledger.audit(owner).available);
    expect(await auditor.decryptMany(balances)).toEqual([750n, 250n]);
  });
});

describe('a ledger', () => {
  const funded = (balance = 1000, options = {}) => fundedLedger('secp256k1', balance, options);

  it('lets no arrival spoil a transfer that is under way', async () => {
    const bank = await funded();
    const { ledger, payer, payee } = bank;
    await ledger.apply(await bank.pay(400));
    await ledger.apply(await payee.wallet.collect(ledger.account(payee.publicKey)));
    const back = await payee.wallet.transfer({
      account: ledger.account(payee.publicKey),
      to: payer.publicKey,
      amount: 400,
    });
    await ledger.apply(await bank.pay(5));
    await ledger.issue(payee.publicKey, 7);
    await ledger.apply(back);
    expect([await balancesOf(bank, payer), await balancesOf(bank, payee)]).toEqual([
      [595n, 400n],
      [0n, 12n],
    ]);
  });

  it('lets a collection withdraw a transfer that is not yet applied', async () => {
    const { ledger, payer, pay } = await funded();
    const withheld = await pay(10, { balance: 1000 });
    await ledger.apply(await payer.wallet.collect({ sequence: 1 }));
    await fails(ledger.apply(withheld), 'WRONG_STATE');
  });

  it("pays into one's own account", async () => {
    const bank = await funded();
    await bank.ledger.apply(await bank.pay(10, { to: bank.payer.publicKey }));
    expect(await balancesOf(bank, bank.payer)).toEqual([990n, 10n]);
  });

  it('applies a batch wholly or not at all, and only one of two spendings', async () => {
    const bank = await funded();
    const { ledger, payer } = bank;
    const [first, rival] = [await bank.pay(600), await bank.pay(700)];
    const account = await accountAfter(bank, ledger.account(payer.publicKey), first);
    const second = await bank.pay(400, { account });
    const saved = ledger.toBytes();
    await fails(ledger.applyMany([first, flipped(second, -1)]), 'INVALID_PROOF', 1);
    await fails(ledger.applyMany([first, first]), 'WRONG_STATE', 1);
    await fails(ledger.applyMany([second, first]), 'WRONG_STATE', 0);
    // The forgery is at fault, and not the true transfer whose number it took.
    await fails(ledger.applyMany([flipped(rival, -1), first]), 'INVALID_PROOF', 0);
    await ledger.verifyMany([first, second]);
    const stop = new AbortController();
    await fails(
      ledger.applyMany([first], { signal: stop.signal }).finally(stop.abort()),
      'ABORTED',
    );
    expect(ledger.toBytes()).toEqual(saved);

    const waiting = new AbortController();
    const calls = [
      ledger.applyMany([first, second]),
      ledger.apply(rival, { signal: waiting.signal }),
      ledger.apply(rival),
    ];
    waiting.abort();
    const outcomes = await Promise.allSettled(calls);
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual([
      undefined,
      'ABORTED',
      'WRONG_STATE',
    ]);
    expect(await balancesOf(bank, payer)).toEqual([0n, 0n]);
  });

  it('takes registrations and collections from the owner alone, and once', async () => {
    const { ledger, payer, payee, pay } = await funded();
    const stranger = await generateKeys();
    const registration = await (await Wallet.open(ledger.terms, stranger.secretKey)).register();
    const withKey = (point) =>
      joined([registration.subarray(0, 15), point, registration.subarray(48)]);
    await fails(
      ledger.apply(withKey((await generateKeys()).publicKey.components().point)),
      'INVALID_PROOF',
    );
    await fails(ledger.apply(withKey(new Uint8Array(33))), 'INVALID_MESSAGE');
    await fails(ledger.apply(await pay(1, { to: stranger.publicKey })), 'KEY_MISMATCH');
    await fails(() => ledger.account(stranger.publicKey), 'KEY_MISMATCH');
    await fails(ledger.applyMany([registration, registration]), 'WRONG_STATE', 1);

    const collection = await payee.wallet.collect({ sequence: 1 });
    const stolen = collection.slice();
    stolen.set(Buffer.from(payer.publicKey.fingerprint, 'hex'), 15);
    await fails(ledger.apply(stolen), 'INVALID_PROOF');
    await fails(ledger.apply(flipped(collection, 28)), 'INVALID_PROOF');
    const first = await payee.wallet.collect({ sequence: 0 });
    await fails(ledger.applyMany([first, collection, collection]), 'WRONG_STATE', 2);
  });

  it('is rebuilt from its terms and its history', async () => {
    const { ledger, payer, payee, pay } = await funded();
    const transfer = await pay(250, { balance: 1000 });
    await ledger.apply(transfer);
    const copy = await Ledger.fromTerms(ledger.terms);
    expect([copy.terms, copy.supply, copy.fingerprints()]).toEqual([ledger.terms, 0n, []]);
    await copy.applyMany([await payer.wallet.register(), await payee.wallet.register()]);
    await copy.issue(payer.publicKey.fingerprint, 1000);
    await copy.applyMany([await payer.wallet.collect({ sequence: 0 }), transfer]);
    expect(copy.toBytes()).toEqual(ledger.toBytes());
    await fails(Ledger.fromTerms(ledger.toBytes()), 'INVALID_MESSAGE');
  });

  it('bounds the supply', async () => {
    const { ledger, payee, auditor } = await funded(1000, { maxSupply: 1500 });
    const outcomes = await Promise.allSettled(
      [300, 300, -1, 200].map((amount) => ledger.issue(payee.publicKey, amount)),
    );
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual([
      undefined,
      'OUT_OF_RANGE',
      'OUT_OF_RANGE',
      undefined,
    ]);
    expect(ledger.supply).toBe(1500n);
    await fails(
      (await Ledger.fromBytes(ledger.toBytes())).issue(payee.publicKey, 1),
      'OUT_OF_RANGE',
    );
    await fails(
      Ledger.create({ auditor: auditor.publicKey, maxSupply: 2 ** 48 }),
      'LIMIT_EXCEEDED',
    );
  });

  it('finds a balance with the table that it is given, or needs none', async () => {
    const { ledger, pay } = await funded(2n ** 33n, { maxSupply: 2n ** 34n });
    const table = await DlogTable.create({ bits: 34, maxBytes: 3e5 });
    await ledger.verifyMany([await pay(1, { table })]);
    table.dispose();
    await ledger.verifyMany([await pay(1, { table, balance: 2n ** 33n })]);
  });

  it('gives its public parts to JSON as text', async () => {
    const { ledger, auditor, payer, pay } = await funded(1000, { maxSupply: 1500, context: 'hi' });
    const json = (value) => JSON.parse(JSON.stringify(value));
    expect(json(await readTerms(ledger.terms))).toEqual({
      auditor: { group: 'secp256k1', point: toText(auditor.publicKey.components().point) },
      maxSupply: '1500',
      context: 'aGk=',
    });
    const { available } = json(ledger.account(payer.publicKey));
    const { amount } = json(await readTransfer(ledger.terms, await pay(7)));
    expect(await payer.secretKey.decryptMany([available, amount.sender].map(fromText))).toEqual([
      1000n,
      7n,
    ]);
    expect(fromText(json(ledger))).toEqual(ledger.toBytes());
    expect(json(payer.wallet)).toEqual({ publicKey: toText(payer.publicKey.toBytes()) });
  });

  it('saves pages of accounts, and notices any damage', async () => {
    const { ledger } = await funded();
    const small = ledger.toBytes();
    for (let at = 0; at < small.length; at += 13)
      await expect(Ledger.fromBytes(flipped(small, at))).rejects.toHaveProperty('code');
    for (const bad of [
      small.subarray(0, -1),
      joined([small, Uint8Array.of(0)]),
      ledger.terms,
      'text',
    ])
      await fails(Ledger.fromBytes(bad), 'INVALID_MESSAGE');

    const registrations = [];
    for (const _ of range(130))
      registrations.push(
        await (await Wallet.open(ledger.terms, (await generateKeys()).secretKey)).register(),
      );
    await fails(
      ledger.applyMany(registrations.with(100, flipped(registrations[100], -1))),
      'INVALID_PROOF',
      100,
    );
    await ledger.applyMany(registrations);
    const copy = await Ledger.fromBytes(Buffer.from(ledger.toBytes()));
    expect([copy.fingerprints().length, copy.toBytes()]).toEqual([132, ledger.toBytes()]);
  });

  it('names what is wrong with an argument', async () => {
    const { ledger, payer, payee, pay } = await funded();
    const others = [await plain.generateKeys(), await generateKeys({ group: 'ristretto255' })];
    for (const [amount, more] of [
      [1001],
      [-1],
      [1, { balance: 999 }],
      [1, { balance: 2n ** 300n }],
    ])
      await fails(pay(amount, more), 'OUT_OF_RANGE');
    for (const more of [
      { amount: 0.5 },
      { to: 'payee' },
      { account: undefined },
      { account: {} },
      { memo: '' },
    ])
      await fails(pay(1, more), 'INVALID_ARGUMENT');
    await fails(pay(1, { account: ledger.account(payee.publicKey) }), 'KEY_MISMATCH');
    await fails(pay(1, { signal: AbortSignal.abort() }), 'ABORTED');
    for (const { publicKey, secretKey } of others) {
      await fails(pay(1, { to: publicKey }), 'INVALID_KEY');
      await fails(Wallet.open(ledger.terms, secretKey), 'INVALID_KEY');
    }
    await fails(Ledger.create({ auditor: others[0].publicKey }), 'INVALID_KEY');
    for (const unset of [{ maxSupply: null }, { context: null }])
      await fails(Ledger.create({ auditor: payer.publicKey, ...unset }), 'INVALID_ARGUMENT');
    expect(ledger.account(payer.publicKey.fingerprint.toUpperCase()).sequence).toBe(1);
    for (const text of ['', toText(payer.publicKey.toBytes())])
      await fails(() => ledger.account(text), 'INVALID_ARGUMENT');
    await fails(Wallet.open(ledger.terms, payer.publicKey), 'INVALID_ARGUMENT');
    for (const at of [7, 16, 50, -1])
      await fails(Wallet.open(flipped(ledger.terms, at), payer.secretKey), 'INVALID_MESSAGE');
    await fails(readTransfer(ledger.terms, await payer.wallet.register()), 'INVALID_MESSAGE');
    for (const bad of [ledger.terms, payer.publicKey.encrypt(1), undefined])
      await fails(ledger.apply(bad), 'INVALID_MESSAGE');
    await fails(ledger.applyMany(await pay(1)), 'INVALID_MESSAGE', 0);
    payer.secretKey.dispose();
    await fails(pay(1), 'DISPOSED');
  });
});
