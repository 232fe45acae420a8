import { Auction, canWin, createTerms, sealBid, verifyAuction } from 'blindsum/auction';
import { closeBoard, fetchMembership, replaceCredential, send } from 'blindsum/board';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { readBid, sealOf, signedBid } from '../../dist/auction/bid.js';
import { toText } from '../../dist/core/text.js';
import { Activity } from '../../dist/runtime/activity.js';
import { briefly, openAuction } from '../support/auction.js';
import { credentials, textOf } from '../support/board.js';
import { fails, flipped, range } from '../support/helpers.js';

const ALONE = { seats: 1, threshold: 1 };
const [north, south, east] = await credentials(3);
const invited = (name, { publicCredential }) => ({ name, credential: publicCredential });

afterEach(() => vi.useRealTimers());

describe('terms', () => {
  const base = {
    title: 'A lot',
    rule: 'first-price',
    organiser: north.publicCredential,
    trustees: [south.publicCredential],
    threshold: 1,
  };

  it.each([
    [{ rule: 'dutch' }, 'INVALID_ARGUMENT', ['rule']],
    [{ units: 2 }, 'INVALID_ARGUMENT', ['units']],
    [{ bits: 41 }, 'LIMIT_EXCEEDED', ['bits']],
    [{ bits: 3, reserve: 8 }, 'OUT_OF_RANGE', ['reserve']],
    [{ reserve: -1 }, 'OUT_OF_RANGE', ['reserve']],
    [{ reserve: '12.50' }, 'INVALID_ARGUMENT', ['reserve']],
    [{ currency: 'EUR\n' }, 'INVALID_ARGUMENT', ['currency']],
    [{ publicKey: {} }, 'INVALID_ARGUMENT', ['publicKey']],
    [{ bidders: [] }, 'INVALID_ARGUMENT', ['bidders']],
    [
      { bidders: [invited('Ann', north), invited('ANN', south)] },
      'INVALID_ARGUMENT',
      ['bidders', 1, 'name'],
    ],
    [
      { bidders: [invited('Ann', north), invited('Bob', north)] },
      'INVALID_ARGUMENT',
      ['bidders', 1],
    ],
  ])('refuse %j', async (settings, code, path) => {
    expect((await fails(createTerms({ ...base, ...settings }), code)).path).toEqual(path);
  });

  it('say whether an amount can win', async () => {
    const [sale, tender, any] = await Promise.all(
      [{ reserve: 5 }, { reserve: 5, lowest: true }, {}].map((more) =>
        createTerms({ ...base, ...more }),
      ),
    );
    expect([4, 5, 6].map((amount) => canWin(sale, amount))).toEqual([false, true, true]);
    expect([4, 5, 6].map((amount) => canWin(tender, amount))).toEqual([true, true, false]);
    expect(canWin(any, 0)).toBe(true);
  });

  it('go through JSON with their key, and fail if a field is changed', async () => {
    const { auction } = await openAuction({ reserve: 2, currency: 'EUR' }, ALONE);
    const json = JSON.parse(JSON.stringify(auction));
    expect((await Auction.fromJSON(json)).id).toBe(auction.id);
    await fails(
      Auction.fromJSON({ ...json, terms: { ...json.terms, reserve: 2 } }),
      'INVALID_ARGUMENT',
    );
    await fails(
      Auction.fromJSON({ ...json, terms: { ...json.terms, version: 3 } }),
      'UNSUPPORTED_VERSION',
    );
    await expect(
      Auction.fromJSON({ ...json, terms: { ...json.terms, reserve: '3' } }),
    ).rejects.toThrow();
  });
});

