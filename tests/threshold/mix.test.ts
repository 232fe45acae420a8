import { expect, it } from 'vitest';
import { pieces } from '../../dist/core/bytes.js';
import { ThresholdKey } from '../../dist/threshold/index.js';
import { mix } from '../../dist/threshold/joint/mix.js';
import { fails, flipped, range } from '../support/helpers.js';
import { apart, jointKey, played, rawsOf, replayed } from '../support/joint.js';
import { Point } from '../support/noble/notation.js';
import { checkShuffle } from '../support/noble/shuffle.js';
import { blames, makeKey } from '../support/trustees.js';

const joint = { ...(await jointKey(3, 4)), acting: [4, 1, 3] };
const rows = { width: 2, bytes: rawsOf(joint, range(24)) };
const protocol = (run) => mix(run, rows);

async function opened({ bytes }) {
  const { key, trustees } = joint;
  const list = pieces(bytes, 66).map((raw) => key.publicKey.fromRaw(raw));
  const shares = await Promise.all(trustees.map((one) => one.decryptionShare(key, list)));
  return (await key.combine(list, shares)).map(Number);
}

it('gives every party the same rows, whole and in a new order', async () => {
  const { parties, sent } = apart(joint, protocol);
  const [result, ...others] = await Promise.all(parties);
  expect([...others, await replayed(joint, sent, protocol)]).toEqual([result, result, result]);
  expect(sent.map(({ trustee, name }) => `${trustee} ${name}`)).toEqual(
    joint.acting.map((trustee) => `${trustee} shuffle`),
  );
  const values = await opened(result);
  expect(values).not.toEqual(range(24));
  const pairs = range(12).map((row) => values.slice(2 * row, 2 * row + 2));
  expect(pairs.sort(([a], [b]) => a - b).flat()).toEqual(range(24));
});

it("is a chain of shuffles that hold on noble, each under its turn's context", async () => {
  const contexts = [];
  const listening = (run) => ({
    ...run,
    turn: (trustee, step) =>
      run.turn(trustee, {
        ...step,
        make: (turn, share) => contexts.push(turn.context) && step.make(turn, share),
      }),
  });
  const { result, sent } = await played(joint, (run) => mix(listening(run), rows));
  const key = Point.fromBytes(joint.key.publicKey.components().point);
  let input = rows.bytes;
  for (const [at, { message }] of sent.entries()) {
    const output = message.subarray(0, input.length);
    const shuffle = { key, context: contexts[at], width: 2, input, output };
    checkShuffle(shuffle, message.subarray(input.length));
    input = output;
  }
  expect(result.bytes).toEqual(input);
});

it('names the trustee whose rows or proof are changed', async () => {
  const { sent } = await played(joint, protocol);
  const { length } = rows.bytes;
  const changes = [
    (message) => flipped(message, 0),
    (message) => flipped(message, 0, 0x80),
    (message) => flipped(message, length),
    (message) => flipped(message, -1),
    (message) => message.slice().fill(0xff, -32),
    (message) => message.subarray(1),
    (message) => Buffer.concat([rows.bytes, message.subarray(length)]),
  ];
  for (const [at, turn] of sent.entries()) {
    for (const change of changes) {
      const changed = sent.with(at, { ...turn, message: change(turn.message) });
      await blames(replayed(joint, changed, protocol), turn.trustee, true);
    }
  }
});

it('refuses a shuffle from another run, or of other rows', async () => {
  const { sent } = await played(joint, protocol);
  await blames(replayed({ ...joint, id: new Uint8Array(32).fill(1) }, sent, protocol), 4, true);
  const skipping = sent.with(1, { ...sent[1], message: sent[0].message });
  await blames(replayed(joint, skipping, protocol), 1, true);
});

it('takes no turn for no rows', async () => {
  const none = { width: 3, bytes: new Uint8Array() };
  expect(await played(joint, (run) => mix(run, none))).toEqual({ result: none, sent: [] });
});

it('refuses rows that are too wide or invalid, and a key on another curve', async () => {
  const mixing = (some, under = joint) => played(under, (run) => mix(run, some));
  await fails(mixing({ width: 65, bytes: new Uint8Array(65 * 66) }), 'LIMIT_EXCEEDED');
  await fails(mixing({ ...rows, bytes: flipped(rows.bytes, 66, 0x80) }), 'INVALID_CIPHERTEXT');
  const { key } = await makeKey(2, 2, { group: 'ristretto255' });
  const other = { ...joint, ceremony: ThresholdKey.ceremonyOf(key), acting: [1, 2] };
  await fails(mixing({ width: 1, bytes: new Uint8Array(64) }, other), 'INVALID_KEY');
});
