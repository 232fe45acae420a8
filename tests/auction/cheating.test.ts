import { Auction, createTerms, RecordError, sealBid, verifyAuction } from 'blindsum/auction';
import { Credential, closeBoard, memoryStore, publish, send } from 'blindsum/board';
import { describe, expect, it } from 'vitest';
import { Keyring } from '../../dist/board/trustee/keyring.js';
import { offerBody } from '../../dist/board/turns.js';
import { unframed } from '../../dist/core/framing.js';
import { typeOf } from '../../dist/threshold/committee.js';
import { briefly, linkWith, openAuction } from '../support/auction.js';
import { textOf } from '../support/board.js';
import { fails, flipped, hex } from '../support/helpers.js';
import { bodyOf } from '../support/trustees.js';

const AMOUNTS = [1, 3, 2];
const OUTCOME = { winners: [1], price: 2 };
/** A trustee's messages for one bit, and so the numbers of its first parts. */
const STEPS = ['sign-flip', 'decryption', 'refresh', 'shuffle', 'blinding', 'decryption'];
/** A part's body is the run's id, its number, its view and its payload. */
const PAYLOAD_AT = 68;
const partOf = (body) => Buffer.from(body).readUInt32BE(32);

/**
 * Settles with trustees 1 and 2, of whom `misbehave` gives 2's messages in place of its own. Trustee
 * 3 endorses, but offers to act only once 1 has made a second offer.
 */
async function withCheat(misbehave, options = {}) {
  const { board, auction, seller, stores, trustee, bidAll } = await openAuction({ bits: 2 });
  await bidAll(AMOUNTS);
  await closeBoard(board, seller);
  const opening = Auction.openingOf(auction);
  const key = await new Keyring(stores[1]).find(opening.terms);
  const [named, parts, stop] = [[], [], new AbortController()];
  let offers = 0;
  let onSecondOffer = () => {};
  const secondOffer = new Promise((resolve) => {
    onSecondOffer = resolve;
  });
  const posting = (post) => linkWith(board, { post });
  const honest = posting(async (message) => {
    if (typeOf(message) === 'turn') parts.push(bodyOf(message));
    await board.post(message);
    if (typeOf(message) === 'offer' && ++offers === 2) onSecondOffer();
  });
  const cheat = posting(async (message) => {
    if (typeOf(message) !== 'turn') return board.post(message);
    const body = await misbehave(bodyOf(message), stop);
    await board.post(await key.sign(opening, 'turn', body));
  });
  const spare = posting(async (message) => {
    if (typeOf(message) === 'offer') await secondOffer;
    await board.post(message);
  });
  const onStatus = ({ step, message }) => step === 'cheat' && named.push(message);
  const cheating = trustee(2, { signal: stop.signal }, cheat).catch(() => {});
  const [state] = await Promise.all([
    trustee(1, { onStatus, ...options }, honest),
    trustee(3, options, spare),
  ]);
  stop.abort();
  await cheating;
  const firstRun = parts.filter(
    (body) => hex(body.subarray(0, 32)) === hex(parts[0].subarray(0, 32)),
  );
  const record = await textOf(board.record());
  const turns = record
    .trim()
    .split('\n')
    .map(JSON.parse)
    .filter(({ type }) => type === 'turn');
  expect(briefly(await verifyAuction(record))).toEqual(OUTCOME);
  expect([...new Set(turns.map((turn) => turn.trustee))]).toEqual([1, 3]);
  return { named, state, answered: firstRun.length };
}

describe('a trustee who cheats', () => {
  it.each(STEPS.map((name, part) => [name, part]))(
    'in its %s (message %i) is named and gets no further answer, and another quorum finishes',
    async (name, part) => {
      const { named, state, answered } = await withCheat((body) =>
        partOf(body) === part ? flipped(body, PAYLOAD_AT) : body,
      );
      expect(named[0]).toContain(`Trustee 2's ${name} in step`);
      expect(state.trustees[0].accuses).toEqual([2]);
      expect(answered).toBe(part + 1);
    },
  );

  // With a marker in a product, one holder of a key could follow every bid through the settlement.
  it('cannot put a marker in the place of a product', async () => {
    const marker = (await Credential.generate()).publicCredential.subarray(-33);
    const { named } = await withCheat((body) => {
      const marked = body.slice();
      if (partOf(body) === 0) marked.set(marker, PAYLOAD_AT + 3 * 33);
      return marked;
    });
    expect(named[0]).toContain("Trustee 2's sign-flip");
  });

  // Each trustee works out for itself what is to be opened, so nobody can hand it anything else.
  it('cannot have other ciphertexts opened in the place of the outcome', async () => {
    let earlier = [];
    const { named } = await withCheat((body) => {
      if (partOf(body) === 1) earlier = body.slice(PAYLOAD_AT);
      if (partOf(body) < 2 * STEPS.length) return body;
      return Uint8Array.of(...body.subarray(0, PAYLOAD_AT), ...earlier);
    });
    expect(named[0]).toContain("Trustee 2's decryption");
  });

  it('by claiming to have seen other turns is passed over', async () => {
    const lie = (body, stop) => {
      if (partOf(body) < 1) return body;
      stop.abort();
      return flipped(body, PAYLOAD_AT - 1);
    };
    expect(await withCheat(lie, { patience: 1 })).toMatchObject({ named: [], answered: 2 });
  });

  it('by falling silent is passed over', async () => {
    const vanish = (body, stop) => {
      if (partOf(body) < 3) return body;
      stop.abort();
      throw new Error('It is gone.');
    };
    expect((await withCheat(vanish, { patience: 1 })).named).toEqual([]);
  });
});

