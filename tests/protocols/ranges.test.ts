// Values that do not keep to `bits`, and keys that a protocol would not survive.
import { memoryChannels, runEvaluator, runKeyHolder } from 'blindsum/protocols';
import { describe, expect, it } from 'vitest';
import { fails } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';
import { evaluated, floorOver, HOLDS } from '../support/protocols.js';

describe.each([
  ['paillier', { bits: 384 }, 2],
  ['paillier', { bits: 384 }, 4],
  ['joye-libert', {}, 2],
  ['okamoto-uchiyama', {}, 2],
  ['dgk', { bits: 512, modular: true }, 4],
])('under %s %o, by protocol %i', async (name, options, protocol) => {
  const keys = await smallKeys(name, options);
  const width = { bits: 8, protocol };
  const compared = (xs, relation, ys) =>
    evaluated(keys, [xs, ys], (e, x, y) => e.compare(x, relation, y, width));

  it('refuses the max of 1000 and 5 at 8 bits, and says which pair is too far apart', async () => {
    const max = async (e, x) => [await e.max(x, width)];
    await fails(evaluated(keys, [[1000, 5]], max), 'OUT_OF_RANGE');
    expect(await evaluated(keys, [[1000, 1255]], max)).toEqual([1255n]);
    await fails(compared([1, 1000], '<=', [2, 5]), 'OUT_OF_RANGE', 1);
  });

  it.each(['<=', '>', '==', '!='])(
    'is right about %s or refuses, on both sides of the edge',
    async (relation) => {
      const refused = [];
      for (const gap of [0n, 255n, -255n, 256n, -256n, 257n, -257n, 512n, 2n ** 18n]) {
        const result = await compared([7n], relation, [7n + gap]).catch((error) => error.code);
        if (result === 'OUT_OF_RANGE') refused.push(gap);
        else expect(result, `${gap}`).toEqual([BigInt(HOLDS[relation](7n, 7n + gap))]);
      }
      expect(refused).toEqual(expect.arrayContaining([256n, 512n, 2n ** 18n]));
      expect(refused.filter((gap) => gap > -256n && gap < 256n)).toEqual([]);
    },
  );
});

it('divides exactly whatever the bits were said to be', async () => {
  const keys = await smallKeys('paillier', { bits: 384 });
  const { min, max } = keys.publicKey.plaintextRange;
  const xs = [1000n, -1000n, min, max];
  expect(await evaluated(keys, [xs], (e, x) => e.divide(x, 7, { bits: 4 }))).toEqual(
    xs.map((x) => floorOver(x, 7n)),
  );
});

it.each(['okamoto-uchiyama', 'camenisch-shoup', 'bcp'])(
  'holds no key of %s unless told to',
  async (name) => {
    const { secretKey } = await smallKeys(name, { bits: 512 });
    const error = await fails(runKeyHolder(memoryChannels()[0], secretKey), 'INVALID_KEY');
    expect(error.message).toContain('allowKeyLeak');
  },
);

it('takes a guarded DGK key for bits, but not for values', async () => {
  const dgk = await smallKeys('dgk');
  await fails(
    runEvaluator(memoryChannels()[0], dgk.publicKey, () => {}),
    'INVALID_KEY',
  );
  const paillier = await smallKeys('paillier', { bits: 384 });
  const less = (e, x, y) => e.compare(x, '<', y, { bits: 4 });
  expect(
    await evaluated(
      paillier,
      [
        [3, 9],
        [9, 3],
      ],
      less,
      { bitKey: dgk.secretKey },
    ),
  ).toEqual([1n, 0n]);
});
