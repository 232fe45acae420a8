// Whatever goes wrong, both parties end with a coded error, and the keys still work.
import {
  compareAsEvaluator,
  compareAsKeyHolder,
  memoryChannels,
  runEvaluator,
  runKeyHolder,
} from 'blindsum/protocols';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { fails, flipped, range } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';
import { changing, comparePrivately, evaluated, parsed, written } from '../support/protocols.js';

const curve = await smallKeys('elgamal');
const paillier = await smallKeys('paillier', { bits: 384 });
const [a, b] = await paillier.publicKey.encryptMany([1, 2]);
const evaluating = (work, options?, key = paillier.publicKey) =>
  runEvaluator(memoryChannels()[0], key, work, options);

/** Each has its two parties, and the types of its messages, which the first party begins. */
const RUNS = {
  private: {
    types: ['private/bits', 'private/terms', 'private/result'],
    parties: [
      (channel, options) =>
        compareAsKeyHolder(channel, curve.secretKey, [2], {
          bits: 2,
          result: 'encrypted',
          ...options,
        }),
      (channel, options) =>
        compareAsEvaluator(channel, curve.publicKey, [1], {
          bits: 2,
          result: 'encrypted',
          ...options,
        }),
    ],
  },
  encrypted: {
    types: ['split', 'test', 'multiply', 'done'].flatMap((type) => [type, `${type}/reply`]),
    parties: [
      (channel, options) =>
        runEvaluator(channel, paillier.publicKey, (e) => e.max([a, b], { bits: 2 }), {
          bitKey: curve.publicKey,
          ...options,
        }),
      (channel, options) =>
        runKeyHolder(channel, paillier.secretKey, { bitKey: curve.secretKey, ...options }),
    ],
  },
};

const edited = (edit) => (message) => {
  const parts = parsed(message);
  return [written({ ...parts, ...edit(parts) })];
};
const lastField = (edit) =>
  edited(({ fields }) => ({ fields: fields.with(-1, edit(fields.at(-1))) }));

const ANY_MESSAGE = {
  cut: [(m) => [m.subarray(0, -1)], 'INVALID_MESSAGE'],
  empty: [() => [new Uint8Array()], 'INVALID_MESSAGE'],
  'of another version': [(m) => [m.with(3, 2)], 'UNSUPPORTED_VERSION'],
  'out of order': [edited(({ number }) => ({ number: number + 1 })), 'INVALID_MESSAGE'],
  'of another type': [edited(() => ({ type: 'other' })), 'INVALID_MESSAGE'],
  'a field too long': [edited(({ fields }) => ({ fields: [...fields, 'x'] })), 'INVALID_MESSAGE'],
};
const WITH_CIPHERTEXTS = {
  'a ciphertext short': [
    edited(({ fields }) => ({ fields: fields.slice(0, -1) })),
    'INVALID_MESSAGE',
  ],
  'with a damaged ciphertext': [lastField((c) => c.fill(255, 15)), 'INVALID_MESSAGE'],
  'with a cut ciphertext': [lastField((c) => c.subarray(0, -1)), 'INVALID_MESSAGE'],
  'under another key': [lastField((c) => flipped(c, 10)), 'KEY_MISMATCH'],
};

