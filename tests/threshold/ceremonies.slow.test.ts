// Every ceremony of one setup makes a fresh key, and no key is stronger than its trustees' identities.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, importPublicKey, toText } from 'blindsum';
import { generateParameters, importParameters, importSecretKey } from 'blindsum/cl';
import { encryptWithOpening, prove } from 'blindsum/proofs';
import {
  ClThresholdKey,
  ClTrustee,
  memoryStore,
  PaillierThresholdKey,
  PaillierTrustee,
  ThresholdKey,
  Trustee,
} from 'blindsum/threshold';
import { describe, expect, it } from 'vitest';
import { Activity } from '../../dist/runtime/activity.js';
import { readCeremony } from '../../dist/threshold/ceremony.js';
import { sharing } from '../../dist/threshold/elgamal/deal.js';
import { Q, TINY } from '../support/cl.js';
import { jsonFixture, storeOf } from '../support/fixtures.js';
import { fails, ROOT } from '../support/helpers.js';
import { blames, makeKey } from '../support/trustees.js';

const WEAK = { insecure: true };
const each = (list, call) => Promise.all(list.map(call));
const dealAll = (all, setup) => each(all, (one) => one.deal(setup));
const parameters = await generateParameters({ ...TINY, bits: 512, q: Q });

/** Paillier's dealer is the last party, and no trustee. */
const SCHEMES = {
  elgamal: { Kind: Trustee, Key: ThresholdKey, deal: dealAll, more: () => ({}) },
  cl: {
    Kind: ClTrustee,
    Key: ClThresholdKey,
    deal: dealAll,
    more: () => ({ parameters }),
    weak: WEAK,
  },
  paillier: {
    Kind: PaillierTrustee,
    Key: PaillierThresholdKey,
    deal: (all, setup, options?) => all.at(-1).deal(setup, { bits: 320, ...options }),
    more: (identities) => ({ trustees: identities.slice(0, 2), dealer: identities[2], ...WEAK }),
    weak: WEAK,
  },
};

/** Three parties, who restart before every step. */
async function partiesOf({ Kind, deal, more }, options = {}) {
  const stores = [memoryStore(), memoryStore(), memoryStore()];
  const all = () => each(stores, (store) => Kind.open(store, options));
  const identities = (await all()).map(({ identity }) => identity);
  const setup = { threshold: 2, trustees: identities, context: 'survey', ...more(identities) };
  const trustees = async () => (await all()).slice(0, setup.trustees.length);
  const steps = {
    deal: async (options?) => deal(await all(), setup, options),
    confirm: async (deals) => each(await trustees(), (one) => one.confirm(setup, deals)),
    finish: async (...messages) =>
      (await each(await all(), (one) => one.finish(setup, ...messages)))[0],
  };
  async function ceremony(options?) {
    const deals = await steps.deal(options);
    const confirmations = await steps.confirm(deals);
    return { deals, confirmations, key: await steps.finish(deals, confirmations) };
  }
  return { setup, all, trustees, ceremony, ...steps };
}

/** Zeroes all the bytes in a value. */
function wipe(value) {
  if (value instanceof Uint8Array) value.fill(0);
  else if (typeof value === 'object') Object.values(value).forEach(wipe);
}

/** Calls with copies of the arguments, and wipes those as soon as the call has begun. */
function withWiped(call, ...args) {
  const copies = structuredClone(args);
  const result = call(...copies);
  wipe(copies);
  return result;
}

async function roundTrip(key, trustees, m) {
  const { publicKey } = key;
  const { ciphertext, opening } = await encryptWithOpening(publicKey, m);
  const statement = { type: 'plaintext', publicKey, ciphertext, context: null };
  const evidence = publicKey.scheme === 'cl' ? { proofs: [await prove(statement, opening)] } : {};
  const given = [[ciphertext], { ...evidence, context: Uint8Array.of(7) }];
  const shares = await each(trustees, (one) =>
    withWiped((list, options) => one.decryptionShare(key, list, options), ...given),
  );
  return withWiped((list, options, all) => key.combine(list, all, options), ...given, shares);
}

