import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fromText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { folderStore } from 'blindsum/node';
import { judgeComplaint, memoryStore, ThresholdKey, Trustee } from 'blindsum/threshold';
import { describe, expect, it } from 'vitest';
import { Activity } from '../../dist/runtime/activity.js';
import { readDeals } from '../../dist/threshold/ceremony.js';
import { Committee } from '../../dist/threshold/committee.js';
import { makeComplaint } from '../../dist/threshold/complaint.js';
import { sharing } from '../../dist/threshold/elgamal/deal.js';
import { storeOf } from '../support/fixtures.js';
import { fails, flipped, ROOT, range, scratchFolder } from '../support/helpers.js';
import { decode, encode, joined, Point, times } from '../support/oracle.js';
import { blames, bodyOf, makeKey } from '../support/trustees.js';

/** A message that the trustee signs, whatever its body. */
const forged = async (setup, trustee, type, body) => {
  const committee = await Committee.of(setup, 1);
  return Activity.run({}, (activity) => committee.write(trustee.secret(), type, body, activity));
};

const { trustees, setup, deals, confirmations, key } = await makeKey(3, 5);
const plaintexts = [42n, -7n, 0n];
const ciphertexts = plaintexts.map((m) => key.publicKey.encrypt(m));
const shares = await Promise.all(trustees.map((one) => one.decryptionShare(key, ciphertexts)));

describe('decrypting', () => {
  it('works for every quorum, in any order', async () => {
    for (const bits of range(32)) {
      const some = shares.filter((_, at) => (bits >> at) & 1);
      if (bits % 2) some.reverse();
      if (some.length < 3) await fails(key.combine(ciphertexts, some), 'WRONG_STATE');
      else expect(await key.combine(ciphertexts, some)).toEqual(plaintexts);
    }
  });

  it.each([
    [1, 1],
    [1, 2],
    [4, 4],
  ])('works with %i of %i', async (threshold, count) => {
    const { key, trustees } = await makeKey(threshold, count);
    const list = [key.publicKey.encrypt(9), await key.publicKey.sum([])];
    const some = await Promise.all(
      trustees.slice(-threshold).map((one) => one.decryptionShare(key, list)),
    );
    expect(await key.combine(list, some)).toEqual([9n, 0n]);
  });

  it('has the key and the points that noble works out from the deals', async () => {
    const parts = deals.map((deal) => decode(bodyOf(deal).subarray(33, 66)));
    expect(key.publicKey.components().point).toEqual(
      encode(parts.reduce((a, b) => a.add(b), Point.ZERO)),
    );
    expect(await key.unmask(ciphertexts, shares)).toEqual(plaintexts.map((m) => encode(times(m))));
  });

  it('goes through a table, within bounds', async () => {
    const table = await DlogTable.create({ bits: 34, maxBytes: 1e5 });
    const list = [key.publicKey.encrypt(2 ** 33)];
    const some = await Promise.all(
      trustees.map((one) => one.decryptionShare(key, list, { context: 'a' })),
    );
    expect(await key.combine(list, some, { table, min: 2 ** 33 - 9, context: 'a' })).toEqual([
      2n ** 33n,
    ]);
    await fails(key.combine(list, some, { min: 0, max: 99, context: 'a' }), 'OUT_OF_RANGE', 0);
    await blames(key.combine(list, some, { context: 'b' }), 1, false);
  });

  it('names whoever sent a repeated, altered, misplaced or wrong share', async () => {
    const withFourth = (share) =>
      key.combine(ciphertexts, [shares[0], share, shares[1], shares[2]]);
    await blames(withFourth(shares[1]), 2, false);
    await blames(withFourth(flipped(shares[3], 60)), 4, false);
    await blames(
      withFourth(await trustees[3].decryptionShare(key, ciphertexts.toReversed())),
      4,
      false,
    );
    await blames(withFourth(deals[3]), 4, false);
    const body = bodyOf(shares[3]);
    const moved = joined([
      body.subarray(0, 32),
      encode(decode(body.subarray(32, 65)).add(Point.BASE)),
      body.subarray(65),
    ]);
    for (const wrong of [moved, flipped(body, -1), body.subarray(0, -1), bodyOf(shares[4])])
      await blames(
        withFourth(await forged(setup, trustees[3], 'decryption share', wrong)),
        4,
        true,
        'INVALID_PROOF',
      );
  });

  it('refuses what is not of this key', async () => {
    const other = await makeKey(1, 1);
    await fails(other.trustees[0].decryptionShare(key, ciphertexts), 'KEY_MISMATCH');
    await fails(
      trustees[0].decryptionShare(key, [(await generateKeys()).publicKey.encrypt(1)]),
      'KEY_MISMATCH',
      0,
    );
    await fails(trustees[0].decryptionShare(key.publicKey, ciphertexts), 'INVALID_ARGUMENT');
    await fails(trustees[0].decryptionShare(key, []), 'INVALID_ARGUMENT');
    for (const rubbish of [new Uint8Array(3), shares[0].subarray(0, 40), 'share', ciphertexts[0]])
      await fails(key.combine(ciphertexts, [...shares, rubbish]), 'INVALID_MESSAGE');
  });
});

