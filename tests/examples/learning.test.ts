import { configure } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { memoryChannels } from 'blindsum/protocols';
import { describe, expect, it } from 'vitest';
import { FixedPoint } from '../../examples/learning/fixed-point.js';
import { runGuest, runHost } from '../../examples/learning/parties.js';
import { rehearse } from '../../examples/learning/rehearse.js';
import { MODELS, readSettings } from '../../examples/learning/settings.js';
import { generatedData } from '../../scripts/bench/generated-data.js';
import { largestGap, learnInTheClear } from '../support/clear-learning.js';
import { fails, hex, range } from '../support/helpers.js';

configure({ threads: 1 }); // each table would start threads of its own

const DATA = generatedData({ rows: 48, unseen: 12, features: 4, density: 0.8 });
const QUICK = { iterations: 2, batch: 20, depth: 3, bins: 4, keyBits: 2048 };
const [CIPHERTEXTS, ANSWERS] = [3, 4];

/** Runs both parties. `change` may replace what one sends; `sent` keeps what each did send. */
function play(choices, { data = DATA, hostChoices = choices, change = (message) => message } = {}) {
  const sent = { guest: [], host: [] };
  const [guestEnd, hostEnd] = memoryChannels().map((channel, party) => ({
    send(message) {
      sent[party ? 'host' : 'guest'].push(message);
      return channel.send(party ? change(message) : message);
    },
    receive: () => channel.receive(),
    close: () => channel.close(),
  }));
  const guest = runGuest(guestEnd, choices, data.guest);
  const host = runHost(hostEnd, hostChoices, data.host);
  return { guest, host, sent, ended: Promise.allSettled([guest, host]) };
}

const itemsIn = (messages, kind, width) =>
  messages
    .filter((message) => message[0] === kind)
    .flatMap((m) =>
      range((m.length - 1) / width).map((i) => m.subarray(1 + i * width).subarray(0, width)),
    );

describe.each(MODELS)('%s', (model) => {
  const settings = readSettings({ ...QUICK, model });

  it('predicts as training in the clear does, and the same under both schemes', async () => {
    const { probabilities } = await rehearse(settings, DATA);
    const clear = learnInTheClear(settings, DATA).probabilities;
    expect(largestGap(clear, range(12).fill(0.5))).toBeGreaterThan(0.02);
    expect(largestGap(probabilities, clear)).toBeLessThan(2e-4);
    const paillier = await rehearse({ ...settings, scheme: 'paillier' }, DATA);
    expect(paillier.probabilities).toEqual(probabilities);
  });

  it('rerandomizes every sum, even one of a single row or of none', async () => {
    const constant = (columns) => columns.map((column) => column.map(() => 7));
    const host = { training: constant(DATA.host.training), unseen: DATA.host.unseen };
    host.training[0][0] = 200;
    const { guest, sent } = play(settings, { data: { ...DATA, host } });
    await guest;
    const all = itemsIn([...sent.guest, ...sent.host], CIPHERTEXTS, 66);
    const nonces = all.map((raw) => hex(raw.subarray(0, 33)));
    expect(nonces.length).toBeGreaterThan(40);
    expect(new Set(nonces).size).toBe(nonces.length);
    expect(nonces).not.toContain('00'.repeat(33));
  });
});

it('shows the key holder only masked points, new ones each time', async () => {
  const zeros = DATA.host.training.map((column) => column.map(() => 0));
  const { guest, sent } = play(QUICK, {
    data: { ...DATA, host: { ...DATA.host, training: zeros } },
  });
  await guest;
  const points = itemsIn(sent.guest, ANSWERS, 33);
  expect(new Set(points.map(hex)).size).toBe(4); // of gradients that are all zero
  const table = await DlogTable.create({ bits: 20 });
  for (const point of points) await fails(table.solve(point), 'OUT_OF_RANGE');
  table.dispose();
});

it('counts the bytes of an iteration', async () => {
  const { bytesPerIteration } = await rehearse(QUICK, DATA);
  // Four messages: 20 scores, 20 encrypted errors, 2 masked sums and 2 points.
  expect(bytesPerIteration).toBe(4 + 20 * 8 + 20 * 66 + 2 * 66 + 2 * 33);
});