describe.each(Object.entries(SCHEMES))('%s', (name, scheme) => {
  const { Kind, Key, weak } = scheme;

  it('makes a fresh key from the same setup, and keeps the earlier one', async () => {
    const parties = await partiesOf(scheme);
    const { setup } = parties;
    const first = await parties.ceremony();
    const deals = await parties.deal();
    const confirmations = await parties.confirm(deals);
    expect([await parties.deal(), await parties.confirm(deals)]).toEqual([deals, confirmations]);
    const trustees = await parties.trustees();
    const stored = async (options?) => (await trustees[0].storedKey(setup, options))?.toBytes();
    expect(await stored()).toEqual(first.key.toBytes());

    const key = await parties.finish(deals, confirmations);
    expect(key.publicKey.fingerprint).not.toBe(first.key.publicKey.fingerprint);
    const copies = [
      await parties.finish(deals, confirmations),
      await Key.create(setup, deals, confirmations),
      await Key.fromBytes(fromText(JSON.parse(JSON.stringify(key))), weak),
    ];
    for (const copy of copies) expect(copy.toBytes()).toEqual(key.toBytes());
    expect(await each([undefined, 1, 2, 3], (ceremony) => stored({ ceremony }))).toEqual([
      key.toBytes(),
      first.key.toBytes(),
      key.toBytes(),
      undefined,
    ]);
    await fails(stored({ ceremony: 0 }), 'INVALID_ARGUMENT');
    for (const one of [first.key, key]) expect(await roundTrip(one, trustees, 42)).toEqual([42n]);
    expect(JSON.parse(JSON.stringify(key.setup)).threshold).toBe(2);
    await fails(() => JSON.stringify(trustees[0]), 'INVALID_ARGUMENT');
  });

  it("copies a caller's bytes before it first waits", async () => {
    const parties = await partiesOf(scheme);
    const setup = { ...parties.setup };
    if (name === 'cl') Object.assign(setup, { parameters: parameters.toBytes(), ...WEAK });
    const [trustees, deals] = [await parties.trustees(), await parties.deal()];
    const confirmations = await each(trustees, (one) =>
      withWiped(one.confirm.bind(one), setup, deals),
    );
    const key = await withWiped(Key.create, setup, deals, confirmations);
    const finish = trustees[0].finish.bind(trustees[0]);
    expect((await withWiped(finish, setup, deals, confirmations)).toBytes()).toEqual(key.toBytes());
    expect(await roundTrip(key, trustees, 5)).toEqual([5n]);
  });

  it('does not take the messages of a finished ceremony for a new one', async () => {
    const parties = await partiesOf(scheme);
    const old = await parties.ceremony();
    await fails(parties.confirm(old.deals), 'WRONG_STATE');
    const deals = await parties.deal();
    await parties.confirm(deals);
    await fails(parties.finish(old.deals, old.confirmations), 'WRONG_STATE');
    await blames(parties.finish(deals, old.confirmations), 1, false);
    // A trustee's deals of two ceremonies are no sign that it cheated.
    if (Array.isArray(deals)) await blames(parties.confirm([old.deals[1], ...deals]), 2, false);
  });

  it('waits for a trustee that has not finished the previous key', async () => {
    const parties = await partiesOf(scheme);
    const { setup } = parties;
    const deals = await parties.deal();
    const confirmations = await parties.confirm(deals);
    const [late, ...others] = await parties.all();
    await each(others, (one) => one.finish(setup, deals, confirmations));
    const refusal = fails(
      late.confirm(setup, await parties.deal()),
      name === 'paillier' ? 'WRONG_STATE' : 'INVALID_MESSAGE',
    );
    expect((await refusal).message).toMatch(/finish/);
    const first = await late.finish(setup, deals, confirmations);
    const { key } = await parties.ceremony();
    expect(key.publicKey.fingerprint).not.toBe(first.publicKey.fingerprint);
  });

  it('opens the frozen store of a trustee with two keys', async () => {
    const file = join(ROOT, 'tests/fixtures/v2/threshold/ceremonies.json');
    const { setup, store, keys } = JSON.parse(readFileSync(file, 'utf8'))[name];
    const trustee = await Kind.open(storeOf(store));
    for (const [at, text] of keys.entries()) {
      const key = await trustee.storedKey(setup, { ceremony: at + 1 });
      expect(toText(key.toBytes())).toBe(text);
      expect(await roundTrip(key, [trustee], 42)).toEqual([42n]);
    }
    expect(keys).toHaveLength(2);
  });
});

it("takes only a setup's first key under a pinned plan, as an election does", async () => {
  const { setup, ceremony } = await partiesOf(SCHEMES.elgamal);
  const [first, second] = [await ceremony(), await ceremony()];
  const read = (messages) =>
    Activity.run({}, async (activity) => {
      const plan = { ...(await sharing.readSetup(setup, activity)), isPinned: true };
      return readCeremony(sharing, plan, messages, activity);
    });
  expect((await read(first)).publicKey.fingerprint).toBe(first.key.publicKey.fingerprint);
  await blames(read(second), 1, false);
});

