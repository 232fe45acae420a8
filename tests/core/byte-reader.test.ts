import { expect, test } from 'vitest';
import { ByteReader } from '../../dist/core/byte-reader.js';
import { ChunkReader } from '../../dist/core/chunk-reader.js';

const readerOf = (...bytes) => new ByteReader(Uint8Array.from(bytes), () => new Error('damaged'));

test('fields come in turn, and integers are unsigned and big-endian', () => {
  const reader = readerOf(7, 8, 0xff, 2, 3, 4, 5, 6);
  expect([...reader.take(2)]).toEqual([7, 8]);
  expect([[...reader.consumed], reader.remaining]).toEqual([[7, 8], 6]);
  expect(reader.uint(6)).toBe(0xff0203040506);
  reader.end();
});

test("bytes that end too early or too late give the caller's error", () => {
  expect(() => readerOf(1, 2).take(3)).toThrow('damaged');
  expect(() => readerOf(1).uint(2)).toThrow('damaged');
  expect(() => readerOf(1).end()).toThrow('damaged');
});

test('a stream that fails is called by its own name', async () => {
  const failing = {
    [Symbol.iterator]() {
      throw new Error('no disk');
    },
  };
  await expect(new ChunkReader(failing, undefined, 'The log').read(1)).rejects.toMatchObject({
    code: 'UNAVAILABLE',
    message: 'The log could not be read: no disk.',
  });
});
