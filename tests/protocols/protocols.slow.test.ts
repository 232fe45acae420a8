import { memoryChannels, runEvaluator, runKeyHolder } from 'blindsum/protocols';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { selectionNetwork } from '../../dist/two-party/sorting-network.js';
import { checkConstantTime } from '../support/constant-time.js';
import { fails, range, scratchFolder } from '../support/helpers.js';
import { inverse } from '../support/integers.js';
import { frozenKey, smallKeys } from '../support/keys.js';
import {
  ascending,
  comparePrivately,
  evaluated,
  everyPair,
  expectAllRight,
  HOLDS,
  untilAllDrawn,
  VALUE_SCHEMES,
  verdicts,
  watched,
} from '../support/protocols.js';

const folder = scratchFolder();
const frozen = (label) =>
  frozenKey(label).then((secretKey) => ({ secretKey, publicKey: secretKey.publicKey }));
const relation = fc.constantFrom(...Object.keys(HOLDS));

/** Far apart, equal, a bit apart, or at the ends of the range. */
function pairsOf(bits, count) {
  const top = 2n ** BigInt(bits) - 1n;
  const value = fc.oneof(
    fc.noBias(fc.bigInt(0n, top)),
    fc.noBias(fc.bigInt(0n, top)),
    fc.constantFrom(0n, top),
  );
  const near = fc
    .tuple(value, fc.nat(bits))
    .map(([x, place]) => [x, (x ^ (1n << BigInt(place))) & top]);
  return fc
    .array(fc.oneof(fc.tuple(value, value), near), { minLength: count, maxLength: count })
    .map((pairs) => [pairs.map(([x]) => x), pairs.map(([, y]) => y)]);
}

/** `runs` is at the default of `RUNS`. */
const forAll = (runs, ...property) =>
  fc.assert(fc.asyncProperty(...property), {
    numRuns: Math.ceil((runs * fc.readConfigureGlobal().numRuns) / 100),
    endOnFailure: true,
  });

it('selects from every list of up to ten zeros and ones, and so from any', () => {
  for (const size of range(10, 1))
    for (const count of range(size, 1)) {
      const { layers, outputs } = selectionNetwork(size, count);
      for (const pattern of range(2 ** size)) {
        const v = range(size).map((place) => (pattern >> place) & 1);
        const expected = v.toSorted().reverse().slice(0, count);
        for (const [a, b] of layers.flat()) [v[a], v[b]] = [v[a] | v[b], v[a] & v[b]];
        expect(String(outputs.map((place) => v[place]))).toBe(String(expected));
      }
    }
  const { layers } = selectionNetwork(1000, 1);
  expect([layers.length, layers.flat().length]).toEqual([10, 999]);
});

it.each([
  ['DGK at 3072 bits', () => frozen('dgk.128'), 40, 2],
  ['the curve', () => smallKeys('elgamal'), 40, 8],
  ['the curve, at the most bits', () => smallKeys('elgamal'), 1024, 1],
])('compares private inputs under %s', async (_, load, bits, count) => {
  const keys = await load();
  for (const protocol of [1, 3])
    await forAll(3, pairsOf(bits, count), relation, async ([xs, ys], relation) => {
      const expected = verdicts(xs, relation, ys);
      const results = await comparePrivately(keys, xs, ys, { bits, relation, protocol });
      expect(results).toEqual([expected, expected]);
    });
});

it('compares all private inputs of five bits, over several pages, between events', async () => {
  const [xs, ys] = everyPair(5);
  let events = 0;
  const timer = setInterval(() => events++, 1);
  const [results] = await comparePrivately(await smallKeys('elgamal'), xs, ys, { bits: 5 });
  clearInterval(timer);
  expect(results).toEqual(verdicts(xs, '<=', ys));
  expect(events).toBeGreaterThan(20);
});

it.each(VALUE_SCHEMES)(
  'is right for all values of two bits under %s %o',
  async (name, options, protocols) => {
    const keys = await smallKeys(name, options);
    const [xs, ys] = everyPair(2);
    const encrypted = { bits: 2, result: 'encrypted', resultKey: keys.publicKey };
    const [bits] = await comparePrivately(await smallKeys('elgamal'), xs, ys, encrypted);
    expect(await keys.secretKey.decryptMany(bits)).toEqual(verdicts(xs, '<=', ys).map(BigInt));
    for (const protocol of protocols) {
      const width = { bits: 2, protocol };
      const work = async (e, x, y) => [
        ...(await e.compare(x, '<=', y, width)),
        ...(await e.compare(x, '==', y, width)),
      ];
      expect(await evaluated(keys, [xs, ys], work)).toEqual(
        [...verdicts(xs, '<=', ys), ...verdicts(xs, '==', ys)].map(BigInt),
      );
      await expectAllRight(keys, [3n, 0n, 3n], [3n, 2n, 1n], {
        ...width,
        relation: '>',
        divisor: 2n,
      });
    }
  },
);

// Only the gap and the mask reach the protocol, and a quarter of their sums wrap.
it.each([
  ['<=', 'dgk', 17],
  ['==', 'dgk', 17],
  ['>', 'joye-libert', 16],
])(
  'decides %s by protocol 4 under %s, for every gap and every mask modulo %i',
  async (relation, name, modulus) => {
    const keys = await smallKeys(name, { bits: 512, messageBits: 4, modular: true });
    await untilAllDrawn(range(7, -3), modulus, async (gaps) => {
      const { channels, fieldsOf } = watched();
      const zeros = gaps.map(() => 0);
      const work = (e, x, y) => e.compare(x, relation, y, { bits: 2, protocol: 4 });
      expect(await evaluated(keys, [gaps, zeros], work, { channels })).toEqual(
        verdicts(gaps, relation, zeros).map(BigInt),
      );
      return keys.secretKey.decryptMany(fieldsOf('split').slice(3));
    });
  },
);

