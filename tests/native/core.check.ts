// Every operation of every module, on the native core and against known answers. Under sanitizers
// any fault ends a process and fails its test. Under valgrind no job may leak a secret.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, importSecretKey } from 'blindsum';
import { ClassGroup } from 'blindsum/classgroup';
import { DlogTable } from 'blindsum/dlog';
import {
  encryptWithOpening,
  findInvalid,
  prove,
  shuffle,
  verify,
  verifyShuffle,
} from 'blindsum/proofs';
import { generateSigningKeys } from 'blindsum/signatures';
import { Survey } from 'blindsum/survey';
import { memoryStore, Trustee } from 'blindsum/threshold';
import { dotVartime, multiplyMatrixVartime, scaleMany } from 'blindsum/vectors';
import { verifyElection } from 'blindsum/voting';
import { afterEach, describe, expect, it } from 'vitest';
import { encryptBlocks } from '../../dist/group/embedding.js';
import { PrimeOrderGroup } from '../../dist/group/prime-order-group.js';
import { AggregateProof } from '../../dist/proofs/aggregate/index.js';
import { Activity } from '../../dist/runtime/activity.js';
import { buildCompact } from '../../scripts/tables/compact.js';
import { smallCompactPlan } from '../support/compact.js';
import { fails, flipped, ROOT, range } from '../support/helpers.js';
import { played, replayed } from '../support/joint.js';
import { frozenKey, load, readFrozen } from '../support/keys.js';
import { CURVES, fromBigEndian } from '../support/oracle.js';
import { accountAfter, fundedLedger } from '../support/payments.js';
import { comparePrivately, evaluated } from '../support/protocols.js';
import { sampleStatements } from '../support/statements.js';
import { IS_TAINTING, native } from './bridge.js';
import { SECRETS } from './secrets.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/v1/${name}`, import.meta.url));
const keysOf = async (name, options = {}) => (await load(name)).generateKeys(options);
const unlessTainting = it.skipIf(IS_TAINTING);

afterEach(() => expect(native.leaks.splice(0).join('\n')).toBe(''));

/** `count` is of a batch, and `open` gives the plaintexts of a list. */
async function checkLaws(
  { publicKey: key, secretKey },
  count,
  open = (list) => secretKey.decryptMany(list),
) {
  const [a, b] = [key.encrypt(7), key.compress(key.encrypt(-3))];
  const values = range(count).map((i) => BigInt((i % 7) - 2));
  const list = await key.encryptMany(values);
  await key.precompute(1);
  const total = values.reduce((sum, m) => sum + m);
  const rows = await multiplyMatrixVartime(key, range(9).fill([2, -4, 1]), [a, b, a]);
  const scaled = await scaleMany(key, [a, b], [2, -5]);
  const results = [
    [key.encrypt(-9), -9n],
    [key.add(a, b), 4n],
    [key.subtract(b, a), -10n],
    [key.negate(a), -7n],
    [key.scale(b, -5), 15n],
    [key.addPlain(a, -7), 0n],
    [key.rerandomize(b), -3n],
    [await key.sum(list), total],
    [await key.dot([a, b, a], [2, -4, 0]), 26n],
    [await dotVartime(key, range(count).fill(b), range(count).fill(-9)), 27n * BigInt(count)],
    [rows[8], 33n],
    [scaled[1], 15n],
  ];
  expect(await open(results.map(([c]) => c))).toEqual(results.map(([, m]) => m));
}

async function checkProofs(group) {
  for (const { statement, witness } of Object.values(await sampleStatements(group))) {
    const proof = await prove(statement, witness);
    await verify(statement, proof);
    await fails(verify(statement, flipped(proof, -1)), 'INVALID_PROOF');
  }
}

async function checkThreshold(group) {
  const trustees = await Promise.all(range(2).map(() => Trustee.open(memoryStore(), { group })));
  const setup = {
    threshold: 2,
    trustees: trustees.map(({ identity }) => identity),
    context: '',
  };
  const each = (step) => Promise.all(trustees.map(step));
  const deals = await each((one) => one.deal(setup));
  const confirmations = await each((one) => one.confirm(setup, deals));
  const [key] = await each((one) => one.finish(setup, deals, confirmations));
  const list = [key.publicKey.encrypt(-42)];
  expect(await key.combine(list, await each((one) => one.decryptionShare(key, list)))).toEqual([
    -42n,
  ]);
}

