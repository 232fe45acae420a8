// What a user asks of a scheme, checked, and the length of the largest result that follows from it.
import { DEFAULT_MAX_BYTES } from '../dlog/layout.js';
import {
  asChoice,
  asCount,
  asFlag,
  asInteger,
  asList,
  checkOptions,
  type Integer,
} from '../runtime/arguments.js';
import { invalid, phrase } from '../runtime/errors.js';
import type { Security } from '../schemes/residue/size.js';

export const OPERATIONS = ['add', 'inner-product', 'xor', 'multiply'] as const;
export const PROOF_TYPES = ['plaintext', 'set', 'range', 'decryption'] as const;

/** What a job asks of a scheme. */
export interface Needs {
  /** Every value m has |m| < 2^valueBits. */
  valueBits: Integer;
  /** The additions in one total, which is one less than its terms; or its XORs or multiplications. */
  additions: Integer;
  /** The least that will do, in bits. Default: 128. */
  security?: Security | undefined;
  /** `'inner-product'` adds up products of two encrypted values. Default: `'add'`. */
  operation?: (typeof OPERATIONS)[number] | undefined;
  /** Each term is scaled by a plain k with |k| < 2^weightBits, as in `dot`. Default: by none. */
  weightBits?: Integer | undefined;
  /** How many totals will be decrypted, which is what pays for a table. Default: 100. */
  decryptions?: Integer | undefined;
  /** The memory that a table may take; 0 for no table. Default: 720 MB. */
  maxTableBytes?: Integer | undefined;
  /** The types of statement in `blindsum/proofs` that the key must have. Default: none. */
  proofs?: Iterable<(typeof PROOF_TYPES)[number]> | undefined;
  /** Trustees share the key, and nobody ever holds it; with `'dealer'`, its maker may. */
  threshold?: boolean | 'dealer' | undefined;
  /** Decryption must have no search, and nothing else whose time depends on a secret. */
  constantTime?: boolean | undefined;
  /** The keys must pass to python-paillier and paillier-bigint. */
  interop?: boolean | undefined;
}

export interface CheckedNeeds {
  valueBits: number;
  /** Every result m has |m| < 2^totalBits. */
  totalBits: number;
  /** The terms in one total. */
  terms: number;
  security: Security;
  operation: (typeof OPERATIONS)[number];
  weightBits: number;
  decryptions: number;
  maxTableBytes: number;
  proofs: (typeof PROOF_TYPES)[number][];
  threshold: boolean | 'dealer';
  constantTime: boolean;
  interop: boolean;
}

const NEED_NAMES = [
  'valueBits',
  'additions',
  'security',
  'operation',
  'weightBits',
  'decryptions',
  'maxTableBytes',
  'proofs',
  'threshold',
  'constantTime',
  'interop',
] as const;

/** A limit far past every scheme, which only keeps the arithmetic below short. */
const MAX_VALUE_BITS = 1_000_000;
const USUAL_DECRYPTIONS = 100;

const largest = (bits: number): bigint => (1n << BigInt(bits)) - 1n;

function totalBitsOf(
  operation: CheckedNeeds['operation'],
  valueBits: number,
  weightBits: number,
  terms: bigint,
): number {
  if (operation === 'xor') return valueBits;
  if (operation === 'multiply') return valueBits * Number(terms);
  const term = largest(valueBits) ** (operation === 'add' ? 1n : 2n) * largest(weightBits);
  return (term * terms).toString(2).length;
}

export function readNeeds(needs: Needs): CheckedNeeds {
  checkOptions(needs, NEED_NAMES);
  const count = (name: keyof Needs, usual: number, min: number): number =>
    asCount(needs[name] ?? usual, name, min, Number.MAX_SAFE_INTEGER);
  const operation = asChoice(needs.operation ?? 'add', 'operation', OPERATIONS);
  const valueBits = asCount(needs.valueBits, 'valueBits', 1, MAX_VALUE_BITS);
  const weightBits = asCount(needs.weightBits ?? 1, 'weightBits', 1, MAX_VALUE_BITS);
  const terms = asInteger(needs.additions, 'additions') + 1n;
  if (terms < 1n) throw invalid(phrase`${['additions']} must be at least 0.`);
  if (needs.weightBits !== undefined && (operation === 'xor' || operation === 'multiply'))
    throw invalid('Only sums have weights.', phrase`Leave ${['weightBits']} out.`);
  const proofs = asList(needs.proofs ?? [], 'proofs').map((type) =>
    asChoice(type, phrase`Each of ${['proofs']}`, PROOF_TYPES),
  );
  return {
    valueBits,
    totalBits: totalBitsOf(operation, valueBits, weightBits, terms),
    terms: Number(terms),
    security: asChoice(needs.security ?? 128, 'security', [112, 128, 192, 256]),
    operation,
    weightBits,
    decryptions: count('decryptions', USUAL_DECRYPTIONS, 1),
    maxTableBytes: count('maxTableBytes', DEFAULT_MAX_BYTES, 0),
    proofs,
    threshold: asChoice(needs.threshold ?? false, 'threshold', [true, false, 'dealer']),
    constantTime: asFlag(needs.constantTime ?? false, 'constantTime'),
    interop: asFlag(needs.interop ?? false, 'interop'),
  };
}
