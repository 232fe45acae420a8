// Knows a secret key, credential or trustee secret by its start, in any form and of any scheme,
// even if the rest is damaged.
import { FORMAT_VERSION, HEADER_BYTES, hasMagic, type Kind, readHeader } from '../core/header.js';
import { decodeKeyFile, textOfFile } from '../core/key-source.js';
import { toHex } from '../core/text.js';

const SECRET_KINDS = [
  'secret key',
  'secret credential',
  'trustee secret',
  'trustee backup',
  'opening',
] as const satisfies Kind[];
type SecretKind = (typeof SECRET_KINDS)[number];

const VERSION_AT = 2;
/** A string cannot be wiped, so only the bytes that come before any secret go into one. */
const DER_START_BYTES = 20;
const SEQUENCE = '30(?:[0-7].|81..|82.{4}|83.{6})';
/** In hex: PKCS#8, with or without a passphrase. */
const SECRET_DER = new RegExp(`^${SEQUENCE}(?:02010[01]30|${SEQUENCE}06..2a864886f70d01(?:05|0c))`);
const SECRET_ARMOUR = /(?:BEGIN|END) [A-Z ]{0,20}PRIVATE KEY--/;
/** The private part of a JWK, or of a key of pheutil. */
const SECRET_JSON_FIELD = /\b[dp]"\s*:\s*"[\w-]{40}/;

function secretInHeader(bytes: Uint8Array): SecretKind | undefined {
  try {
    const { kind } = readHeader(bytes);
    return SECRET_KINDS.find((secret) => secret === kind);
  } catch {
    return undefined;
  }
}

/** It also knows a header that is cut short or of a later release, whose kind has the same place. */
function secretAtStart(bytes: Uint8Array): SecretKind | undefined {
  if (!hasMagic(bytes))
    return SECRET_DER.test(toHex(bytes.subarray(0, DER_START_BYTES))) ? 'secret key' : undefined;
  const header = new Uint8Array(HEADER_BYTES);
  header.set(bytes.subarray(0, HEADER_BYTES));
  header[VERSION_AT] = FORMAT_VERSION;
  return secretInHeader(header);
}

const isForeignSecret = (text: string): boolean =>
  SECRET_ARMOUR.test(text) || (text.includes('kty"') && SECRET_JSON_FIELD.test(text));

/** The first bytes of the base64 at each match of a pattern. */
const startsIn = (text: string, pattern: RegExp): Uint8Array[] =>
  Array.from(text.matchAll(pattern), ({ index }) =>
    Buffer.from(text.slice(index, index + 28), 'base64'),
  );

/** Whether a text has a secret key in it, as base64, PEM or JSON, and so must be repeated nowhere. */
export function holdsSecretText(text: string): boolean {
  return (
    isForeignSecret(text) ||
    // Within a word only a whole header counts, or long public texts would match by chance.
    startsIn(text, /sV(?=[\w+/-]{44})/g).some(secretInHeader) ||
    startsIn(text, /(?<![\w+/])sV(?=[\w+/]{44})|\bM(?=[\w+/]{27})/g).some(secretAtStart)
  );
}

/** The kind of secret that a file holds, if it holds one. */
export function secretIn(file: Uint8Array): SecretKind | undefined {
  const binary = secretAtStart(file);
  if (binary) return binary;
  if (isForeignSecret(textOfFile(file))) return 'secret key';
  let bytes: Uint8Array | undefined;
  try {
    bytes = decodeKeyFile(file);
    return secretAtStart(bytes);
  } catch {
    return undefined;
  } finally {
    bytes?.fill(0);
  }
}

/** A message that may repeat an argument, without the user and password of any URL of Redis. */
export const withoutLogins = (text: string): string => text.replace(/\b(rediss?:\/*).*@/gi, '$1…@');
