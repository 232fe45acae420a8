// The proofs of plaintext knowledge that come with a request to decrypt, under keys that a chosen
// ciphertext would give away. This file only parses them, so that a client loads no verifier.
import { asBytes, asInteger, asList, type Integer, isBytes } from '../runtime/arguments.js';
import { BlindsumError, invalid, mapItems, type Path, phrase } from '../runtime/errors.js';
import { type Context, readProofContext } from './context.js';

/** Shows whoever decrypts that the sender knows what is in each ciphertext. */
export interface Evidence {
  /** A `plaintext` proof for each ciphertext. */
  proofs?: Iterable<Uint8Array> | undefined;
  /** The context of each proof, or one for all. Default: `null`, for proofs made with none. */
  contexts?: Iterable<Context | null> | Context | null | undefined;
  /**
   * Rows with a weight for each ciphertext. What is then decrypted is the weighted sum of each row,
   * which the one who decrypts works out.
   */
  weights?: Iterable<Iterable<Integer>> | undefined;
}

/** A copy of {@link Evidence} with a proof, a context and a weight in each row for every ciphertext. */
export interface CheckedEvidence {
  proofs: Uint8Array[];
  contexts: Uint8Array[];
  weights: bigint[][] | undefined;
}

export const EVIDENCE_OPTIONS = ['proofs', 'contexts', 'weights'] as const;

/** The most weights in all rows together. */
const MAX_WEIGHTS = 2 ** 20;

function oneForEach<T>(items: Iterable<T>, path: Path, count: number): T[] {
  const list = asList(items, path);
  if (list.length === count) return list;
  const problem = phrase`There are ${count} ciphertexts, but ${path} has ${list.length} items.`;
  throw invalid(problem, 'Give one for each, in order.');
}

function readWeights(weights: Iterable<Iterable<Integer>>, count: number): bigint[][] {
  const rows = asList(weights, 'weights');
  if (rows.length * Math.max(count, 1) > MAX_WEIGHTS) {
    const problem = phrase`There may be ${MAX_WEIGHTS} ${['weights']} at most.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Send fewer rows.');
  }
  return rows.map((row, at) =>
    oneForEach(row, ['weights', at], count).map((k, place) => asInteger(k, ['weights', at, place])),
  );
}

/** Checks the evidence for `count` ciphertexts. It gives `undefined` if the caller passed none. */
export function readEvidence(
  { proofs, contexts = null, weights }: Evidence,
  count: number,
): CheckedEvidence | undefined {
  if (proofs === undefined) {
    if ((contexts ?? weights) === undefined) return undefined;
    const problem = phrase`${['contexts']} and ${['weights']} go with ${['proofs']}.`;
    throw invalid(problem, 'Give those too.');
  }
  const isShared = contexts === null || typeof contexts === 'string' || isBytes(contexts);
  return {
    proofs: mapItems(oneForEach(proofs, ['proofs'], count), (proof) =>
      asBytes(proof, 'A proof', 'INVALID_PROOF'),
    ),
    contexts: isShared
      ? new Array(count).fill(readProofContext(contexts))
      : mapItems(oneForEach(contexts, ['contexts'], count), readProofContext),
    weights: weights === undefined ? undefined : readWeights(weights, count),
  };
}

export function missingProofs(): BlindsumError {
  const problem = 'A crafted ciphertext would give this key away, so each must come with a proof.';
  const hint = phrase`Pass ${['proofs']}, from prove with the type "plaintext"; for a sum, pass its terms with ${['weights']}.`;
  return new BlindsumError('INVALID_PROOF', problem, hint);
}
