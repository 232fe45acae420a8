// On a curve a `range` has two proofs: sigma proofs of its digits, and the aggregate proof of the
// statement `ranges` about its one ciphertext. A verifier takes either.
import { groupNumbered } from '../core/groups.js';
import { readHeader } from '../core/header.js';
import { typeOfProof } from './header.js';
import type { CheckedStatement } from './statement.js';

/** Up to this many values, the digits are quicker to prove, and need no other module. */
const MAX_NARROW_RANGE = 256n;

function isRangeOnCurve({ type, keys: [key] }: CheckedStatement): boolean {
  if (type !== 'range' || !key.scheme.endsWith('elgamal')) return false;
  return groupNumbered(readHeader(key.toBytes()).group).family !== 'modp';
}

export function statementToProve(statement: CheckedStatement): CheckedStatement {
  const [min = 0n, max = 0n] = statement.numbers;
  const isWide = isRangeOnCurve(statement) && max - min >= MAX_NARROW_RANGE;
  return isWide ? { ...statement, type: 'ranges' } : statement;
}

export function statementToVerify(
  statement: CheckedStatement,
  proof: Uint8Array,
): CheckedStatement {
  const isAggregate = typeOfProof(proof) === 'ranges' && isRangeOnCurve(statement);
  return isAggregate ? { ...statement, type: 'ranges' } : statement;
}
