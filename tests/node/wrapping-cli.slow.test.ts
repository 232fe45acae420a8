// No total that may have wrapped around is printed, under any key.
import { importPublicKey, importSecretKey, schemes } from 'blindsum';
import { beforeAll, describe, expect, it } from 'vitest';
import { asVersion1 } from '../support/boxes.js';
import { commandLine } from '../support/election-cli.js';
import { jsonFixture } from '../support/fixtures.js';
import { range } from '../support/helpers.js';
import { ON_CURVES } from '../support/keys.js';

const { read, write, run, refuses } = commandLine();
const WEAK = { insecure: true };

function commandsFor(name) {
  const encrypt = (...amounts) =>
    run(`encrypt --insecure --key ${name}.pub`, `n\n${amounts.join('\n')}\n`);
  const combine = (...boxes) => run(`combine --insecure --key ${name}.pub`, boxes.join(''));
  const decrypt = `decrypt --insecure --key ${name}.key`;
  return { encrypt, combine, decrypt };
}

const generated = (scheme, flags) => (name) =>
  run(
    `keygen --insecure --out ${name} --scheme ${scheme}${ON_CURVES.includes(scheme) ? '' : ' --bits 1024'}${flags}`,
  );
const stored = (file) => (name) => {
  const { publicKey, secretKey } = jsonFixture(`keys/${file}.128.json`);
  write(`${name}.pub`, publicKey);
  write(`${name}.key`, secretKey);
};

const WRAPPING = schemes.map(({ name }) => name).filter((name) => name !== 'goldwasser-micali');
const KEYS = [
  ...WRAPPING.map((name) => [name, generated(name, '')]),
  ...WRAPPING.filter((name) => !['cl', 'okamoto-uchiyama'].includes(name)).map((name) => [
    `modular-${name}`,
    generated(name, ' --modular'),
  ]),
  ...['dgk', 'joye-libert', 'joye-libert-multiprime', 'cl-2k'].map((name) => [
    `stored-${name}`,
    stored(name),
  ]),
];

it.each(KEYS)('%s: prints a total that fits, and none that does not', async (name, make) => {
  await make(name);
  const { encrypt, combine, decrypt } = commandsFor(name);
  const { operation, plaintextRange } = await importPublicKey(read(`${name}.pub`), WEAK);
  const small = await combine(await combine(await encrypt(6, 3)), await encrypt(5));
  expect(await run(decrypt, small)).toBe(`n\n${operation === 'add' ? 14 : 90}\n`);

  // Under a modular key, twice the largest amount has a residue that looks harmless, such as -1.
  const { max } = plaintextRange;
  const inOneBox = await combine(await encrypt(max, max));
  const inTwo = await combine(await combine(await encrypt(max)), await encrypt(max));
  for (const total of [inOneBox, inTwo])
    expect((await refuses(decrypt, /OUT_OF_RANGE: .*row 1, column "n"/, total)).stdout).toBe('');
  await refuses(
    `${decrypt} --unsigned`,
    /OUT_OF_RANGE/,
    await combine(await encrypt(max, max, max)),
  );
});

