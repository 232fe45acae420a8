import { readFileSync } from 'node:fs';
import { fromText } from 'blindsum';
import { generateParameters } from 'blindsum/cl';
import { ClassGroup } from 'blindsum/classgroup';
import { encryptWithOpening, prove } from 'blindsum/proofs';
import {
  ClThresholdKey,
  ClTrustee,
  judgeClComplaint,
  memoryStore,
  ThresholdKey,
} from 'blindsum/threshold';
import { describe, expect, it } from 'vitest';
import { Activity } from '../../dist/runtime/activity.js';
import { readDeals } from '../../dist/threshold/ceremony.js';
import { sharing } from '../../dist/threshold/cl/deal.js';
import { makeComplaint } from '../../dist/threshold/complaint.js';
import { Q, TINY } from '../support/cl.js';
import {
  compose,
  easyGenerator,
  formOf,
  fromForms,
  identityOf,
  invert,
  reduce,
} from '../support/forms.js';
import { fails, flipped, range } from '../support/helpers.js';
import { joined } from '../support/oracle.js';
import { blames, bodyOf } from '../support/trustees.js';

// At this size a challenge has 32 bits.
const SMALL = { ...TINY, bits: 512, q: Q };

async function makeKey(threshold, count, options = {}) {
  const stores = range(count).map(() => memoryStore());
  const trustees = await Promise.all(stores.map((store) => ClTrustee.open(store)));
  const parameters = await generateParameters({ ...SMALL, ...options });
  const setup = {
    threshold,
    trustees: trustees.map((one) => one.identity),
    context: 'test',
    parameters,
  };
  const deals = await Promise.all(trustees.map((one) => one.deal(setup)));
  const confirmations = await Promise.all(trustees.map((one) => one.confirm(setup, deals)));
  const key = await trustees[0].finish(setup, deals.toReversed(), confirmations);
  return { stores, trustees, setup, deals, confirmations, key };
}

async function proved({ publicKey }, plaintexts) {
  const [ciphertexts, proofs] = [[], []];
  for (const m of plaintexts) {
    const { ciphertext, opening } = await encryptWithOpening(publicKey, m);
    ciphertexts.push(ciphertext);
    proofs.push(await prove({ type: 'plaintext', publicKey, ciphertext, context: null }, opening));
  }
  return { ciphertexts, proofs };
}

const { stores, trustees, setup, deals, confirmations, key } = await makeKey(3, 4);
const { parameters } = setup;
const plaintexts = [42n, key.publicKey.plaintextRange.min, 0n];
const { ciphertexts, proofs } = await proved(key, plaintexts);
const shares = await Promise.all(
  trustees.map((one) => one.decryptionShare(key, ciphertexts, { proofs })),
);

const group = await ClassGroup.create(parameters.discriminant);
const formBytes = group.compress(group.identity).length;
const FORMS_AT = 33 + 97;
const withPlan = (use) =>
  Activity.run({}, async (activity) => use(await sharing.readSetup(setup, activity), activity));
/** A message that the trustee signs, whatever its body. */
const forged = (trustee, type, body) =>
  withPlan(({ committee }, activity) => committee.write(trustee.secret(), type, body, activity));
const formAt = (body, at) => group.decompress(body.subarray(at, at + formBytes));
const timesAt = (body, at, factor) =>
  joined([
    body.subarray(0, at),
    group.compress(compose(formAt(body, at), factor)),
    body.subarray(at + formBytes),
  ]);
const FACTORS = [
  parameters.components().g,
  easyGenerator(parameters),
  reduce(formOf(parameters.discriminant, Q ** 3n, Q ** 3n)), // of order 2
];

