import { readFileSync } from 'node:fs';
import { fromText, importSecretKey } from 'blindsum';
import { Credential, memoryStore, StoredAuction, sealBid, verifyAuction } from 'blindsum/auction';
import { closeBoard, send } from 'blindsum/board';
import { generateKeys } from 'blindsum/elgamal';
import { describe, expect, it } from 'vitest';
import { openBoard } from '../support/auction.js';
import { storeOf } from '../support/fixtures.js';
import { fails, flipped } from '../support/helpers.js';

const frozen = JSON.parse(
  readFileSync(new URL('../fixtures/v1/auction.json', import.meta.url), 'utf8'),
);
const entries = frozen.log.map(fromText);
const logOf = (kept) => ({ read: () => kept, append() {} });
const stored = await StoredAuction.import(frozen.auction);
const secretKey = await importSecretKey(frozen.secretKey);
const namesOf = ({ winners, price }) => [winners.map(({ name }) => name), price];
const OUTCOME = [['North', 'Süd'], 201n];

describe('an auction that version 1 stored', () => {
  it('opens with its terms, its bids and its outcome', async () => {
    expect(stored).toMatchObject({
      id: frozen.id,
      terms: { title: 'Two brass telescopes', units: 2 },
    });
    const box = await stored.readBox(logOf(entries));
    expect(box).toMatchObject({ state: 'closed', listId: frozen.listId });
    expect(box.bids.map(({ code }) => code)).toEqual(frozen.codes);
    expect(namesOf(await stored.readOutcome(logOf(entries), storeOf(frozen.store)))).toEqual(
      OUTCOME,
    );
    expect(await stored.readOutcome(logOf(entries), memoryStore())).toBe(undefined);
  });

  it('reads a box that is open, or that wrote a bid twice', async () => {
    const box = await stored.readBox(logOf([entries[0], ...entries.slice(0, 3)]));
    expect(box).toMatchObject({ state: 'open', listId: frozen.listId });
  });

  it('refuses what is damaged', async () => {
    await fails(StoredAuction.import(flipped(fromText(frozen.auction), -1)), 'INVALID_ARGUMENT');
    for (const log of [
      entries.slice(1),
      entries.with(1, flipped(entries[1], -1)),
      entries.with(1, flipped(entries[1], 180)),
    ])
      await fails(stored.readBox(logOf(log)), 'INVALID_RECORD');
    await fails(
      stored.readOutcome(logOf(entries.slice(0, 2)), storeOf(frozen.store)),
      'KEY_MISMATCH',
    );
  });

  it('is finished by 2 of 4 trustees once its key is dealt to them', async () => {
    const { board, auction, seller, finish } = await openBoard((parties) =>
      stored.resume(logOf(entries.slice(0, 3)), parties),
    );
    const bids = (await stored.readBox(logOf(entries))).entries;
    // Ties go by the stored order, in whichever order the bids come.
    for (const bid of bids.toReversed()) await send(board, bid);
    await fails(closeBoard(board, seller), 'WRONG_STATE');
    await fails(sealBid(auction, await Credential.generate(), 1, { name: 'Late' }), 'WRONG_STATE');
    const options = { store: memoryStore(), auctionId: auction.id, listId: frozen.listId };
    await send(board, await stored.dealKey(auction, secretKey, options));
    const outcome = await verifyAuction(await finish([2, 3, 4]));
    expect(namesOf(outcome)).toEqual(OUTCOME);
    expect(outcome.bids.map(({ code }) => code)).toEqual(frozen.codes);
  });

  it('has its key dealt for one list only, and not once it is settled', async () => {
    const resumed = (count) =>
      openBoard((parties) => stored.resume(logOf(entries.slice(0, count)), parties), {
        seats: 1,
        threshold: 1,
      });
    const [whole, short, store] = [await resumed(3), await resumed(2), memoryStore()];
    const deal = ({ auction }, options = {}, key = secretKey) =>
      stored.dealKey(auction, key, { store, auctionId: auction.id, ...options });
    await fails(deal(whole, { auctionId: short.auction.id }), 'KEY_MISMATCH');
    await fails(deal(whole, { store: storeOf(frozen.store) }), 'WRONG_STATE');
    await fails(deal(short, { listId: frozen.listId }), 'KEY_MISMATCH');
    await fails(deal(whole, {}, (await generateKeys()).secretKey), 'KEY_MISMATCH');
    const dealt = await deal(whole);
    await fails(deal(short), 'WRONG_STATE');
    await fails(send(short.board, entries[2]), 'INVALID_MESSAGE');
    await fails(send(whole.board, flipped(dealt, -100)), 'INVALID_MESSAGE');
  });
});