it('ranks all lists of three values below three', async () => {
  const lists = range(27).map((i) => [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)].map(BigInt));
  const width = { bits: 2, protocol: 4 };
  const rank = async (e, list) => [
    ...(await e.sort(list, width)),
    (await e.argMin(list, width)).index,
  ];
  const work = async (e, ...all) => (await Promise.all(all.map((list) => rank(e, list)))).flat();
  expect(
    await evaluated(await smallKeys('dgk', { bits: 512, modular: true }), lists, work),
  ).toEqual(
    lists.flatMap((list) => [...ascending(list), BigInt(list.indexOf(ascending(list)[0]))]),
  );
});

it.each([
  ['paillier.128', 2, 40, 1],
  ['paillier-subgroup.128', 4, 40, 1],
  ['joye-libert.128', 2, 40, 2],
  ['joye-libert.128', 4, 40, 2],
  ['okamoto-uchiyama.128', 2, 40, 1],
  ['camenisch-shoup.128', 2, 40, 1],
  ['bcp-short.128', 4, 40, 1],
  ['dgk.128', 4, 9, 3],
])('computes at full size under %s, by protocol %i', async (label, protocol, bits, runs) => {
  const keys = await frozen(label);
  const divisor = fc.bigInt(1n, 2n ** BigInt(bits));
  await forAll(runs, pairsOf(bits, 2), relation, divisor, ([xs, ys], relation, divisor) =>
    expectAllRight(keys, xs, ys, { bits, relation, divisor, protocol }, { hidingBits: 80 }),
  );
});

it('adds under multiplicative ElGamal, behind a factor from either half of the units', async () => {
  const sums = await smallKeys('paillier', { s: 6, variant: 'subgroup' });
  const { publicKey, secretKey } = await smallKeys('elgamal-multiplicative');
  const { p } = publicKey.components();
  const add = async (key, xs, ys, [left, right], holderOptions) => {
    const [x, y] = [await publicKey.encryptMany(xs), await publicKey.encryptMany(ys)];
    const [results] = await Promise.all([
      runEvaluator(left, key.publicKey, (e) =>
        e.experimentalAddElGamal(publicKey, x, y, { bits: 40 }),
      ),
      runKeyHolder(right, key.secretKey, holderOptions),
    ]);
    return secretKey.decryptMany(results);
  };
  const top = 2n ** 40n - 1n;
  const halves = new Set();
  for (let turn = 0n; turn < 2n || halves.size < 2; turn++) {
    expect(turn).toBeLessThan(16n);
    const [xs, ys] = [
      [1n, top],
      [1n + turn, top - turn],
    ];
    const expected = xs.map((x, i) => x + ys[i]);
    const { channels, fieldsOf } = watched();
    expect(await add(sums, xs, ys, channels, { elGamalKey: secretKey })).toEqual(expected);
    const seen = await sums.secretKey.decryptMany(fieldsOf('elgamal/export'));
    for (const [i, value] of seen.entries())
      halves.add((value * inverse(expected[i], p)) % p > p / 2n);
  }
  await fails(add(sums, [1], [1], memoryChannels(), {}), 'INVALID_KEY');
  await fails(add(await smallKeys('paillier'), [1], [1], memoryChannels(), {}), 'OUT_OF_RANGE');
});

// It runs in a Node of its own. What the other party sent stays the same, since that is public.
async function bitCalls(tracing, name, scheme, { backendOf }, batches, bitwise, { Activity }) {
  const { publicKey, secretKey } = await scheme.generateKeys(
    name === 'dgk' ? { bits: 384, insecure: true, modular: true } : {},
  );
  const over = tracing(backendOf(publicKey).engine);
  const flags = ['000', '111', '010', '001'].map((text) => Uint8Array.from(text, Number));
  await Activity.run({}, async (activity) => {
    const encrypt = (bits) => batches.encryptedByHolder(secretKey, bits, activity);
    const y = await encrypt(flags[2].subarray(1));
    const notY = await new batches.Batches(publicKey, activity).complements(y);
    await over('short against long', [1, 2], (count) => encrypt(new Uint8Array(count)));
    await over('bits', flags, encrypt);
    for (const test of [1, 3, 'equality']) {
      const pairs = (secret) => ({ x: secret.subarray(1), coins: secret.subarray(0, 1), y, notY });
      await over(`terms ${test}`, flags, (secret) =>
        bitwise.blindedTerms(publicKey, test, pairs(secret), activity),
      );
    }
  });
}

it.each([
  ['elgamal', 'elgamal-secp256k1.simd'],
  ['dgk', 'residue-rings.simd'],
])('leaves one trace under %s, whatever the bits, the coin and the factors', (name, build) => {
  const imports = [
    name === 'dgk' ? 'schemes/dgk' : 'schemes/elgamal/index',
    'core/base-public-key',
    'two-party/batches',
    'two-party/dgk-comparison',
    'runtime/activity',
  ];
  return checkConstantTime(build, folder, [bitCalls, name, imports, 4]);
});
