// The refusals that the proof systems of all schemes share.
import { BlindsumError } from '../runtime/errors.js';

export function damagedProof(): BlindsumError {
  const problem = 'The proof is cut or damaged, or is for a statement of another size.';
  return new BlindsumError('INVALID_PROOF', problem, 'Get it again.');
}

export function falseProof(): BlindsumError {
  const problem = 'The proof does not hold for this statement and context.';
  return new BlindsumError('INVALID_PROOF', problem, 'Check both, or refuse the item.');
}

/** The error of a verifier's verdict, if it has a fault. */
export function errorFor({
  fault,
}: {
  fault?: 'malformed' | 'false' | undefined;
}): BlindsumError | undefined {
  if (!fault) return undefined;
  return fault === 'malformed' ? damagedProof() : falseProof();
}

/** What `prove` throws for a false statement, whose proof would fail only later and far away. */
export function falseStatement(fault: string): BlindsumError {
  return new BlindsumError('OUT_OF_RANGE', `${fault}, so there is nothing to prove.`);
}
