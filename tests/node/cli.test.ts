import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, toText } from 'blindsum';
import { createClient } from 'blindsum/client';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import {
  CLI,
  execute,
  fails,
  flipped,
  outputOf,
  range,
  scratchFolder,
  start,
} from '../support/helpers.js';

const cwd = scratchFolder();
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const write = (name, content) => writeFileSync(join(cwd, name), content);
const command = (line) => [process.execPath, [CLI, ...line.split(' ')]];
const run = (line, input?) => outputOf(...command(line), { cwd, input });
const tally = async (box, options = '') =>
  run(`decrypt --key k.key${options}`, await run('sum --key k.pub', box));

async function refuses(line, pattern, input?) {
  const { status, stdout, stderr } = await execute(...command(line), { cwd, input });
  expect([status, stderr]).toEqual([1, expect.stringMatching(pattern)]);
  expect(stderr).not.toMatch(/\n\s+at /);
  return stdout;
}

let box: string;
beforeAll(async () => {
  await run('keygen --out k');
  await run('keygen --out other');
  await run('table --bits 40 --max-bytes 4MB --out 40.table');
  box = await run('encrypt --key k.pub', 'yes,no\n1,0\n0,1\n1,-3\n');
});

it('goes from a CSV file to its totals', async () => {
  write('ballots.csv', 'yes,no\n1,0\n0,1\n1,0\n');
  write('box', await run('encrypt --key k.pub ballots.csv'));
  write('total', await run('sum --key k.pub box'));
  expect([await run('decrypt --key k.key total'), await run('decrypt --key k.key box')]).toEqual([
    'yes,no\n2,1\n',
    read('ballots.csv'),
  ]);
});

it('adds boxes that are named, joined, compressed or empty', async () => {
  write('a.box', box);
  const other = await run('encrypt --key k.pub', 'yes,no\n2,-2\n');
  await run('encrypt --key k.pub --compress --out b.box', 'yes,no\n10,20\n');
  const empty = await run('encrypt --key k.pub', 'yes,no\n');
  expect(await tally(box + empty + read('b.box').replaceAll('\n', '\r\n'))).toBe('yes,no\n12,18\n');
  expect(await run('decrypt --key k.key', await run('sum --key k.pub a.box - b.box', other))).toBe(
    'yes,no\n14,16\n',
  );
  expect(await tally(empty)).toBe('yes,no\n0,0\n');
});

it('takes amounts exactly, and needs a table past 48 bits', async () => {
  const amounts = await run(
    'encrypt --key k.pub --columns Price,tip --decimals 2',
    'who,tip,price\na,-0.05,2.01\nb,0,9000000000.1\n',
  );
  expect(await tally(amounts, ' --table 40.table')).toBe('price,tip\n9000000002.11,-0.05\n');
  expect(await tally(amounts)).toBe('price,tip\n9000000002.11,-0.05\n');
  await refuses(
    'decrypt --key k.key',
    /OUT_OF_RANGE: standard input, row 2, column "price": .* and 2814749767106\.55, .*--bits 52.*--table/,
    await run('encrypt --key k.pub --decimals 2', 'price\n2814749767106.55\n9000000000000.1\n'),
  );
  await refuses(
    'decrypt --key k.key --table 40.table --min 0',
    /OUT_OF_RANGE: standard input, row 1, column "tip"/,
    amounts,
  );
});

it('keeps column names from being run by a spreadsheet or a terminal', async () => {
  const named = await run('encrypt --key k.pub', '=1+1,"a, ""b""",\u001b[2Jc\n-1,2,3\n');
  expect(await tally(named)).toBe(`'=1+1,"a, ""b""", [2Jc\n-1,2,3\n`);
  expect(await run('inspect', named)).not.toContain('\u001b');
});

