// The relation of each type of statement about ElGamal, in the notation of bases.ts.
import type { KeyPoint } from '../../group/key-point.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { type Equation, Relation, sameLogarithm } from '../sigma/relation.js';
import type { CheckedStatement } from '../statement.js';
import { basesOf, ciphertextPoints } from './bases.js';
import { ConstraintRelation } from './constraints.js';
import { keyPointOf } from './keys.js';

export function relationFor(algebra: PrimeOrderGroup, statement: CheckedStatement): Relation {
  const { type, numbers } = statement;
  const keys = statement.keys.map((key) => keyPointOf(algebra, key));
  const bases = basesOf(keys);
  const first = 1 + bases.length;
  const [ephemeral, masked] = ciphertextPoints(keys, 0);
  const ownsKey = sameLogarithm([masked.base, ephemeral.base]);

  /** The equations that say that ciphertext `index`, under key `index`, encrypts witness 0. */
  const encryption = (index: number): Equation[] =>
    ciphertextPoints(keys, index).map(({ place, base }, isMasked) => ({
      image: [[first + 2 * index + place, 1]],
      base,
      witness: 1 + index,
      ...(isMasked === 1 && { generatorWitness: 0 }),
    }));

  switch (type) {
    case 'secret-key':
      return new Relation(algebra, bases, 0, [ownsKey]);
    case 'plaintext':
      return new Relation(algebra, bases, 2, [{ equations: encryption(0) }]);
    case 'equal':
      return new Relation(algebra, bases, 4, [{ equations: [...encryption(0), ...encryption(1)] }]);
    case 'decryption': {
      // The statement's points are the ciphertext's and M = m·G. Then masked - M = s·ephemeral.
      const M = first + 2;
      const unmasking: Equation = {
        image: [
          [first + masked.place, 1],
          [M, -1],
        ],
        base: first + ephemeral.place,
        witness: 0,
      };
      return new Relation(algebra, bases, 3, [{ equations: [...ownsKey.equations, unmasking] }]);
    }
    default: {
      const [min = 0n, max = 0n] = numbers;
      const allowed = type === 'set' ? numbers : { min, max };
      return new ConstraintRelation(algebra, keys[0] as KeyPoint, 1, [{ sum: [[0, 1]], allowed }]);
    }
  }
}
