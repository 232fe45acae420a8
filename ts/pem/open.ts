// From a key file of any form to the key's own bytes.
import { hasMagic } from '../core/header.js';
import { keyInDer, looksLikeDer } from '../core/key-info.js';
import { decodeKeyFile, type KeySource } from '../core/key-source.js';
import { type Sealed, unseal } from '../core/passphrase-cipher.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import { damaged, parse, tryParse } from './der.js';
import { diagnose, isSomeKey } from './diagnose.js';
import { readEncryptedInfo } from './encrypted-info.js';
import { type Passphrase, passphraseBytes } from './passphrase.js';

/** A view of a blindsum key, which is the bytes themselves or lies in their DER. */
export const ownKeyIn = (bytes: Uint8Array): Uint8Array | undefined =>
  hasMagic(bytes) ? bytes : keyInDer(bytes);

/** The noise of a wrong passphrase may parse as DER, but not as a key. */
function holdsKey(der: Uint8Array): boolean {
  if (keyInDer(der)) return true;
  const root = tryParse(der);
  return root !== undefined && isSomeKey(root);
}

async function decrypt(sealed: Sealed, passphrase?: Bytes): Promise<Bytes> {
  if (!passphrase) {
    const hint =
      'Give that as `passphrase` in code, or set BLINDSUM_PASSPHRASE for the command line.';
    const problem = 'This is a secret key under a passphrase.';
    throw invalid(problem, { hint, path: ['passphrase'] });
  }
  const der = await unseal(sealed, passphrase);
  try {
    if (der && holdsKey(der)) return new Uint8Array(der);
    const problem = 'The passphrase is wrong, or the encrypted key is damaged.';
    throw new BlindsumError('INVALID_KEY', problem, 'Check the passphrase.');
  } finally {
    der?.fill(0);
  }
}

/** A key's own bytes, or anyone's DER with its passphrase taken off, for the caller to wipe. */
export async function unlockKeyFile(source: KeySource, given?: Passphrase): Promise<Bytes> {
  const passphrase = passphraseBytes(given);
  let bytes: Uint8Array | undefined;
  try {
    bytes = decodeKeyFile(source);
    if (ownKeyIn(bytes)) return new Uint8Array(bytes);
    if (!looksLikeDer(bytes)) throw damaged('has neither the header of a blindsum key nor DER');
    const sealed = readEncryptedInfo(parse(bytes));
    return sealed ? await decrypt(sealed, passphrase) : new Uint8Array(bytes);
  } finally {
    bytes?.fill(0);
    passphrase?.fill(0);
  }
}

/** The key's `toBytes()`, as a copy for the caller to wipe. An importer checks it. */
export async function openKeyFile(source: KeySource, given?: Passphrase): Promise<Bytes> {
  const unlocked = await unlockKeyFile(source, given);
  try {
    const key = ownKeyIn(unlocked);
    if (key) return new Uint8Array(key);
    throw diagnose(parse(unlocked));
  } finally {
    unlocked.fill(0);
  }
}