describe('files', () => {
  it('that are secret have mode 600, even in place of one that had not', async () => {
    writeFileSync(join(cwd, 'again.key'), '', { mode: 0o644 });
    await run('keygen --out again --force');
    await run('decrypt --key k.key --out plain.csv', box);
    expect(
      ['k.key', 'again.key', 'plain.csv'].map((name) => statSync(join(cwd, name)).mode & 0o777),
    ).toEqual([0o600, 0o600, 0o600]);
  });

  it('are not overwritten without --force', async () => {
    write('half.pub', 'mine');
    for (const line of [
      'keygen --out half',
      'table --bits 8 --out half.pub',
      'sum --key k.pub --out half.pub',
    ])
      await refuses(line, /half\.pub: it exists already.*--force/, box);
    expect([read('half.pub'), existsSync(join(cwd, 'half.key'))]).toEqual(['mine', false]);
  });

  it('that hold a secret key are neither overwritten nor taken for a CSV file', async () => {
    const key = read('k.key');
    await refuses('decrypt --key k.key --out k.key --force', /holds a secret key/, box);
    await refuses('table --bits 8 --out k.key --force', /holds a secret key/);
    for (const options of ['', ' --columns a', ' --header-row 1'])
      expect(
        await refuses(`encrypt --key k.pub k.key${options}`, /^(?!.*sV0).*holds a secret key/),
      ).toBe('');
    await refuses('decrypt --key k.key --force --out nowhere/x', /no such file or folder/, box);
    expect(read('k.key')).toBe(key);
    await run('keygen --out replaced');
    const first = read('replaced.key');
    await run('keygen --out replaced --force');
    expect(read('replaced.key')).not.toBe(first);
  });

  it.each([
    ['SIGINT', 130],
    ['SIGHUP', 129],
  ])('are not left half written by a bad row or by %s', async (signal, status) => {
    await refuses(
      'encrypt --key k.pub --out partial',
      /row 40002, column "a"/,
      `a\n${'1\n'.repeat(40_000)}x\n`,
    );
    const { child, ended } = start(...command('encrypt --key k.pub --out partial'), {
      cwd,
      input: null,
    });
    const partials = () => readdirSync(cwd).filter((name) => name.startsWith('partial'));
    await expect.poll(partials, { timeout: 60_000 }).toHaveLength(1);
    child.kill(signal);
    expect([(await ended).status, partials()]).toEqual([status, []]);
  });
});

describe.each(['sum --key k.pub', 'decrypt --key k.key', 'inspect --key k.pub'])('%s', (line) => {
  const withCell = (change) => {
    const lines = box.split('\n');
    const [yes, no] = JSON.parse(lines[2]);
    return lines.with(2, JSON.stringify([yes, change(no)])).join('\n');
  };

  it('names the row and column of a bad ciphertext, and prints nothing', async () => {
    const foreign = JSON.parse((await run('encrypt --key other.pub', 'a\n1\n')).split('\n')[1])[0];
    for (const [change, code] of [
      [(text) => toText(flipped(fromText(text), -1)), 'INVALID_CIPHERTEXT'],
      [(text) => text.slice(0, 100), 'INVALID_CIPHERTEXT'],
      [() => '!', 'INVALID_CIPHERTEXT'],
      [() => foreign, 'KEY_MISMATCH'],
    ]) {
      expect(
        await refuses(
          line,
          new RegExp(`${code}: standard input, row 2, column "no"`),
          withCell(change),
        ),
      ).toBe('');
    }
  });

  it('refuses a box that is cut, thinned, mixed or no box', async () => {
    const lines = box.split('\n');
    await refuses(line, /cut short/, lines.slice(0, 3).join('\n'));
    await refuses(line, /line 4: This should be row 3/, lines.slice(0, 4).join('\n').slice(0, -50));
    await refuses(line, /should have 3 rows, but has 2/, lines.toSpliced(1, 1).join('\n'));
    await refuses(line, /other columns/, box + box.replace('"yes","no"', '"no","yes"'));
    await refuses(line, /UNSUPPORTED_VERSION/, box.replace('"version":2', '"version":4'));
    if (line.startsWith('inspect')) return; // which takes other files too
    await refuses(line, /not the start of a box/, 'yes,no\n1,0\n');
    await refuses(line, /is empty/, '');
  });
});

