import { type Bytes, isBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError, type ErrorCode } from '../runtime/errors.js';
import { hasMagic } from './header.js';
import { keyInDer, looksLikeDer } from './key-info.js';
import { isPem, pemBody } from './pem-text.js';
import { decodeText, encodingOf } from './text.js';

export const MAX_KEY_FILE_BYTES = 2 ** 20;

/** A key as bytes, as text, as PEM or DER, or as the bytes of a file that holds one of those. */
export type KeySource = Uint8Array | string;

/** A key's own bytes or its DER, whichever the source holds, as a copy for the caller to wipe. */
export function decodeKeyFile(
  source: KeySource,
  code: ErrorCode = 'INVALID_KEY',
  name = 'The key',
): Bytes {
  if (!isBytes(source) && typeof source !== 'string')
    throw wrongType(name, 'a Uint8Array or a string', source, code);
  if (source.length > MAX_KEY_FILE_BYTES)
    throw new BlindsumError(code, `${name} is far too large for a key.`, 'Check the file.');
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
): Bytes {
  const bytes = decodeKeyFile(source, code, name);
  if (!looksLikeDer(bytes)) return bytes;
  const key = keyInDer(bytes)?.slice();
  bytes.fill(0);
  if (key) return key;
  throw new BlindsumError(
    code,
    `${name} is PEM or DER that is under a passphrase, of another algorithm, or damaged.`,
    'The importers of blindsum/pem take a passphrase, and say which it is.',
  );
}

export function textOfFile(bytes: Uint8Array): string {
  const copy = new Uint8Array(bytes); // browsers decode no shared memory
  const text = new TextDecoder(encodingOf(copy)).decode(copy);
  copy.fill(0);
  return text;
}

/** The error of one scheme's importer for a key of another. */
export function otherScheme(expected: string): BlindsumError {
  const hint = "The importers of 'blindsum' take any scheme.";
  return new BlindsumError('INVALID_KEY', `This is not ${expected}.`, hint);
}
