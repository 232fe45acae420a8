// The frozen proofs and fresh ones, against a checker on @noble/curves that follows
// docs/formats/proofs.md.
import { prove, verifyMany } from 'blindsum/proofs';
import { expect, it } from 'vitest';
import { frozenProofs } from '../support/fixtures.js';
import { flipped } from '../support/helpers.js';
import { G, H, join as joined, Reader, repeat, sum, times } from '../support/noble/notation.js';
import { knows, readProof } from '../support/noble/proof.js';
import { valuesOfRule } from '../support/noble/rules.js';
import { sampleStatements } from '../support/statements.js';

function checkWithNoble({ statement, proof }) {
  const { type, publicKey, otherKey, context, values, min, max, plaintext } = statement;
  const keyBytes = [publicKey, otherKey].filter(Boolean).map((key) => key.components().point);
  const raws = (statement.ciphertexts ?? [statement.ciphertext].filter(Boolean)).map((c) =>
    publicKey.toRaw(c),
  );
  if (otherKey) raws.push(otherKey.toRaw(statement.otherCiphertext));
  const numbers =
    values?.toSorted((a, b) => a - b) ?? [min, max, plaintext].filter((n) => n !== undefined);
  const prefix = H(`proof/${type}`, [...keyBytes, context, joined(...raws), ...numbers]);

  const [P, Q] = keyBytes.map((bytes) => new Reader(joined(bytes)).point());
  const pairs = raws.map((raw) => new Reader(joined(raw)).points(2));
  const [C1, C2] = [0, 1].map((half) =>
    sum((type === 'sum' ? pairs : pairs.slice(0, 1)).map((pair) => pair[half])),
  );
  const about = ([A, B], values) => ({
    equations: [
      { image: A, base: G },
      { image: B, base: P },
    ],
    values,
  });
  const encrypts = ([A, B], key, secret) => [
    { image: A, base: G, secret },
    { image: B, base: key, secret, plus: 0 },
  ];
  const reader = new Reader(joined(proof.subarray(15)));
  const ranged = () => {
    const { digits, rest } = valuesOfRule({ from: min, to: max });
    const parts = repeat(digits.length, () => reader.points(2));
    const left = [C1, C2].map((point, half) =>
      point.subtract(sum(parts.map((part) => part[half]))),
    );
    return [
      [C1, C2, ...parts.flat()],
      [...parts.map((part, at) => about(part, digits[at])), about(left, rest)],
    ];
  };
  const M = times(plaintext ?? 0, G);
  const [points, claims] = {
    'secret-key': () => [[], [knows(P)]],
    plaintext: () => [[C1, C2], [{ equations: encrypts(pairs[0], P, 1) }]],
    set: () => [[C1, C2], [about([C1, C2], numbers.map(BigInt))]],
    range: ranged,
    sum: ranged,
    equal: () => [
      pairs.flat(),
      [{ equations: [...encrypts(pairs[0], P, 1), ...encrypts(pairs[1], Q, 2)] }],
    ],
    decryption: () => [
      [C1, C2, M],
      [
        {
          equations: [
            { image: P, base: G },
            { image: C2.subtract(M), base: C1 },
          ],
        },
      ],
    ],
  }[type]();
  readProof(reader, { prefix, points, claims });
  reader.end();
}

const frozen = await frozenProofs('proofs.json');

it('accepts the frozen proofs', () => verifyMany(frozen));

it.each(Object.entries(await sampleStatements()))(
  'agrees with noble on %s',
  async (type, { statement, witness }) => {
    checkWithNoble(frozen.find((item) => item.statement.type === type));
    const proof = await prove(statement, witness);
    checkWithNoble({ statement, proof });
    expect(() => checkWithNoble({ statement, proof: flipped(proof, -1) })).toThrow('equation');
  },
);