it('leaves out a trustee who keeps ending runs by a new offer', async () => {
  const { board, auction, seller, stores, trustee, bidAll } = await openAuction({ bits: 2 });
  await bidAll(AMOUNTS);
  await closeBoard(board, seller);
  const opening = Auction.openingOf(auction);
  const key = await new Keyring(stores[1]).find(opening.terms);
  const offerAsLeaver = async (like) => {
    const fields = { listHash: unframed(bodyOf(like), 4)[0], cheats: [], silent: [3] };
    await board.post(
      await key.sign(opening, 'offer', offerBody(opening.ceremony.committee, fields)),
    );
  };
  // Trustees 2 and 3 endorse and release, and stop where they would offer.
  const untilOffer = linkWith(board, {
    post: (message) =>
      typeOf(message) === 'offer' ? Promise.reject(new Error('Stop.')) : board.post(message),
  });
  const stopped = Promise.allSettled([2, 3].map((number) => trustee(number, {}, untilOffer)));
  const offers = [];
  let spare = Promise.resolve();
  // Trustee 2 leaves whenever trustee 1 is about to send it a turn.
  const harassed = linkWith(board, {
    async post(message) {
      const type = typeOf(message);
      if (type === 'offer' && offers.push(message) === 1)
        await stopped.then(() => offerAsLeaver(message));
      if (type === 'turn' && (await board.state()).run.acting.includes(2))
        await offerAsLeaver(offers[0]);
      await board.post(message);
      if (type === 'offer' && offers.length === 3) spare = trustee(3);
    },
  });
  await trustee(1, {}, harassed);
  await spare;
  expect(offers.map((offer) => [...unframed(bodyOf(offer), 4)[3]])).toEqual([[], [], [2]]);
  expect(briefly(await verifyAuction(board.record()))).toEqual(OUTCOME);
});

it('does not let a trustee who ends runs use up the offers of the others', async () => {
  const { board, auction, seller, stores, trustee } = await openAuction({ bits: 1 });
  await closeBoard(board, seller);
  const opening = Auction.openingOf(auction);
  const untilOffer = linkWith(board, {
    post: (message) =>
      typeOf(message) === 'offer' ? Promise.reject(message) : board.post(message),
  });
  const [unsent] = await Promise.all(
    [1, 2, 3].map((number) => trustee(number, {}, untilOffer).catch((thrown) => thrown)),
  );
  const fields = { listHash: unframed(bodyOf(unsent), 4)[0], cheats: [], silent: [] };
  // Trustee 2 ends each run, and trustee 1 answers with a new offer.
  for (const number of [1, 2, 2, 1, 2, 1, 2, 1]) {
    const key = await new Keyring(stores[number - 1]).find(opening.terms);
    const body = offerBody(opening.ceremony.committee, fields);
    await board.post(await key.sign(opening, 'offer', body));
  }
  const counts = board.head.offers.map((offer) => [offer.trustee, offer.made]);
  expect(Object.fromEntries(counts)).toEqual({ 1: 1, 2: 4 });
});

it('gives a second auction of the same trustees another key, and takes no bid of the first', async () => {
  const first = await openAuction();
  const { terms, host, seller } = first;
  const { trustees, threshold, organiser, board } = terms;
  const again = {
    title: 'A lot',
    rule: 'second-price',
    reserve: null,
    bits: 3,
    complaintSeconds: 0,
  };
  const link = await publish(
    host,
    await createTerms({ ...again, trustees, threshold, organiser, board }),
  );
  await Promise.all([1, 2, 3, 4].map((number) => first.trustee(number, { untilOpen: true }, link)));
  const second = await Auction.fetch(link);
  const keyOf = (auction) => hex(Auction.openingOf(auction).key.point);
  expect(keyOf(second)).not.toBe(keyOf(first.auction));
  const { bytes } = await sealBid(first.auction, seller, 1, { name: 'North' });
  await fails(send(link, bytes), 'INVALID_MESSAGE');
});

