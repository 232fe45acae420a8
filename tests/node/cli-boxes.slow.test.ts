// Boxes that are damaged, given twice, or in different currencies.
import { createHash } from 'node:crypto';
import { linkSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { readBoxes } from '../../dist/node/cli/box/read.js';
import { writeBox } from '../../dist/node/cli/box/write.js';
import { asVersion1 } from '../support/boxes.js';
import { commandLine } from '../support/election-cli.js';
import { FIXTURES_V2, fixture, jsonFixture } from '../support/fixtures.js';
import { range } from '../support/helpers.js';

const { cwd, read, write, run, refuses } = commandLine();
const frozen = (name) => readFileSync(join(FIXTURES_V2, 'boxes', name), 'utf8');
const encrypt = (csv) => run('encrypt --key k.pub', csv);
const tally = async (files, input?) =>
  run('decrypt --key k.key', await run(`sum --key k.pub ${files}`, input));

/** The rows that a reader gives out of this text, and the code of its refusal, if any. */
async function rowsReadFrom(text) {
  let rows = 0;
  try {
    for await (const batch of readBoxes([{ name: 'box', chunks: [Buffer.from(text)] }]))
      rows += batch.rows.length;
    return { rows };
  } catch ({ code }) {
    return { rows, code };
  }
}

beforeAll(async () => {
  write('k.pub', fixture('test.pub'));
  write('k.key', fixture('test.key'));
  write('a', await encrypt('n\n1\n2\n'));
  write('b', await encrypt('n\n10\n'));
  write('c', await encrypt('n\n100\n200\n'));
  await run('sum --key k.pub a b --out ab');
});

describe('frozen boxes of version 2', () => {
  it('open, and remember what they hold', async () => {
    expect(await run('decrypt --key k.key', frozen('amounts.box') + frozen('total.box'))).toBe(
      'rent,café\n12.50,-0.01\n0.00,3.00\n19.50,3.99\n',
    );
    expect(JSON.parse(await run('inspect --json', frozen('total.box')))).toMatchObject({
      version: 2,
      rows: 1,
      terms: 3,
      units: ['$', '$'],
    });
    await refuses('sum --key k.pub', /counted twice/, frozen('amounts.box') + frozen('total.box'));
    write('dgk.key', jsonFixture('keys/dgk.128.json').secretKey);
    expect(await run('decrypt --key dgk.key', frozen('modular-total.box'))).toBe('n\n299995\n');
  });

  it('end in the SHA-256 of all that comes before it', () => {
    const [, text, hash] = /^(.*)([0-9a-f]{64})"}\n$/s.exec(frozen('total.box'));
    expect(createHash('sha256').update(text).digest('hex')).toBe(hash);
  });
});

it('opens a box of version 1 whose column names were garbled before it was made', async () => {
  const box = String(fixture('amounts.box')).replace('food', 'caf\uFFFD');
  expect(await tally('-', box)).toBe('rent,caf\uFFFD\n12.50,2.99\n');
});

describe('damage', () => {
  it('is found in every character of a box', async () => {
    const box = frozen('total.box');
    expect(await rowsReadFrom(box)).toEqual({ rows: 1 });
    for (const at of range(box.length)) {
      const changed = box.slice(0, at) + (box[at] === '1' ? '2' : '1') + box.slice(at + 1);
      expect(await rowsReadFrom(changed), `character ${at}`).toEqual({
        rows: 0,
        code: expect.any(String),
      });
    }
  });

  it('gives no total under Paillier: a changed letter, or a row in the place of its neighbour', async () => {
    const { publicKey, secretKey } = jsonFixture('keys/paillier.128.json');
    write('p.pub', publicKey);
    write('p.key', secretKey);
    const lines = (await run('encrypt --key p.pub', 'n\n1\n2\n4\n')).split('\n');
    const row = lines[2];
    const misspelt = row.slice(0, 500) + (row[500] === 'a' ? 'b' : 'a') + row.slice(501);
    for (const changed of [misspelt, lines[1]]) {
      const box = lines.with(2, changed).join('\n');
      for (const line of ['sum --key p.pub', 'decrypt --key p.key', 'inspect'])
        expect((await refuses(line, /does not match its hash/, box)).stdout).toBe('');
    }
    await refuses(
      'sum --key p.pub',
      /counted twice/,
      asVersion1(lines.with(2, lines[1]).join('\n')),
    );
    const old = asVersion1(lines.with(2, misspelt).join('\n'));
    await refuses('decrypt --key p.key', /OUT_OF_RANGE/, await run('sum --key p.pub', old));
  });

  it('is found in a long box before any row near it is used', async () => {
    const cells = range(70_000).map((row) => new Uint8Array(Uint32Array.of(row).buffer));
    const lines = [];
    for await (const text of writeBox([{ columns: ['n'], decimals: 0, cells }]))
      lines.push(...text.trim().split('\n'));
    const hashLine = lines.findIndex((line) => line.includes('sha256'));
    const code = 'INVALID_CIPHERTEXT';
    const outcomes = [
      lines,
      lines.with(5, lines[6]),
      lines.with(40_000, lines[40_001]),
      lines.toSpliced(hashLine, 1),
      lines.slice(0, hashLine + 1),
    ].map((changed) => rowsReadFrom(changed.join('\n')));
    expect(await Promise.all(outcomes)).toEqual([
      { rows: 70_000 },
      { rows: 0, code },
      { rows: 32_768, code },
      { rows: 0, code },
      { rows: 32_768, code },
    ]);
  });

  it("is not what PowerShell's redirection does to a box", async () => {
    const text = `\uFEFF${frozen('amounts.box').replaceAll('\n', '\r\n')}`;
    expect(await tally('-', Buffer.from(text, 'utf16le'))).toBe('rent,café\n12.50,2.99\n');
  });
});

describe('a box that would be counted twice', () => {
  it('is refused as a second name, a link or a copy, and through a pipe', async () => {
    linkSync(join(cwd, 'a'), join(cwd, 'link'));
    write('copy', read('a').replaceAll('\n', '\r\n'));
    await refuses('sum --key k.pub a b a', /Rows of a would be counted twice/);
    await refuses('sum --key k.pub a b link', /both a and link hold them/);
    await refuses('combine --key k.pub copy b a', /both copy and a hold them/);
    await refuses('sum --key k.pub', /counted twice/, read('a') + read('b') + read('a'));
  });

  it('is refused beside a total that holds it, however deep', async () => {
    await run('sum --key k.pub ab c --out abc');
    expect(await run('decrypt --key k.key abc')).toBe('n\n313\n');
    await refuses('sum --key k.pub b abc', /both b and abc hold them/);
    await refuses('sum --key k.pub', /counted twice/, read('ab') + read('a'));
    await refuses('sum --key k.pub ab -', /counted twice/, await run('sum --key k.pub b c'));
  });

  it('leaves the earlier total as it was, which can still be carried on', async () => {
    await run('sum --key k.pub a b --out total --force');
    await refuses('sum --key k.pub a b total --out total --force', /counted twice/);
    await run('sum --key k.pub total c --out total --force');
    expect(await run('decrypt --key k.key total')).toBe('n\n313\n');
  });

  it('is not confused with equal amounts, or with totals of nothing', async () => {
    write(
      'none',
      await run('sum --key k.pub', await run('encrypt --key k.pub --header-row 1', 'n\n')),
    );
    write('old-none', asVersion1(read('none')));
    const again = await encrypt('n\n10\n');
    expect(await tally('b - none none old-none old-none', again)).toBe('n\n20\n');
  });

  it('is refused in version 1, where a total is known by arithmetic', async () => {
    for (const name of ['a', 'b', 'ab']) write(`old-${name}`, asVersion1(read(name)));
    expect(await tally('old-a old-b c')).toBe('n\n313\n');
    expect(await tally('old-ab c')).toBe('n\n313\n');
    await refuses('sum --key k.pub old-a -', /counted twice/, read('old-a'));
    await refuses('sum --key k.pub old-a old-ab old-b', /old-ab holds the total of the other/);
    await refuses('sum --key k.pub old-a old-b c old-ab --out old-ab --force', /earlier total/);
    await refuses('sum --key k.pub old-a -', /counted twice/, await run('sum --key k.pub old-a c'));
  });

  describe('as a total of version 1 that holds only some of the other boxes', () => {
    beforeAll(async () => {
      write('d', await run('encrypt --key k.pub --compress', 'n\n1000\n'));
      write('e', await encrypt('n\n10000\n'));
      for (const name of 'abcde') write(name.toUpperCase(), asVersion1(read(name)));
      for (const names of ['a b', 'a', 'd']) {
        const total = asVersion1(await run(`sum --key k.pub ${names}`));
        write(`T${names.replace(' ', '')}`, total);
      }
    });

    it.each([
      'Tab A B C',
      'A B C Tab',
      'Tab A B C D E',
      'A B C D E Tab',
      'Tab C D E A B',
      'C D E A B Tab',
      'A C B Tab',
      'A c B e Tab',
      'C Tab D ab E',
      'Ta A',
      'C Ta D A E',
      'C D E Td A',
    ])('is refused in "sum %s"', async (files) => {
      const total = /T\w+/.exec(files)[0];
      await refuses(`sum --key k.pub ${files}`, new RegExp(`twice: ${total} holds the total`));
    });

    it('is added to boxes that it does not hold', async () => {
      expect(await tally('C Tab D E')).toBe('n\n11313\n');
      expect(await tally('Ta Td')).toBe('n\n1003\n');
      expect(await tally('Tab')).toBe('n\n13\n');
    });
  });
});

it('adds dollars to plain numbers, but never to euros', async () => {
  write('dollars', await encrypt('n\n$5\n'));
  write('euros', await encrypt('n\n7 €\n'));
  await refuses('sum --key k.pub dollars euros', /euros has amounts in "€", but dollars has "\$"/);
  await run('sum --key k.pub dollars a --out mixed');
  expect(await run('decrypt --key k.key mixed')).toBe('n\n8\n');
  await refuses('sum --key k.pub', /amounts in "€"/, read('mixed') + read('euros'));
});

it('reads many small files in one batch, and names the one at fault', async () => {
  const sources = range(1000).map((at) => ({ name: `${at}`, chunks: [Buffer.from(read('b'))] }));
  const sizes = [];
  for await (const { rows } of readBoxes(sources)) sizes.push(rows.length);
  expect(sizes).toEqual([1000]);

  await run('keygen --out other');
  write('foreign', await run('encrypt --key other.pub', 'n\n1\n'));
  await refuses('sum --key k.pub a foreign c', /KEY_MISMATCH: foreign, row 1, column "n"/);
});
