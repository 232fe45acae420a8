// Finds the key in a PEM file (RFC 7468), among notes and blocks of other kinds.
import { BlindsumError, type ErrorCode } from '../runtime/errors.js';

const PEM_LABELS = ['PUBLIC KEY', 'PRIVATE KEY', 'ENCRYPTED PRIVATE KEY'] as const;
export type PemLabel = (typeof PEM_LABELS)[number];

export const CERTIFICATE_ADVICE =
  'Verify it with an X.509 library, and import its SubjectPublicKeyInfo (docs/guides/key-files.md).';

export const FOREIGN_KEY_ADVICE =
  'Make a key with generateKeys or "blindsum keygen". "blindsum convert" reads an EC key on secp256k1.';

export const isPem = (text: string): boolean => text.includes('-----BEGIN ');

/** The base64 of the file's one key. */
export function pemBody(text: string, name: string, code: ErrorCode): string {
  const refuse = (fault: string, hint: string): BlindsumError =>
    new BlindsumError(code, `${name} ${fault}.`, hint);
  const [begin, second] = text.matchAll(/-----BEGIN ([A-Z\d ]{1,30} KEY)-----/g);
  if (!begin) {
    throw text.includes('CERTIFICATE-----')
      ? refuse('is a certificate', CERTIFICATE_ADVICE)
      : refuse('is PEM with no PUBLIC KEY or PRIVATE KEY in it', 'Check the file.');
  }
  if (second) throw refuse('is PEM with several keys in it', 'Give each a file of its own.');
  const [line, label] = begin;
  if (!PEM_LABELS.some((known) => known === label))
    throw refuse(`is another program's ${label}`, FOREIGN_KEY_ADVICE);
  const end = text.indexOf(`-----END ${label}-----`, begin.index + line.length);
  if (end < 0) throw refuse(`has no line "END ${label}"`, 'Check that it was copied whole.');
  return text.slice(begin.index + line.length, end);
}
