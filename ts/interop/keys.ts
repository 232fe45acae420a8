// Which of our keys another library can work with.
import { PublicKey } from '../core/public-key.js';
import { SecretKey } from '../core/secret-key.js';
import { wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type {
  PaillierPublicKey,
  PaillierSecretKey,
  PublicComponents,
} from '../schemes/paillier/index.js';

const known = new WeakMap<PaillierPublicKey, PublicComponents>();

export function componentsOf(publicKey: PaillierPublicKey): PublicComponents {
  if (!(publicKey instanceof PublicKey) || publicKey.scheme !== 'paillier')
    throw wrongType('The key', "a public key from 'blindsum/paillier'", publicKey, 'INVALID_KEY');
  const components = known.get(publicKey) ?? publicKey.components();
  known.set(publicKey, components);
  return components;
}

export function publicHalf(secretKey: PaillierSecretKey): PaillierPublicKey {
  if (secretKey instanceof SecretKey && secretKey.publicKey.scheme === 'paillier')
    return secretKey.publicKey;
  throw wrongType('The key', "a secret key from 'blindsum/paillier'", secretKey, 'INVALID_KEY');
}

/** The parts of a key that decrypts every g^m · r^n mod n², which is how both peers encrypt. */
export function classicParts(publicKey: PaillierPublicKey, peer: string): { n: bigint; g: bigint } {
  const { n, g, s, t } = componentsOf(publicKey);
  if (s !== 1) {
    const problem = `${peer} has no Damgård-Jurik keys.`;
    throw new BlindsumError('INVALID_KEY', problem, 'Use a key with s: 1.');
  }
  if (t !== undefined) {
    const problem = `A subgroup key cannot decrypt what ${peer} encrypts.`;
    throw new BlindsumError('INVALID_KEY', problem, "Use the variant 'djn' or 'classic'.");
  }
  return { n, g };
}

/** The modulus of a key that python-paillier can use. */
export function pheModulus(publicKey: PaillierPublicKey): bigint {
  const { n, g } = classicParts(publicKey, 'python-paillier');
  if (g === n + 1n) return n;
  const problem = 'python-paillier needs g = n + 1, and this key has another g.';
  const hint = 'Use a key from generateKeys, or a simple one of paillier-bigint.';
  throw new BlindsumError('INVALID_KEY', problem, hint);
}
