import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromText, importPublicKey, importSecretKey, toText } from 'blindsum';
import { folderStore } from 'blindsum/node';
import { encryptWithOpening, prove, verify } from 'blindsum/proofs';
import {
  memoryStore,
  PaillierThresholdKey,
  PaillierTrustee,
  ThresholdKey,
  Trustee,
} from 'blindsum/threshold';
import { describe, expect, it } from 'vitest';
import { framed, unframed } from '../../dist/core/framing.js';
import { Activity } from '../../dist/runtime/activity.js';
import { openIdentity } from '../../dist/threshold/identity.js';
import { readSetup } from '../../dist/threshold/paillier/plan.js';
import { jsonFixture } from '../support/fixtures.js';
import { fails, flipped, hex, ROOT, range, scratchFolder } from '../support/helpers.js';
import { bitsOf, gcd, inverse, isProbablePrime, power } from '../support/integers.js';
import { decode, encode, fromBigEndian, joined, times, toBigEndian } from '../support/oracle.js';
import { bytesFor, hashOf, numbersOf } from '../support/paillier.js';

const TINY = { bits: 320 };
const WEAK = { insecure: true };
const context = 'the totals';
const folder = scratchFolder();
const each = (list, call) => Promise.all(list.map(call));

async function partiesOf(threshold, count) {
  const stores = range(count + 1).map(() => memoryStore());
  const [dealer, ...trustees] = await each(stores, (store) => PaillierTrustee.open(store));
  const identities = trustees.map(({ identity }) => identity);
  const setup = {
    threshold,
    trustees: identities,
    dealer: dealer.identity,
    context: 'poll',
    ...WEAK,
  };
  return { stores, dealer, trustees, setup };
}

async function shared(threshold, count, options = {}) {
  const parties = await partiesOf(threshold, count);
  const { dealer, trustees, setup } = parties;
  const deal = await dealer.deal(setup, { ...TINY, ...options });
  const confirmations = await each(trustees, (trustee) => trustee.confirm(setup, deal));
  const key = await PaillierThresholdKey.create(setup, deal, confirmations.toReversed());
  const { min, max } = key.publicKey.plaintextRange;
  const plaintexts = [42n, 0n, -1n, min, max];
  const ciphertexts = await key.publicKey.encryptMany(plaintexts);
  const shares = await each(trustees, (one) => one.decryptionShare(key, ciphertexts, { context }));
  return { ...parties, deal, confirmations, key, plaintexts, ciphertexts, shares };
}

const run = await shared(2, 3);
const larger = await shared(3, 5, { s: 2, bits: 257 });

/** The body of a message, between its header and its signature. */
const bodyOf = (message) =>
  message.slice(16, 16 + message.length - run.confirmations[0].length + 32);

/** What a cheat can sign. Party 0 is the dealer. */
async function signed({ stores, setup }, party, type, body) {
  const { committee, dealer } = await readSetup(setup);
  return Activity.run({}, async (activity) => {
    const keys = await openIdentity(stores[party], {}, activity);
    return (party === 0 ? dealer : committee).write(keys, type, body, activity);
  });
}

async function blames(call, code, trustee, cheated) {
  const error = await fails(call, code);
  expect([error.trustee, error.cheated]).toEqual([trustee, cheated]);
  expect(error.message).toContain(`Trustee ${trustee}`);
}

// docs/formats/trustees.md on BigInt.

const curveHash = (label, ...fields) => hashOf(`blindsum/1/${label}`, 'secp256k1', ...fields);
const factorial = (count) => range(count, 1).reduce((product, i) => product * BigInt(i), 1n);
const cut = (bytes, width) =>
  range(bytes.length / width).map((i) => bytes.subarray(i * width, (i + 1) * width));

