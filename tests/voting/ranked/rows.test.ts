// Rankings as rows of bytes, and bytes as points.
import { secp256k1 } from '@noble/curves/secp256k1.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encryptBlocks } from '../../../dist/group/embedding.js';
import { openPoint } from '../../../dist/group/key-point.js';
import { PrimeOrderGroup } from '../../../dist/group/prime-order-group.js';
import { Activity } from '../../../dist/runtime/activity.js';
import { readRows } from '../../../dist/voting/ranked/open.js';
import { readRankedQuestion } from '../../../dist/voting/ranked/question.js';
import { RowCodec } from '../../../dist/voting/ranked/row.js';
import { flipped, hex, range } from '../../support/helpers.js';

const { Point } = secp256k1;
const algebra = await PrimeOrderGroup.of('secp256k1');
const question = { type: 'ranked', title: 'Who?', options: ['Ann', 'Bo', 'Cy'], max: 3 };
const codecOf = (fields) => new RowCodec(readRankedQuestion({ ...question, ...fields }, []));

/** Every point whose x is 00, the block and a counter, and whose y is even. */
const pointsOf = (block) =>
  range(64)
    .map((counter) => Uint8Array.of(2, 0, ...block, counter))
    .filter((bytes) => secp256k1.utils.isValidPublicKey(bytes));

it('encrypts the point that noble finds for each block', async () => {
  const blocks = [
    new Uint8Array(30),
    new Uint8Array(30).fill(255),
    ...fc.sample(fc.uint8Array({ minLength: 30, maxLength: 30 }), 20),
  ];
  const key = openPoint(algebra.module, Point.BASE.multiply(77n).toBytes());
  const r = algebra.scalars.random(blocks.length);
  const bytes = await Activity.run({}, (activity) =>
    encryptBlocks(algebra, key, Buffer.concat(blocks), r, activity),
  );
  const pointAt = (at) => Point.fromBytes(bytes.subarray(33 * at, 33 * (at + 1)));
  expect(
    blocks.map((_, at) =>
      pointAt(2 * at + 1)
        .subtract(pointAt(2 * at).multiply(77n))
        .toHex(),
    ),
  ).toEqual(blocks.map((block) => hex(pointsOf(block)[0])));
});

it('takes only the first point of a block, so that a valid ballot can carry no mark', async () => {
  const codec = codecOf({});
  const [first, second] = pointsOf(codec.encode(['Cy', 'Ann']));
  const others = [second, flipped(first, 0), new Uint8Array(33), Point.BASE.toBytes()];
  const points = Buffer.concat([first, ...others, first]);
  expect(await Activity.run({}, (activity) => readRows(algebra, codec, points, activity))).toEqual({
    rankings: [{ ranking: ['Cy', 'Ann'], count: 2 }],
    spoiled: 4,
  });
});

describe('a row', () => {
  const codec = codecOf({ writeIn: true, maxBytes: 8, min: 1 });
  const rowOf = (ranks, text = '') => {
    const row = new Uint8Array(30);
    row.set(ranks);
    row.set(Buffer.from(text, 'latin1'), 3);
    return row;
  };

  it('has a byte for each rank, and then the write-in', () => {
    expect(codec.encode(['Cy', 'Zoë', 'Ann'])).toEqual(rowOf([3, 255, 1], 'Zo\xc3\xab'));
    expect(codec.decode(rowOf([3, 255, 1], 'Zo\xc3\xab'))).toEqual(['Cy', 'Zoë', 'Ann']);
  });

  it.each([
    ['too few names', []],
    ['a repeat', [1, 1]],
    ['a gap', [1, 0, 2]],
    ['an option that is not there', [4], 'Di'],
    ['two write-ins', [255, 255], 'Di'],
    ['an empty write-in', [255]],
    ['a text that is not ranked', [1], 'Di'],
    ['bytes after the text', [255], 'Di\0x'],
    ['a long text', [255], 'Desdemona'],
    ['broken UTF-8', [255], 'Zo\xeb'],
    ['a surrogate', [255], '\xed\xa0\x80'],
    ['a byte order mark', [255], '\xef\xbb\xbfDi'],
    ['a line break', [255], 'D\ni'],
    ['a stray space', [255], 'Di '],
    ['an option as a write-in', [255, 1], 'ANN'],
  ])('is spoiled by %s', (_, ranks, text) => {
    expect(codec.decode(rowOf(ranks, text))).toBeUndefined();
  });

  it('has one length, and gives back any answer that was accepted', () => {
    const wide = codecOf({ writeIn: true, max: 4 });
    const text = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 5 }).map((s) => `x${s}`);
    const answers = text.chain((own) => fc.shuffledSubarray([...question.options, own]));
    fc.assert(
      fc.property(answers, (answer) => {
        const ranking = wide.read(answer, 'it');
        expect(wide.encode(ranking).length).toBe(90);
        expect(wide.decode(wide.encode(ranking))).toEqual(ranking);
      }),
    );
  });
});
