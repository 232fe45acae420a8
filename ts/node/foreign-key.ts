// Recognises other programs' key files, which only `blindsum convert` reads.
import { hasMagic } from '../core/header.js';
import { textOfFile } from '../core/key-source.js';
import { isPem } from '../core/pem-text.js';
import { BlindsumError } from '../runtime/errors.js';

const NAMES = {
  hex: 'a key in hex',
  pheutil: 'a key of python-paillier',
  jwk: 'a JSON Web Key',
  sec1: "OpenSSL's EC PRIVATE KEY",
} as const;

export type ForeignFormat = keyof typeof NAMES;

/** A secp256k1 scalar, or a point: compressed, uncompressed, or without its first byte. */
const HEX_KEY = /^\s*(?:0x)?(?:(?:0[23])?[\da-f]{64}|(?:04)?[\da-f]{128})\s*$/i;

/**
 * The format of a foreign key file. It is `undefined` for PKCS#8 and SubjectPublicKeyInfo, whoever
 * wrote them: ts/pem tells those apart.
 */
export function foreignFormatOf(file: Uint8Array): ForeignFormat | undefined {
  if (hasMagic(file)) return undefined;
  const text = textOfFile(file);
  if (HEX_KEY.test(text)) return 'hex';
  if (text.includes('-----BEGIN EC PRIVATE KEY-----')) return 'sec1';
  if (isPem(text) || !/"(?:kty|crv)"\s*:/.test(text)) return undefined;
  return /"kty"\s*:\s*"DAJ"/.test(text) ? 'pheutil' : 'jwk';
}

export function refuseForeignKey(file: Uint8Array): void {
  const format = foreignFormatOf(file);
  if (format === undefined) return;
  const hint = 'Make a key file of it with "blindsum convert".';
  throw new BlindsumError('INVALID_KEY', `This is ${NAMES[format]}.`, hint);
}