describe.each(CURVES)(
  '$group',
  ({ group, times, encode, decode, decodeScalar, partsOf, ORDER }) => {
    it('has the keys and ciphertexts that noble computes', async () => {
      const { publicKey, secretKey } = await keysOf('elgamal', { group, modular: true });
      const s = decodeScalar(secretKey.components().scalar);
      expect(publicKey.components().point).toEqual(encode(times(s)));
      const long = ORDER / 3n;
      const list = [publicKey.encrypt(long), publicKey.scale(publicKey.encrypt(-1), -long)];
      list.push(
        await publicKey.dot(list, [long, 1n - long]),
        ...(await publicKey.encryptMany([long, long])),
      );
      for (const c of list) {
        const [first, second] = partsOf(publicKey.toRaw(c));
        expect(second.subtract(times(s, first)).equals(times(long))).toBe(true);
        expect(decode(secretKey.unmask(c)).equals(times(long))).toBe(true);
      }
    });

    // The larger batch is summed by chords.
    it.each([
      ['elgamal', 200],
      ['twisted-elgamal', 5],
    ])('keeps the laws of %s', async (name, count) =>
      checkLaws(await keysOf(name, { group }), count),
    );

    it('proves each statement', () => checkProofs(group));
    // The longer list fills a comb, and its batch is summed by windows.
    it.each(IS_TAINTING ? [1] : [1, 150])(
      'proves %i ranges and a product at once',
      async (count) => {
        const { publicKey } = await keysOf('elgamal', { group });
        const constraints = [
          ...range(count).map((value) => ({ type: 'range', value, min: -9n, max: 99_999n })),
          { type: 'product', left: 0, right: 0, product: { terms: [], constant: 49n } },
          { type: 'squares', values: [0], max: 50n },
        ];
        const system = await AggregateProof.create(publicKey, count, constraints);
        const context = new Uint8Array(32);
        await Activity.run({}, async (activity) => {
          const made = await system.encrypt(context, new Array(count).fill(-7n), activity);
          const records = [made.proof, flipped(made.proof, -1)].map((proof) => ({
            ...made,
            context,
            proof,
          }));
          const [good, bad] = await system.verify(records, { activity });
          expect(bad).toEqual({ fault: 'false' });
          const zeros = await system.fromRaw(new Uint8Array(system.ciphertextBytes), { activity });
          expect(system.toRaw(await system.sum([good.points, zeros], { activity }))).toEqual(
            made.ciphertexts,
          );
        });
      },
    );

    it('shares a key', () => checkThreshold(group));

    unlessTainting('finds the false proof in a batch that is summed by windows', async () => {
      const { statement, witness } = (await sampleStatements(group)).range;
      const proof = await prove(statement, witness);
      const items = range(16).map((i) => ({
        statement,
        proof: i === 0 ? flipped(proof, -2) : proof,
      }));
      expect((await findInvalid(items)).map(({ index }) => index)).toEqual([0]);
    });

    it('compares', async () => {
      const keys = await keysOf('elgamal', { group });
      const [verdicts] = await comparePrivately(keys, [2, 3], [3, 2], {
        bits: 2,
        result: 'public',
      });
      expect(verdicts).toEqual([true, false]);
    });

    it('pays', async () => {
      const { ledger, payer, payee, pay } = await fundedLedger(group, 1000);
      const transfer = await pay(250);
      await fails(ledger.apply(flipped(transfer, -200)), 'INVALID_PROOF');
      await ledger.apply(transfer);
      expect(await payer.secretKey.decrypt(ledger.account(payer.publicKey).available)).toBe(750n);
      expect(await payee.secretKey.decrypt(ledger.account(payee.publicKey).pending)).toBe(250n);
    });

    unlessTainting('checks enough transfers at once to sum them by windows', async () => {
      const parties = await fundedLedger(group, 1000);
      const { ledger, payer, pay } = parties;
      const transfers = [];
      let account = ledger.account(payer.publicKey);
      for (const _ of range(32)) {
        transfers.push(await pay(1, { account }));
        account = await accountAfter(parties, account, transfers.at(-1));
      }
      await ledger.verifyMany(transfers);
      await fails(ledger.verifyMany([flipped(transfers[0], -200)]), 'INVALID_PROOF', 0);
    });

    it('encrypts and adds the reports of a survey', async () => {
      const { publicKey, secretKey } = await keysOf('elgamal', { group });
      const fields = { happy: { type: 'boolean' } };
      const survey = await Survey.create({ publicKey, fields });
      const total = await survey.aggregate([
        await survey.encrypt({ happy: true }, { sender: 'a' }),
      ]);
      expect((await survey.decrypt(total, secretKey)).happy).toEqual({ yes: 1, no: 0 });
    });

    unlessTainting.each([
      { bits: 22, shards: 2, maxBytes: 2e4 },
      { bits: 20, method: 'kangaroo' },
    ])('searches with %o', async (options) => {
      const built = await DlogTable.create({ group, ...options });
      const table = await DlogTable.fromBytes(built.toBytes());
      const values = [0n, -1n, 777_777n, 1n - 2n ** 20n];
      expect(await table.solveMany(values.map((m) => encode(times(m))))).toEqual(values);
      await fails(table.solve(encode(times(2n ** 99n))), 'OUT_OF_RANGE');
      const fixed = { min: -5, max: 777_777, fixedLength: true };
      expect(await table.solve(encode(times(777_777n)), fixed)).toBe(777_777n);
    });

    unlessTainting('builds and searches a compact table', async () => {
      const table = await DlogTable.fromBytes(await buildCompact(smallCompactPlan(group)));
      const values = [0n, 77_777_777n, 1n - 2n ** 28n];
      expect(await table.solveMany(values.map((m) => encode(times(m))))).toEqual(values);
      await fails(table.solve(encode(times(2n ** 99n))), 'OUT_OF_RANGE');
    });
  },
);