function dealtIn({ setup, deal, key }) {
  const id = curveHash('committee', 2, setup.threshold, setup.context, ...setup.trustees);
  const dealerId = curveHash('committee', 2, 1, id, setup.dealer);
  const [, point, v, checks, sealed] = unframed(bodyOf(deal), 5);
  return {
    ...numbersOf(key.publicKey),
    id,
    point,
    v,
    transcript: curveHash('paillier/transcript', id, dealerId, deal),
    checks: cut(checks, v.length),
    sealed: cut(sealed, v.length),
    delta: factorial(setup.trustees.length),
  };
}

function secretOf(made, i) {
  const { id, point, sealed } = dealtIn(made);
  const x = fromBigEndian(made.stores[i].get('identity').subarray(-32));
  const sharedPoint = encode(times(x, decode(point)));
  const pad = joined(range(8).map((block) => curveHash('pad', id, 0, i, sharedPoint, block)));
  return fromBigEndian(sealed[i - 1].map((byte, at) => byte ^ pad[at]));
}

/** The statement of trustee i about some parts, and how its challenge comes from commitments. */
function statementOf(made, i, parts) {
  const { M, v, checks, transcript, delta } = dealtIn(made);
  const key = made.key.publicKey;
  const raws = made.ciphertexts.map((ciphertext) => key.toRaw(ciphertext));
  const written = (values) => values.map((value) => toBigEndian(value, v.length));
  const hash = (label, ...fields) =>
    hashOf(`blindsum/1/paillier/${label}`, key.toBytes(), ...fields);
  const request = curveHash('decryption-share', transcript, context, joined(raws));
  const seed = hash('share', request, i, v, checks[i - 1], raws.length, ...raws, ...written(parts));
  const short = (label, ...fields) => fromBigEndian(hash(label, seed, ...fields).subarray(0, 16));
  const weighted = (values, factor) =>
    values.reduce((all, c, j) => (all * power(c, factor * short('share/weight', j), M)) % M, 1n);
  return {
    start: joined([request, ...written(parts)]),
    pairs: [
      [fromBigEndian(v), fromBigEndian(checks[i - 1])],
      [weighted(raws.map(fromBigEndian), 4n * delta), weighted(parts, 2n)],
    ],
    challenge: (commitments) => short('share/challenge', ...written(commitments)),
  };
}

/** Trustee i proves its parts by the book, after `change` has been at them. */
function shareByHand(made, i, change) {
  const { M, delta } = dealtIn(made);
  const secret = secretOf(made, i);
  const parts = made.ciphertexts.map((c) =>
    power(fromBigEndian(made.key.publicKey.toRaw(c)), 2n * delta * secret, M),
  );
  const { start, pairs, challenge } = statementOf(made, i, change(parts, M));
  const e = challenge(pairs.map(([base]) => power(base, 12_345n, M)));
  const z = toBigEndian(12_345n + e * secret, bytesFor(M) + 33);
  return signed(made, i, 'decryption share', joined([start, toBigEndian(e, 16), z]));
}

describe.each([
  ['2 of 3', run],
  ['3 of 5 with s = 2', larger],
])('%s', (_, made) => {
  const { key, ciphertexts, shares, plaintexts } = made;

  it('decrypts with any quorum in any order, and with no fewer', async () => {
    for (const mask of range(2 ** shares.length)) {
      const some = shares.filter((_, at) => (mask >> at) & 1);
      const combining = key.combine(ciphertexts, mask % 3 ? some.reverse() : some, { context });
      if (some.length >= key.threshold) expect(await combining).toEqual(plaintexts);
      else expect((await fails(combining, 'WRONG_STATE')).message).toMatch(/Ask trustee \d/);
    }
  });

  it('gives shares whose parts and proofs hold on BigInt', () => {
    const { M, v, delta } = dealtIn(made);
    for (const [at, share] of shares.entries()) {
      const body = bodyOf(share);
      const end = 32 + ciphertexts.length * v.length;
      const parts = cut(body.subarray(32, end), v.length).map(fromBigEndian);
      const [e, z] = [body.subarray(end, end + 16), body.subarray(end + 16)].map(fromBigEndian);
      const { start, pairs, challenge } = statementOf(made, at + 1, parts);
      const implied = pairs.map(([b, y]) => (power(b, z, M) * power(inverse(y, M), e, M)) % M);
      expect([hex(start), challenge(implied)]).toEqual([hex(body.subarray(0, end)), e]);
      const c = fromBigEndian(key.publicKey.toRaw(ciphertexts[0]));
      expect(parts[0]).toBe(power(c, 2n * delta * secretOf(made, at + 1), M));
      expect(bitsOf(z)).toBeGreaterThan(bitsOf(M) + 200);
    }
  });
});

