import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { PackedMap } from '../../dist/board/packed-map.js';
import { range } from '../support/helpers.js';

it('behaves as a map does', () => {
  const key = fc.oneof(fc.constantFrom('', 'a', '\n', '\ud800'), fc.string({ unit: 'binary' }));
  const value = fc.oneof(fc.string(), fc.record({ at: fc.nat() }), fc.constant('é'.repeat(40_000)));
  fc.assert(
    fc.property(fc.array(fc.tuple(key, value), { maxLength: 60, size: 'max' }), (changes) => {
      const [packed, map] = [new PackedMap(), new Map()];
      for (const [name, note] of changes) {
        expect(packed.get(name)).toEqual(map.get(name));
        for (const both of [packed, map]) both.set(name, note);
      }
      for (const [name, note] of map) expect(packed.get(name)).toEqual(note);
    }),
    { numRuns: 30 },
  );
});

it('tells apart keys whose hashes are equal', () => {
  const packed = new PackedMap();
  const multiply = vi.spyOn(Math, 'imul').mockReturnValue(0);
  onTestFinished(() => multiply.mockRestore());
  for (const at of range(100)) packed.set(`key ${at}`, at);
  expect(range(101).map((at) => packed.get(`key ${at}`))).toEqual([...range(100), undefined]);
});