describe('making a key', () => {
  const withDeal = (deal) => deals.with(1, deal);
  const fresh = { ...setup, context: 'another occasion' };

  it('names a dealer whose proof of possession fails', async () => {
    const body = bodyOf(deals[1]);
    const others = deals
      .filter((_, at) => at !== 1)
      .map((deal) => decode(bodyOf(deal).subarray(33, 66)));
    const rogue = encode(others.reduce((point, part) => point.subtract(part), times(12_345)));
    for (const wrong of [
      joined([body.subarray(0, 33), rogue, body.subarray(66)]),
      bodyOf(deals[0]),
      flipped(body, 70),
      body.subarray(0, -1),
      new Uint8Array(),
    ]) {
      const deal = await forged(setup, trustees[1], 'deal', wrong);
      await blames(trustees[0].confirm(setup, withDeal(deal)), 2, true);
      await blames(ThresholdKey.create(setup, withDeal(deal), confirmations), 2, true);
    }
  });

  it('names a dealer whose share is wrong, and lets anyone judge the complaint', async () => {
    const cheating = withDeal(
      await forged(setup, trustees[1], 'deal', flipped(bodyOf(deals[1]), -1)),
    );
    const { complaint } = await blames(trustees[4].confirm(setup, cheating), 2, true);
    expect(await judgeComplaint(setup, cheating, complaint)).toBe(2);
    await blames(judgeComplaint(setup, deals, complaint), 5, false);

    const copies = cheating.map((deal) => deal.slice());
    const verdict = judgeComplaint(setup, copies, complaint);
    for (const bytes of [...copies, complaint]) bytes.fill(0);
    expect(await verdict).toBe(2);
  });

  it('names a trustee who complains without cause', async () => {
    const committee = await Committee.of(setup, 1);
    const honest = await Activity.run({}, async (activity) =>
      makeComplaint(
        committee,
        trustees[4].secret(),
        (await readDeals(sharing, { committee }, deals, activity)).deals[1],
        activity,
      ),
    );
    expect(await judgeComplaint(setup, deals, honest)).toBe(5);
    const body = bodyOf(honest);
    const lying = joined([body.subarray(0, 32), encode(Point.BASE), body.subarray(65)]);
    expect(
      await judgeComplaint(setup, deals, await forged(setup, trustees[4], 'complaint', lying)),
    ).toBe(5);
  });

  it('notices a dealer who tells two trustees different things', async () => {
    const store = memoryStore();
    store.add('identity', await trustees[1].store.get('identity'));
    const twin = await Trustee.open(store);
    const first = await Promise.all(trustees.map((one) => one.deal(fresh)));
    const second = first.with(1, await twin.deal(fresh));
    const split = await Promise.all(
      trustees.map((one, at) => one.confirm(fresh, at === 3 ? second : first)),
    );
    await blames(trustees[0].finish(fresh, first, split), 4, false);
    await blames(ThresholdKey.create(fresh, [...first, ...second], split), 2, true);
    await fails(trustees[3].confirm(fresh, first), 'WRONG_STATE');
    expect(await trustees[0].storedKey(fresh)).toBeUndefined();
  });

  it('names a dealer who signs one deal twice, which splits the transcript too', async () => {
    const resigned = await forged(setup, trustees[2], 'deal', bodyOf(deals[2]));
    await blames(ThresholdKey.create(setup, [...deals, resigned], confirmations), 3, true);
  });

  it("does not blame a trustee for a relay's faults", async () => {
    await blames(trustees[0].confirm(setup, withDeal(flipped(deals[1], 99))), 2, false);
    await blames(trustees[0].confirm(setup, withDeal(await trustees[1].deal(fresh))), 2, false);
    await blames(trustees[0].confirm(setup, deals.toSpliced(2, 1)), 3, false, 'WRONG_STATE');
    await blames(
      ThresholdKey.create(setup, deals, confirmations.slice(0, 4)),
      5,
      false,
      'WRONG_STATE',
    );
  });

  it('shows a relay no share', () => {
    // In the clear, the share of trustee 1 would be the logarithm of the sum of the commitments.
    const body = bodyOf(deals[0]);
    const sum = [1, 2, 3].reduce(
      (total, k) => total.add(decode(body.subarray(33 * k, 33 * k + 33))),
      Point.ZERO,
    );
    const sealed = BigInt(`0x${Buffer.from(body.subarray(-5 * 32, -4 * 32)).toString('hex')}`);
    expect(times(sealed).equals(sum)).toBe(false);
  });

  it.each([
    [{ threshold: 0 }, 'INVALID_ARGUMENT'],
    [{ threshold: 6 }, 'INVALID_ARGUMENT'],
    [{ context: undefined }, 'INVALID_ARGUMENT'],
    [{ trustees: setup.trustees.slice(1) }, 'KEY_MISMATCH'],
    [{ trustees: range(101).fill(setup.trustees[0]) }, 'LIMIT_EXCEEDED'],
    [{ trustees: setup.trustees.with(2, setup.trustees[0]) }, 'INVALID_ARGUMENT', 2],
    [{ trustees: setup.trustees.with(2, flipped(setup.trustees[2], -1)) }, 'INVALID_KEY', 2],
    [{ trustees: setup.trustees.with(2, key.publicKey.toBytes()) }, 'INVALID_KEY', 2],
  ])('refuses bad setup %#', (change, code, index?) =>
    fails(trustees[0].deal({ ...setup, ...change }), code, index),
  );

  it('goes through bytes, of which every part matters', async () => {
    const bytes = key.toBytes();
    const again = await ThresholdKey.fromBytes(bytes);
    expect([again.setup, await again.combine(ciphertexts, shares)]).toEqual([
      key.setup,
      plaintexts,
    ]);
    for (const wrong of [
      ...range(40).map((i) => flipped(bytes, i * i * 2)),
      bytes.subarray(0, -1),
      bytes.subarray(0, 14),
    ])
      await expect(ThresholdKey.fromBytes(wrong)).rejects.toMatchObject({ name: 'BlindsumError' });
  });
});

