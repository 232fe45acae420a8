// Keys that two trustees share. Each sample has the first one's store and the second one's share.
import { generateParameters } from 'blindsum/cl';
import { encryptWithOpening, prove } from 'blindsum/proofs';
import { ClTrustee, PaillierThresholdKey, PaillierTrustee, Trustee } from 'blindsum/threshold';
import { Q, TINY } from '../../support/cl.js';
import { openStore } from './stores.js';

const each = (list, call) => Promise.all(list.map(call));

async function committee(Kind, more) {
  const stores = [openStore(), openStore()];
  const trustees = await each(stores, (store) => Kind.open(store));
  const identities = trustees.map(({ identity }) => identity);
  const setup = { threshold: 2, trustees: identities, context: 'a test', ...more };
  return { trustees, setup, store: stores[0].entries };
}

async function generatedTogether({ trustees, setup }) {
  const deals = await each(trustees, (one) => one.deal(setup));
  const confirmations = await each(trustees, (one) => one.confirm(setup, deals));
  return trustees[0].finish(setup, deals, confirmations);
}

export async function sharedElGamal() {
  const { trustees, setup, store } = await committee(Trustee);
  const key = await generatedTogether({ trustees, setup });
  const ciphertexts = [key.publicKey.encrypt(42)];
  const share = await trustees[1].decryptionShare(key, ciphertexts);
  return { 'threshold.json': { setup, store, key, ciphertexts, share } };
}

export async function sharedPaillier() {
  const dealer = await PaillierTrustee.open(openStore());
  const { trustees, setup, store } = await committee(PaillierTrustee, {
    dealer: dealer.identity,
    insecure: true,
  });
  const deal = await dealer.deal(setup, { bits: 320 });
  const confirmations = await each(trustees, (one) => one.confirm(setup, deal));
  const key = await PaillierThresholdKey.create(setup, deal, confirmations);
  await trustees[0].finish(setup, deal, confirmations);
  const largest = key.publicKey.plaintextRange.max;
  const ciphertexts = await key.publicKey.encryptMany([42, largest]);
  const share = await trustees[1].decryptionShare(key, ciphertexts);
  return { 'paillier-threshold.json': { setup, store, key, largest, ciphertexts, share } };
}

export async function sharedCl() {
  const parameters = await generateParameters({ ...TINY, bits: 512, q: Q });
  const { trustees, setup, store } = await committee(ClTrustee, { parameters });
  const key = await generatedTogether({ trustees, setup });
  const { publicKey } = key;
  const { ciphertext, opening } = await encryptWithOpening(publicKey, 42);
  const proofs = [await prove({ type: 'plaintext', publicKey, ciphertext, context: '' }, opening)];
  const ciphertexts = [ciphertext];
  const share = await trustees[1].decryptionShare(key, ciphertexts, { proofs });
  return { 'cl-threshold.json': { setup, parameters, store, key, ciphertexts, proofs, share } };
}
