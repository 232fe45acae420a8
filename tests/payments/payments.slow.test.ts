import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, toText } from 'blindsum';
import { describe, expect, it } from 'vitest';
import { readsEverywhere } from '../support/balances.js';
import { checkConstantTime, paymentsPlan } from '../support/constant-time.js';
import { fails, flipped, inFreshNode, ROOT, range, scratchFolder } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import { accountAfter, CURVES, fundedLedger } from '../support/payments.js';
import { buildSite, serveSite, useChromium } from '../support/site.js';
import { checkTransferProofs } from '../support/transfer-proofs.js';

const folder = scratchFolder();

it.each(CURVES)('reads the largest balance on %s with no table', async (group) => {
  const most = 2n ** 48n - 1n;
  await readsEverywhere(await fundedLedger(group, most, { maxSupply: most }), most);
});

describe('transfers on ristretto255', () => checkTransferProofs('ristretto255'));

it('verifies a chain of transfers across pages, and names the first fault', async () => {
  const bank = await fundedLedger('secp256k1', 1000);
  const { ledger, payer, payee } = bank;
  const chain = [];
  let account = ledger.account(payer.publicKey);
  for (const index of range(52)) {
    chain.push(await bank.pay(3, { account, balance: 1000 - 3 * index }));
    account = await accountAfter(bank, account, chain[index]);
  }
  const spoiled = (...places) =>
    chain.map((each, at) => (places.includes(at) ? flipped(each, -1) : each));
  await fails(ledger.applyMany(spoiled(50)), 'INVALID_PROOF', 50);
  await fails(ledger.applyMany(spoiled(47, 48)), 'INVALID_PROOF', 47);
  await fails(ledger.applyMany(chain.toSpliced(20, 1)), 'WRONG_STATE', 20);
  const progress = [];
  await ledger.applyMany(chain, { onProgress: (fraction) => progress.push(fraction) });
  expect([progress.at(-1), progress]).toEqual([1, progress.toSorted()]);
  expect(await payee.secretKey.decrypt(ledger.account(payee.publicKey).pending)).toBe(156n);
});

it('gives the same bytes on every build and any number of threads', async () => {
  const run = (settings) =>
    inFreshNode(`
      import { configure, toText } from 'blindsum';
      import { Ledger, Wallet } from 'blindsum/payments';
      import { generateKeys } from 'blindsum/twisted-elgamal';
      let calls = 0;
      crypto.getRandomValues = (array) => array.fill(++calls);
      configure(${JSON.stringify(settings)});
      const transfers = [];
      for (const group of ${JSON.stringify(CURVES)}) {
        const { publicKey: to, secretKey } = await generateKeys({ group });
        const ledger = await Ledger.create({ auditor: to });
        const wallet = await Wallet.open(ledger.terms, secretKey);
        await ledger.apply(await wallet.register());
        await ledger.issue(to, 9);
        await ledger.apply(await wallet.collect({ sequence: 0 }));
        const transfer = await wallet.transfer({ account: ledger.account(to), to, amount: 4, balance: 9 });
        await ledger.apply(transfer);
        transfers.push(toText(transfer));
      }
      console.log(JSON.stringify(transfers));`);
  const reference = await run({ threads: 1 });
  expect([await run({ threads: 3 }), await run({ simd: false })]).toEqual([reference, reference]);
});

it.each(['secp256k1.simd', 'ristretto255.simd', 'secp256k1.scalar'])(
  'the prover on %s leaves one trace for all secrets',
  (build) => checkConstantTime(`payments-${build}`, folder, paymentsPlan(build.split('.')[0])),
);

describeWith(['Chromium'], 'in Chromium', () => {
  const open = useChromium();

  it("a wallet pays on Node's ledger", async () => {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(ROOT, join(folder, 'node_modules/blindsum'));
    const site = await buildSite(
      folder,
      "import { Wallet } from 'blindsum/payments'; window.Wallet = Wallet;",
    );
    for (const [group, isolated] of [
      ['secp256k1', true],
      ['ristretto255', false],
    ]) {
      const { ledger, payer, payee } = await fundedLedger(group, 1000);
      const { page, problems } = await open(await serveSite(site, { isolated }));
      const sent = [
        ledger.terms,
        payer.secretKey.toBytes(),
        payee.publicKey.toBytes(),
        ledger.account(payer.publicKey).available,
      ];
      const transfer = await page.evaluate(async (texts) => {
        const [terms, key, to, available] = texts.map(lib.fromText);
        const wallet = await Wallet.open(terms, await lib.importSecretKey(key));
        const account = { sequence: 1, available };
        return lib.toText(
          await wallet.transfer({ account, to: await lib.importPublicKey(to), amount: 42 }),
        );
      }, sent.map(toText));
      await ledger.apply(fromText(transfer));
      expect(await payee.secretKey.decrypt(ledger.account(payee.publicKey).pending)).toBe(42n);
      expect(problems).toEqual([]);
    }
  });
});
