// Tables whose checksum is right and whose entries are not, as a faulty engine would build them.
import { createHash } from 'node:crypto';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Bsgs } from '../../dist/dlog/bsgs.js';
import { Shard } from '../../dist/dlog/shard.js';
import { fails, range } from '../support/helpers.js';
import { encode, joined, times } from '../support/oracle.js';

const sha256 = (data) => createHash('sha256').update(data).digest();
const { build } = Bsgs.prototype;
afterEach(() => vi.restoreAllMocks());

// The faults of one line: see docs/formats/tables.md.
const loseSpills = (line) => line.fill(0, 35, 36);
const spoilHints = (line) => line.fill(0xff, 28, 35);
const loseStep = (step) => (line) => {
  const words = new Uint16Array(line.buffer, line.byteOffset, 32);
  for (const slot of range(14)) if (words[18 + slot] === step) words[slot] = 0;
};
const misnameStep = (step) => (line) => {
  const hints = new Uint16Array(line.buffer, line.byteOffset + 36, 14);
  if (hints.includes(step)) hints[hints.indexOf(step)]++;
};

function damage(lines, fault) {
  for (let at = 0; at < lines.length; at += 64) fault(lines.subarray(at, at + 64));
}

/** A table of one shard, opened from damaged bytes with a checksum that fits them. */
async function openDamaged(options, fault) {
  const sound = await DlogTable.create(options);
  const bytes = sound.toBytes();
  sound.dispose();
  const lines = bytes.subarray(64);
  damage(lines, fault);
  const pieces = range(Math.ceil(lines.length / 2 ** 18));
  const digests = pieces.map((i) => sha256(lines.subarray(i * 2 ** 18, (i + 1) * 2 ** 18)));
  bytes.set(sha256(joined([bytes.subarray(0, 32), ...digests])), 32);
  return DlogTable.fromBytes(bytes);
}

/** Damages the last shard of the next table of baby steps that is built. */
function buildWrongly(fault) {
  vi.spyOn(Bsgs.prototype, 'build').mockImplementationOnce(async function (part) {
    await build.call(this, part);
    damage(this.shards.at(-1).lines.view(), fault);
  });
}

async function isRefused(call) {
  expect((await fails(call, 'INVALID_TABLE')).message).toMatch(/built wrongly/);
}

describe('a wrongly built table', () => {
  it.each([
    ['baby steps without spill bits', { maxBytes: 160e3 }, loseSpills],
    ['baby steps with wrong hints', { maxBytes: 1e6, group: 'ristretto255' }, spoilHints],
    ['three baby steps with wrong hints', { bits: 2 }, spoilHints],
    ['kangaroos with wrong hints', { bits: 30, method: 'kangaroo' }, spoilHints],
  ])('does not open: %s', async (_, options, fault) => {
    (await openDamaged(options, () => {})).dispose();
    await isRefused(openDamaged(options, fault));
  });

  it('is not handed to its builder', async () => {
    buildWrongly(loseSpills);
    await isRefused(DlogTable.create({ maxBytes: 2e5, shards: 2 }));
  });

  it.each([1, 1024, 1025, 20_000])('that lacks step %i alone gives no false miss', async (step) => {
    const table = await openDamaged({ maxBytes: 160e3 }, loseStep(step));
    await Promise.all(range(3).map(() => isRefused(table.solve(encode(times(step))))));
    table.dispose();
  });

  it('that takes one step for another gives no wrong value', async () => {
    const table = await openDamaged({ maxBytes: 160e3 }, misnameStep(1234));
    await isRefused(table.solve(encode(times(1234))));
    table.dispose();
  });

  it('is replaced, if it is the built-in one', async () => {
    const { publicKey, secretKey } = await generateKeys();
    const ciphertext = publicKey.encrypt(777);
    for (const fault of [loseSpills, loseStep(777)]) {
      buildWrongly(fault);
      await isRefused(secretKey.decrypt(ciphertext));
    }
    expect(await secretKey.decrypt(ciphertext)).toBe(777n);
  });
});

it('checks a sound table in full at its first miss, and only then', async () => {
  const holds = vi.spyOn(Shard.prototype, 'holds');
  const table = await DlogTable.create({ maxBytes: 1e6 });
  await table.solve(encode(times(4e9)));
  expect(holds).toHaveBeenCalledTimes(1);
  await Promise.all(range(3).map(() => fails(table.solve(encode(times(1e10))), 'OUT_OF_RANGE')));
  expect(holds).toHaveBeenCalledTimes(2);
});
