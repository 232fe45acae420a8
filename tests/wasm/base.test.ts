import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { HASH_FILE, sourceHash } from '../../scripts/wasm/sources.js';
import { hex, ROOT, range } from '../support/helpers.js';
import { chacha, SEED } from '../support/oracle.js';
import { probe, word } from '../support/probe.js';

it('has modules built from the present sources (if not, run `npm run build:wasm`)', () => {
  expect(readFileSync(join(ROOT, HASH_FILE), 'utf8').trim()).toBe(sourceHash());
});

it('hashes as SHA-256 does, at every length around the padding', () => {
  for (const length of [...range(200), 100_000]) {
    const message = randomBytes(length);
    expect(hex(probe('sha256', [message], 32))).toBe(
      createHash('sha256').update(message).digest('hex'),
    );
  }
});

it.each([3.5, 4, 9.25])("hashes each of %d pieces of a table's lines", (count) => {
  const size = 256 * 1024;
  const lines = randomBytes(count * size);
  const wanted = range(Math.ceil(count)).map((i) =>
    createHash('sha256')
      .update(lines.subarray(i * size, (i + 1) * size))
      .digest('hex'),
  );
  expect(hex(probe('digest', [lines], 32 * wanted.length, wanted.length))).toBe(wanted.join(''));
});

it.each([0, 1, 4095, 2 ** 32 - 1])('expands a seed for item %i as ChaCha20 does', (item) => {
  expect(probe('stream', [SEED, word(item)], 128)).toEqual(chacha(SEED, item, 128));
});
