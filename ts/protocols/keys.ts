// Which keys each protocol takes, as types and as checks, and the room that it needs in them.
import { bitLength } from '../bignum/natural.js';
import { BasePublicKey } from '../core/base-public-key.js';
import type { PublicKey } from '../core/public-key.js';
import { SecretKey } from '../core/secret-key.js';
import { asCount, subject, wrongType } from '../runtime/arguments.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
import type { DgkPublicKey } from '../schemes/dgk.js';
import type { ElGamalPublicKey } from '../schemes/elgamal/index.js';
import type { JoyeLibertPublicKey } from '../schemes/joye-libert/index.js';
import type { PublicComponents as OkamotoUchiyama } from '../schemes/okamoto-uchiyama.js';
import type { PaillierPublicKey } from '../schemes/paillier/index.js';
import type { CompositePublicKey } from '../schemes/residue/composite-elgamal.js';
import { type DgkVariant, termBound } from '../two-party/dgk-comparison.js';

/** A key that encrypts single bits, and has a quick test for zero. */
export type BitKey = DgkPublicKey | ElGamalPublicKey;

/** A DGK key has every part that Okamoto-Uchiyama's has, and `u` besides. */
interface NotDgk extends OkamotoUchiyama {
  /** Absent. */
  u?: never;
}

/** A key with room for a value and a far longer mask, as protocol 2 and division need. */
export type WideKey = PaillierPublicKey | JoyeLibertPublicKey | PublicKey<NotDgk>;

/** A key that decrypts every residue of a public modulus, for protocol 4 and unbounded products. */
export type ModularKey =
  PaillierPublicKey | JoyeLibertPublicKey | CompositePublicKey | DgkPublicKey;

/** What the values of a protocol may be encrypted under. */
export type ValueKey = WideKey | ModularKey;

/** The secret half of such a public key. */
export type SecretKeyOf<Key extends BasePublicKey> = SecretKey<unknown, Key>;

const WIDE_AND_MODULAR = ['paillier', 'joye-libert', 'camenisch-shoup', 'bcp'];
const SCHEMES = {
  bits: ['dgk', 'elgamal'],
  wide: [...WIDE_AND_MODULAR, 'okamoto-uchiyama'],
  modular: [...WIDE_AND_MODULAR, 'dgk'],
  values: [...WIDE_AND_MODULAR, 'okamoto-uchiyama', 'dgk'],
  results: [...WIDE_AND_MODULAR, 'okamoto-uchiyama', 'dgk', 'elgamal'],
  paillier: ['paillier'],
  products: ['elgamal-multiplicative'],
};
type KeyKind = keyof typeof SCHEMES;

export const MAX_BITS = 1024;

export const asBits = (bits: unknown): number => asCount(bits, 'bits', 1, MAX_BITS);

export const isOfKind = (key: BasePublicKey, kind: KeyKind): boolean =>
  SCHEMES[kind].includes(key.scheme);

/** Refuses a key of the wrong kind. `user` names the protocol or the option that needs it. */
export function checkKey(key: BasePublicKey, kind: KeyKind, user: string): void {
  if (!(key instanceof BasePublicKey))
    throw wrongType(phrase`${subject(user)} takes a key. That`, 'a public key', key, 'INVALID_KEY');
  const refusal = (fault: string, hint: string): BlindsumError =>
    new BlindsumError('INVALID_KEY', phrase`${subject(user)} ${fault}.`, hint);
  const { scheme } = key;
  if (!isOfKind(key, kind))
    throw refusal(
      `does not work with ${scheme}`,
      `Use a key of one of ${SCHEMES[kind].join(', ')}.`,
    );
  if (scheme === 'elgamal' && (key as ElGamalPublicKey).components().group.startsWith('ffdhe'))
    throw refusal('needs ElGamal on a curve', 'Make the key with the default group.');
  if (scheme === 'dgk' && (kind === 'values' || kind === 'modular') && !key.modular)
    throw refusal('needs a DGK key that decrypts masked values', 'Make it with modular: true.');
  if ('slots' in key && key.slots !== 1)
    throw refusal('needs a key with one slot', 'Make such a key.');
}

export function checkSecretKey(key: SecretKeyOf<BasePublicKey>, kind: KeyKind, user: string): void {
  if (!(key instanceof SecretKey))
    throw wrongType(phrase`${subject(user)} takes a key. That`, 'a secret key', key, 'INVALID_KEY');
  checkKey(key.publicKey, kind, user);
}

/** The most bits that a number may have, if the key holder is to decrypt it without wrapping. */
export function roomBits(key: BasePublicKey): number {
  const room = isOfKind(key, 'modular') ? key.plaintextModulus : key.plaintextRange.max + 1n;
  return bitLength(room) - 1;
}

export function checkRoom(key: BasePublicKey, bits: number, user: string): void {
  if (roomBits(key) >= bits) return;
  const problem = phrase`${subject(user)} needs plaintexts of ${bits} bits here, and the key has ${roomBits(key)}.`;
  throw new BlindsumError('OUT_OF_RANGE', problem, 'Use fewer bits, or a key with more room.');
}

export function checkTermsFit(key: BitKey, variant: DgkVariant, bits: number): void {
  if (key.plaintextModulus > termBound(variant, bits)) return;
  const problem = `Comparing ${bits} bits needs a DGK key whose u is above ${termBound(variant, bits)}.`;
  throw new BlindsumError('OUT_OF_RANGE', problem, 'Make one with more messageBits.');
}