/** Building the usual table takes long in these groups, so the frozen ones are searched. */
const searching = async (secretKey, bytes) => {
  const table = await DlogTable.fromBytes(bytes);
  return (list) => secretKey.decryptMany(list, { table });
};

describe('ffdhe2048', () => {
  it('keeps the laws', async () => {
    const keys = await keysOf('elgamal', { group: 'ffdhe2048' });
    await checkLaws(keys, 2, await searching(keys.secretKey, fixture('ffdhe2048.table')));
  });

  it('proves', async () => {
    const { publicKey, secretKey } = await keysOf('elgamal', { group: 'ffdhe2048' });
    const statement = { type: 'secret-key', publicKey, context: null };
    await verify(statement, await prove(statement, secretKey));
  });

  it('has the algebra of trustees', async () => {
    const algebra = await PrimeOrderGroup.of('ffdhe2048');
    const [k] = algebra.scalars.random(1);
    const eight = algebra.scalars.dot([k, algebra.scalars.of(4n), k], [3n, 2n, -3n]);
    const powers = await Activity.run({}, async (activity) => {
      const [power] = await algebra.timesGenerator([eight], activity);
      return [power, ...(await algebra.multiScalarMul([[power, power]], [[5n, -2n]], activity))];
    });
    expect(powers.map(fromBigEndian)).toEqual([2n ** 8n, 2n ** 24n]);
  });
});

describe('BGN', () => {
  const frozen = JSON.parse(fixture('bgn.json'));

  it('keeps the laws', async () => {
    const keys = await keysOf('bgn');
    await checkLaws(keys, 5, await searching(keys.secretKey, fromText(frozen.g1Table)));
  });

  it('multiplies', async () => {
    const secretKey = await frozenKey('bgn.128');
    const key = secretKey.publicKey;
    const [c, two] = [fromText(frozen.compressed), key.encrypt(2)];
    expect(key.multiply(c, c)).toEqual(fromText(frozen.product));
    const product = await key.innerProduct([c, two], [two, two]);
    const changed = key.compress(key.rerandomize(key.addPlain(key.scale(product, -2), 1)));
    const open = await searching(secretKey, fromText(frozen.gtTable));
    expect(await open([changed])).toEqual([-2n * (-99n * 2n + 4n) + 1n]);
  });
});

unlessTainting.each(['ffdhe2048', 'bls12-381-g1', 'bls12-381-gt'])(
  'builds a table on %s',
  async (group) => {
    const { secretKey, publicKey } = await (group === 'ffdhe2048'
      ? keysOf('elgamal', { group })
      : keysOf('bgn'));
    const c = publicKey.encrypt(-999);
    const table = await DlogTable.create({ group, bits: 10 });
    expect(await secretKey.decrypt(group.endsWith('gt') ? publicKey.lift(c) : c, { table })).toBe(
      -999n,
    );
  },
);

