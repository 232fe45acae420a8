// The relation of each type of statement about ElGamal, in the terms of halves.ts.

import type { Algebra } from '../../group/algebra.js';
import type { KeyPoint } from '../../group/key-point.js';
import { type Equation, Relation, sameLogarithm } from '../sigma/relation.js';
import type { CheckedStatement } from '../statement.js';
import { basesOf, halvesOf } from './halves.js';
import { keyPointOf } from './keys.js';
import { Rules } from './rules.js';

export function relationFor(algebra: Algebra, statement: CheckedStatement): Relation {
  const { type, numbers } = statement;
  const keys = statement.keys.map((key) => keyPointOf(algebra, key));
  const bases = basesOf(keys);
  const first = 1 + bases.length;
  const [bare, loaded] = halvesOf(keys, 0);
  const ownsKey = sameLogarithm([loaded.base, bare.base]);

  /** The ciphertext of this number, under the key of this number, holds witness 0. */
  const encryption = (index: number): Equation[] =>
    halvesOf(keys, index).map(({ place, base }, isLoaded) => ({
      image: [[first + 2 * index + place, 1]],
      base,
      witness: 1 + index,
      ...(isLoaded === 1 && { generatorWitness: 0 }),
    }));

  switch (type) {
    case 'secret-key':
      return new Relation(algebra, bases, 0, [ownsKey]);
    case 'plaintext':
      return new Relation(algebra, bases, 2, [{ equations: encryption(0) }]);
    case 'equal':
      return new Relation(algebra, bases, 4, [{ equations: [...encryption(0), ...encryption(1)] }]);
    case 'decryption': {
      // The statement's points are the ciphertext's and M = m·G. Then loaded - M = s·bare.
      const M = first + 2;
      const unmasking: Equation = {
        image: [
          [first + loaded.place, 1],
          [M, -1],
        ],
        base: first + bare.place,
        witness: 0,
      };
      return new Relation(algebra, bases, 3, [{ equations: [...ownsKey.equations, unmasking] }]);
    }
    default: {
      const [min = 0n, max = 0n] = numbers;
      const allowed = type === 'set' ? numbers : { min, max };
      return new Rules(algebra, keys[0] as KeyPoint, 1, [{ sum: [[0, 1]], allowed }]);
    }
  }
}
