// The table of docs/guides/schemes.md, against real keys.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importPublicKey, schemes } from 'blindsum';
import { expect, it } from 'vitest';
import { ROOT } from '../support/helpers.js';
import { frozenLabels, load, readFrozen } from '../support/keys.js';

const page = readFileSync(join(ROOT, 'docs/guides/schemes.md'), 'utf8');
const rows = /^\| subpath \|.*?\n\n/ms
  .exec(page)[0]
  .trim()
  .split('\n')
  .slice(2)
  .map((line) => line.split(/ ?\| ?/).slice(1))
  .map(([name, , , sizes, , , use]) => ({ name: /`(.*)`/.exec(name)[1], sizes, use }));

/** A stored key saves the search for primes. */
async function defaultKey(name) {
  if (!frozenLabels(128).includes(`${name}.128`))
    return (await (await load(name)).generateKeys()).publicKey;
  return importPublicKey(readFrozen(`${name}.128`).publicKey);
}

it('has a row for each scheme, and marks those whose key can leak', () => {
  expect(Object.fromEntries(rows.map(({ name, use }) => [name, use.endsWith('†')]))).toEqual(
    Object.fromEntries(schemes.map(({ name, oracleLeaksKey = false }) => [name, oracleLeaksKey])),
  );
});

it.each(rows)('gives the sizes of $name', async ({ name, sizes }) => {
  const key = await defaultKey(name);
  const ciphertext = key.encrypt(1);
  const [keyBytes, ...others] = sizes.match(/\d[\d,]*/g).map((n) => Number(n.replace(',', '')));
  const lengths = [ciphertext.length, key.compress(ciphertext).length, key.productBytes];
  expect(others).toEqual([...new Set(lengths)].filter(Boolean));
  // A key's numbers are stored without their leading zeros, and a seed may have any length.
  expect(Math.abs(keyBytes / key.toBytes().length - 1)).toBeLessThan(0.02);
});
