// A packed total that has overflowed is refused at some step, under every key that packs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { schemes } from 'blindsum';
import { Packing } from 'blindsum/encoding';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fails, outputOf, ROOT, range } from '../support/helpers.js';
import { frozenKey, smallKeys } from '../support/keys.js';

const LAYOUT = { valueBits: 16, terms: 100 };
const fresh = (name, options?) => async () => (await smallKeys(name, options)).secretKey;

async function roundTrip(secretKey, packing, values, factor) {
  const { publicKey } = secretKey;
  const total = publicKey.scale(publicKey.encrypt(packing.pack(values)), factor);
  return packing.unpack(await secretKey.decrypt(total), { length: values.length });
}

describe.each([
  ['Joye-Libert', fresh('joye-libert')],
  ['Paillier', fresh('paillier')],
  ['Okamoto-Uchiyama', fresh('okamoto-uchiyama')],
  ['modular Paillier', fresh('paillier', { modular: true })],
  ['Joye-Libert of format 1', () => frozenKey('joye-libert.128')],
  ['cl', fresh('cl', { variant: 'hsm-2k', k: 100, bits: 512 })],
])('%s', async (_, make) => {
  const secretKey = await make();
  const { publicKey } = secretKey;
  const packing = new Packing({ publicKey, ...LAYOUT });
  const rows = [[0], [1], Array(packing.slots).fill(65_535)];

  it('is exact up to terms', async () => {
    for (const row of rows)
      expect(await roundTrip(secretKey, packing, row, 100)).toEqual({
        values: row.map((value) => 100n * BigInt(value)),
        count: 100n,
      });
  });

  it('refuses 4,097, and other factors that would wrap the count around', async () => {
    const unguarded = publicKey.plaintextRange.max / packing.pack([0]);
    const powers = range(16).map((step) => 2n ** BigInt(7 + 4 * step) + 1n);
    const factors = [101n, 4097n, -1n, 2n * unguarded, ...powers];
    for (const factor of factors)
      for (const row of rows)
        await fails(roundTrip(secretKey, packing, row, factor), 'OUT_OF_RANGE');
  });

  it('refuses a total that is doubled again and again', async () => {
    let total = publicKey.scale(
      publicKey.encrypt(packing.pack([1, 0].slice(0, packing.slots))),
      51,
    );
    for (let step = 0; step < 60; step++) {
      total = publicKey.add(total, total);
      await fails(async () => packing.unpack(await secretKey.decrypt(total)), 'OUT_OF_RANGE');
    }
  });
});

it("refuses every factor past terms under a default Joye-Libert key's own range", async () => {
  const { publicKey, secretKey } = await smallKeys('joye-libert');
  const packing = new Packing({ range: publicKey.plaintextRange, ...LAYOUT });
  const nearPowers = range(200, 7).map((bits) => 2n ** BigInt(bits) + 1n);
  const any = fc.sample(fc.bigInt(101n, 2n ** 200n), 50);
  for (const factor of [...nearPowers, ...any])
    await fails(roundTrip(secretKey, packing, [1], factor), 'OUT_OF_RANGE');
});

it('says how much room a layout needs', async () => {
  const table = { min: 0, max: 2 ** 32 - 1 };
  const make = (room) => () => new Packing({ ...room, valueBits: 16, terms: 1000 });
  expect((await fails(make({ range: table }), 'OUT_OF_RANGE')).message).toMatch(
    /about 37 bits, and the range has 32\./,
  );
  const { publicKey } = await frozenKey('dgk.128');
  expect((await fails(make({ publicKey }), 'OUT_OF_RANGE')).message).toMatch(/key is modular/);
});

it.each(schemes.map(({ name }) => name))(
  'takes a key of %s only if no table decrypts',
  async (name) => {
    const { publicKey, secretKey } = await smallKeys(
      name,
      name === 'cl' ? { q: 2n ** 89n - 1n, bits: 256 } : {},
    );
    const make = () => new Packing({ publicKey, valueBits: 2, terms: 3 });
    if (secretKey.usesTable || publicKey.operation !== 'add') await fails(make, 'INVALID_ARGUMENT');
    else expect((await roundTrip(secretKey, make(), [3, 1], 2)).values).toEqual([6n, 2n]);
  },
);

it("refuses at encryption a layout that fills ElGamal's group", async () => {
  const { publicKey } = await smallKeys('elgamal');
  const packing = new Packing({
    range: { min: 0, max: publicKey.plaintextModulus / 2n },
    ...LAYOUT,
  });
  await fails(() => publicKey.encrypt(packing.pack([1, 2, 3])), 'OUT_OF_RANGE');
});

it('prints what the example in its doc comment says', async () => {
  const source = readFileSync(join(ROOT, 'ts/encoding/packing.ts'), 'utf8');
  const example = /```js\n(.*?)```/s.exec(source)[1].replace(/^ \*/gm, '');
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined };
  const printed = await outputOf(process.execPath, ['--input-type=module', '-e', example], { env });
  expect(printed).toBe(/\/\/ (.*\n)/.exec(example)[1]);
});
