import { BidBox, memoryLog, memoryStore, settleAsKeyHolder } from 'blindsum/auction';
import { generateKeys, importSecretKey } from 'blindsum/elgamal';
import { memoryChannels } from 'blindsum/protocols';
import { describe, expect, it } from 'vitest';
import { decodeMessage, encodeMessage } from '../../dist/two-party/message.js';
import { auctionOf, briefly, closedBox, secretKey, settling, tapped } from '../support/auction.js';
import { fails, flipped } from '../support/helpers.js';

const log = memoryLog();
const box = await closedBox({ rule: 'first-price', bits: 2 }, [1, 3, 2], log);
const RIGHT = { winners: [1], price: 3 };
const ROUNDS = 4;

const bothFail = (parties, code) => Promise.all(parties.map((party) => fails(party, code)));
async function settlesAgain(store) {
  const outcomes = await Promise.all(settling(box, { store }));
  expect(outcomes.map(briefly)).toEqual([RIGHT, RIGHT]);
}

const earlier = { evaluator: [], 'key holder': [] };
await Promise.all(
  settling(
    box,
    {},
    {},
    tapped((message, { from }) => void earlier[from].push(message)),
  ),
);

const edited = (message, edit) => {
  const decoded = decodeMessage(message);
  return [encodeMessage({ ...decoded, ...edit(decoded) })];
};

const FAULTS = {
  'is garbage': ['INVALID_MESSAGE', () => [Uint8Array.of(1, 2, 3)]],
  'is cut': ['INVALID_MESSAGE', (message) => [message.subarray(0, -5)]],
  'has one bit changed': ['INVALID_MESSAGE', (message) => [flipped(message, -37)]],
  'lacks a field': [
    'INVALID_MESSAGE',
    (m) => edited(m, ({ fields }) => ({ fields: fields.slice(1) })),
  ],
  'is out of order': [
    'INVALID_MESSAGE',
    (m) => edited(m, ({ number }) => ({ number: number + 1 })),
  ],
  'is from an earlier attempt': [
    'INVALID_MESSAGE',
    (_, { from, number }) => [earlier[from][number]],
  ],
  'is repeated': ['INVALID_MESSAGE', (message) => [message, message]],
  'never comes': ['UNAVAILABLE', () => []],
  'meets a dropped connection': ['UNAVAILABLE', (_, { channel }) => channel.close() ?? []],
};

describe.each(['evaluator', 'key holder'])('a message of the %s', (sender) => {
  it.each(Object.keys(FAULTS))('that %s ends the run, and the next one succeeds', async (name) => {
    const [code, alter] = FAULTS[name];
    expect(earlier[sender].length).toBe(ROUNDS);
    // Nobody reads past the last message, so a repeat of it is harmless.
    for (let turn = 0; turn < ROUNDS - Number(name === 'is repeated'); turn++) {
      const store = memoryStore();
      const channels = tapped((message, tap) =>
        tap.from === sender && tap.number === turn ? alter(message, tap) : undefined,
      );
      const timeout = name === 'never comes' ? 200 : undefined;
      const ends = await Promise.all(
        settling(box, { store, timeout }, { timeout }, channels).map((party) =>
          party.then(briefly, (error) => error.code),
        ),
      );
      expect(ends[0], `message ${turn}`).toBe(code);
      // The key holder may have had its last word by then.
      expect([code, RIGHT]).toContainEqual(ends[1]);
      await settlesAgain(store);
    }
  });
});

describe('the two parties', () => {
  it('stop at an abort', async () => {
    for (const side of [0, 1]) {
      const [store, stop] = [memoryStore(), new AbortController()];
      const options = [{}, {}].with(side, { signal: stop.signal });
      const channels = tapped((_, { number }) => void (number === 1 && stop.abort()));
      const parties = settling(box, { store, ...options[1] }, options[0], channels);
      await Promise.all(
        parties.map((party, at) => fails(party, at === side ? 'ABORTED' : 'UNAVAILABLE')),
      );
      await settlesAgain(store);
    }
  });

  it('must hold the same terms, and the right key', async () => {
    const disposed = await importSecretKey(secretKey.toBytes());
    disposed.dispose();
    const store = memoryStore();
    for (const [auction, key, code] of [
      [await auctionOf({ rule: 'second-price', bits: 2 }), secretKey, 'KEY_MISMATCH'],
      [box.auction, (await generateKeys()).secretKey, 'KEY_MISMATCH'],
      [box.auction, disposed, 'DISPOSED'],
    ]) {
      const [left, right] = memoryChannels();
      await bothFail([box.settle(left), settleAsKeyHolder(right, auction, key, { store })], code);
    }
    await settlesAgain(store);
  });

  it('settle no open box', async () => {
    await bothFail(settling(await BidBox.open(box.auction, memoryLog())), 'WRONG_STATE');
  });
});

describe('the key holder', () => {
  async function boxOf(...places) {
    const other = await BidBox.open(box.auction, memoryLog());
    for (const place of places) await other.submit([...log.read()][place]);
    await other.close();
    return other;
  }

  it('keeps to the first list, even if that run failed', async () => {
    const store = memoryStore();
    const dropping = tapped((_, { number, channel }) =>
      number === 1 ? (channel.close() ?? []) : undefined,
    );
    await bothFail(settling(box, { store }, {}, dropping), 'UNAVAILABLE');
    for (const other of [await boxOf(0, 2), await boxOf(1, 0, 2), await boxOf()])
      await bothFail(settling(other, { store }), 'WRONG_STATE');
    await settlesAgain(store);
  });

  it('takes one of two lists that race', async () => {
    const store = memoryStore();
    const runs = [box, await boxOf(0, 2)].map((each) =>
      Promise.allSettled(settling(each, { store })),
    );
    const ends = (await Promise.all(runs)).map(([{ status }]) => status);
    expect(ends.sort()).toEqual(['fulfilled', 'rejected']);
  });

  it('refuses a list other than the one that it expects, and pins nothing', async () => {
    const [store, listId] = [memoryStore(), await box.close()];
    await bothFail(settling(await boxOf(0, 2), { store, listId }), 'KEY_MISMATCH');
    await settlesAgain(store);
  });

  it('repeats an outcome, and opens nothing more', async () => {
    const [store, types] = [memoryStore(), []];
    await settlesAgain(store);
    const channels = tapped((message) => void types.push(decodeMessage(message).type));
    const outcomes = await Promise.all(settling(box, { store }, {}, channels));
    expect([outcomes.map(briefly), types]).toEqual([
      [RIGHT, RIGHT],
      ['auction/list', 'auction/agreed'],
    ]);
  });

  it.each(['list', 'outcome'])(
    'tells nothing that its store did not keep: the %s',
    async (entry) => {
      const store = memoryStore();
      const add = (name, bytes) => {
        if (name.endsWith(entry)) throw new Error('The disk is full');
        store.add(name, bytes);
      };
      await bothFail(settling(box, { store: { ...store, add } }), 'UNAVAILABLE');
      await settlesAgain(store);
    },
  );

  it('notices a changed bit in its store', async () => {
    const store = memoryStore();
    await settlesAgain(store);
    for (const entry of ['list', 'outcome'])
      for (const place of [3, 14, -1]) {
        const get = (name) =>
          name.endsWith(entry) ? flipped(store.get(name), place) : store.get(name);
        await bothFail(settling(box, { store: { ...store, get } }), 'INVALID_RECORD');
      }
  });

  it('needs a store', () =>
    fails(settleAsKeyHolder(memoryChannels()[0], box.auction, secretKey, {}), 'INVALID_ARGUMENT'));
});