it('deals a polynomial of full degree, under a product of safe primes', () => {
  const { n, N, delta } = dealtIn(larger);
  const atZero = (points) =>
    points.reduce((sum, i) => {
      const others = points.filter((j) => j !== i).map(BigInt);
      const above = others.reduce((all, j) => all * j, delta);
      const below = others.reduce((all, j) => all * (j - BigInt(i)), 1n);
      return sum + (above / below) * secretOf(larger, i);
    }, 0n);
  const whole = atZero([1, 2, 3]);
  expect((whole - delta) % N).toBe(0n);
  expect((atZero([1, 2]) - delta) % N).not.toBe(0n);

  // A quorum learns a multiple of p'q', and so the primes.
  const multiple = whole < 0n ? -whole : whole;
  let odd = multiple;
  while (odd % 2n === 0n) odd /= 2n;
  const roots = range(60, 2).map((base) => gcd(power(BigInt(base), odd, n) - 1n, n));
  const p = roots.find((factor) => factor !== 1n && factor !== n);
  expect([p, n / p, p / 2n, n / p / 2n].map(isProbablePrime)).toEqual([true, true, true, true]);
  expect(bitsOf(n)).toBe(257);
});

it('has an ordinary public key, under which proved votes add up', async () => {
  const { key, trustees } = run;
  const publicKey = await importPublicKey(key.publicKey.toBytes(), WEAK);
  const { ciphertext, opening } = await encryptWithOpening(publicKey, 1);
  const statement = { type: 'set', publicKey, ciphertext, values: [0, 1], context };
  await verify(statement, await prove(statement, opening));
  const totals = [publicKey.add(ciphertext, publicKey.encrypt(-3)), publicKey.scale(ciphertext, 0)];
  const shares = await each(trustees.slice(1), (trustee) => trustee.decryptionShare(key, totals));
  expect(await key.combine(totals, shares)).toEqual([-2n, 0n]);
  const { N } = numbersOf(publicKey);
  expect(await key.combine(totals, shares, { signed: false })).toEqual([N - 2n, 0n]);
  await fails(key.combine(totals, shares, { max: -1 }), 'OUT_OF_RANGE', 1);
});

it.each([
  [1, 1],
  [1, 2],
  [4, 4],
])('works for %i of %i', async (threshold, count) => {
  const { key, ciphertexts, shares, plaintexts } = await shared(threshold, count, { bits: 256 });
  expect(await key.combine(ciphertexts, shares.slice(-threshold), { context })).toEqual(plaintexts);
});

