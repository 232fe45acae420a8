// The key in a file of any format that `convert` reads, ours or another program's.
import { readHeader } from '../../core/header.js';
import { textOfFile } from '../../core/key-source.js';
import { readJson } from '../../interop/json.js';
import { importPhePublicKey, importPheSecretKey } from '../../interop/phe-keys.js';
import { parse } from '../../pem/der.js';
import { diagnose, ecStructureOf } from '../../pem/diagnose.js';
import { ownKeyIn, unlockKeyFile } from '../../pem/open.js';
import { type ForeignFormat, foreignFormatOf } from '../foreign-key.js';
import { passphraseFromEnvironment } from '../key-file.js';
import { type KeyFormat, standardEncodingOf } from './key-encoding.js';
import { type EitherKey, publicKeyIn, type Strength, secretKeyIn } from './keys.js';
import { keyFromDer, keyFromHex, keyFromJwk, keyFromSec1Pem } from './secp256k1-keys.js';
import { signal } from './terminal.js';

function keyFromText(
  file: Uint8Array,
  format: ForeignFormat,
  { insecure }: Strength,
): Promise<EitherKey> {
  if (format === 'hex') return keyFromHex(textOfFile(file));
  if (format === 'sec1') return keyFromSec1Pem(textOfFile(file), passphraseFromEnvironment());
  const json = readJson(file, 'The key', 'INVALID_KEY');
  if (format === 'jwk') return keyFromJwk(json);
  return ('pub' in json ? importPheSecretKey : importPhePublicKey)(json, { insecure, signal });
}

function keyFromForeignDer(der: Uint8Array): Promise<EitherKey> {
  const root = parse(der);
  const structure = ecStructureOf(root);
  if (structure) return keyFromDer(der, structure);
  throw diagnose(root);
}

/** `format` is `undefined` for a key of ours that is neither PEM nor DER. */
export async function anyKeyIn(
  file: Uint8Array,
  strength: Strength,
): Promise<{ key: EitherKey; format: ForeignFormat | KeyFormat | undefined; isForeign: boolean }> {
  const format = foreignFormatOf(file);
  if (format) return { key: await keyFromText(file, format, strength), format, isForeign: true };
  const encoding = await standardEncodingOf(file);
  const unlocked = await unlockKeyFile(file, passphraseFromEnvironment());
  try {
    const own = ownKeyIn(unlocked);
    if (!own)
      return { key: await keyFromForeignDer(unlocked), format: encoding?.format, isForeign: true };
    const importKey = readHeader(own).kind === 'secret key' ? secretKeyIn : publicKeyIn;
    return { key: await importKey(own, strength), format: encoding?.format, isForeign: false };
  } finally {
    unlocked.fill(0);
  }
}