describe.each(Object.entries(RUNS))('a run on %s inputs', (_, { types, parties }) => {
  /** How each party ends if the message of this type is changed: the sender, then the receiver. */
  async function endings(type, change) {
    const channels = memoryChannels().map((end) =>
      changing(end, (m) => (parsed(m).type === type ? change(m, end) : [m])),
    );
    const ends = await Promise.allSettled(parties.map((party, i) => party(channels[i], {})));
    const codes = ends.map(({ reason }) => (reason ? reason.code : 'fine'));
    return types.indexOf(type) % 2 ? codes.reverse() : codes;
  }
  // Whoever sends the last message has finished.
  const both = (type, code) => [type === types.at(-1) ? 'fine' : code, code];

  it.each(types)('ends on a malformed "%s"', async (type) => {
    const faults = { ...ANY_MESSAGE, ...(type.startsWith('done') ? {} : WITH_CIPHERTEXTS) };
    for (const [name, [change, code]] of Object.entries(faults))
      expect(await endings(type, change), name).toEqual(both(type, code));
  });

  it.each(types.slice(0, -2))('ends on a repeated "%s"', async (type) => {
    expect((await endings(type, (m) => [m, m]))[1]).toBe('INVALID_MESSAGE');
  });

  it.each(types)('ends if "%s" never comes, or the connection drops there', async (type) => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const lose = () => {
      setImmediate(() => vi.advanceTimersByTime(120_000));
      return [];
    };
    expect(await endings(type, lose)).toEqual(both(type, 'UNAVAILABLE'));
    const drop = (_message, end) => end.close() ?? [];
    expect(await endings(type, drop)).toEqual(both(type, 'UNAVAILABLE'));
  });

  it.each([0, 1])('tells the other if party %i aborts, before or during the run', async (who) => {
    for (const isEarly of [true, false]) {
      const controller = new AbortController();
      if (isEarly) controller.abort();
      const channels = memoryChannels();
      channels[0] = changing(channels[0], (m) => controller.abort() ?? [m]);
      await Promise.all([
        fails(parties[who](channels[who], { signal: controller.signal }), 'ABORTED'),
        fails(parties[1 - who](channels[1 - who], {}), 'UNAVAILABLE'),
      ]);
    }
  });

  it('leaves the channel open after a success, and notices a last message that comes again', async () => {
    const twice = (m) => (parsed(m).type === types.at(-1) ? [m, m] : [m]);
    const run = (channels) => parties.map((party, i) => party(channels[i], {}));
    const channels = memoryChannels();
    for (const _turn of range(2)) await Promise.all(run(channels));
    const faulty = memoryChannels().map((end) => changing(end, twice));
    await Promise.all(run(faulty));
    await Promise.all(run(faulty).map((party) => fails(party, 'INVALID_MESSAGE')));
  });
});

it.each([[{ bits: 3 }], [{ relation: '<' }], [{ result: 'shared' }], [{ protocol: 3 }]])(
  'ends both parties if only one has %o',
  async (other) => {
    const [left, right] = memoryChannels();
    await Promise.all([
      fails(compareAsEvaluator(left, curve.publicKey, [1], { bits: 2 }), 'INVALID_MESSAGE'),
      fails(
        compareAsKeyHolder(right, curve.secretKey, [1], { bits: 2, ...other }),
        'INVALID_MESSAGE',
      ),
    ]);
  },
);

it('stops at the signal in the middle of a long batch, and of work that never ends', async () => {
  const controller = new AbortController();
  const { signal } = controller;
  setTimeout(() => controller.abort(), 20);
  const options = { bits: 1000, signal };
  await Promise.all([
    fails(
      compareAsKeyHolder(memoryChannels()[0], curve.secretKey, range(1000), options),
      'ABORTED',
    ),
    fails(
      evaluating(() => new Promise(() => {}), { signal }),
      'ABORTED',
    ),
  ]);
});

it('waits no longer than its timeout', async () => {
  const silent = runKeyHolder(memoryChannels()[0], paillier.secretKey, { timeout: 20 });
  expect((await fails(silent, 'UNAVAILABLE')).message).toMatch(/silent for 20 ms/);
});

it('reports progress up to 1', async () => {
  const heard = [];
  await comparePrivately(curve, [1], [2], { bits: 2, onProgress: (f) => heard.push(f) });
  expect([heard[0] < 1, heard.at(-1)]).toEqual([true, 1]);
});

it("keeps the words of the caller's own error from the other party", async () => {
  const [left, right] = memoryChannels();
  const holder = fails(runKeyHolder(right, paillier.secretKey), 'UNAVAILABLE');
  const work = () => Promise.reject(new Error('salary'));
  await expect(runEvaluator(left, paillier.publicKey, work)).rejects.toThrow('salary');
  expect((await holder).message).not.toMatch(/salary/);
});

it('refuses a second run on a busy channel, and an evaluator whose run is over', async () => {
  const [left, right] = memoryChannels();
  const holder = runKeyHolder(right, paillier.secretKey);
  await fails(runKeyHolder(right, paillier.secretKey), 'WRONG_STATE');
  const evaluator = await runEvaluator(left, paillier.publicKey, (e) => e);
  expect(await holder).toEqual([]);
  await fails(evaluator.multiply([a], [b]), 'WRONG_STATE');
});

it('ends both parties if the key is disposed of', async () => {
  const { publicKey, secretKey } = await smallKeys('paillier', { bits: 384 });
  const [left, right] = memoryChannels();
  const c = [publicKey.encrypt(1)];
  secretKey.dispose();
  await Promise.all([
    fails(
      runEvaluator(left, publicKey, (e) => e.multiply(c, c)),
      'DISPOSED',
    ),
    fails(runKeyHolder(right, secretKey), 'DISPOSED'),
  ]);
});

