import type { AnyPublicKey } from '../../core/public-key.js';
import type { ClPublicKey } from '../../schemes/cl/public-key.js';

/** Whether a key is safe to serve once every ciphertext is proved to be well formed, and only then. */
export function needsProofs(key: AnyPublicKey): boolean {
  return key.scheme === 'cl' && (key as ClPublicKey).parameters.hasProofs;
}