describe('a bad share names its trustee', () => {
  const { key, ciphertexts, shares, plaintexts } = run;
  const combine = (...some) => key.combine(ciphertexts, some, { context });

  it('if it is repeated, changed on the way, or for something else', async () => {
    await blames(combine(shares[1], shares[1]), 'INVALID_MESSAGE', 2, false);
    await blames(combine(shares[0], flipped(shares[2], 60)), 'INVALID_MESSAGE', 3, false);
    await blames(combine(shares[0], larger.shares[1]), 'INVALID_MESSAGE', 2, false);
    await blames(key.combine(ciphertexts, shares), 'INVALID_MESSAGE', 1, false);
    const reordered = key.combine(ciphertexts.toReversed(), shares, { context });
    await blames(reordered, 'INVALID_MESSAGE', 1, false);
  });

  it('if it signed a change to any field, or the proof of another', async () => {
    const body = bodyOf(shares[2]);
    const bodies = [
      ...range(5).map((part) => flipped(body, 32 + 80 * part + 79)),
      flipped(body, 32 + 400),
      flipped(body, -1),
      body.slice(0, -1),
      joined([body, Uint8Array.of(0)]),
      bodyOf(shares[1]),
    ];
    for (const bad of bodies) {
      const share = await signed(run, 3, 'decryption share', bad);
      await blames(combine(shares[0], shares[1], share), 'INVALID_PROOF', 3, true);
    }
  });

  it('if it proves wrong parts, even ones whose errors cancel', async () => {
    const g = numbersOf(key.publicKey).g;
    for (const change of [
      ([a, ...rest], M) => [(a * g) % M, ...rest],
      ([a, b, ...rest], M) => [(a * g) % M, (b * inverse(g, M)) % M, ...rest],
      ([a, b, ...rest]) => [b, a, ...rest],
      (parts) => parts.map(() => 1n),
    ])
      await blames(combine(shares[0], await shareByHand(run, 2, change)), 'INVALID_PROOF', 2, true);
  });

  it('if its parts are zeros, for which the second equation always holds', async () => {
    const { M, v } = dealtIn(run);
    const { start, challenge } = statementOf(run, 2, new Array(5).fill(0n));
    const e = challenge([power(fromBigEndian(v), 7n, M), 0n]);
    const proof = [toBigEndian(e, 16), toBigEndian(7n + e * secretOf(run, 2), 113)];
    const share = await signed(run, 2, 'decryption share', joined([start, ...proof]));
    await blames(combine(shares[0], share), 'INVALID_PROOF', 2, true);
  });

  it('but a sign, which no proof can fix, changes no plaintext', async () => {
    const negated = await shareByHand(run, 2, (parts, M) => parts.map((part) => M - part));
    expect(await combine(shares[0], negated)).toEqual(plaintexts);
  });
});

