// What the key holder sees. Answers stay right when a mask, a factor or the shuffle is lost.
import { expect, it } from 'vitest';
import { Activity } from '../../dist/runtime/activity.js';
import { Batches } from '../../dist/two-party/batches.js';
import { blinded } from '../../dist/two-party/dgk-comparison.js';
import { hex, range } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';
import { comparePrivately, evaluated, watched } from '../support/protocols.js';

const many = (count, value) => new Array(count).fill(value);
const distinct = (list) => new Set(list).size;
const dgk = await smallKeys('dgk', { bits: 512, messageBits: 3, modular: true });
const paillier = await smallKeys('paillier', { bits: 384 });

it('has at most one zero among the terms, at any place, and any residue in the others', async () => {
  const { channels, fieldsOf } = watched();
  await comparePrivately(dgk, many(200, 1), many(200, 2), { bits: 2, result: 'shared' }, channels);
  const [share, ...terms] = fieldsOf('private/terms');
  const values = await dgk.secretKey.decryptMany(terms);
  const groups = range(200).map((i) => values.slice(3 * i, 3 * i + 3));
  expect(share).toHaveLength(0);
  expect(groups.every((group) => group.indexOf(0n) === group.lastIndexOf(0n))).toBe(true);
  expect(new Set(groups.map((group) => group.indexOf(0n)))).toEqual(new Set([-1, 0, 1, 2]));
  expect(distinct(values)).toBe(11);
  expect(distinct([...terms, ...fieldsOf('private/bits')].map(hex))).toBe(600 + 401);
});

it('has a factor and a mask of its own on each term on the curve', async () => {
  const curve = await smallKeys('elgamal');
  const { channels, fieldsOf } = watched();
  await comparePrivately(curve, many(40, 1), many(40, 2), { bits: 2 }, channels);
  const terms = fieldsOf('private/terms').slice(1);
  const others = terms.filter((term) => !curve.secretKey.isZero(term));
  expect(distinct(others.map((term) => hex(curve.secretKey.unmask(term))))).toBe(others.length);
  // Times any factor, a ciphertext of zero that has no randomness would stay as it is.
  for (const { publicKey } of [curve, dgk]) {
    const bare = many(50, publicKey.scale(publicKey.encrypt(1), 0));
    const [fresh] = await Activity.run({}, (activity) =>
      blinded(new Batches(publicKey, activity), [bare]),
    );
    expect(distinct(fresh.map(hex))).toBe(50);
  }
});

it.each([
  ['protocol 2', (e, x) => e.compare(x, '<', x, { bits: 4 }), 382],
  ['division', (e, x) => e.divide(x, 3, { bits: 4, approximate: true }), 382],
  ['protocol 4', (e, x) => e.compare(x, '<', x, { bits: 1, protocol: 4 }), 384],
  ['multiplication', (e, x) => e.multiply(x, x), 384],
])('has values under masks of full length in %s', async (_, work, bits) => {
  const { channels, log } = watched();
  await evaluated(paillier, [many(40, 1)], work, { channels, hidingBits: 50 });
  const { fields } = log.find(({ type }) => type === 'split' || type === 'multiply');
  const seen = await paillier.secretKey.decryptMany(fields.slice(-40), { signed: false });
  expect(distinct(seen)).toBe(40);
  expect(bits - Math.max(...seen.map((z) => z.toString(2).length))).toBeOneOf(
    bits === 384 ? [0, 1] : [0],
  );
});

it('has one zero and one uniform residue, in either order, from each check of a range', async () => {
  const { channels, fieldsOf } = watched();
  const [xs, ys] = [many(40, 1), many(40, 2)];
  await evaluated(paillier, [xs, ys], (e, x, y) => e.compare(x, '<', y, { bits: 4 }), { channels });
  const terms = await paillier.secretKey.decryptMany(fieldsOf('range'), { signed: false });
  const pairs = range(40).map((i) => terms.slice(2 * i, 2 * i + 2));
  expect(new Set(pairs.map((pair) => pair.indexOf(0n)))).toEqual(new Set([0, 1]));
  const others = terms.filter((term) => term > 2n ** 360n);
  expect(distinct(others)).toBe(40);
});

it('has only refreshed ciphertexts, as has the caller', async () => {
  const { publicKey } = paillier;
  const { n } = publicKey.components();
  const bare = many(8, publicKey.scale(publicKey.encrypt(1), 0));
  const { channels, fieldsOf } = watched();
  let lone: Uint8Array;
  const work = async (e) => {
    lone = await e.max(bare.slice(0, 1), { bits: 1 });
    return e.multiply(bare, bare);
  };
  await evaluated(paillier, [], work, { channels });
  // Without a fresh mask, each of these would be 1 modulo n.
  const sent = [lone, ...fieldsOf('multiply')];
  const masks = sent.map((c) => BigInt(`0x${hex(publicKey.toRaw(c))}`) % n);
  expect(distinct([1n, ...masks])).toBe(18);
});
