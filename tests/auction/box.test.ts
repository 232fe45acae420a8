import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, inspect, toText } from 'blindsum';
import {
  Auction,
  BidBox,
  memoryLog,
  memoryStore,
  sealBid,
  settleAsKeyHolder,
} from 'blindsum/auction';
import { generateKeys, importSecretKey } from 'blindsum/elgamal';
import { fileLog } from 'blindsum/node';
import { memoryChannels } from 'blindsum/protocols';
import { describe, expect, it, vi } from 'vitest';
import { readBid, sealOf, signedBid } from '../../dist/auction/bid.js';
import { Activity } from '../../dist/runtime/activity.js';
import {
  auctionOf,
  bidOf,
  briefly,
  closedBox,
  credentialOf,
  publicKey,
  secretKey,
  settling,
} from '../support/auction.js';
import { fails, flipped, ROOT, range, scratchFolder } from '../support/helpers.js';

const [north, south, stranger] = await Promise.all(range(3).map(credentialOf));
const listed = [north, south].map(({ publicCredential }, at) => ({
  name: ['North', 'Süd'][at],
  credential: publicCredential,
}));
const logOf = (entries) => ({ append: (more) => void entries.push(...more), read: () => entries });

describe('an auction', () => {
  it('goes through bytes and text, and no byte of it can change', async () => {
    const auction = await auctionOf({ lowest: true, reserve: 0, decimals: 2, bidders: listed });
    const bytes = auction.toBytes();
    for (const source of [bytes, `${toText(bytes)}\n`]) {
      const { id, terms } = await Auction.import(source);
      expect([id, terms]).toEqual([auction.id, auction.terms]);
    }
    const reused = bytes.slice();
    const importing = Auction.import(reused);
    reused.fill(0);
    expect((await importing).id).toBe(auction.id);
    expect(inspect(bytes)).toMatchObject({ kind: 'auction', fingerprint: auction.id.slice(0, 16) });
    for (const place of range(bytes.length).filter((at) => at !== 2)) {
      await fails(Auction.import(flipped(bytes, place)), 'INVALID_ARGUMENT');
      await fails(Auction.import(bytes.subarray(0, place)), 'INVALID_ARGUMENT');
    }
    await fails(Auction.import(flipped(bytes, 2, 3)), 'UNSUPPORTED_VERSION');
    expect((await auctionOf()).id).not.toBe((await auctionOf()).id);
  });

  it.each([
    [{ rule: 'dutch' }, 'INVALID_ARGUMENT'],
    [{ units: 2 }, 'INVALID_ARGUMENT'],
    [{ rule: 'uniform-price', units: 0 }, 'INVALID_ARGUMENT'],
    [{ bits: 41 }, 'LIMIT_EXCEEDED'],
    [{ reserve: -1 }, 'OUT_OF_RANGE'],
    [{ reserve: 16, bits: 4 }, 'OUT_OF_RANGE'],
    [{ reserve: 2.5 }, 'INVALID_ARGUMENT'],
    [{ lowest: 'yes' }, 'INVALID_ARGUMENT'],
    [{ title: ' ' }, 'INVALID_ARGUMENT'],
    [{ reserv: 1 }, 'INVALID_ARGUMENT'],
    [{ publicKey: secretKey }, 'INVALID_ARGUMENT'],
    [{ bidders: [] }, 'INVALID_ARGUMENT'],
    [{ bidders: [listed[0], { ...listed[1], name: 'NORTH' }] }, 'INVALID_ARGUMENT', 1],
    [{ bidders: [listed[0], { ...listed[0], name: 'East' }] }, 'INVALID_ARGUMENT', 1],
    [{ bidders: [{ name: 'North', credential: north.toBytes() }] }, 'INVALID_KEY', 0],
  ])('refuses bad terms %#', (terms, code, index?) => fails(auctionOf(terms), code, index));

  it.each([
    [{ units: 2 }, ['units']],
    [{ reserve: -1 }, ['reserve']],
    [{ bidders: [listed[0], { ...listed[1], name: ' East' }] }, ['bidders', 1, 'name']],
    [{ bidders: [{ name: 'North', credential: north.toBytes() }] }, ['bidders', 0, 'credential']],
  ])('gives the path of bad term %#', (terms, path) =>
    expect(auctionOf(terms)).rejects.toMatchObject({ path }),
  );
});

