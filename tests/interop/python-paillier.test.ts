import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateKeys, importPublicKey } from 'blindsum/paillier';
import {
  ciphertextFromBigInt,
  ciphertextToBigInt,
  exportPhePublicKey,
  exportPheSecretKey,
  importPhePublicKey,
  importPheSecretKey,
  PheNumber,
} from 'blindsum/paillier/interop';
import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { decode, encode } from '../../dist/interop/phe-encoding.js';
import { python } from '../../scripts/python.js';
import { fails, outputOf, range, scratchFolder } from '../support/helpers.js';
import { describeWith, readShared } from '../support/needs.js';

/** What Python prints for an int or a float. */
const parsed = (text) => (/^-?\d+$/.test(text) ? BigInt(text) : Number(text));
const typed = ({ type, value }) => (type === 'int' ? BigInt(value) : Number(value));
/** The very ciphertext that a step gave, which `toJSON` would refresh. */
const unrefreshed = ({ publicKey, ciphertext, exponent }) => ({
  v: String(ciphertextToBigInt(publicKey, ciphertext)),
  e: exponent,
});

describeWith(['../shared'], "python-paillier's vectors", () => {
  for (const place of [0, 1]) {
    let [vectors, publicKey, secretKey] = [];
    beforeAll(async () => {
      vectors = JSON.parse(readShared('vectors/python-paillier.json')).keys[place];
      publicKey = await importPhePublicKey(vectors.public_key_file);
      secretKey = await importPheSecretKey(Buffer.from(vectors.private_key_file));
    });

    it(`key ${place}: reads and writes its files`, async () => {
      const [n, p, q] = [vectors.n, vectors.p, vectors.q].map(BigInt);
      expect(secretKey.components()).toEqual({ n, g: n + 1n, s: 1, p, q });
      expect((await importPublicKey({ n })).toBytes()).toEqual(publicKey.toBytes());
      const unnamed = (text) => JSON.parse(text, (key, value) => (key === 'kid' ? '' : value));
      expect(unnamed(exportPhePublicKey(publicKey))).toEqual(unnamed(vectors.public_key_file));
      expect(unnamed(exportPheSecretKey(secretKey))).toEqual(unnamed(vectors.private_key_file));
    });

    it(`key ${place}: decrypts what pheutil wrote`, async () => {
      for (const { file, decrypt_prints } of vectors.pheutil)
        expect(await PheNumber.fromJSON(publicKey, file).decrypt(secretKey)).toBe(
          parsed(decrypt_prints),
        );
    });

    it(`key ${place}: encodes and decodes alike`, async () => {
      for (const item of vectors.encoded) {
        const options = { precision: item.precision, maxExponent: item.max_exponent };
        const ours = PheNumber.encrypt(publicKey, typed(item), options);
        const encoding = await secretKey.decrypt(ours.ciphertext, { signed: false });
        expect([encoding, ours.exponent]).toEqual([BigInt(item.encoding), item.exponent]);
        const theirs = item.c && PheNumber.fromJSON(publicKey, { v: item.c, e: item.exponent });
        expect(await ours.decrypt(secretKey)).toBe(parsed(item.decoded));
        if (theirs)
          expect(await theirs.decrypt(secretKey, { modular: true })).toBe(parsed(item.decoded));
      }
    });

    it(`key ${place}: computes the same ciphertexts`, async () => {
      for (const { y, enc_x, enc_y, enc_x_plus_enc_y, enc_x_times_y } of vectors.ops) {
        const [a, b] = [enc_x, enc_y].map((json) => PheNumber.fromJSON(publicKey, json));
        for (const [ours, { v, e, decrypts_to }] of [
          [a.add(b), enc_x_plus_enc_y],
          [b.add(a), enc_x_plus_enc_y],
          [a.scale(typed(y)), enc_x_times_y],
        ]) {
          expect(unrefreshed(ours)).toEqual({ v, e });
          expect(await ours.decrypt(secretKey)).toBe(parsed(decrypts_to));
        }
      }
    });

    it(`key ${place}: has the same overflow band`, async () => {
      for (const { c } of vectors.overflow) {
        const number = new PheNumber(publicKey, ciphertextFromBigInt(publicKey, BigInt(c)));
        await fails(number.decrypt(secretKey, { modular: true }), 'OUT_OF_RANGE');
      }
      for (const sign of [1n, -1n]) {
        const past = sign * (BigInt(vectors.max_int) + 1n);
        await fails(() => PheNumber.encrypt(publicKey, past), 'OUT_OF_RANGE');
      }
    });
  }
});

const cwd = scratchFolder();

