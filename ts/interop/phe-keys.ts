// The key files of pheutil: JSON Web Keys of the type "DAJ", with g = n + 1.
import { fromBigEndian, toBigEndian } from '../bignum/natural.js';
import { MAX_RING_BITS } from '../bignum/ring.js';
import { fromText, toText } from '../core/text.js';
import { BlindsumError } from '../runtime/errors.js';
import type { KeyImportOptions } from '../schemes/import-options.js';
import {
  importPublicKey,
  importSecretKey,
  type PaillierPublicKey,
  type PaillierSecretKey,
} from '../schemes/paillier/index.js';
import { tooLong } from '../schemes/residue/parts.js';
import { asFields, type Fields, type JsonSource, readJson } from './json.js';
import { pheModulus, publicHalf } from './keys.js';

const KEY_TYPE = 'DAJ';
const ALGORITHM = 'PAI-GN1';
const BITS_PER_DIGIT = 6;

function notPhe(fault: string, hint = 'Use a file as pheutil wrote it.'): BlindsumError {
  return new BlindsumError('INVALID_KEY', `The python-paillier key ${fault}.`, hint);
}

function toBase64Url(value: bigint): string {
  return toText(toBigEndian(value)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function readInteger(key: Fields, name: string): bigint {
  const text = key[name];
  if (typeof text !== 'string') throw notPhe(`has no string "${name}"`);
  if (BITS_PER_DIGIT * text.length > MAX_RING_BITS) throw tooLong(name);
  const standard = text.replaceAll('-', '+').replaceAll('_', '/');
  try {
    return fromBigEndian(fromText(standard.padEnd(4 * Math.ceil(text.length / 4), '=')));
  } catch {
    throw notPhe(`has a "${name}" that is not base64url`, 'Check that it was copied whole.');
  }
}

function expectField(key: Fields, name: string, value: string): void {
  if (key[name] !== value) throw notPhe(`does not have "${name}": "${value}"`);
}

function readModulus(key: Fields): bigint {
  expectField(key, 'kty', KEY_TYPE);
  expectField(key, 'alg', ALGORITHM);
  return readInteger(key, 'n');
}

/** Reads what `pheutil extract` writes. */
export async function importPhePublicKey(
  source: JsonSource,
  options?: KeyImportOptions,
): Promise<PaillierPublicKey> {
  const key = readJson(source, 'The public key', 'INVALID_KEY');
  if ('pub' in key) throw notPhe('is private', 'Use importPheSecretKey, or run pheutil extract.');
  return importPublicKey({ n: readModulus(key) }, options);
}

/** Reads what `pheutil genpkey` writes. */
export async function importPheSecretKey(
  source: JsonSource,
  options?: KeyImportOptions,
): Promise<PaillierSecretKey> {
  const key = readJson(source, 'The private key', 'INVALID_KEY');
  expectField(key, 'kty', KEY_TYPE);
  if ('n' in key && !('p' in key))
    throw notPhe('is public', 'Use importPhePublicKey, or the file from pheutil genpkey.');
  const n = readModulus(asFields(key.pub, 'The "pub" of the private key', 'INVALID_KEY'));
  return importSecretKey({ n, p: readInteger(key, 'p'), q: readInteger(key, 'q') }, options);
}

function publicFields(publicKey: PaillierPublicKey): Fields {
  const n = toBase64Url(pheModulus(publicKey));
  const kid = `blindsum ${publicKey.fingerprint}`;
  return { kty: KEY_TYPE, alg: ALGORITHM, key_ops: ['encrypt'], n, kid };
}

/** The text of a public key file for pheutil. */
export function exportPhePublicKey(publicKey: PaillierPublicKey): string {
  return `${JSON.stringify(publicFields(publicKey))}\n`;
}

/** The text of a private key file for pheutil. Unlike bytes, a string cannot be wiped. */
export function exportPheSecretKey(secretKey: PaillierSecretKey): string {
  const pub = publicFields(publicHalf(secretKey));
  const { p, q } = secretKey.components();
  const primes = { p: toBase64Url(p), q: toBase64Url(q) };
  return `${JSON.stringify({ kty: KEY_TYPE, key_ops: ['decrypt'], ...primes, pub, kid: pub.kid })}\n`;
}