describe('a bid', () => {
  it.each([0, 201, 2 ** 40 - 1])('of %d holds its 40 bits', async (amount) => {
    const auction = await auctionOf();
    const { seal } = readBid(Auction.specOf(auction), await bidOf(auction, 0, amount));
    const bits = range(40).map((at) => publicKey.fromRaw(seal.subarray(66 * at, 66 * at + 66)));
    const digits = bits.map((bit) => Number(!secretKey.isZero(bit)));
    expect(digits.reverse().join('')).toBe(amount.toString(2).padStart(40, '0'));
  });

  it('is refused at once for a bad amount or name', async () => {
    const auction = await auctionOf();
    for (const amount of [-1, 2 ** 40]) await fails(bidOf(auction, 0, amount), 'OUT_OF_RANGE');
    for (const amount of [1.5, '12']) await fails(bidOf(auction, 0, amount), 'INVALID_ARGUMENT');
    for (const name of [undefined, '', ' a', 'a\nb', 'a\u2028b', 'a\u202eb', '\ud800', '\u3164'])
      await fails(sealBid(auction, north, 1, { name }), 'INVALID_ARGUMENT');
    await fails(sealBid(auction, north, 1, { name: 'é'.repeat(128) }), 'LIMIT_EXCEEDED');
  });

  it('cannot be negative, too large, or made from another', async () => {
    const [auction, twin] = [await auctionOf({ bits: 2 }), await auctionOf({ bits: 2 })];
    const spec = Auction.specOf(auction);
    const box = await BidBox.open(auction, memoryLog());
    const honest = await bidOf(auction, 0, 2);
    const { seal } = readBid(spec, honest);
    const bidder = { name: 'b1', credential: toText(south.publicCredential) };
    const forged = await Activity.run({}, async (activity) => {
      const own = await sealOf(spec, bidder, [1n, 0n], activity);
      const seals = [
        await sealOf(spec, bidder, [-1n, 0n], activity),
        await sealOf(spec, bidder, [0n, 2n], activity),
        seal,
        Buffer.concat([own.subarray(0, 66), seal.subarray(66, 132), own.subarray(132)]),
        Buffer.concat([own.subarray(66, 132), own.subarray(0, 66), own.subarray(132)]),
        await sealOf(spec, { ...bidder, name: 'b2' }, [1n, 0n], activity),
        await sealOf(Auction.specOf(twin), bidder, [1n, 0n], activity),
        own,
      ];
      return Promise.all(seals.map((each) => signedBid(spec, south, bidder, each, activity)));
    });
    // They share one batch, and harm neither good bid.
    const answers = await Promise.all(
      [honest, ...forged.map(({ bytes }) => bytes)].map((bid) => box.submit(bid).catch((e) => e)),
    );
    expect(answers.map(({ name, code }) => (name === 'BlindsumError' ? code : name))).toEqual([
      'b0',
      ...new Array(7).fill('INVALID_PROOF'),
      'b1',
    ]);
    await fails(box.submit(await bidOf(twin, 2, 1)), 'INVALID_MESSAGE');
  });

  it('cannot spoil the settlement by having no randomness', async () => {
    const auction = await auctionOf({ bits: 2 });
    const { algebra } = Auction.specOf(auction);
    const box = await BidBox.open(auction, memoryLog());
    for (const [place, amount] of [0, 2, 2].entries()) {
      const zeros = algebra.scalars.random(2).map((scalar) => scalar.fill(0));
      const spy = vi.spyOn(algebra.scalars, 'random').mockReturnValueOnce(zeros);
      const bid = await bidOf(auction, place, amount).finally(() => spy.mockRestore());
      expect(readBid(Auction.specOf(auction), bid).seal.subarray(0, 66)).toEqual(
        new Uint8Array(66),
      );
      await box.submit(bid);
    }
    await box.close();
    const [outcome] = await Promise.all(settling(box));
    expect(briefly(outcome)).toEqual({ winners: [1], price: 2 });
  });

  it('is refused if any byte is changed, or it is cut', async () => {
    const auction = await auctionOf({ bits: 1 });
    const box = await BidBox.open(auction, memoryLog());
    const bid = await bidOf(auction, 0, 1);
    const places = range(bid.length).filter((at) => at !== 2);
    const broken = places.flatMap((at) => [flipped(bid, at), bid.subarray(0, at)]);
    await Promise.all(
      [...broken, 'text'].map((each) => fails(box.submit(each), 'INVALID_MESSAGE')),
    );
    expect(await box.submit(bid)).toMatchObject({ place: 0 });
  });
});

