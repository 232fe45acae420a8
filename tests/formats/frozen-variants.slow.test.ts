// The frozen samples of the variants and groups that are not the default.
import { fromText, toText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { verifyMany } from 'blindsum/proofs';
import { ClTrustee, judgeClComplaint, Trustee } from 'blindsum/threshold';
import { expect, it } from 'vitest';
import {
  fixture,
  frozenProofs,
  frozenVariants,
  jsonFixture,
  storeOf,
} from '../support/fixtures.js';
import { checkKeySample } from './check-key-sample.js';

const WEAK = { insecure: true };

it.each(Object.entries(frozenVariants()))('opens %s', (_, frozen) => checkKeySample(frozen));

it('accepts the proofs of twisted ElGamal, and on ristretto255', async () => {
  const proofs = await frozenProofs('variant-proofs.json');
  expect(proofs).toHaveLength(9);
  await verifyMany(proofs);
});

it.each(Object.entries(jsonFixture('trustees.json')))(
  "decrypts with a trustee's store and a share: %s",
  async (name, frozen) => {
    const isCl = name === 'cl';
    const Kind = isCl ? ClTrustee : Trustee;
    const trustee = await Kind.open(storeOf(frozen.store));
    const setup = { ...frozen.setup, ...(isCl && WEAK) };
    const key = await trustee.storedKey(setup);
    const unfinished = Object.entries(frozen.store).filter(([entry]) => !entry.startsWith('key-'));
    const restarted = await Kind.open(storeOf(Object.fromEntries(unfinished)));
    expect(Object.values(frozen.store)).toContain(toText(await restarted.deal(setup)));
    const list = [fromText(frozen.ciphertext)];
    const evidence = isCl ? { proofs: [fromText(frozen.proof)], contexts: ['frozen'] } : {};
    const shares = [fromText(frozen.share), await trustee.decryptionShare(key, list, evidence)];
    expect(await key.combine(list, shares)).toEqual([42n]);
    if (!isCl) return;
    const deals = frozen.deals.map(fromText);
    expect(await judgeClComplaint(setup, deals, fromText(frozen.complaint))).toBe(2);
  },
);

it('searches a kangaroo table on ristretto255', async () => {
  const table = await DlogTable.fromBytes(fixture('ristretto255.kangaroo.table'));
  const { publicKey, secretKey } = await generateKeys({ group: 'ristretto255' });
  const values = [0n, 1n, -777_777n, 2n ** 20n - 1n];
  const ciphertexts = await publicKey.encryptMany(values);
  expect(await secretKey.decryptMany(ciphertexts, { table })).toEqual(values);
  table.dispose();
});
