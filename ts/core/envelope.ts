// The header that starts every key, ciphertext and table (docs/formats.md).
import { isBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError, type ErrorCode } from '../runtime/errors.js';
import { keyInDer, looksLikeDer } from './key-info.js';
import { isPem, pemBody } from './pem-text.js';
import type { Modularity } from './plaintexts.js';
import { decodeText, encodingOf } from './text.js';

const MAGIC = [0xb1, 0x5d] as const; // not ASCII, so a header is never mistaken for text
export const FORMAT_VERSION = 1;
/** Of a key that says whether it is modular, in one letter after its header. */
const MODULARITY_VERSION = 2;
const [GUARDED, MODULAR] = [0x67, 0x6d];
export const FINGERPRINT_BYTES = 8;
export const GROUP_AT = 5;
export const HEADER_BYTES = 6 + FINGERPRINT_BYTES;
export const MAX_KEY_FILE_BYTES = 2 ** 20;

/** What a damaged object of each kind is. A kind's number is its place here, from 1. */
const CODES = {
  'public key': 'INVALID_KEY',
  'secret key': 'INVALID_KEY',
  ciphertext: 'INVALID_CIPHERTEXT',
  table: 'INVALID_TABLE',
  signature: 'INVALID_ARGUMENT',
  proof: 'INVALID_PROOF',
  'public credential': 'INVALID_KEY',
  'secret credential': 'INVALID_KEY',
  'trustee identity': 'INVALID_KEY',
  'trustee secret': 'INVALID_KEY',
  'trustee message': 'INVALID_MESSAGE',
  'threshold key': 'INVALID_KEY',
  ballot: 'INVALID_BALLOT',
  'ballot audit': 'INVALID_BALLOT',
  'closing message': 'INVALID_MESSAGE',
  parameters: 'INVALID_KEY',
  auction: 'INVALID_ARGUMENT',
  bid: 'INVALID_MESSAGE',
  transfer: 'INVALID_MESSAGE',
} as const satisfies Record<string, ErrorCode>;

export type Kind = keyof typeof CODES;
export const KINDS = Object.keys(CODES) as Kind[];

export interface Header extends Modularity {
  kind: Kind;
  scheme: number;
  group: number;
  /** Of the public key. A table has zeros. */
  fingerprint: Uint8Array;
}

export function concatenate(...parts: ArrayLike<number>[]): Uint8Array {
  return joined(parts);
}

/** The same for a list of any length. */
export function joined(parts: readonly ArrayLike<number>[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Views of the consecutive pieces of one length. */
export function pieces(bytes: Uint8Array, length: number): Uint8Array[] {
  return Array.from({ length: bytes.length / length }, (_, index) =>
    bytes.subarray(index * length, (index + 1) * length),
  );
}

/** For public bytes only: it stops at the first difference. */
export function startsWith(bytes: Uint8Array, prefix: ArrayLike<number>): boolean {
  for (let i = 0; i < prefix.length; i++) if (bytes[i] !== prefix[i]) return false;
  return true;
}

/** For public bytes only. */
export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && startsWith(a, b);
}

const isKey = (kind: Kind | undefined): boolean => kind === 'public key' || kind === 'secret key';

export const versionOf = ({ kind, modular }: Header): number =>
  isKey(kind) && modular !== undefined ? MODULARITY_VERSION : FORMAT_VERSION;

export function writeHeader(header: Header): Uint8Array {
  const { kind, scheme, group, fingerprint, modular } = header;
  const version = versionOf(header);
  const mode = version === MODULARITY_VERSION ? [modular ? MODULAR : GUARDED] : [];
  return concatenate(MAGIC, [version, KINDS.indexOf(kind) + 1, scheme, group], fingerprint, mode);
}

/** A view of what follows the header of a key, which `readHeader` has accepted. */
export function keyBody(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(HEADER_BYTES + Number(bytes[2] === MODULARITY_VERSION));
}

export function hasMagic(bytes: Uint8Array): boolean {
  return startsWith(bytes, MAGIC);
}

export const withArticle = (noun: string): string =>
  `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;

/** Reads the header of an object of one kind, or of any. */
export function readHeader(bytes: Uint8Array, expected?: Kind): Header {
  const code = expected ? CODES[expected] : 'INVALID_ARGUMENT';
  const name = expected ?? 'key, ciphertext or table';
  if (bytes.length < HEADER_BYTES || !hasMagic(bytes)) {
    const advice =
      expected === 'ciphertext'
        ? 'For a bare one from another library, use fromRaw.'
        : 'Check the file.';
    throw new BlindsumError(
      code,
      `These ${bytes.length} bytes do not start with the header of a blindsum ${name}. ${advice}`,
    );
  }
  const [, , version, kindNumber = 0, scheme = 0, group = 0] = bytes;
  const [kind, mode] = [KINDS[kindNumber - 1], bytes[HEADER_BYTES]];
  const hasMode =
    version === MODULARITY_VERSION && isKey(kind) && (mode === GUARDED || mode === MODULAR);
  if (version !== FORMAT_VERSION && !hasMode) {
    const reason = `The ${name} has a format of version ${version} that this release cannot read. Upgrade blindsum.`;
    throw new BlindsumError('UNSUPPORTED_VERSION', reason);
  }
  if (kind === undefined || (expected && kind !== expected)) {
    throw new BlindsumError(
      code,
      `Expected ${withArticle(name)}, but this is ${withArticle(kind ?? 'damaged or unknown object')}. Check the file or the argument.`,
    );
  }
  const fingerprint = new Uint8Array(bytes.subarray(6, HEADER_BYTES));
  return { kind, scheme, group, fingerprint, ...(hasMode && { modular: mode === MODULAR }) };
}

/** A key as bytes, as text, as PEM or DER, or as the bytes of a file that holds one of those. */
export type KeySource = Uint8Array | string;

/** A key's own bytes or its DER, whichever the source holds, as a copy for the caller to wipe. */
export function decodeKeyFile(
  source: KeySource,
  code: ErrorCode = 'INVALID_KEY',
  name = 'The key',
): Uint8Array {
  if (!isBytes(source) && typeof source !== 'string')
    throw wrongType(name, 'a Uint8Array or a string', source, code);
  if (source.length > MAX_KEY_FILE_BYTES)
    throw new BlindsumError(code, `${name} is far too large for a key. Check the file.`);
  if (isBytes(source) && (hasMagic(source) || looksLikeDer(source))) return new Uint8Array(source);
  const text = isBytes(source) ? textOfFile(source) : source;
  const base64 = isPem(text) ? pemBody(text, name, code) : text;
  return decodeText(base64.replace(/\s/g, ''), name, code);
}

/** The binary form of a key, as a copy for the caller to wipe. */
export function unwrapKey(
  source: KeySource,
  code: ErrorCode = 'INVALID_KEY',
  name = 'The key',
): Uint8Array {
  const bytes = decodeKeyFile(source, code, name);
  if (!looksLikeDer(bytes)) return bytes;
  const key = keyInDer(bytes)?.slice();
  bytes.fill(0);
  if (key) return key;
  throw new BlindsumError(
    code,
    `${name} is PEM or DER that is under a passphrase, of another algorithm, or damaged. The importers of blindsum/pem take a passphrase, and say which it is.`,
  );
}

export function textOfFile(bytes: Uint8Array): string {
  const copy = new Uint8Array(bytes); // browsers decode no shared memory
  const text = new TextDecoder(encodingOf(copy)).decode(copy);
  copy.fill(0);
  return text;
}