describe('the box', () => {
  it('takes one bid from each bidder, and the same one any number of times', async () => {
    const auction = await auctionOf({ bits: 4 });
    const entries = [];
    const box = await BidBox.open(auction, logOf(entries));
    const { bytes, code } = await sealBid(auction, north, 5, { name: 'North' });
    const entry = { place: 0, name: 'North', credential: toText(north.publicCredential), code };
    const second = await sealBid(auction, north, 6, { name: 'East' });
    const racing = [bytes, bytes, second.bytes].map((bid) => box.submit(bid));
    await fails(racing[2], 'DUPLICATE_BID');
    expect(await Promise.all(racing.slice(0, 2))).toEqual([entry, entry]);
    for (const name of ['no\u200brth', 'North \u200b', 'North\ufe0f', '\u3164North', 'Ｎorth']) {
      const lookalike = await sealBid(auction, south, 6, { name });
      await fails(box.submit(lookalike.bytes), 'DUPLICATE_BID');
    }

    const late = await bidOf(auction, 1, 6);
    const closing = box.close();
    await fails(box.submit(late), 'WRONG_STATE');
    expect([await box.close(), await box.submit(bytes)]).toEqual([await closing, entry]);
    expect([box.list(), box.state, entries.length]).toEqual([[entry], 'closed', 2]);
  });

  it('takes only listed bidders, under their own names', async () => {
    const auction = await auctionOf({ bits: 4, bidders: listed });
    const box = await BidBox.open(auction, memoryLog());
    await fails(sealBid(auction, stranger, 1), 'UNAUTHORIZED');
    await fails(sealBid(auction, south, 1, { name: 'North' }), 'UNAUTHORIZED');
    const open = { ...Auction.specOf(auction), roll: undefined };
    for (const credential of [stranger, south]) {
      const bidder = { name: 'North', credential: toText(credential.publicCredential) };
      const { bytes } = await Activity.run({}, async (activity) => {
        const seal = await sealOf(open, bidder, [0n, 0n, 0n, 0n], activity);
        return signedBid(open, credential, bidder, seal, activity);
      });
      await fails(box.submit(bytes), 'UNAUTHORIZED');
    }
    expect(await box.submit((await sealBid(auction, south, 1)).bytes)).toMatchObject({
      name: 'Süd',
    });
  });

  const folder = scratchFolder();
  it('carries on from a file', async () => {
    const auction = await auctionOf({ bits: 4 });
    const reopened = async (work) => {
      const log = fileLog(join(folder, 'bids.log'));
      return work(await BidBox.open(auction, log)).finally(() => log.close());
    };
    for (const [place, amount] of [3, 9, 7].entries())
      await reopened(async (box) => box.submit(await bidOf(auction, place, amount)));
    await reopened(async (box) => fails(box.submit(await bidOf(auction, 1, 2)), 'DUPLICATE_BID'));
    const listId = await reopened((box) => box.close());
    const [outcome] = await reopened((box) => Promise.all(settling(box, { listId })));
    expect([briefly(outcome), outcome.listId]).toEqual([{ winners: [1], price: 7 }, listId]);
  });

  it.each([0, 1])('acknowledges nothing when a write fails after %d entries', async (kept) => {
    const auction = await auctionOf({ bits: 4 });
    const entries = [];
    let isFull = true;
    const append = (more) => {
      entries.push(...more.slice(0, isFull ? kept : undefined));
      if (isFull) throw new Error('The disk is full');
    };
    const box = await BidBox.open(auction, { append, read: () => entries });
    const bids = await Promise.all([3, 9].map((amount, place) => bidOf(auction, place, amount)));
    await Promise.all(bids.map((bid) => fails(box.submit(bid), 'UNAVAILABLE')));
    expect(box.list()).toEqual([]);
    isFull = false;
    await Promise.all(bids.map((bid) => box.submit(bid)));
    expect([box.list().map(({ name }) => name), entries]).toEqual([['b0', 'b1'], bids]);
  });

  it('refuses a log that is damaged, short, reordered or of another auction', async () => {
    const entries = [];
    const { auction } = await closedBox({ bits: 2 }, [1, 2], logOf(entries));
    const [first, second, mark] = entries;
    for (const bad of [
      [flipped(first, -1)],
      [flipped(first, 150)],
      [first, mark],
      [second, first, mark],
    ])
      await fails(BidBox.open(auction, logOf(bad)), 'INVALID_RECORD');
    await fails(BidBox.open(await auctionOf({ bits: 2 }), logOf(entries)), 'INVALID_RECORD');
  });
});

it('settles the frozen auction of version 1, and answers from its frozen store', async () => {
  const frozen = JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/v1/auction.json'), 'utf8'));
  const auction = await Auction.import(frozen.auction);
  expect([auction.id, toText(auction.toBytes())]).toEqual([frozen.id, frozen.auction]);
  expect(auction.terms).toMatchObject({
    rule: 'uniform-price',
    units: 2,
    reserve: 150n,
    decimals: 2,
  });
  const log = frozen.log.map(fromText);
  const entries = [];
  const box = await BidBox.open(auction, logOf(entries));
  for (const bid of log.slice(0, -1)) await box.submit(bid);
  expect([await box.close(), entries]).toEqual([frozen.listId, log]);

  const key = await importSecretKey(frozen.secretKey);
  const [fresh, old] = [memoryStore(), memoryStore()];
  for (const [name, entry] of Object.entries(frozen.store)) old.add(name, fromText(entry));
  for (const store of [fresh, old]) {
    const [left, right] = memoryChannels();
    const [{ winners, price, bids }] = await Promise.all([
      (await BidBox.open(auction, logOf(log))).settle(left),
      settleAsKeyHolder(right, auction, key, { store }),
    ]);
    expect([winners.map(({ name }) => name), price]).toEqual([['North', 'Süd'], 201n]);
    expect(bids.map(({ code }) => code)).toEqual(frozen.codes);
  }
  for (const [name, entry] of Object.entries(frozen.store))
    expect(toText(fresh.get(name))).toBe(entry);
});

it('needs a key on the curve', async () => {
  await fails(
    auctionOf(await generateKeys({ group: 'ffdhe2048' }).then(({ publicKey }) => ({ publicKey }))),
    'INVALID_KEY',
  );
});
