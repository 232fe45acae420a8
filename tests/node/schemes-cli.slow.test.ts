// Every scheme through the command line, with keys that are small enough to be quick.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importPublicKey, schemes } from 'blindsum';
import { beforeAll, describe, expect, it } from 'vitest';
import { readBoxes } from '../../dist/node/cli/box/read.js';
import { SCHEME_FLAGS, takes } from '../../dist/node/cli/scheme-flags.js';
import { CLI, execute, fails, outputOf, scratchFolder } from '../support/helpers.js';
import { ON_CURVES } from '../support/keys.js';
import { describeWith, expected, readCsv, readShared } from '../support/needs.js';

const cwd = scratchFolder();
const command = (line) => [process.execPath, [CLI, ...line.split(' ')]];
const run = (line, input?) => outputOf(...command(`${line} --insecure`), { cwd, input });
const encrypt = (key, csv, flags = '') => run(`encrypt --key ${key}.pub${flags}`, csv);
const decrypt = (key, box, flags = '') => run(`decrypt --key ${key}.key${flags}`, box);

async function refuses(line, pattern, input?) {
  const { status, stderr } = await execute(...command(line), { cwd, input });
  expect([status, stderr]).toEqual([1, expect.stringMatching(pattern)]);
}

beforeAll(async () => {
  for (const { name } of schemes)
    await run(
      `keygen --out ${name} --scheme ${name}${ON_CURVES.includes(name) ? '' : ' --bits 512'}`,
    );
});

describe.each(schemes)('$name', ({ name, load }) => {
  it('goes from a CSV file to its totals', async () => {
    const file = readFileSync(join(cwd, `${name}.pub`));
    const { operation } = await importPublicKey(file, { insecure: true });
    const box = await encrypt(name, 'a,b\n6,1\n3,20\n5,1\n');
    const total = await run(`${operation === 'add' ? 'sum' : 'combine'} --key ${name}.pub`, box);
    const totals = { add: '14,22', xor: '0,20', multiply: '90,20' };
    expect(await decrypt(name, total)).toBe(`a,b\n${totals[operation]}\n`);
    if (operation === 'add') return;
    await refuses(`sum --key ${name}.pub --insecure`, /not a sum.*blindsum combine/, box);
    await refuses(`encrypt --key ${name}.pub --insecure -d 2`, /Leave out --decimals/, 'a\n1\n');
  });

  it('has a flag for just the options that it takes', async () => {
    const { message } = await fails((await load()).generateKeys({ none: 1 }), 'INVALID_ARGUMENT');
    const known = message.split('The options are')[1].match(/\w+/g);
    const others = ['insecure', 'parameters', 'signal', 'onProgress'];
    expect(new Set(SCHEME_FLAGS.filter((flag) => takes(name, flag)).map((f) => f.name))).toEqual(
      new Set(known.filter((option) => !others.includes(option))),
    );
  });
});

it('speaks of flags when a key cannot be made', async () => {
  await refuses(
    'keygen --out no --bits 2048',
    /elgamal has no --bits; it takes --security, --modular, --group/,
  );
  await refuses('keygen --out no --scheme paillier --bits 512', /or pass --insecure\./);
  await refuses('keygen --out no --scheme dgk --message-bits 33', /--message-bits must be at most/);
  expect(existsSync(join(cwd, 'no.key'))).toBe(false);
});

