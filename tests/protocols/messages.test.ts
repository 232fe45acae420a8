// Messages of version 1, as the first release sent them. Every later one must answer them alike.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSecretKey } from 'blindsum';
import {
  compareAsEvaluator,
  compareAsKeyHolder,
  memoryChannels,
  runEvaluator,
  runKeyHolder,
} from 'blindsum/protocols';
import { expect, it } from 'vitest';
import { fails, hex, ROOT, unhex } from '../support/helpers.js';
import { parsed } from '../support/protocols.js';

const frozen = JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/v1/protocols.json'), 'utf8'));
const [key, bitKey] = await Promise.all(
  [frozen.key, frozen.bitKey].map((text) => importSecretKey(unhex(text), { insecure: true })),
);

/** Plays one side of a frozen run to a live party, and gives its result and its messages. */
async function replayed(messages, side, party) {
  const [left, right] = memoryChannels();
  for (const text of messages.filter((_, i) => i % 2 === side)) left.send(unhex(text));
  const result = await party(right);
  const expected = messages.filter((_, i) => i % 2 !== side).map((text) => parsed(unhex(text)));
  const sent = await Promise.all(expected.map(async () => parsed(await left.receive())));
  return { result, sent, expected };
}

/** A message with each ciphertext replaced by what `open` makes of it. */
const shown = (open) => async (message) => ({
  ...message,
  fields: await Promise.all(
    message.fields.map((field) => {
      const owner = [key, bitKey].find(
        ({ publicKey }) => publicKey.ciphertextBytes === field.length,
      );
      return owner ? open(owner, field) : hex(field);
    }),
  ),
});
const opened = (list) =>
  Promise.all(list.map(shown((owner, c) => owner.decrypt(c, { modular: true }))));
const shaped = (list) => Promise.all(list.map(shown((owner) => owner.publicKey.scheme)));

it('answers a frozen evaluator as it was answered then', async () => {
  const { result, sent, expected } = await replayed(frozen.encrypted, 0, (channel) =>
    runKeyHolder(channel, key, { bitKey }),
  );
  expect(result).toEqual([true]);
  expect(await opened(sent)).toEqual(await opened(expected));
});

it('asks a frozen key holder as it was asked then', async () => {
  const [a, b] = await key.publicKey.encryptMany([2, 3]);
  const work = async (e) => {
    await e.multiply([a], [b]);
    await e.divide([b], 3, { bits: 2, approximate: true });
    return e.compare([a], '<', [b], { bits: 2, protocol: 4, result: 'public', checkRange: false });
  };
  const { result, sent, expected } = await replayed(frozen.encrypted, 1, (channel) =>
    runEvaluator(channel, key.publicKey, work),
  );
  expect(result).toEqual([true]);
  expect(await shaped(sent)).toEqual(await shaped(expected));
});

it('compares private inputs with either frozen party', async () => {
  const options = { bits: 2, result: 'shared' };
  const holder = await replayed(frozen.private, 1, (channel) =>
    compareAsKeyHolder(channel, bitKey, [2, 1], options),
  );
  expect(await opened(holder.sent)).toEqual(await opened(holder.expected));
  expect(holder.result.map((share, i) => share !== frozen.shares[i])).toEqual([true, false]);

  const { result, sent } = await replayed(frozen.private, 0, (channel) =>
    compareAsEvaluator(channel, bitKey.publicKey, [2, 3], options),
  );
  const hasZero = (first) => sent[0].fields.slice(first, first + 3).some((c) => bitKey.isZero(c));
  expect([result[0] !== hasZero(1), result[1] !== hasZero(4)]).toEqual([true, false]);
});

it('understands a frozen failure', async () => {
  const [left, right] = memoryChannels();
  left.send(unhex(frozen.failure));
  await fails(runKeyHolder(right, key), 'OUT_OF_RANGE');
});
