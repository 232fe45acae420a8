import { generateKeys } from 'blindsum/elgamal';
import { computeJointly } from 'blindsum/threshold';
import { describe, expect, it } from 'vitest';
import { fails, flipped, range } from '../support/helpers.js';
import { blames, makeKey } from '../support/trustees.js';

const { key, trustees } = await makeKey(2, 3);
const encrypt = (values) => values.map((value) => key.publicKey.encrypt(value));
const SETTINGS = { acting: [3, 1], context: 'a test' };
const alone = (program, options = {}) =>
  computeJointly(key, { ...SETTINGS, trustees: [trustees[0], trustees[2]], ...options }, program);

/** A relay for one party over each trustee's list of messages. */
function relayOver(sent) {
  const read = { 1: 0, 3: 0 };
  return {
    send: (trustee, message) => sent[trustee].push(message),
    async receive(trustee) {
      while (sent[trustee].length <= read[trustee]) await new Promise(setImmediate);
      return sent[trustee][read[trustee]++];
    },
  };
}

describe('a joint computation', async () => {
  const [values, bits] = [encrypt([5, -7, 9, 0]), encrypt([1, 1, 0, 1])];
  async function program(joint) {
    const products = await joint.multiplyByBits(values, bits);
    const [zeros, rows] = await Promise.all([
      joint.countZeros(products),
      joint.mix(products.map((product, at) => [product, values[at]])),
    ]);
    const pairs = [];
    for (const row of rows) pairs.push((await joint.decrypt(row)).join());
    return { zeros, pairs: pairs.sort() };
  }
  const wanted = { zeros: 2, pairs: ['-7,-7', '0,0', '0,9', '5,5'] };
  const runApart = async () => {
    const sent = { 1: [], 3: [] };
    const party = (trustee) =>
      computeJointly(key, { ...SETTINGS, trustees: [trustee], relay: relayOver(sent) }, program);
    return { sent, results: await Promise.all([trustees[0], trustees[2]].map(party)) };
  };
  const verify = (sent, options = {}) =>
    computeJointly(key, { ...SETTINGS, relay: relayOver(sent), ...options }, program);
  const { sent, results } = await runApart();

  it('gives each trustee and a verifier the same result', async () => {
    expect([...results, await verify(sent)]).toEqual([wanted, wanted, wanted]);
  });

  it('blames no trustee for what the relay changed, or took from another run', async () => {
    await blames(verify({ ...sent, 1: sent[1].with(2, flipped(sent[1][2], 60)) }), 1, false);
    await blames(verify({ ...sent, 1: sent[1].with(1, (await runApart()).sent[1][1]) }), 1, false);
    await blames(verify(sent, { context: 'another' }), 3, false);
  });

  it('can be stopped while it waits', async () => {
    const relay = { receive: () => new Promise(() => {}) };
    await fails(verify(sent, { relay, signal: AbortSignal.timeout(10) }), 'ABORTED');
  });
});

it('takes empty lists', async () => {
  const empties = (joint) =>
    Promise.all([
      joint.multiplyByBits([], []),
      joint.countZeros([]),
      joint.mix([]),
      joint.decrypt([]),
    ]);
  expect(await alone(empties)).toEqual([[], 0, [], []]);
});

it('carries a message that takes several parts', async () => {
  const sent = { 1: [], 3: [] };
  const list = await key.publicKey.encryptMany(range(3400).map((i) => i % 2));
  const program = async (joint) => (await joint.multiplyByBits(list, list)).length;
  await alone(program, { relay: relayOver(sent) });
  expect(sent[1]).toHaveLength(5);
  expect(await computeJointly(key, { ...SETTINGS, relay: relayOver(sent) }, program)).toBe(3400);
});

it('refuses bad arguments', async () => {
  const nothing = async () => {};
  const foreign = (await generateKeys()).publicKey.encrypt(1);
  await fails(alone(nothing, { trustees: [trustees[1]] }), 'KEY_MISMATCH');
  await fails(alone(nothing, { trustees: [trustees[0]] }), 'INVALID_ARGUMENT');
  await fails(alone(nothing, { acting: [3, 1, 2], relay: relayOver({}) }), 'INVALID_ARGUMENT');
  await fails(
    alone((joint) => joint.multiplyByBits(encrypt([1]), [])),
    'INVALID_ARGUMENT',
  );
  await fails(
    alone((joint) => joint.mix([encrypt([1]), encrypt([1, 2])])),
    'INVALID_ARGUMENT',
  );
  await fails(
    alone((joint) => joint.countZeros([...encrypt([1]), foreign])),
    'KEY_MISMATCH',
    1,
  );

  const other = await makeKey(1, 1, { group: 'ristretto255' });
  const options = { acting: [1], context: 'a test', trustees: other.trustees };
  const program = (joint) => joint.countZeros([other.key.publicKey.encrypt(0)]);
  await expect(computeJointly(other.key, options, program)).rejects.toThrow('secp256k1');
});
