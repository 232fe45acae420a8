// The board's Merkle tree, against the definitions of RFC 9162, section 2.1, on Node's SHA-256.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leafHash, MerkleTree, rootsOfPath } from '../../dist/board/merkle.js';
import { PrimeOrderGroup } from '../../dist/group/prime-order-group.js';
import { openOnBoard } from '../support/board.js';
import { flipped, hex, range, unhex } from '../support/helpers.js';
import { merkleRoot } from '../support/noble/notation.js';

const { engine } = await PrimeOrderGroup.of('secp256k1');

const treeOf = (items) =>
  new MerkleTree(
    engine,
    items.map((item) => leafHash(engine, item)),
  );

/** The RFC's PATH(m, D). */
function pathOf(m, items) {
  if (items.length === 1) return [];
  const k = 2 ** Math.ceil(Math.log2(items.length) - 1);
  const [left, right] = [items.slice(0, k), items.slice(k)];
  return m < k
    ? [...pathOf(m, left), merkleRoot(right)]
    : [...pathOf(m - k, right), merkleRoot(left)];
}

/** A list of distinct items, and a position in it. */
const places = fc
  .tuple(fc.integer({ min: 1, max: 300 }), fc.nat(), fc.uint8Array({ maxLength: 70 }))
  .map(([size, at, tail]) => ({
    items: range(size).map((number) => Buffer.concat([Buffer.from(`${number}:`), tail])),
    position: at % size,
  }));

test("gives the roots of Certificate Transparency's test vectors", () => {
  const items = ['', '00', '10', '2021', '3031', '40414243', '5051525354555657'];
  items.push('606162636465666768696a6b6c6d6e6f');
  const tree = treeOf(items.map(unhex));
  expect([0, 1, 8].map((size) => hex(tree.root(0, size)))).toEqual([
    'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
    '6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d',
    '5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328',
  ]);
});

test('gives the root and every path of each size up to 33, as it grows', () => {
  const items = range(33).map((number) => Buffer.of(number));
  const tree = treeOf([]);
  for (const [last, item] of items.entries()) {
    tree.add(leafHash(engine, item));
    const list = items.slice(0, last + 1);
    expect(hex(tree.root())).toBe(hex(merkleRoot(list)));
    expect(list.map((_, at) => tree.path(at).map(hex))).toEqual(
      list.map((_, at) => pathOf(at, list).map(hex)),
    );
  }
});

test("a path leads to the list's root, and to the root when its leaf was the last", () => {
  const law = fc.property(places, ({ items, position }) => {
    const place = { position, size: items.length, path: pathOf(position, items) };
    const { root, rootAtLeaf } = rootsOfPath(engine, leafHash(engine, items[position]), place);
    const [whole, start] = [items, items.slice(0, position + 1)].map(merkleRoot).map(hex);
    expect([hex(root), hex(rootAtLeaf)]).toEqual([whole, start]);
    expect(hex(treeOf(items).root(0, position + 1))).toBe(start);
  });
  fc.assert(law);
});

test('a path does not hold for another leaf or position, or once it is changed', () => {
  const law = fc.property(places, fc.nat(), ({ items, position }, drawn) => {
    const [size, path] = [items.length, pathOf(position, items)];
    const leaf = leafHash(engine, items[position]);
    const holds = (change, node = leaf) => {
      const roots = rootsOfPath(engine, node, { position, size, path, ...change });
      return roots !== undefined && hex(roots.root) === hex(merkleRoot(items));
    };
    const at = drawn % path.length;
    const changes = [{ position: size }, { path: [...path, leaf] }];
    if (size > 1)
      changes.push(
        { position: (position + 1 + (drawn % (size - 1))) % size },
        { path: path.slice(1) },
        { path: path.with(at, flipped(path[at], drawn % 32)) },
        { path: path.with(at, path[at].subarray(1)) },
      );
    expect([holds({}), holds({}, flipped(leaf, 0))]).toEqual([true, false]);
    expect(changes.filter((change) => holds(change))).toEqual([]);
  });
  fc.assert(law);
});

test("a board's index gives the same roots and paths", async () => {
  const { board, vote } = await openOnBoard({ voters: 13, trustees: 1, threshold: 1 });
  const receipts = [];
  for (const voter of range(13)) receipts.push(await vote(voter, [[1, 0]]));
  const codes = receipts.map(({ trackingCode }) => unhex(trackingCode));
  for (const [position, { trackingCode, root }] of receipts.entries()) {
    const { path, receipt } = await board.lookup(trackingCode);
    expect([root, receipt.root]).toEqual(
      Array(2).fill(hex(merkleRoot(codes.slice(0, position + 1)))),
    );
    expect(path).toEqual(pathOf(position, codes).map((node) => node.toString('base64')));
  }
});