describe('an open auction', async () => {
  const { auction, board } = await openAuction({}, ALONE);
  const { spec } = Auction.openingOf(auction).rules;
  const first = await sealBid(auction, north, 5, { name: 'North' });
  const receipt = await send(board, first.bytes);
  const bidder = { name: 'South', credential: toText(south.publicCredential) };
  const signed = async (sealed) =>
    Activity.run({}, async (activity) => {
      const seal = await sealed(activity);
      return (await signedBid(spec, south, { bidder, seal }, activity)).bytes;
    });

  it('gives the same signed receipt for the same bid', async () => {
    expect(receipt).toMatchObject({
      trackingCode: first.code,
      position: 0,
      signature: expect.any(String),
    });
    expect(await send(board, first.bytes)).toMatchObject({ position: 0, root: receipt.root });
  });

  it('takes one bid for each credential and each name', async () => {
    await fails(
      send(board, (await sealBid(auction, north, 6, { name: 'Other' })).bytes),
      'DUPLICATE_BID',
    );
    await fails(
      send(board, (await sealBid(auction, east, 6, { name: 'NORTH' })).bytes),
      'DUPLICATE_BID',
    );
  });

  it('refuses amounts and names that it cannot take', async () => {
    for (const amount of [-1, 8])
      await fails(sealBid(auction, east, amount, { name: 'E' }), 'OUT_OF_RANGE');
    for (const name of [undefined, '', ' E', '\u200b'])
      await fails(sealBid(auction, east, 1, { name }), 'INVALID_ARGUMENT');
  });

  it("refuses another's seal under a new signature, and plaintexts that are not bits", async () => {
    await fails(send(board, await signed(() => readBid(spec, first.bytes).seal)), 'INVALID_PROOF');
    for (const plaintexts of [
      [2n, 0n, 0n],
      [0n, 0n, -1n],
    ]) {
      const bid = await signed((activity) => sealOf(spec, bidder, plaintexts, activity));
      await fails(send(board, bid), 'INVALID_PROOF');
    }
  });

  it('refuses a bid with any byte changed, cut short, or for another auction', async () => {
    const { bytes } = await sealBid(auction, east, 1, { name: 'East' });
    const other = await sealBid((await openAuction({}, ALONE)).auction, east, 1, { name: 'East' });
    const places = [...range(200), ...range(20).map((i) => 200 + 45 * i), -1];
    for (const bad of [
      ...places.map((at) => flipped(bytes, at)),
      bytes.subarray(0, -1),
      other.bytes,
    ])
      await expect(board.submit(bad)).rejects.toMatchObject({ name: 'BlindsumError' });
    expect((await board.state()).count).toBe(1);
  });
});

it('takes only invited bidders, under their listed names, and can replace a lost credential', async () => {
  const bidders = [invited('North', north), invited('South', south)];
  const { auction, board, seller, finish } = await openAuction({ bidders }, ALONE);
  await fails(send(board, (await sealBid(auction, east, 7)).bytes), 'UNAUTHORIZED');
  await fails(sealBid(auction, north, 7, { name: 'South' }), 'INVALID_ARGUMENT');
  expect((await fetchMembership(board, north.publicCredential)).member.name).toBe('North');
  await replaceCredential(board, seller, {
    lost: south.publicCredential,
    credential: east.publicCredential,
  });
  await send(board, (await sealBid(auction, north, 3)).bytes);
  await send(board, (await sealBid(auction, east, 6)).bytes);
  const verified = await verifyAuction(await finish());
  expect(verified).toMatchObject({ winners: [{ name: 'South', place: 1 }], price: 3n });
  expect(verified.auction.terms.bidders.map(({ name }) => name)).toEqual(['North', 'South']);
});

describe('closing', () => {
  const inAnHour = () => new Date(Date.now() + 3_600_000);

  it('is for the seller alone, and not before the closing time unless the terms say so', async () => {
    const strict = await openAuction({ closesAt: inAnHour() }, ALONE);
    await fails(closeBoard(strict.board, strict.seller), 'WRONG_STATE');
    const lax = await openAuction({ closesAt: inAnHour(), mayCloseEarly: true }, ALONE);
    await fails(closeBoard(lax.board, north), 'UNAUTHORIZED');
    expect((await closeBoard(lax.board, lax.seller)).stage).toBe('closed');
    const warnings = [strict, lax].map(({ auction }) =>
      /may close/.test(auction.disclosures.join()),
    );
    expect(warnings).toEqual([false, true]);
  });

  it('comes by the clock, with no seller', async () => {
    const closesAt = inAnHour();
    const { board, bidAll, trustee } = await openAuction({ closesAt }, ALONE);
    await bidAll([4, 6]);
    vi.useFakeTimers({ toFake: ['Date'], now: closesAt, shouldAdvanceTime: true });
    await fails(bidAll([7]), 'WRONG_STATE');
    await trustee(1);
    expect(briefly(await verifyAuction(await textOf(board.record())))).toEqual({
      winners: [1],
      price: 4,
    });
  });
});
