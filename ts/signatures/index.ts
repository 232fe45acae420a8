/**
 * Paillier and ElGamal signatures over a hash: `blindsum/signatures`. Their keys cannot encrypt, and
 * an encryption key cannot sign.
 *
 * @module
 */
import { withWorkspace } from '../bignum/workspace.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import { type KeySource, unwrapKey } from '../core/key-source.js';
import { Activity, CALL_OPTIONS } from '../runtime/activity.js';
import { asChoice, checkOptions } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { type ImportOptions, readImportOptions } from '../schemes/import-options.js';
import { demand, Parts } from '../schemes/residue/parts.js';
import { checkPrimes } from '../schemes/residue/scheme.js';
import { checkHardToFactor, readSize, type SizeOptions } from '../schemes/residue/size.js';
import { SIGNATURE_SCHEMES } from '../schemes/signature-schemes.js';
import { elgamal } from './elgamal.js';
import { type Message, Signer, SigningKey, VerifyingKey } from './keys.js';
import { paillier } from './paillier.js';

export type { Message, SigningKey, VerifyingKey };

/** The options of `generateSigningKeys`. */
export interface SigningKeyOptions extends SizeOptions {
  /** The signature scheme. Default: `'paillier'`. */
  scheme?: 'paillier' | 'elgamal' | undefined;
}

const DESCRIPTORS = { paillier, elgamal };
const dispose = (key: SigningKey): void => key.dispose();

/**
 * Makes a key that signs, and its public half.
 *
 * @example
 * const { signingKey, verifyingKey } = await generateSigningKeys({ scheme: 'elgamal' });
 * await verifyingKey.verify('result: 42', await signingKey.sign('result: 42')); // true
 */
export async function generateSigningKeys(
  options: SigningKeyOptions = {},
): Promise<{ signingKey: SigningKey; verifyingKey: VerifyingKey }> {
  checkOptions(options, ['scheme', 'security', 'bits', 'insecure', ...CALL_OPTIONS]);
  const descriptor =
    DESCRIPTORS[asChoice(options.scheme ?? 'paillier', 'scheme', ['paillier', 'elgamal'])];
  const size = readSize(options);
  const generate = (activity: Activity): Promise<SigningKey> =>
    withWorkspace(async (workspace) => {
      const parts = new Parts(workspace, descriptor.fields);
      await descriptor.generate(parts, size, activity);
      return new SigningKey(new Signer(descriptor, parts), parts);
    });
  const signingKey = await Activity.run(options, generate, dispose);
  return { signingKey, verifyingKey: signingKey.verifyingKey };
}

async function importKey<Key>(
  source: KeySource,
  upTo: 'public' | 'secret',
  insecure: boolean,
  activity: Activity,
  open: (signer: Signer, parts: Parts) => Promise<Key>,
): Promise<Key> {
  const bytes = unwrapKey(source);
  try {
    const { scheme, group, fingerprint } = readHeader(bytes, `${upTo} key`);
    const descriptor = Object.values(DESCRIPTORS).find(
      ({ name }) => SIGNATURE_SCHEMES[name] === scheme,
    );
    if (!descriptor || group !== 0) {
      const problem = 'This is not a key for signatures.';
      throw new BlindsumError('INVALID_KEY', problem, 'Make one with generateSigningKeys.');
    }
    return await withWorkspace(async (workspace) => {
      const parts = new Parts(workspace, descriptor.fields);
      parts.readBody(bytes.subarray(HEADER_BYTES), upTo);
      descriptor.checkPublic(parts, insecure);
      if (parts.has('n')) await checkHardToFactor(parts.get('n'), activity);
      parts.checkFingerprint(scheme, fingerprint);
      return open(new Signer(descriptor, parts), parts);
    });
  } finally {
    bytes.fill(0);
  }
}

/** Takes `toBytes()`, its text, or a key file's bytes. */
export async function importVerifyingKey(
  source: KeySource,
  options: ImportOptions = {},
): Promise<VerifyingKey> {
  const insecure = readImportOptions(options);
  return Activity.run(options, (activity) =>
    importKey(source, 'public', insecure, activity, async (signer) => new VerifyingKey(signer)),
  );
}

/** Takes `toBytes()`, its text, or a key file's bytes. */
export async function importSigningKey(
  source: KeySource,
  options: ImportOptions = {},
): Promise<SigningKey> {
  const insecure = readImportOptions(options);
  const open = (activity: Activity): Promise<SigningKey> =>
    importKey(source, 'secret', insecure, activity, async (signer, parts) => {
      await checkPrimes(signer.descriptor.checkSecret(parts, insecure), activity);
      const key = new SigningKey(signer, parts);
      try {
        demand(
          await key.verifyingKey.verify('', await key.sign('')),
          'its parts do not agree, so it cannot sign',
        );
        return key;
      } catch (error) {
        key.dispose();
        throw error;
      }
    });
  return Activity.run(options, open, dispose);
}
