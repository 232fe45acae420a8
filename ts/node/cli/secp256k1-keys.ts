// Other programs' keys on secp256k1, as ElGamal keys with the same scalar and point.
import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { sameBytes } from '../../core/bytes.js';
import type { Fields } from '../../interop/json.js';
import { BlindsumError } from '../../runtime/errors.js';
import { importPublicKey, importSecretKey } from '../../schemes/elgamal/index.js';
import type { EitherKey } from './keys.js';

const group = 'secp256k1';
const SCALAR_BYTES = 32;
/** The first byte of an uncompressed point. */
const UNCOMPRESSED = Buffer.of(4);

const invalidKey = (problem: string, hint: string): BlindsumError =>
  new BlindsumError('INVALID_KEY', problem, hint);

const fromScalar = (scalar: Uint8Array) =>
  importSecretKey({ group, scalar }).finally(() => scalar.fill(0));

/** Reads 32 bytes as a secret scalar, and more as a point. Ethereum leaves out a point's first byte. */
export function keyFromHex(text: string): Promise<EitherKey> {
  const bytes = Buffer.from(text.trim().replace(/^0x/i, ''), 'hex');
  if (bytes.length === SCALAR_BYTES) return fromScalar(bytes);
  const point = bytes.length === 2 * SCALAR_BYTES ? Buffer.concat([UNCOMPRESSED, bytes]) : bytes;
  return importPublicKey({ group, point });
}

function partOf(jwk: Fields, name: 'x' | 'y' | 'd'): Buffer {
  const text = jwk[name];
  if (typeof text === 'string' && /^[\w-]{43}=?$/.test(text)) return Buffer.from(text, 'base64url');
  throw invalidKey(`The key has no "${name}" of 32 bytes in base64url.`, 'Check that it is whole.');
}

export async function keyFromJwk(jwk: Fields): Promise<EitherKey> {
  if (jwk.kty !== 'EC' || jwk.crv !== group) {
    throw invalidKey(
      'This JSON is not one key with "kty": "EC" and "crv": "secp256k1", or with the "kty": "DAJ" of pheutil.',
      'Give one of those, or use "blindsum keygen".',
    );
  }
  const point = Buffer.concat([UNCOMPRESSED, partOf(jwk, 'x'), partOf(jwk, 'y')]);
  const publicKey = await importPublicKey({ group, point });
  if (jwk.d === undefined) return publicKey;
  const secretKey = await fromScalar(partOf(jwk, 'd'));
  if (sameBytes(secretKey.publicKey.toBytes(), publicKey.toBytes())) return secretKey;
  secretKey.dispose();
  throw invalidKey(
    "The key's secret does not match its point.",
    'It is damaged: restore it from a copy.',
  );
}

function keyFromOpenSsl(parse: () => KeyObject): Promise<EitherKey> {
  let key: KeyObject;
  try {
    key = parse();
  } catch {
    throw invalidKey(
      'OpenSSL cannot read this EC key.',
      'Check that it is whole, and BLINDSUM_PASSPHRASE if it is encrypted.',
    );
  }
  if (key.asymmetricKeyDetails?.namedCurve !== group)
    throw invalidKey(
      'This key is not on secp256k1, the one curve that convert reads.',
      'Use "blindsum keygen".',
    );
  return keyFromJwk(key.export({ format: 'jwk' }));
}

/** A PEM file with an EC PRIVATE KEY, which its own headers may say is encrypted. */
export function keyFromSec1Pem(text: string, passphrase = ''): Promise<EitherKey> {
  const key = text
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .join('\n');
  return keyFromOpenSsl(() => createPrivateKey({ key, passphrase }));
}

export function keyFromDer(der: Uint8Array, type: 'sec1' | 'pkcs8' | 'spki'): Promise<EitherKey> {
  const key = Buffer.from(der.buffer, der.byteOffset, der.length);
  return keyFromOpenSsl(() =>
    type === 'spki'
      ? createPublicKey({ key, type, format: 'der' })
      : createPrivateKey({ key, type, format: 'der' }),
  );
}
