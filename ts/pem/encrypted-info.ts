// EncryptedPrivateKeyInfo (RFC 5958) under PBES2 (RFC 8018), with PBKDF2-HMAC-SHA-256 and AES-256-CBC.
import { type AsnType, Integer, Null, ObjectIdentifier, OctetString, Sequence } from 'asn1js';
import { BLOCK_BYTES, KEY_BYTES, MAX_ITERATIONS, type Sealed } from '../core/passphrase-cipher.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { algorithmOf, damaged, fieldsOf } from './der.js';

const PBES2 = '1.2.840.113549.1.5.13';
const PBKDF2 = '1.2.840.113549.1.5.12';
const HMAC_SHA256 = '1.2.840.113549.2.9';
const AES256_CBC = '2.16.840.1.101.3.4.1.42';

const sequence = (...value: AsnType[]): Sequence => new Sequence({ value });
const octets = (valueHex: Uint8Array): OctetString => new OctetString({ valueHex });
const algorithm = (value: string, parameters: AsnType): Sequence =>
  sequence(new ObjectIdentifier({ value }), parameters);

export function writeEncryptedInfo({ salt, iterations, iv, data }: Sealed): Bytes {
  const rounds = new Integer({ value: iterations });
  const derivation = sequence(octets(salt), rounds, algorithm(HMAC_SHA256, new Null()));
  const steps = sequence(algorithm(PBKDF2, derivation), algorithm(AES256_CBC, octets(iv)));
  return new Uint8Array(sequence(algorithm(PBES2, steps), octets(data)).toBER());
}

function parametersOf(element: AsnType | undefined, wanted: string): AsnType | undefined {
  const { oid, parameters } = algorithmOf(element);
  if (oid === wanted) return parameters;
  const problem = 'The key is encrypted in a way that blindsum does not read.';
  const hint = 'Encrypt it with PBES2: PBKDF2 with SHA-256, and AES-256-CBC.';
  throw new BlindsumError('UNSUPPORTED_VERSION', problem, hint);
}

const malformed = (): BlindsumError => damaged('has damaged encryption parameters');

function bytesOf(element: AsnType | undefined): Uint8Array<ArrayBuffer> {
  if (element instanceof OctetString) return new Uint8Array(element.valueBlock.valueHexView);
  throw malformed();
}

function countOf(element: AsnType | undefined): number {
  if (!(element instanceof Integer)) throw malformed();
  const bytes = element.valueBlock.valueHexView;
  const count = bytes.reduce((above, byte) => 256 * above + byte, 0);
  if (count === 0 || (bytes[0] ?? 0) >= 128) throw malformed();
  return count;
}

/** Reads EncryptedPrivateKeyInfo, or gives `undefined` for a structure of another kind. */
export function readEncryptedInfo(root: AsnType): Sealed | undefined {
  const [scheme, content, ...extra] = fieldsOf(root);
  if (!algorithmOf(scheme).oid || !(content instanceof OctetString)) return undefined;
  const [derivation, cipher, ...moreSteps] = fieldsOf(parametersOf(scheme, PBES2));
  const [salt, rounds, ...optional] = fieldsOf(parametersOf(derivation, PBKDF2));
  const keyBytes = optional[0] instanceof Integer ? countOf(optional.shift()) : KEY_BYTES;
  const hashParameters = parametersOf(optional.shift(), HMAC_SHA256) ?? new Null();
  const [iv, data] = [bytesOf(parametersOf(cipher, AES256_CBC)), bytesOf(content)];
  const isSound =
    extra.length + moreSteps.length + optional.length === 0 &&
    hashParameters instanceof Null &&
    keyBytes === KEY_BYTES &&
    iv.length === BLOCK_BYTES &&
    data.length > 0 &&
    data.length % BLOCK_BYTES === 0;
  if (!isSound) throw malformed();
  const iterations = countOf(rounds);
  if (iterations <= MAX_ITERATIONS) return { salt: bytesOf(salt), iterations, iv, data };
  const problem = `The key asks for more than ${MAX_ITERATIONS} iterations of PBKDF2.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Check the file, or encrypt it with fewer.');
}