describe('decrypting', () => {
  it('works for every quorum, in any order', async () => {
    for (const bits of range(16)) {
      const some = shares.filter((_, at) => (bits >> at) & 1);
      if (bits % 2) some.reverse();
      if (some.length < 3) await fails(key.combine(ciphertexts, some), 'WRONG_STATE');
      else expect(await key.combine(ciphertexts, some)).toEqual(plaintexts);
    }
    const firsts = deals.map((deal) => formAt(bodyOf(deal), FORMS_AT));
    expect(key.publicKey.components().h).toEqual(firsts.reduce(compose));
  });

  it.each([
    [1, 1, { k: 2 }],
    [2, 2, { compact: true }],
  ])('works with %i of %i, and %o', async (threshold, count, options) => {
    const { key, trustees } = await makeKey(threshold, count, options);
    const { ciphertexts, proofs } = await proved(key, [-9]);
    const some = await Promise.all(
      trustees.map((one) => one.decryptionShare(key, ciphertexts, { proofs })),
    );
    expect(await key.combine(ciphertexts, some)).toEqual([-9n]);
    expect(await key.combine(ciphertexts, some, { signed: false })).toEqual([
      key.publicKey.parameters.modulus - 9n,
    ]);
  });

  it('opens sums that the trustees work out themselves', async () => {
    const asked = { proofs, weights: [[-2, 0, 1]], context: 'totals' };
    const some = await Promise.all(
      trustees.slice(1).map((one) => one.decryptionShare(key, ciphertexts, asked)),
    );
    expect(await key.combine(ciphertexts, some, asked)).toEqual([-84n]);
    const total = await key.publicKey.dot(ciphertexts, asked.weights[0]);
    expect(await key.combine([total], some, { context: 'totals' })).toEqual([-84n]);
    await blames(key.combine([total], some), 2, false);
  });

  it('is refused for a ciphertext without its proof', async () => {
    const crafted = fromForms(
      key.publicKey,
      invert(FACTORS[1]),
      identityOf(parameters.discriminant),
    );
    await fails(trustees[0].decryptionShare(key, ciphertexts), 'INVALID_PROOF');
    await fails(
      trustees[0].decryptionShare(key, ciphertexts.with(1, crafted), { proofs }),
      'INVALID_PROOF',
      1,
    );
  });

  it('names a trustee whose share is wrong', async () => {
    const body = bodyOf(shares[1]);
    const bodies = [
      ...FACTORS.map((factor) => timesAt(body, 32 + formBytes, factor)),
      flipped(body, -1),
      body.subarray(0, 40),
      bodyOf(shares[2]),
    ];
    for (const bad of bodies) {
      const share = await forged(trustees[1], 'decryption share', bad);
      await blames(key.combine(ciphertexts, shares.with(1, share)), 2, true, 'INVALID_PROOF');
    }
  });
});

describe('making a key', () => {
  it('survives a restart, and travels as bytes', async () => {
    const [again, unfinished] = [await ClTrustee.open(stores[0]), await ClTrustee.open(stores[1])];
    expect(
      await unfinished.deal({ ...setup, parameters: parameters.toBytes(), insecure: true }),
    ).toEqual(deals[1]);
    const copies = [
      await again.storedKey(setup),
      await ClThresholdKey.fromBytes(key.toBytes(), { insecure: true }),
      await ClThresholdKey.create(key.setup, deals, confirmations),
    ];
    expect(copies.map((copy) => copy.toBytes())).toEqual(copies.map(() => key.toBytes()));
    expect([copies[1].threshold, copies[1].trusteeCount]).toEqual([3, 4]);
    await fails(ClThresholdKey.fromBytes(key.toBytes()), 'INVALID_KEY');
    await fails(
      ClThresholdKey.fromBytes(flipped(key.toBytes(), 8), { insecure: true }),
      'INVALID_KEY',
    );
    await fails(ThresholdKey.fromBytes(key.toBytes()), 'INVALID_KEY');
  });

  it('names a dealer who does not know its part, or copies another', async () => {
    const body = bodyOf(deals[2]);
    const bodies = [
      ...FACTORS.map((factor) => timesAt(body, FORMS_AT, factor)),
      flipped(body, 100),
      body.subarray(1),
      bodyOf(deals[0]),
    ];
    for (const bad of bodies)
      await blames(
        trustees[0].confirm(setup, deals.with(2, await forged(trustees[2], 'deal', bad))),
        3,
        true,
      );
  });

  it('shows everyone a wrong share, or a false complaint', async () => {
    const list = deals.with(1, await forged(trustees[1], 'deal', flipped(bodyOf(deals[1]), -1)));
    const { complaint } = await blames(trustees[3].confirm(setup, list), 2, true);
    expect(await judgeClComplaint(setup, list, complaint)).toBe(2);
    const slander = await withPlan(async (plan, activity) =>
      makeComplaint(
        plan.committee,
        trustees[3].secret(),
        (await readDeals(sharing, plan, deals, activity)).deals[1],
        activity,
      ),
    );
    expect(await judgeClComplaint(setup, deals, slander)).toBe(4);
  });

  it('needs the same parameters everywhere, with proofs', async () => {
    await blames(
      trustees[0].confirm({ ...setup, parameters: await generateParameters(SMALL) }, deals),
      1,
      false,
    );
    for (const options of [{ variant: 'hsm-2k' }, { variant: 'basic' }, { q: 3, k: 20 }])
      await fails(
        trustees[0].deal({
          ...setup,
          parameters: await generateParameters({ ...TINY, ...options }),
        }),
        'INVALID_ARGUMENT',
      );
    await fails(trustees[0].deal({ ...setup, parameters: undefined }), 'INVALID_ARGUMENT');
  });
});

it('opens the frozen key, and its shares', async () => {
  const frozen = JSON.parse(
    readFileSync(new URL('../fixtures/v1/cl-threshold.json', import.meta.url), 'utf8'),
  );
  const stored = await ClThresholdKey.fromBytes(fromText(frozen.key), { insecure: true });
  expect(await stored.combine([fromText(frozen.ciphertext)], frozen.shares.map(fromText))).toEqual([
    42n,
  ]);
  expect(stored.setup.parameters.toBytes()).toEqual(fromText(frozen.parameters));
});
