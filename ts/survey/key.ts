// A survey's public key. It is read in the module of the proof, so a sender downloads no other.
import { sameBytes } from '../core/bytes.js';
import { COMPACT, groupNamed } from '../core/groups.js';
import { readHeader } from '../core/header.js';
import { type KeySource, unwrapKey } from '../core/key-source.js';
import type { PublicKey } from '../core/public-key.js';
import { toText } from '../core/text.js';
import { SCHEME } from '../group/module.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { loadRangeGroup } from '../proofs/aggregate/module.js';
import { wrongType } from '../runtime/arguments.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
import { openEnvelope } from '../schemes/elgamal/keys.js';
import { keyHeader } from '../schemes/elgamal/public-key.js';

export interface SurveyKey {
  algebra: PrimeOrderGroup;
  point: Uint8Array;
  /** The whole key, in base64. */
  text: string;
}

function unsuitable(): BlindsumError {
  const problem = phrase`The ${['publicKey']} of a survey must be of the scheme elgamal, on a curve.`;
  return new BlindsumError('INVALID_KEY', problem, "Make one with 'blindsum/elgamal'.");
}

export async function readKey(given: PublicKey | KeySource): Promise<SurveyKey> {
  const isObject = typeof given === 'object' && given !== null && 'toBytes' in given;
  // A secret key has `toBytes` too, which must not be called.
  if (isObject && !('encrypt' in given))
    throw wrongType('publicKey', 'a public key', given, 'INVALID_KEY');
  const bytes = isObject ? given.toBytes() : unwrapKey(given);
  if (readHeader(bytes, 'public key').scheme !== SCHEME.id) throw unsuitable();
  const text = toText(bytes);
  const { group, body, fingerprint } = openEnvelope(
    { ...SCHEME, title: 'ElGamal' },
    bytes,
    'public key',
  );
  if (group !== 'secp256k1' && group !== 'ristretto255') throw unsuitable();
  const algebra = await loadRangeGroup(group);
  const { id, pointBytes } = groupNamed(group);
  const isWhole =
    body.length === pointBytes[COMPACT] &&
    algebra.isKey(body) &&
    sameBytes(
      keyHeader(algebra.engine, SCHEME.id, id, body).fingerprint,
      fingerprint as Uint8Array,
    );
  if (isWhole) return { algebra, point: body, text };
  throw new BlindsumError('INVALID_KEY', "The survey's key is damaged.", 'Restore it from a copy.');
}
