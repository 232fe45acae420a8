import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError, type ErrorCode, withArticle } from '../runtime/errors.js';
import { concatenate, startsWith } from './bytes.js';
import type { Modularity } from './plaintexts.js';

const MAGIC = [0xb1, 0x5d] as const; // not ASCII, so a header is never mistaken for text
export const FORMAT_VERSION = 1;
/** The version of a key that says whether it is modular, in one letter after its header. */
const MODULARITY_VERSION = 2;
const [GUARDED, MODULAR] = [0x67, 0x6d];
export const FINGERPRINT_BYTES = 8;
export const GROUP_AT = 5;
export const HEADER_BYTES = 6 + FINGERPRINT_BYTES;

/** The error code for a damaged object of each kind. A kind's number is its place here, from 1. */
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
  notice: 'INVALID_MESSAGE',
  'trustee backup': 'INVALID_KEY',
  opening: 'INVALID_ARGUMENT',
  report: 'INVALID_MESSAGE',
  'survey total': 'INVALID_MESSAGE',
} as const satisfies Record<string, ErrorCode>;

export type Kind = keyof typeof CODES;
export const KINDS = Object.keys(CODES) as Kind[];

export interface Header extends Modularity {
  kind: Kind;
  scheme: number;
  group: number;
  /** The fingerprint of the public key. A table has zeros. */
  fingerprint: Uint8Array;
}

const isKey = (kind: Kind | undefined): boolean => kind === 'public key' || kind === 'secret key';

export const versionOf = ({ kind, modular }: Header): number =>
  isKey(kind) && modular !== undefined ? MODULARITY_VERSION : FORMAT_VERSION;

export function writeHeader(header: Header): Bytes {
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

/** Reads the header of an object of one kind, or of any. */
export function readHeader(bytes: Uint8Array, expected?: Kind): Header {
  const code = expected ? CODES[expected] : 'INVALID_ARGUMENT';
  const name = expected ?? 'key, ciphertext or table';
  if (bytes.length < HEADER_BYTES || !hasMagic(bytes)) {
    const hint =
      expected === 'ciphertext'
        ? 'For a bare one from another library, use fromRaw.'
        : 'Check the file.';
    const problem = `These ${bytes.length} bytes do not start with the header of a blindsum ${name}.`;
    throw new BlindsumError(code, problem, hint);
  }
  const [, , version, kindNumber = 0, scheme = 0, group = 0] = bytes;
  const [kind, mode] = [KINDS[kindNumber - 1], bytes[HEADER_BYTES]];
  const hasMode =
    version === MODULARITY_VERSION && isKey(kind) && (mode === GUARDED || mode === MODULAR);
  if (version !== FORMAT_VERSION && !hasMode) {
    const problem = `The ${name} has a format of version ${version} that this release cannot read.`;
    throw new BlindsumError('UNSUPPORTED_VERSION', problem, 'Upgrade blindsum.');
  }
  if (kind === undefined || (expected && kind !== expected)) {
    const problem = `Expected ${withArticle(name)}, but this is ${withArticle(kind ?? 'damaged or unknown object')}.`;
    throw new BlindsumError(code, problem, 'Check the file or the argument.');
  }
  const fingerprint = new Uint8Array(bytes.subarray(6, HEADER_BYTES));
  return { kind, scheme, group, fingerprint, ...(hasMode && { modular: mode === MODULAR }) };
}