it('names a bad input before it sends anything', async () => {
  const privately = (inputs, options, key = curve.publicKey) =>
    compareAsEvaluator(memoryChannels()[0], key, inputs, { bits: 2, ...options });
  await fails(privately([0, 4]), 'OUT_OF_RANGE', 1);
  await fails(privately([-1]), 'OUT_OF_RANGE', 0);
  await fails(privately([0.5]), 'INVALID_ARGUMENT', 0);
  const dgk = await smallKeys('dgk', { bits: 512, messageBits: 3, modular: true });
  await fails(privately([0], { bits: 4 }, dgk.publicKey), 'OUT_OF_RANGE');
  for (const options of [
    { bits: 0 },
    { relation: '=' },
    { protocol: 2 },
    { timeout: 0 },
    { bit: 1 },
  ])
    await fails(privately([0], options), 'INVALID_ARGUMENT');
  await fails(compareAsEvaluator({}, curve.publicKey, [0], { bits: 1 }), 'INVALID_ARGUMENT');

  const bits = { bits: 2 };
  for (const work of [
    (e) => e.compare([a], '<', [a, b], bits),
    (e) => e.compare(a, '<', b, bits),
    (e) => e.compare([a], '<', [b]),
    (e) => e.divide([a], 0, bits),
    (e) => e.max([], bits),
    (e) => e.topK([a], 2, bits),
    'work',
  ])
    await fails(evaluating(work), 'INVALID_ARGUMENT');
  await fails(
    evaluating(() => 0, { hidingBits: 39 }),
    'INVALID_ARGUMENT',
  );
  await fails(
    evaluating((e) => e.sort([a, b.subarray(1)], bits)),
    'INVALID_CIPHERTEXT',
    1,
  );
  await fails(
    evaluating((e) => e.sort([a, curve.publicKey.encrypt(1)], bits)),
    'KEY_MISMATCH',
    1,
  );
});

it('is right at the most bits that a key has room for, and refuses one more', async () => {
  const keys = await smallKeys('joye-libert', { bits: 512, messageBits: 48, modular: true });
  for (const [bits, call, expected] of [
    [6, (e, x, o) => e.compare(x, '>', x.toReversed(), o), [1n, 0n]],
    [46, (e, x, o) => e.compare(x, '>', x.toReversed(), { ...o, protocol: 4 }), [1n, 0n]],
    [7, (e, x, o) => e.divide(x, 2, o), [63n, 0n]],
  ]) {
    const run = (width) =>
      evaluated(keys, [[2 ** bits - 1, 0]], (e, x) => call(e, x, { bits: width }));
    expect(await run(bits)).toEqual(expected);
    await fails(run(bits + 1), 'OUT_OF_RANGE');
  }
});

it('refuses a batch that would not fit a message before working on it', async () => {
  await fails(
    evaluating((e) => e.sort([a], { bits: 1025 })),
    'LIMIT_EXCEEDED',
  );
  await fails(
    evaluating((e) => e.sort(new Array(2 ** 16 + 1).fill(a), { bits: 2 })),
    'LIMIT_EXCEEDED',
  );
  const options = { bits: 1024 };
  await fails(
    compareAsKeyHolder(memoryChannels()[0], curve.secretKey, range(1024), options),
    'LIMIT_EXCEEDED',
  );
  const list = new Array(4000).fill(a);
  const work = (e) => e.compare(list, '<', list, { bits: 290 });
  await fails(evaluating(work, { bitKey: curve.publicKey }), 'LIMIT_EXCEEDED');
  // The first layer, of 4,096 comparisons, would fit. Later ones have up to 6,144.
  const sorting = (e) => e.sort(new Array(3 * 4096).fill(a), { bits: 200 });
  await fails(evaluating(sorting, { bitKey: curve.publicKey }), 'LIMIT_EXCEEDED');

  const [left, right] = memoryChannels();
  left.send(written({ number: 0, type: 'split', fields: ['2', '1024', '2', ...list] }));
  await fails(runKeyHolder(right, paillier.secretKey), 'LIMIT_EXCEEDED');
});

it('ends a channel whose other party runs too far ahead', async () => {
  const [left, right] = memoryChannels();
  for (const _ of range(1025)) left.send(Uint8Array.of(0));
  for (const _ of range(1024)) await right.receive();
  await fails(right.receive(), 'LIMIT_EXCEEDED');
});
