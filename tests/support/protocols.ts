// Both parties of a protocol on one thread, and the answers that they should give.
import { once } from 'node:events';
import {
  compareAsEvaluator,
  compareAsKeyHolder,
  memoryChannels,
  runEvaluator,
  runKeyHolder,
} from 'blindsum/protocols';
import { expect, onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { range } from './helpers.js';

export const HOLDS = {
  '<=': (x, y) => x <= y,
  '<': (x, y) => x < y,
  '>=': (x, y) => x >= y,
  '>': (x, y) => x > y,
  '==': (x, y) => x === y,
  '!=': (x, y) => x !== y,
};

/** Every pair of values of so many bits, as two lists. */
export const everyPair = (bits) => [
  range(4 ** bits).map((i) => BigInt(i >> bits)),
  range(4 ** bits).map((i) => BigInt(i % 2 ** bits)),
];

export const comparePrivately = (keys, xs, ys, options, [left, right] = memoryChannels()) =>
  Promise.all([
    compareAsEvaluator(left, keys.publicKey, xs, options),
    compareAsKeyHolder(right, keys.secretKey, ys, options),
  ]);

/** Encrypts the lists, runs `work` on them, and decrypts the list that it gives. */
export async function evaluated(
  { publicKey, secretKey },
  lists,
  work,
  { bitKey, channels: [left, right] = memoryChannels(), hidingBits = 40 } = {},
) {
  const inputs = await Promise.all(lists.map((list) => publicKey.encryptMany(list)));
  const [results] = await Promise.all([
    runEvaluator(left, publicKey, (evaluator) => work(evaluator, ...inputs), {
      hidingBits,
      bitKey: bitKey?.publicKey,
    }),
    runKeyHolder(right, secretKey, { bitKey, allowKeyLeak: true }),
  ]);
  return secretKey.decryptMany(results);
}

export const verdicts = (xs, relation, ys) => xs.map((x, i) => HOLDS[relation](x, ys[i]));
export const ascending = (list) => list.toSorted((a, b) => Number(a - b));
export const floorOver = (x, d) => (x - (((x % d) + d) % d)) / d;

/** Repeats `run` on the cases that have not yet met all `count` of the draws that it reports. */
export async function untilAllDrawn(cases, count, run) {
  const seen = new Map(cases.map((each) => [each, new Set()]));
  for (let open = cases, turn = 0; open.length > 0; turn++) {
    expect(turn).toBeLessThan(40 * count);
    for (const [i, draw] of (await run(open)).entries()) seen.get(open[i]).add(draw);
    open = open.filter((each) => seen.get(each).size < count);
  }
}

/**
 * A message, read as docs/formats/protocols.md describes it and with none of the library's code.
 */
export function parsed(message) {
  const bytes = Buffer.from(message);
  expect(bytes.toString('latin1', 0, 4)).toBe('BSP\x01');
  const fields = [];
  for (let at = 8; at < bytes.length; at += 4 + fields.at(-1).length)
    fields.push(new Uint8Array(bytes.subarray(at + 4, at + 4 + bytes.readUInt32BE(at))));
  return { number: bytes.readUInt32BE(4), type: Buffer.from(fields.shift()).toString(), fields };
}

/** The inverse of `parsed`. A field may be text. */
export function written({ number, type, fields }) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const parts = [type, ...fields].map((field) => Buffer.from(field));
  const body = parts.flatMap((part) => [word(part.length), part]);
  return Buffer.concat([Buffer.from('BSP\x01'), word(number), ...body]);
}

/** A channel that sends, for each message, those that `change` gives. */
export const changing = (channel, change) => ({
  send(message) {
    for (const each of change(message)) channel.send(each);
  },
  receive: () => channel.receive(),
  close: () => channel.close(),
});

/** A WebSocket server on loopback until the test ends, and the first socket that it accepts. */
export async function listening() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => {
    for (const client of server.clients) client.terminate();
    server.close();
  });
  await once(server, 'listening');
  const accepted = once(server, 'connection').then(([socket]) => socket);
  return { server, accepted, url: `ws://127.0.0.1:${server.address().port}` };
}

/** Both ends of a channel, and all that passes over it. */
export function watched() {
  const log = [];
  const note = (message) => {
    log.push(parsed(message));
    return [message];
  };
  const channels = memoryChannels().map((end) => changing(end, note));
  return { channels, log, fieldsOf: (type) => log.find((m) => m.type === type).fields };
}

/** Every method of the evaluator on two lists of bigints, against the answers in the clear. */
export async function expectAllRight(keys, xs, ys, { bits, relation, divisor, protocol }, options) {
  const width = { bits, protocol };
  const canDivide = protocol === 2;
  const work = async (e, x, y) => [
    ...(await e.compare(x, relation, y, width)),
    ...(await e.multiply(x, y, { bits })),
    ...(canDivide ? await e.divide(x, divisor, { bits }) : []),
    ...(await e.sort(x, width)),
    ...Object.values(await e.argMax(y, width)),
  ];
  const largest = ascending(ys).at(-1);
  expect(await evaluated(keys, [xs, ys], work, options)).toEqual([
    ...verdicts(xs, relation, ys).map(BigInt),
    ...xs.map((x, i) => x * ys[i]),
    ...(canDivide ? xs.map((x) => x / divisor) : []),
    ...ascending(xs),
    largest,
    BigInt(ys.indexOf(largest)),
  ]);
}

/** Every scheme that may hold values: its options at a small size, and its protocols. */
export const VALUE_SCHEMES = [
  ['paillier', { bits: 512 }, [2, 4]],
  ['paillier', { bits: 512, variant: 'classic', s: 2 }, [2, 4]],
  ['paillier', { variant: 'subgroup' }, [2, 4]],
  ['joye-libert', { messageBits: 48, modular: true }, [2, 4]],
  ['joye-libert', {}, [2, 4]],
  ['okamoto-uchiyama', {}, [2]],
  ['camenisch-shoup', { bits: 512 }, [2, 4]],
  ['bcp', { bits: 512 }, [2, 4]],
  ['dgk', { messageBits: 5, modular: true }, [4]],
];