describe('rings', () => {
  const SMALL = { bits: 384, insecure: true };

  it.each([
    ['paillier', {}],
    ['paillier', { variant: 'classic', s: 2 }],
    ['paillier', { variant: 'subgroup', bits: 512 }],
    ['joye-libert', { messageBits: 32, modular: true }],
    ['dgk', { bits: 512 }],
    ['okamoto-uchiyama', {}],
    ['camenisch-shoup', { bits: 256 }],
    ['bcp', { bits: 256 }],
  ])('keep the laws of %s %o', async (name, options) => {
    const keys = await keysOf(name, { ...SMALL, ...options });
    await checkLaws(keys, 3);
    // Were the key taken to be public, the answer would be too. DGK's decryption is a search.
    const zero = keys.publicKey.encrypt(0);
    native.tainted.delete('residue-rings evaluate');
    if (name === 'dgk') expect(keys.secretKey.isZero(zero)).toBe(true);
    else expect(await keys.secretKey.decrypt(zero)).toBe(0n);
    expect(native.tainted.has('residue-rings evaluate')).toBe(IS_TAINTING);
  });

  it('keep the laws of the other operations', async () => {
    const bits = await keysOf('goldwasser-micali', SMALL);
    const [five, six] = await bits.publicKey.encryptMany([5, 6]);
    expect(await bits.secretKey.decrypt(bits.publicKey.xor(five, six))).toBe(3n);
    const { publicKey, secretKey } = await keysOf('elgamal-multiplicative', { security: 112 });
    expect(await secretKey.decrypt(publicKey.power(publicKey.encrypt(6), 2))).toBe(36n);
  });

  it('prove, sign and run protocols', async () => {
    const keys = await keysOf('paillier', SMALL);
    const { ciphertext, opening } = await encryptWithOpening(keys.publicKey, 4);
    const statement = {
      type: 'set',
      values: [0, 4],
      publicKey: keys.publicKey,
      ciphertext,
      context: null,
    };
    await verify(statement, await prove(statement, opening));
    const { signingKey, verifyingKey } = await generateSigningKeys(SMALL);
    const signature = await signingKey.sign('a');
    expect([
      await verifyingKey.verify('a', signature),
      await verifyingKey.verify('b', signature),
    ]).toEqual([true, false]);
    expect(await evaluated(keys, [[-6], [7]], (e, a, b) => e.multiply(a, b))).toEqual([-42n]);
    const bitKeys = await keysOf('dgk', { ...SMALL, modular: true });
    const [verdicts] = await comparePrivately(bitKeys, [2, 3], [3, 2], {
      bits: 2,
      result: 'public',
    });
    expect(verdicts).toEqual([true, false]);
  });

  unlessTainting('open a frozen ciphertext of full size', async () => {
    const frozen = readFrozen('joye-libert.128');
    const key = await importSecretKey(frozen.secretKey);
    expect(await key.decrypt(fromText(frozen.ciphertext))).toBe(BigInt(frozen.plaintext));
  });
});

describe.skipIf(IS_TAINTING)('class groups', () => {
  it.each([
    { q: 2 ** 31 - 1 },
    { q: 65_537, k: 2, compact: true },
    { variant: 'hsm-2k', k: 24, bits: 256 },
    { variant: 'basic', primeBits: 24 },
    { variant: 'variant-plus', primes: [1009, 1013], t: 2 },
  ])('keep the laws with %o', async (options) =>
    checkLaws(await keysOf('cl', { bits: 128, insecure: true, ...options }), 3),
  );

  it('know that the class number of -47 is 5', async () => {
    const forms = await ClassGroup.create(-47);
    const x = forms.reduce({ a: 6n, b: -1n, c: 2n });
    expect([x, forms.square(x)]).toEqual([
      { a: 2n, b: 1n, c: 6n },
      { a: 3n, b: -1n, c: 4n },
    ]);
    expect(forms.power(forms.decompress(forms.compress(x)), 5)).toEqual(forms.identity);
  });

  it('prove at full size', async () => {
    const { publicKey } = await frozenKey('cl.128');
    const { ciphertext, opening } = await encryptWithOpening(publicKey, -5);
    const statement = { type: 'plaintext', publicKey, ciphertext, context: null };
    await verify(statement, await prove(statement, opening));
  });
});