describeWith(['python-paillier'], 'with python-paillier', () => {
  // The module behind the pheutil command, which need not be on PATH.
  const pheutil = (...args) => outputOf(python, ['-m', 'phe.command_line', ...args], { cwd });
  const read = (name) => readFileSync(join(cwd, name));
  const write = (name, text) => writeFileSync(join(cwd, name), text);

  /** Evaluates a Python expression of `x` for each of the inputs. */
  async function inPython(expression, inputs, setup) {
    const program = `import json, sys, phe\n${setup}
print(json.dumps([${expression} for x in json.load(sys.stdin)]))`;
    return JSON.parse(await outputOf(python, ['-c', program], { input: JSON.stringify(inputs) }));
  }

  const OWNERS = {
    async 'a key from pheutil'() {
      await pheutil('genpkey', 'private.json');
      await pheutil('extract', 'private.json', 'public.json');
      return {
        publicKey: await importPhePublicKey(read('public.json')),
        secretKey: await importPheSecretKey(read('private.json')),
      };
    },
    async 'our default key'() {
      const keys = await generateKeys();
      write('private.json', exportPheSecretKey(keys.secretKey));
      write('public.json', exportPhePublicKey(keys.publicKey));
      return keys;
    },
  };

  it.each(Object.keys(OWNERS))('passes numbers both ways under %s', async (owner) => {
    const { publicKey, secretKey } = await OWNERS[owner]();
    const ours = async (text) => PheNumber.fromJSON(publicKey, text).decrypt(secretKey);
    const theirs = async (number) => {
      write('ours.json', JSON.stringify(number));
      return parsed((await pheutil('decrypt', 'private.json', 'ours.json')).trim());
    };
    const maxInt = publicKey.components().n / 3n - 1n;
    for (const value of [-(10n ** 30n), 0.1, -2.5e-200, maxInt, -maxInt])
      expect(await theirs(PheNumber.encrypt(publicKey, value))).toBe(value);

    await pheutil('encrypt', '--output', 'theirs.json', 'public.json', '--', '-1234.5');
    expect(await ours(read('theirs.json'))).toBe(-1234.5);
    const mixed = PheNumber.fromJSON(publicKey, read('theirs.json'))
      .add(PheNumber.encrypt(publicKey, 34n))
      .scale(-0.5)
      .addPlain(0.125);
    expect(await theirs(mixed)).toBe(600.375);
    expect(await ours(await pheutil('addenc', 'public.json', 'ours.json', 'theirs.json'))).toBe(
      -634.125,
    );
    expect(await ours(await pheutil('multiply', 'public.json', 'ours.json', '8'))).toBe(4803);
  });

  it('adds plain values into the same ciphertexts', async () => {
    const { publicKey } = await generateKeys({ security: 112 });
    const a = PheNumber.encrypt(publicKey, -7.25);
    const values = [3n, -3n, 1e-30, -1e30, 0];
    const theirs = await inPython(
      '(lambda c: {"v": str(c.ciphertext(False)), "e": c.exponent})(a + (int if x[0] else float)(x[1]))',
      values.map((value) => [typeof value === 'bigint', String(value)]),
      `a = phe.EncryptedNumber(phe.PaillierPublicKey(${publicKey.components().n}), ${a.toJSON().v}, ${a.exponent})`,
    );
    expect(values.map((value) => unrefreshed(a.addPlain(value)))).toEqual(theirs);
  });

  const n = 2n ** 3072n - 1n;
  const KEY = 'key = phe.PaillierPublicKey(2 ** 3072 - 1)';
  const floats = (count, range = {}) =>
    fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true, ...range }), count);

  it('encodes floats alike, at every precision', async () => {
    const precisions = [
      ...range(524, -268).map(
        (power) => Number(`0x1${'0'.repeat(Math.abs(power))}`) ** Math.sign(power),
      ),
      ...range(600, -300).map((power) => Number(`1e${power}`)),
    ].filter((precision) => precision > 0);
    const cases = [
      ...floats(5000).map((value) => [value]),
      ...range(65, -32).map((halves) => [halves / 2, 1]),
      ...floats(2000, { min: -1e9, max: 1e9 }).map((value) => [value + 0.1, 1e-6]),
      ...precisions.map((precision) => [Math.PI, precision]),
    ];
    const theirs = await inPython(
      '(lambda e: [str(e.encoding), e.exponent])(phe.EncodedNumber.encode(key, *map(float, x)))',
      cases.map((values) => values.map(String)),
      KEY,
    );
    const ours = cases.map(([value, precision]) => encode(value, n, { precision }));
    expect(ours.map(({ mantissa, exponent }) => [String((mantissa + n) % n), exponent])).toEqual(
      theirs,
    );
  });

  it('rounds to the same floats, at ties and among subnormals', async () => {
    // 54 bits that end in a one are a tie; a far bit on either side breaks it.
    const nearTies = fc
      .tuple(fc.bigInt(-(2n ** 54n), 2n ** 54n), fc.bigInt(0n, 900n), fc.bigInt(-1n, 1n))
      .map(([head, shift, tail]) => (head << shift) + tail);
    const cases = [
      ...fc.sample(fc.tuple(nearTies, fc.integer({ min: -520, max: -1 })), 10_000),
      ...range(129, -64).map((mantissa) => [BigInt(mantissa), -269]),
      [2n ** 1028n - 2n ** 974n - 1n, -1],
    ];
    const theirs = await inPython(
      'repr(phe.EncodedNumber(key, int(x[0]) % key.n, x[1]).decode())',
      cases.map(([mantissa, exponent]) => [String(mantissa), exponent]),
      KEY,
    );
    expect(cases.map(([mantissa, exponent]) => decode({ mantissa, exponent }, n))).toEqual(
      theirs.map(Number),
    );
    await fails(
      () => decode({ mantissa: 2n ** 1028n - 2n ** 974n, exponent: -1 }, n),
      'OUT_OF_RANGE',
    );
  });
});
