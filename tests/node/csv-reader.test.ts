// The public reader: its encodings and its arguments.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCsv } from 'blindsum/node';
import { describe, expect, it } from 'vitest';
import { fails, scratchFolder } from '../support/helpers.js';

const bytesOf = (latin1) => Buffer.from(latin1, 'latin1');
const fileOf = (...chunks) => ({ name: 'f.csv', chunks });
const names = () => ({ texts: [0] });

async function read(file, select, options?) {
  const rows = [];
  for await (const row of readCsv(file, select, options)) rows.push(row);
  return rows;
}

it('reads texts, exact amounts and floats from a path', async () => {
  const path = join(scratchFolder(), 'costs.csv');
  writeFileSync(path, 'Costs\n\nname;rent;area\nnorth;1.200,50 €;1,5e-3\n');
  const select = (header) => ({ texts: [0], amounts: [header.find('RENT')], floats: [2] });
  expect(await read(path, select, { decimals: 2 })).toMatchObject([
    { number: 4, texts: ['north'], amounts: [120_050n], units: ['€'], floats: [0.0015] },
  ]);
});

describe('encodings', () => {
  const filler = 'plain,1\n'.repeat(40_000);

  it.each([
    ['windows-1252', 'Ros\xe9 \x80', 'Rosé €'],
    ['windows-1250', '\xa3ukasz Dvo\xf8\xe1k', 'Łukasz Dvořák'],
    ['windows-1251', '\xc8\xe2\xe0\xed', 'Иван'],
    ['shift_jis', '\x8eR\x93c', '山田'],
  ])('reads %s when told to, and never garbles it', async (encoding, saved, text) => {
    for (const above of ['', filler]) {
      const file = fileOf(bytesOf(`name,n\n${above}${saved},1\n`));
      expect((await read(file, names, { encoding })).at(-1).texts).toEqual([text]);
      const { message } = await fails(read(file, names), 'INVALID_ARGUMENT');
      expect(message).toMatch(/row (2|40002), column "name": .*--encoding/);
    }
  });

  it('reads UTF-8 whose first accent is late, and split between chunks', async () => {
    const file = fileOf(bytesOf(`name,n\n${filler}Ros\xc3`), bytesOf('\xa8,1\n'));
    expect((await read(file, names)).at(-1).texts).toEqual(['Rosè']);
  });

  it('believes a byte order mark before the option, even a byte at a time', async () => {
    const bytes = [...Buffer.from('\ufeffname,n\nRosé,1\n', 'utf16le')];
    const file = fileOf(...bytes.map((byte) => Uint8Array.of(byte)));
    expect((await read(file, names, { encoding: 'latin1' }))[0].texts).toEqual(['Rosé']);
  });

  it('needs no encoding for text that is not read', async () => {
    const file = fileOf(bytesOf('caf\xe9,n\nRos\xe9,7\n'));
    expect((await read(file, () => ({ amounts: [1] })))[0].amounts).toEqual([7n]);
  });

  it.each([
    ['a name that is read', 'caf\xe9,n\n1,7\n', () => ({ amounts: [0] })],
    ['a name that is sought', 'caf\xe9,n\n1,7\n', (header) => ({ amounts: [header.find('café')] })],
    ['a currency sign', 'a,n\n5 \x80,7\n', () => ({ amounts: [0] })],
  ])('names --encoding for %s', async (_, content, select) => {
    const reading = read(fileOf(bytesOf(content)), select);
    expect((await fails(reading, 'INVALID_ARGUMENT')).message).toMatch(/--encoding/);
  });
});

it.each([
  ['a file that is a number', 7, names, {}],
  ['chunks that are no bytes', fileOf(7), names, {}],
  ['no selection', fileOf(bytesOf('a\n1\n')), () => ({}), {}],
  ['a place past the last column', fileOf(bytesOf('a\n1\n')), () => ({ texts: [1] }), {}],
  ['a misspelt option', fileOf(bytesOf('a\n1\n')), names, { decimal: 2 }],
  ['an unknown encoding', fileOf(bytesOf('a\n1\n')), names, { encoding: 'ansi' }],
  ['data above the header', fileOf(bytesOf('a\n1\n')), names, { firstRow: 1 }],
])('refuses %s', async (_, file, select, options) => {
  await fails(read(file, select, options), 'INVALID_ARGUMENT');
});

it('closes its source when the caller stops early', async () => {
  let isClosed = false;
  function* chunks() {
    try {
      for (yield bytesOf('a,b\n'); ; ) yield bytesOf('x,1\n'.repeat(10_000));
    } finally {
      isClosed = true;
    }
  }
  for await (const _ of readCsv({ name: 'f.csv', chunks: chunks() }, names)) break;
  expect(isClosed).toBe(true);
});

const rents = (header) => ({ amounts: [header.find('rent')] });
const lines = (text) => fileOf(Buffer.from(text.replaceAll(' ', '\n')));

it('neither drops nor doubts an amount that looks like a year', async () => {
  const rows = await read(lines('name,rent Ann,1975 Bob,850 Cy,1200'), rents);
  expect(rows.flatMap(({ amounts }) => amounts)).toEqual([1975n, 850n, 1200n]);
  const above = lines('north,2000 south,1980 name,rent east,700 west,850');
  const { message } = await fails(read(above, rents, { columns: ['rent'] }), 'INVALID_ARGUMENT');
  expect(message).toMatch(/row 1: .*above the header/);
});

it('refuses UTF-8 that a code page would garble', async () => {
  const reading = read(lines('name Rosé'), names, { encoding: 'windows-1252' });
  expect((await fails(reading, 'INVALID_ARGUMENT')).message).toMatch(/is UTF-8.*--encoding/);
});

const jwk = { kty: 'EC', crv: 'secp256k1', x: 'A'.repeat(43), d: 'Zq3v'.repeat(11) };
it.each([
  ['a JWK', JSON.stringify(jwk)],
  ['a JWK with d first', JSON.stringify({ d: jwk.d, ...jwk })],
  ['an indented JWK', JSON.stringify(jwk, null, 2)],
  ["pheutil's", JSON.stringify({ kty: 'DAJ', p: jwk.d, q: jwk.d, kid: 'mine' })],
  ["a wallet's", `0x${'5e'.repeat(32)}\n`],
])('repeats nothing of %s secret key, and takes none for a header', async (_, text) => {
  const { message } = await fails(read(fileOf(Buffer.from(text)), rents), 'INVALID_ARGUMENT');
  expect(message).not.toMatch(/Zq3v|5e5e/);
  await fails(read(fileOf(Buffer.from(text)), names), 'INVALID_ARGUMENT');
});