it('names a wrong key, table or option', async () => {
  write('damaged.table', flipped(readFileSync(join(cwd, '40.table')), 5000));
  await refuses(
    'decrypt --key k.pub',
    /INVALID_KEY: k\.pub: Expected a secret key, but this is a public key/,
    box,
  );
  await refuses('sum --key missing', /Could not read missing: there is no such file/, box);
  await refuses(
    'decrypt --key k.key --table damaged.table',
    /INVALID_TABLE: damaged\.table: .*checksum/,
    box,
  );
  await refuses('inspect damaged.table', /INVALID_TABLE/);
  await refuses('table --out t --max-bytes lots', /must be a size/);
  await refuses('table --out t --bits 64 --method bsgs', /LIMIT_EXCEEDED.*--method kangaroo/);
  await refuses('table --out t --bits 65', /LIMIT_EXCEEDED/);
  await refuses('sum', /--key/);
  await refuses('table --out t --max-bytes 1', /--max-bytes must be at least/);
  await refuses('table --out nowhere/t --bits 48', /no such file or folder/);
  await refuses('keygen --out folder/', /must be a file's name/);
  await refuses('decrypt --key k.key --min 0.5', /--min must be .* at most 0 decimals/, box);
});

it('inspects keys, tables and boxes, and shows no secret', async () => {
  const facts = async (file, input?) => JSON.parse(await run(`inspect --json ${file}`, input));
  const { fingerprint } = await facts('k.pub');
  expect(await run('inspect k.key')).toBe(
    `kind: secret key\nversion: 1\ngroup: secp256k1\nbyteLength: 46\nscheme: elgamal\nfingerprint: ${fingerprint}\n`,
  );
  expect(await facts('40.table')).toMatchObject({ kind: 'table', bits: 40, byteLength: 4e6 });
  expect(await facts('-', box)).toEqual({
    kind: 'box',
    version: 2,
    rows: 3,
    columns: ['yes', 'no'],
    decimals: 0,
    fingerprints: [fingerprint],
    checked: 'its hash, and headers only, without --key',
  });
});

it('has help for every command', async () => {
  const overview = await run('--help');
  for (const name of [
    'keygen',
    'table',
    'encrypt',
    'sum',
    'combine',
    'decrypt',
    'inspect',
    'serve',
  ]) {
    expect(overview).toContain(`\n  ${name} `);
    expect(await run(`${name} --help`)).toContain(`Usage: blindsum ${name}`);
  }
});

describe('serve', () => {
  it.each(['', 'the-token-that-was-chosen'])(
    'serves until SIGTERM, with BLINDSUM_TOKEN="%s"',
    async (given) => {
      const env = { ...process.env, BLINDSUM_TOKEN: given };
      const { child, ended, printed } = start(
        ...command('serve --key k.key --table 40.table --port 0 --max-batch 2'),
        { cwd, env },
      );
      onTestFinished(() => void child.kill());
      const [, url] = await printed(/Listening on (\S+)\nReady/);
      const token = given || (await printed(/Token .*: (\S+)/))[1];
      const client = createClient({ url, token });
      const ciphertext = (await client.publicKey()).encrypt(-1e12);
      expect(await client.decrypt(ciphertext)).toBe(-1_000_000_000_000n);
      await fails(client.decryptMany(range(3).fill(ciphertext)), 'LIMIT_EXCEEDED');
      child.kill('SIGTERM');
      const { status, stdout, stderr } = await ended;
      expect([status, (stdout + stderr).split(token).length - 1]).toEqual([0, given ? 0 : 1]);
    },
  );

  it('exits if it cannot load', () =>
    refuses('serve --key k.key --table k.pub --port 0', /INVALID_TABLE: k\.pub/));
});