it('makes class-group keys from their flags, and shares their parameters', async () => {
  const partsOf = async (name) =>
    (
      await importPublicKey(readFileSync(join(cwd, `${name}.pub`)), { insecure: true })
    ).components();
  const keygen = (name, flags) => run(`keygen --out ${name} --scheme cl ${flags}`);
  await keygen('qk', '--bits 256 --q 0x1fffffffffffffff --k 2 --compact --seed abc');
  await keygen('ddh', '--bits 256 --variant basic-plus --primes 5,29 --t 9 --crt product');
  await keygen('sibling', '--parameters qk.pub');
  const { h, ...shared } = await partsOf('qk');
  expect(shared).toMatchObject({
    primes: [2n ** 61n - 1n],
    power: 2,
    compact: true,
    seed: Uint8Array.of(97, 98, 99),
  });
  expect(await partsOf('sibling')).toEqual({ ...shared, h: expect.not.objectContaining(h) });
  expect(await partsOf('ddh')).toMatchObject({ primes: [5n, 29n], power: 9, crt: 'product' });
  expect(await decrypt('qk', await encrypt('qk', 'a\n-7\n', ' --compress'))).toBe('a\n-7\n');
  await refuses('keygen --out no --scheme cl --q 15 --insecure', /--q is not an odd prime/);
  await refuses('keygen --out no --scheme cl --parameters dgk.pub --insecure', /public key of cl/);
});

it('reads a weak key only with --insecure', async () => {
  await refuses('serve --check --key paillier.key', /INVALID_KEY.*pass --insecure/);
  for (const line of ['inspect dgk.key', 'convert --key dgk.key --out dgk.pem']) {
    await refuses(line, /INVALID_KEY.*--insecure/);
    await run(line);
  }
});

it('takes amounts as long as the key allows', async () => {
  await run('keygen --out long --scheme paillier --bits 512 --s 3');
  const csv = `a\n-${'9'.repeat(400)}.25\n`;
  expect(await decrypt('long', await encrypt('long', csv, ' -d 2'))).toBe(csv);
  await refuses(
    'encrypt --key paillier.pub --insecure -d 2',
    /row 2, column "a": The amount is not between about -\d\.\de132 and about/,
    csv,
  );
});

it('decrypts without a table: bounds, plain residues and the first slot', async () => {
  const keygen = 'keygen --out j --scheme joye-libert --bits 768 --shape multiprime';
  await refuses(`${keygen} --message-bits 40 --insecure`, /or --modular to do without/);
  await run(`${keygen} --message-bits 40 --modular`);
  const box = await encrypt('j', 'a\n-1\n');
  expect(await decrypt('j', box, ' --unsigned')).toBe(`a\n${2 ** 40 - 1}\n`);
  await refuses('decrypt --key j.key --insecure --min 0', /not within --min and --max/, box);
  expect(
    await execute(...command('decrypt --key j.key --insecure --table t'), { cwd, input: box }),
  ).toEqual({ status: 0, stdout: 'a\n-1\n', stderr: expect.stringMatching(/needs no table/) });
});

it('reads long ciphertexts in short batches, and in lines of over 16 MB', async () => {
  const cell = Buffer.alloc(2 ** 16).toString('base64');
  async function batchSizes(width, rows) {
    const header = {
      format: 'blindsum box',
      version: 1,
      columns: Array(width).fill('a'),
      decimals: 0,
    };
    const lines = [header, ...Array(rows).fill(Array(width).fill(cell)), { rows }];
    async function* chunks() {
      for (const line of lines) yield Buffer.from(`${JSON.stringify(line)}\n`);
    }
    const sizes = [];
    for await (const { cells } of readBoxes([{ name: 'box', chunks: chunks() }]))
      sizes.push(cells.length);
    return sizes;
  }
  expect([await batchSizes(1, 100), await batchSizes(200, 1)]).toEqual([[77, 23], [200]]);
});

describeWith(['../shared'], 'real data', () => {
  it('gives the totals of an election under Paillier', async () => {
    const file = 'toulouse-2022.csv';
    await run('keygen --out city --scheme paillier --variant subgroup --bits 512');
    const total = await run(
      'sum --key city.pub',
      await encrypt('city', readShared(`data/${file}`)),
    );
    expect(await decrypt('city', total)).toBe(
      `${readCsv(file).header}\n${expected(file).totals}\n`,
    );
  });
});