describe("a trustee's state", () => {
  const folder = scratchFolder();

  it('survives a restart before every step', async () => {
    const each = (step) =>
      Promise.all(
        ['a', 'b'].map(async (name) => {
          const trustee = await Trustee.open(folderStore(join(folder, name)));
          return Promise.resolve(step(trustee)).finally(() => trustee.dispose());
        }),
      );
    const setup = { threshold: 2, trustees: await each((one) => one.identity), context: 'x' };
    const deals = await each((one) => one.deal(setup));
    expect(await each((one) => one.deal(setup))).toEqual(deals);
    const confirmations = await each((one) => one.confirm(setup, deals));
    expect(await each((one) => one.confirm(setup, deals))).toEqual(confirmations);
    const [key] = await each((one) => one.finish(setup, deals, confirmations));
    const list = [key.publicKey.encrypt(5)];
    const shares = await each(async (one) => one.decryptionShare(await one.storedKey(setup), list));
    expect(await key.combine(list, shares)).toEqual([5n]);
    const modes = ['.', ...readdirSync(join(folder, 'a'))].map(
      (name) => statSync(join(folder, 'a', name)).mode & 0o77,
    );
    expect(modes).toEqual([0, 0, 0, 0, 0]);
  });

  it('opens as it was frozen', async () => {
    const frozen = JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/v1/threshold.json'), 'utf8'));
    const { setup, store, deals, complaint, ciphertext, share } = frozen;
    const unfinished = Object.entries(store).filter(([name]) => !name.startsWith('key-'));
    const restarted = await Trustee.open(storeOf(Object.fromEntries(unfinished)));
    expect(await restarted.deal(setup)).toEqual(fromText(deals[0]));
    const trustee = await Trustee.open(storeOf(store));
    expect(await trustee.deal(setup)).not.toEqual(fromText(deals[0]));
    const key = await trustee.storedKey(setup);
    const list = [fromText(ciphertext)];
    expect(
      await key.combine(list, [fromText(share), await trustee.decryptionShare(key, list)]),
    ).toEqual([42n]);
    expect(await judgeComplaint(setup, deals.map(fromText), fromText(complaint))).toBe(3);
  });

  it('is one, however many open it at once', async () => {
    const twins = await Promise.all(
      range(6).map(() => Trustee.open(folderStore(join(folder, 'c')))),
    );
    const setup = { threshold: 1, trustees: [twins[0].identity], context: 'x' };
    const deals = await Promise.all(twins.map((one) => one.deal(setup)));
    expect(deals).toEqual(range(6).fill(deals[0]));
  });

  it('is refused when damaged, lost or of another group, and after dispose', async () => {
    const identity = await trustees[0].store.get('identity');
    await fails(Trustee.open({ get: () => flipped(identity, -1), add() {} }), 'INVALID_KEY');
    await fails(Trustee.open({ get() {}, add() {} }), 'UNAVAILABLE');
    await fails(Trustee.open('folder'), 'INVALID_ARGUMENT');
    await fails(Trustee.open(trustees[0].store, { group: 'modp' }), 'INVALID_ARGUMENT');
    const trustee = await Trustee.open(trustees[0].store);
    const running = trustee.decryptionShare(key, ciphertexts);
    trustee.dispose();
    await fails(running, 'DISPOSED');
    await fails(trustee.deal(setup), 'DISPOSED');
  });
});