it.each([
  { scheme: 'elgamal', precision: 8, saving: 1.7 },
  { scheme: 'paillier', precision: 16, saving: 2 },
])('packs under $scheme, with the same trees from fewer bytes', async ({ saving, ...choices }) => {
  const settings = { ...QUICK, ...choices, model: 'secureboost', iterations: 1, depth: 1 };
  const packed = await rehearse(settings, DATA);
  const loose = await rehearse({ ...settings, packing: false }, DATA);
  expect(packed.probabilities).toEqual(loose.probabilities);
  expect(loose.bytesPerIteration / packed.bytesPerIteration).toBeGreaterThan(saving);
});

it('sends a list of several pages', async () => {
  const data = generatedData({ rows: 1100, unseen: 5, features: 2, density: 1 });
  const settings = readSettings({ model: 'secureboost', iterations: 1, depth: 2 });
  const { probabilities } = await rehearse(settings, data);
  expect(largestGap(probabilities, learnInTheClear(settings, data).probabilities)).toBeLessThan(
    1e-9,
  );
});

describe('ranges', () => {
  it('refuses a value past its limit', async () => {
    const fixed = new FixedPoint(1, 4);
    expect([-1, 0.53, 1].map((value) => fixed.encode(value))).toEqual([-16, 8, 16]);
    for (const value of [1.001, -1.001, Number.NaN])
      await fails(() => fixed.encode(value), 'OUT_OF_RANGE');
  });

  it('stops a training that diverges', async () => {
    const choices = { ...QUICK, model: 'heterolr', rate: 100, iterations: 20 };
    expect((await fails(rehearse(choices, DATA), 'OUT_OF_RANGE')).message).toMatch(/lower rate/);
  });

  it('refuses sums that no table would hold, before it encrypts', async () => {
    const { guest, sent, ended } = play({ ...QUICK, model: 'heterolr', precision: 32 });
    expect((await fails(guest, 'OUT_OF_RANGE')).message).toMatch(/52 bits/);
    await ended;
    expect(itemsIn([...sent.guest, ...sent.host], CIPHERTEXTS, 66)).toEqual([]);
  });
});

describe('bad input', () => {
  it('refuses a batch whose errors a gradient would give away', async () => {
    await fails(rehearse({ ...QUICK, batch: 2 }, DATA), 'INVALID_ARGUMENT');
    await fails(rehearse({ ...QUICK, model: 'heterolr', batch: 3 }, DATA), 'INVALID_ARGUMENT');
  });

  it.each([{ model: 'forest' }, { rate: 0 }, { bins: 257 }, { keyBits: 1024 }, { depth: 1.5 }])(
    'refuses %o',
    (choices) => fails(rehearse(choices, DATA), 'INVALID_ARGUMENT'),
  );

  it('refuses ragged columns, missing values and other labels', async () => {
    const [first, second] = DATA.guest.training;
    for (const fault of [
      { training: [first, second.subarray(1)] },
      { training: [first, [Number.NaN, ...second.subarray(1)]] },
      { unseen: DATA.guest.unseen.slice(1) },
      { labels: DATA.guest.labels.map((label) => 2 * label) },
    ])
      await fails(
        rehearse(QUICK, { ...DATA, guest: { ...DATA.guest, ...fault } }),
        'INVALID_ARGUMENT',
      );
  });

  it('names a setting on which the parties differ', async () => {
    const { guest, host } = play(QUICK, { hostChoices: { ...QUICK, precision: 12 } });
    for (const party of [guest, host])
      expect((await fails(party, 'INVALID_MESSAGE')).message).toMatch(/precision/);
  });

  it.each(MODELS)('ends %s with an error when a message is cut or misplaced', async (model) => {
    const choices = { ...QUICK, model, iterations: 1 };
    for (const damage of [(m) => m.subarray(0, -1), (m) => Uint8Array.of(99, ...m.subarray(1))]) {
      const change = (message) => (message[0] === CIPHERTEXTS ? damage(message) : message);
      const { guest, host } = play(choices, { change });
      await fails(guest, 'INVALID_MESSAGE');
      await fails(host, 'UNAVAILABLE');
    }
  });
});