it("refuses a store that answers with another setup's key", async () => {
  const [own, other] = [await makeKey(1, 1), await makeKey(1, 1)];
  const get = (name) =>
    name === 'identity' ? own.trustees[0].store.get(name) : other.key.toBytes();
  const trustee = await Trustee.open({ get, add() {} });
  await blames(trustee.storedKey(own.setup, { ceremony: 1 }), 1, false);
});

describe("a key that is stronger than its trustees' identities", () => {
  it('is refused by the Paillier dealer, before any work', async () => {
    const [usual, strong] = [
      await partiesOf(SCHEMES.paillier),
      await partiesOf(SCHEMES.paillier, { group: 'ffdhe8192' }),
    ];
    for (const size of [{ security: 192, bits: undefined }, { bits: 7680 }])
      expect((await fails(usual.deal(size), 'INVALID_ARGUMENT')).message).toMatch(/ffdhe8192/);
    await fails(strong.deal({ security: 256, bits: undefined }), 'INVALID_ARGUMENT');
    // These identities are strong enough, so only the signal ends the search for primes.
    const stop = new AbortController();
    const options = { security: 192, bits: undefined, signal: stop.signal };
    const dealer = (await strong.all())[2];
    const dealing = dealer.deal(strong.setup, options);
    setTimeout(() => stop.abort(), 200);
    await fails(dealing, 'ABORTED');
  });

  it('is refused by the trustees of cl', async () => {
    const { publicKey } = await importSecretKey(jsonFixture('keys/cl.192.json').secretKey);
    const parties = await partiesOf({
      ...SCHEMES.cl,
      more: () => ({ parameters: publicKey.parameters }),
    });
    for (const step of [parties.deal, () => parties.confirm([])])
      expect((await fails(step, 'INVALID_ARGUMENT')).message).toMatch(/192-bit.*ffdhe8192/);
  });
});

describe('the guard band', () => {
  const combine = async (key, trustees, list, options?) =>
    key.combine(list, await each(trustees, (one) => one.decryptionShare(key, list)), options);

  it("holds in Paillier's shares, unless the dealer or the caller asks for residues", async () => {
    const parties = await partiesOf(SCHEMES.paillier);
    const trustees = await parties.trustees();
    const { key } = await parties.ceremony();
    const { publicKey } = key;
    const { max } = publicKey.plaintextRange;
    const overflowed = publicKey.add(publicKey.encrypt(max), publicKey.encrypt(1));
    for (const bad of [overflowed, publicKey.divide(publicKey.encrypt(10), 3)])
      await fails(combine(key, trustees, [publicKey.encrypt(max), bad]), 'OUT_OF_RANGE', 1);
    expect(await combine(key, trustees, [overflowed], { modular: true })).toEqual([max + 1n]);

    const made = await parties.ceremony({ modular: true });
    const modular = await PaillierThresholdKey.fromBytes(made.key.toBytes(), WEAK);
    const half = (modular.publicKey.plaintextModulus - 1n) / 2n;
    const wrapped = modular.publicKey.addPlain(modular.publicKey.encrypt(half), 1);
    expect(await combine(modular, trustees, [wrapped])).toEqual([-half]);
    await parties.deal();
    await fails(parties.deal({ modular: true }), 'WRONG_STATE');
  });

  it("holds in ElGamal's shares, which take ciphertexts of the same key as a modular one", async () => {
    const { key, trustees } = await makeKey(2, 2);
    await fails(() => key.publicKey.encrypt(2n ** 200n), 'OUT_OF_RANGE');
    const modular = await importPublicKey(key.publicKey.toBytes(), { modular: true });
    const masked = modular.encrypt(2n ** 200n + 42n);
    await fails(combine(key, trustees, [masked], { min: 0, max: 1000 }), 'OUT_OF_RANGE', 0);
    expect(await combine(key, trustees, [modular.addPlain(masked, -(2n ** 200n))])).toEqual([42n]);
  });
});

it('gives the parameters of cl to JSON as their text', async () => {
  const again = await importParameters(JSON.parse(JSON.stringify(parameters)), WEAK);
  expect(again.fingerprint).toBe(parameters.fingerprint);
});