describe('a stored DGK key, which holds ±524,291', () => {
  const { encrypt, combine, decrypt } = commandsFor('d');
  beforeAll(() => stored('dgk')('d'));

  it('gives a residue only with --modular', async () => {
    const total = await combine(await encrypt(300_000), await encrypt(300_000));
    await refuses(decrypt, /may have wrapped around.*these 2 boxes.*--modular/, total);
    expect(await run(`${decrypt} --modular`, total)).toBe('n\n-448583\n');
    expect(await run(`${decrypt} --modular --unsigned`, total)).toBe('n\n600000\n');
  });

  it('gives totals near the end of its range, and those whose rows cancel', async () => {
    const boxes = [await encrypt(260_000), await encrypt(500_000, 260_000, -500_000)];
    expect(await run(decrypt, await combine(...boxes))).toBe('n\n520000\n');
    const ballots = await encrypt(...range(3000).map((row) => row % 2));
    expect(await run(decrypt, await combine(ballots))).toBe('n\n1500\n');
  });

  it('refuses a wrap that is made of many small amounts, or lies in one column', async () => {
    await refuses(decrypt, /wrapped/, await combine(await encrypt(...range(1049).fill(1000))));
    const wide = await run('encrypt --key d.pub', 'a,b\n1,524291\n1,524291\n1,2\n');
    await refuses(decrypt, /wrapped/, await combine(wide));
  });

  it('keeps the size of the amounts from all but the holder of the key', async () => {
    const lastLineOf = async (amount) => JSON.parse((await encrypt(amount)).trim().split('\n')[2]);
    const [low, again, high] = [await lastLineOf(1), await lastLineOf(1), await lastLineOf(5e5)];
    expect(Object.keys(high)).toEqual(['rows', 'bound', 'sha256']);
    expect([low.bound.length, low.bound === again.bound]).toEqual([high.bound.length, false]);
    const secretKey = await importSecretKey(read('d.key'));
    const bounds = [low, high].map(({ bound }) => Buffer.from(bound, 'base64'));
    expect(await secretKey.decryptMany(bounds)).toEqual([0n, 500_000n / 1024n]);
  });

  it('gives the rows of a box of version 1, and its total with --modular', async () => {
    const old = asVersion1(await encrypt(300_000, 300_000));
    expect(await run(decrypt, old)).toBe('n\n300000\n300000\n');
    const total = await combine(old, await encrypt(1));
    for (const box of [total, asVersion1(total)]) {
      await refuses(decrypt, /version 1.*--modular/, box);
      expect(await run(`${decrypt} --modular`, box)).toBe('n\n-448582\n');
    }
  });
});

it('gives a total of version 1 under a stored Joye-Libert key, unless it nears the modulus', async () => {
  stored('joye-libert')('j');
  const { encrypt, combine, decrypt } = commandsFor('j');
  const totalOf = async (...amounts) => asVersion1(await combine(await encrypt(...amounts)));
  expect(await run(decrypt, await totalOf(2, -7))).toBe('n\n-5\n');
  await refuses(decrypt, /version 1.*--modular/, await totalOf(10n ** 38n, 10n ** 38n));
});

it('refuses a total of version 1 that has outgrown a guarded key', async () => {
  stored('paillier')('p');
  const { encrypt, combine, decrypt } = commandsFor('p');
  const { max } = (await importPublicKey(read('p.pub'))).plaintextRange;
  expect(await run(decrypt, asVersion1(await combine(await encrypt(2, 3))))).toBe('n\n5\n');
  const total = asVersion1(await combine(await encrypt(max, 1)));
  await refuses(decrypt, /outgrown.*--modular/, total);
  expect(await run(`${decrypt} --modular`, total)).toBe(`n\n${max + 1n}\n`);
});

it.each(['', ' --modular'])(
  'refuses a product of many twos that wraps, with "%s"',
  async (flag) => {
    await run(`keygen --force --out m --scheme elgamal-multiplicative --security 112${flag}`);
    const { encrypt, combine, decrypt } = commandsFor('m');
    const twos = (count) => encrypt(...range(count / 64).fill(2n ** 64n));
    expect(await run(decrypt, await combine(await twos(1024)))).toBe(`n\n${2n ** 1024n}\n`);
    await refuses(decrypt, /OUT_OF_RANGE/, await combine(await twos(1024), await twos(1024)));
  },
);

it('gives an XOR in full, since it cannot wrap, and refuses a box that would cancel itself', async () => {
  stored('goldwasser-micali')('g');
  const { encrypt, combine, decrypt } = commandsFor('g');
  const box = await encrypt(2 ** 31 - 1, -(2 ** 31));
  const total = await combine(box);
  expect(await run(decrypt, total + asVersion1(total))).toBe('n\n-1\n-1\n');
  expect(await run(`${decrypt} --unsigned`, total)).toBe(`n\n${2 ** 32 - 1}\n`);
  await refuses('combine --key g.pub', /counted twice/, box + box);
});
