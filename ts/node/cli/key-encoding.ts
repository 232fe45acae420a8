// The encoding of a key file is its format and perhaps a passphrase. This detects one, and writes one.
import { Option } from 'commander';
import { keyInDer, looksLikeDer } from '../../core/key-info.js';
import { decodeKeyFile, textOfFile } from '../../core/key-source.js';
import { isPem } from '../../core/pem-text.js';
import { toText } from '../../core/text.js';
import { invalid } from '../../runtime/errors.js';
import { type WriteOptions, writeAtomically } from '../files.js';

const FORMATS = ['text', 'pem', 'der'] as const;
export type KeyFormat = (typeof FORMATS)[number];

interface KeyEncoding {
  format: KeyFormat;
  passphrase?: string | undefined;
}

export const formatOption = (fallback: string): Option =>
  new Option('--format <name>', `of the file (default: ${fallback})`).choices(FORMATS);

/** The encoding of an encrypted key. A passphrase is never an argument, which other users could see. */
export function protectedEncoding(
  format: KeyFormat,
  passphrase: string | undefined,
  variable: string,
): KeyEncoding {
  if (format !== 'text' && passphrase) return { format, passphrase };
  throw format === 'text'
    ? invalid(
        'The text format cannot have a passphrase.',
        'Use --format pem or der, or --no-protect.',
      )
    : invalid('--protect needs a passphrase.', `Set ${variable}.`);
}

interface StandardEncoding {
  format: Exclude<KeyFormat, 'text'>;
  /** The iterations of PBKDF2, if the key is under a passphrase. */
  iterations?: number;
}

/** How a PEM or DER file is encoded. It is `undefined` for any other file. */
export async function standardEncodingOf(file: Uint8Array): Promise<StandardEncoding | undefined> {
  const der = decodeKeyFile(file);
  try {
    if (!looksLikeDer(der)) return undefined;
    const format = !looksLikeDer(file) && isPem(textOfFile(file)) ? 'pem' : 'der';
    if (keyInDer(der)) return { format };
    const { parse } = await import('../../pem/der.js');
    const { readEncryptedInfo } = await import('../../pem/encrypted-info.js');
    const sealed = readEncryptedInfo(parse(der));
    return { format, ...(sealed && { iterations: sealed.iterations }) };
  } finally {
    der.fill(0);
  }
}

interface Key {
  toBytes(): Uint8Array;
}

async function encodeKey(
  key: Key,
  { format, passphrase }: KeyEncoding,
): Promise<string | Uint8Array> {
  if (format !== 'text') {
    const { toDer, toPem } = await import('../../pem/export.js');
    return (format === 'pem' ? toPem : toDer)(key, passphrase ? { passphrase } : {});
  }
  const bytes = key.toBytes();
  const text = `${toText(bytes)}\n`;
  bytes.fill(0);
  return text;
}

export async function writeKey(
  path: string,
  key: Key,
  encoding: KeyEncoding,
  options: WriteOptions,
): Promise<void> {
  const content = await encodeKey(key, encoding);
  await writeAtomically(path, [content], options).finally(() => {
    if (typeof content !== 'string') content.fill(0);
  });
}