it('embeds blocks in points, and encrypts them', async () => {
  const algebra = await PrimeOrderGroup.of('secp256k1');
  const key = algebra.pointOf((await keysOf('elgamal')).publicKey);
  const block = new Uint8Array(30);
  const encrypt = (r) =>
    Activity.run({}, (activity) => encryptBlocks(algebra, key, block, [r], activity));
  // The least x on the curve is 1, and with r = 0 nothing masks that point.
  const point = Uint8Array.of(2, 0, ...block, 1);
  expect((await encrypt(algebra.scalars.of(0n))).subarray(33)).toEqual(point);
  expect((await encrypt(algebra.scalars.random(1)[0])).subarray(33)).not.toEqual(point);
});

// The larger sizes fill a comb and its scratch, cross a page, and merge two blocks of the sort.
it.each([
  [1, 1],
  [33, 2],
  ...(IS_TAINTING
    ? []
    : [
        [265, 1],
        [33, 48],
      ]),
])('shuffles %i rows of %i', async (count, width) => {
  const { publicKey, secretKey } = await keysOf('elgamal');
  const rows = (await publicKey.encryptMany(range(count))).map((c) => new Array(width).fill(c));
  const input = { publicKey, rows, context: null };
  const { shuffled, proof } = await shuffle(input);
  await verifyShuffle({ ...input, shuffled }, proof);
  const values = await secretKey.decryptMany(shuffled.map((row) => row.at(-1)));
  expect(values.map(Number).sort((a, b) => a - b)).toEqual(range(count));
});

// Forty bids take the batched path of fixed-base multiplication.
it('settles an auction, and verifies that', async () => {
  const { joint, settlementOf } = await import('../support/settlement.js');
  const amounts = range(40).map((place) => (place === 17 ? 1 : 0));
  const protocol = settlementOf({ rule: 'second-price', bits: 1 }, amounts);
  const { result, sent } = await played(joint, protocol);
  expect(result).toEqual({ price: 0n, winners: [17], atPrice: [] });
  if (!IS_TAINTING) expect(await replayed(joint, sent, protocol)).toEqual(result);
});

unlessTainting('counts the frozen election', async () => {
  const { results } = await verifyElection(fixture('election.jsonl'));
  expect(results[0]).toEqual({ totals: [1, 2], blank: 40 });
});

unlessTainting('has run every operation of every module', () => {
  const all = [...native.operations];
  const modules = readdirSync(join(ROOT, 'wasm/exports')).filter((name) => /-.*\.c$/.test(name));
  expect(new Set(all.map((both) => `${both.split(' ')[0]}.c`))).toEqual(new Set(modules));
  // These modules have these operations, but no call in the API leads there. The joint module
  // finds its generators in the cache that the module of ranges has filled.
  const unreachable =
    /^payments-\w+ (negate|scale|sum|dot|decode_points|generators_vartime)$|^elgamal-(ristretto255|modp) own_points$|^(joint|range)-\w+ generate_secret$|^joint-\w+ generators_vartime$/;
  expect(all.filter((both) => !native.ran.has(both) && !unreachable.test(both))).toEqual([]);
});

describe.runIf(IS_TAINTING)('the taint', () => {
  it('has reached the output of every operation on secrets', () => {
    const expected = [...native.operations].filter((both) => {
      const [module, operation] = both.split(' ');
      return SECRETS[module]?.[operation];
    });
    expect(expected.filter((both) => !native.tainted.has(both))).toEqual([]);
  });

  it.each([
    ['branch', 'Conditional jump or move depends on uninitialised value'],
    ['lookup', 'Use of uninitialised value'],
  ])('shows a planted %s', async (plant, report) => {
    const { publicKey, secretKey } = await keysOf('elgamal');
    const c = publicKey.encrypt(1);
    native.plant = plant;
    secretKey.unmask(c);
    native.plant = undefined;
    expect(native.leaks.splice(0)).toEqual([expect.stringContaining(report)]);
  });

  it('shows that class groups leak their key', async () => {
    const { publicKey, secretKey } = await keysOf('cl', { q: 65_537, bits: 128, insecure: true });
    const c = publicKey.encrypt(1);
    SECRETS['class-groups'] = { decrypt: { 3: () => [[4, 4]] } };
    expect(await secretKey.decrypt(c)).toBe(1n);
    expect(native.leaks.splice(0)).toEqual([expect.stringContaining('form_power_vartime')]);
  });
});