it('does not start afresh in a store that is empty by mistake', async () => {
  const { board, seller, trustee, bidAll } = await openAuction();
  await bidAll(AMOUNTS);
  await closeBoard(board, seller);
  await expect(trustee(1, { store: memoryStore() })).rejects.toMatchObject({
    name: 'BlindsumError',
  });
  expect((await board.state()).trustees[0].endorsement).toBe(null);
});

it('makes second price with no reserve a stated choice, and tells every bidder', async () => {
  for (const rule of ['second-price', 'uniform-price']) {
    const error = await fails(openAuction({ rule, reserve: undefined }), 'INVALID_ARGUMENT');
    expect([error.path, error.message]).toEqual([
      ['reserve'],
      expect.stringContaining('lone bidder'),
    ]);
  }
  const toldOf = async (reserve) =>
    (await openAuction({ reserve }, { seats: 1, threshold: 1 })).auction.disclosures.join(' ');
  expect(await toldOf(null)).toContain(
    'If yours is the only bid, it is the price, and is published.',
  );
  expect(await toldOf(0)).not.toContain('only bid');
});

describe('a record', async () => {
  const bidders = await Promise.all([0, 1].map(() => Credential.generate()));
  const { auction, board, finish } = await openAuction({
    bits: 1,
    description: 'Brass',
    currency: 'EUR',
    bidders: bidders.map((one, at) => ({ name: `b${at}`, credential: one.publicCredential })),
  });
  for (const [amount, bidder] of bidders.entries())
    await send(board, (await sealBid(auction, bidder, amount)).bytes);
  const lines = (await finish()).trim().split('\n').map(JSON.parse);
  const recordOf = (changed) => changed.map((line) => `${JSON.stringify(line)}\n`).join('');
  const faultIn = (changed) =>
    verifyAuction(recordOf(changed)).then(
      () => undefined,
      (error) => error,
    );

  /** Every copy of a value in which one field is changed, with the path to that field. */
  function* changes(value, path = []) {
    if (typeof value === 'object' && value !== null) {
      for (const [name, item] of Object.entries(value))
        for (const [changed, at] of changes(item, [...path, name]))
          yield [
            Array.isArray(value) ? value.with(name, changed) : { ...value, [name]: changed },
            at,
          ];
      yield [
        Array.isArray(value) ? [...value, value[0] ?? 0] : { ...value, more: 0 },
        [...path, '+'],
      ];
    } else if (typeof value === 'string') {
      const middle = value.length >> 1;
      yield [
        value.slice(0, middle) + (value[middle] === '1' ? '2' : '1') + value.slice(middle + 1),
        path,
      ];
    } else yield [typeof value === 'boolean' ? !value : (value ?? 0) + 1, path];
  }

  it('verifies as it is', async () => {
    expect(briefly(await verifyAuction(recordOf(lines)))).toEqual({ winners: [1], price: 0 });
    const types = 'terms roll key bid close share run turn result'.split(' ');
    expect([...new Set(lines.map(({ type }) => type))]).toEqual(types);
  });

  it('fails on the line in which any one field is changed', async () => {
    for (const [at, line] of lines.entries())
      for (const [changed, path] of changes(line)) {
        const fault = await faultIn(lines.with(at, changed));
        const place = `${line.type} ${path.join('.')}: ${fault?.message}`;
        expect(fault, place).toBeInstanceOf(RecordError);
        expect(fault.line, place).toBe(at + 1);
      }
  });

  it('fails if any bid or turn is dropped, doubled or swapped with the next', async () => {
    for (const [at, line] of lines.entries()) {
      if (line.type !== 'bid' && line.type !== 'turn') continue;
      const swapped = lines.toSpliced(at, 2, lines[at + 1], line);
      for (const changed of [lines.toSpliced(at, 1), lines.toSpliced(at, 0, line), swapped])
        expect(await faultIn(changed)).toBeInstanceOf(RecordError);
    }
  });

  it('names the price that was changed', async () => {
    const last = lines.at(-1);
    const fault = await faultIn(
      lines.with(-1, { ...last, result: { ...last.result, price: '1' } }),
    );
    expect(fault.message).toContain('result.price');
  });
});