describe('the deal', () => {
  const withField = (made, deal, place, change) => {
    const fields = unframed(bodyOf(deal), 5);
    return signed(made, 0, 'deal', framed(fields.with(place, change(fields[place]))));
  };

  it('is refused unless the dealer of this setup signed it', async () => {
    const { setup, trustees, deal } = run;
    const usurped = await trustees[1].deal({ ...setup, dealer: trustees[1].identity }, TINY);
    for (const bad of [usurped, flipped(deal, 100), larger.deal, deal.slice(0, -1)]) {
      const error = await fails(trustees[0].confirm(setup, bad), 'INVALID_MESSAGE');
      expect(error.problem).toMatch(/^The dealer's deal/);
      expect([error.trustee, typeof error.hint]).toEqual([undefined, 'string']);
    }
    await fails(trustees[0].deal(setup, TINY), 'KEY_MISMATCH');
    await fails(run.dealer.confirm(setup, deal), 'KEY_MISMATCH');
  });

  it('is refused if it is malformed, or by the trustee whose share is wrong', async () => {
    const made = await partiesOf(2, 2);
    const { setup, trustees, dealer } = made;
    const deal = await dealer.deal(setup, TINY);
    for (const place of [1, 2, 3]) {
      for (const change of [(field) => field.map(() => 0), (field) => field.slice(1)]) {
        const confirming = trustees[0].confirm(setup, await withField(made, deal, place, change));
        expect((await fails(confirming, 'INVALID_MESSAGE')).message).toMatch(/not well formed/);
      }
    }
    const wrong = await withField(made, deal, 4, (sealed) => flipped(sealed, -1));
    const error = await fails(trustees[1].confirm(setup, wrong), 'INVALID_MESSAGE');
    expect(error.message).toMatch(/dealt trustee 2 a wrong share/);

    // Trustee 1 cannot tell, and confirms: but then only that deal, so there is no key.
    const confirmations = [
      await trustees[0].confirm(setup, wrong),
      await trustees[1].confirm(setup, deal),
    ];
    await fails(trustees[0].confirm(setup, deal), 'WRONG_STATE');
    await blames(trustees[1].finish(setup, deal, confirmations), 'INVALID_MESSAGE', 1, false);
    await blames(trustees[1].finish(setup, deal, confirmations.slice(1)), 'WRONG_STATE', 1, false);
  });

  it("of a key that is stronger than the trustees' identities is not confirmed", async () => {
    const made = await partiesOf(1, 1);
    const { publicKey } = await importSecretKey(jsonFixture('keys/paillier.192.json').secretKey);
    const [, point] = unframed(bodyOf(run.deal), 5);
    const one = toBigEndian(1n, 2 * 960);
    const deal = await signed(made, 0, 'deal', framed([publicKey.toBytes(), point, one, one, one]));
    const error = await fails(made.trustees[0].confirm(made.setup, deal), 'INVALID_ARGUMENT');
    expect(error.message).toMatch(/192-bit/);
  });

  it('of shares that are not of its key gives an error, and no number', async () => {
    const made = await partiesOf(1, 1);
    const { setup, trustees, dealer } = made;
    const honest = await dealer.deal(setup, TINY);
    const secret = secretOf({ ...made, deal: honest, key: run.key }, 1);
    const [publicKey, point, v, , sealed] = unframed(bodyOf(honest), 5);
    const one = toBigEndian(fromBigEndian(sealed) ^ secret ^ 1n, 80);
    const deal = await signed(made, 0, 'deal', framed([publicKey, point, v, v, one]));
    const key = await trustees[0].finish(setup, deal, [await trustees[0].confirm(setup, deal)]);
    const list = [key.publicKey.encrypt(1)];
    const combining = key.combine(list, [await trustees[0].decryptionShare(key, list)]);
    expect((await fails(combining, 'INVALID_MESSAGE', 0)).message).toMatch(/do not fit/);
  });
});

it('survives a restart after every step, with a dealer who is a trustee', async () => {
  const open = (i) => PaillierTrustee.open(folderStore(join(folder, `trustee-${i}`)));
  const step = async (i, call) => {
    const trustee = await open(i);
    return call(trustee).finally(() => trustee.dispose());
  };
  const trustees = await each([0, 1], async (i) => toText((await open(i)).identity));
  const setup = { threshold: 2, trustees, dealer: trustees[0], context: 'restart', ...WEAK };
  const deal = await step(0, (dealer) => dealer.deal(setup, TINY));
  expect(hex(await step(0, (dealer) => dealer.deal(setup, TINY)))).toBe(hex(deal));
  await fails(
    step(0, (dealer) => dealer.deal(setup, { bits: 384 })),
    'WRONG_STATE',
  );
  const confirm = () => each([0, 1], (i) => step(i, (one) => one.confirm(setup, deal)));
  const confirmations = await confirm();
  expect((await confirm()).map(hex)).toEqual(confirmations.map(hex));
  expect(await step(1, (one) => one.storedKey(setup))).toBeUndefined();
  const [key] = await each([0, 1], (i) => step(i, (one) => one.finish(setup, deal, confirmations)));
  const list = [key.publicKey.encrypt(7)];
  const share = async (one) => one.decryptionShare(await one.storedKey(setup), list);
  expect(await key.combine(list, await each([0, 1], (i) => step(i, share)))).toEqual([7n]);
  const asElGamal = await Trustee.open(folderStore(join(folder, 'trustee-0')));
  expect(toText(asElGamal.identity)).toBe(trustees[0]);
});

it('reads a key back from its bytes, and no changed or weak one', async () => {
  const bytes = run.key.toBytes();
  const key = await PaillierThresholdKey.fromBytes(bytes, WEAK);
  expect(key.setup).toEqual({
    ...run.setup,
    insecure: undefined,
    context: new TextEncoder().encode('poll'),
  });
  const cuts = [0, 14, 19, 27, bytes.length - 1].map((length) => bytes.slice(0, length));
  const changes = range(40).map((i) => flipped(bytes, Math.floor((i * bytes.length) / 40)));
  for (const bad of [...cuts, ...changes, flipped(bytes, 8), flipped(bytes, 18)])
    await expect(PaillierThresholdKey.fromBytes(bad, WEAK)).rejects.toHaveProperty(
      'name',
      'BlindsumError',
    );
  await fails(PaillierThresholdKey.fromBytes(bytes), 'INVALID_KEY');
  await fails(ThresholdKey.fromBytes(bytes), 'INVALID_KEY');
});

it('refuses bad arguments, and can be aborted', async () => {
  const { dealer, trustees, key, ciphertexts } = run;
  const setup = { ...run.setup, context: 'another' };
  await fails(dealer.deal({ ...setup, insecure: false }, TINY), 'INVALID_ARGUMENT');
  const lacking = await fails(dealer.deal({ ...setup, dealer: undefined }, TINY), 'INVALID_KEY');
  expect([lacking.path, lacking.index]).toEqual([['dealer'], undefined]);
  await fails(dealer.deal({ ...setup, threshold: 4 }, TINY), 'INVALID_ARGUMENT');
  await fails(dealer.deal(setup, { ...TINY, s: 16 }), 'LIMIT_EXCEEDED');
  await fails(dealer.deal(setup, { variant: 'subgroup' }), 'INVALID_ARGUMENT');
  await fails(dealer.deal(setup, { bits: 6144, signal: AbortSignal.timeout(20) }), 'ABORTED');
  const [trustee] = trustees;
  await fails(trustee.decryptionShare(key.publicKey, ciphertexts), 'INVALID_ARGUMENT');
  await fails(trustee.decryptionShare(key, []), 'INVALID_ARGUMENT');
  await fails(trustee.decryptionShare(key, new Array(4097).fill(ciphertexts[0])), 'LIMIT_EXCEEDED');
  await fails(
    trustee.decryptionShare(key, [ciphertexts[0], larger.ciphertexts[0]]),
    'KEY_MISMATCH',
    1,
  );
  await fails(larger.trustees[0].decryptionShare(key, ciphertexts), 'KEY_MISMATCH');
  const copy = await PaillierTrustee.open(run.stores[1]);
  const running = copy.decryptionShare(key, ciphertexts);
  copy.dispose();
  await fails(running, 'DISPOSED');
});

it('loads no code of Paillier with blindsum/threshold itself', () => {
  const loaded = new Set([join(ROOT, 'dist/threshold/index.js')]);
  for (const file of loaded)
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/from '(\.[^']+)'/g))
      loaded.add(join(dirname(file), path));
  const own = [...loaded].filter((file) => /paillier|bignum|residue/.test(file.slice(ROOT.length)));
  expect(own.map((file) => file.split(/[/\\]/).at(-1)).sort()).toEqual(['key.js', 'trustee.js']);
});

it('still reads a frozen key, its shares and the store of a trustee', async () => {
  const frozen = JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/v1/paillier-threshold.json')));
  const store = memoryStore();
  for (const [name, text] of Object.entries(frozen.store)) store.add(name, fromText(text));
  const trustee = await PaillierTrustee.open(store);
  const key = await PaillierThresholdKey.fromBytes(fromText(frozen.key), WEAK);
  expect(toText((await trustee.storedKey({ ...key.setup, ...WEAK })).toBytes())).toBe(frozen.key);
  const list = frozen.ciphertexts.map((text) => fromText(text));
  const shares = [fromText(frozen.share), await trustee.decryptionShare(key, list, { context })];
  expect(await key.combine(list, shares, { context })).toEqual([42n, -7n]);
});
