// `generateKeys` and the two importers, for any descriptor.
import { loadRings } from '../../bignum/module.js';
import { bitLength, Natural } from '../../bignum/natural.js';
import { isPrimeVartime } from '../../bignum/primes.js';
import { Workspace } from '../../bignum/workspace.js';
import type { BasePublicKey } from '../../core/base-public-key.js';
import { keyBody, readHeader } from '../../core/header.js';
import type { KeyModule } from '../../core/key-module.js';
import { type KeySource, otherScheme } from '../../core/key-source.js';
import { type Modularity, readModular } from '../../core/plaintexts.js';
import type { KeyPair, SecretKey } from '../../core/secret-key.js';
import { unlessAborted } from '../../runtime/abort.js';
import { Activity, CALL_OPTIONS } from '../../runtime/activity.js';
import { checkOptions, isBytes } from '../../runtime/arguments.js';
import { type KeyImportOptions, readImportOptions } from '../import-options.js';
import type { AnyDescriptor, Descriptor } from './descriptor.js';
import { badKey, copySource, demand, Parts } from './parts.js';
import { ResidueBackend } from './public-key.js';
import type { OpenedSecret } from './secret-key.js';
import { checkHardToFactor, readSize, type SizeOptions } from './size.js';

// An imported key's primes are tested for mistakes. Nobody gains by forging their own secret key.
const IMPORT_ROUNDS = 2;

export interface ResidueScheme<Options, Public, Secret, PublicSource, SecretSource> {
  /** Makes a key pair. By default it has 128 bits of security. */
  generateKeys(options?: Options & Modularity): Promise<KeyPair<Public, Secret>>;
  /** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
  importPublicKey(
    source: KeySource | (PublicSource & Modularity),
    options?: KeyImportOptions,
  ): Promise<Public>;
  /** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
  importSecretKey(
    source: KeySource | (SecretSource & Modularity),
    options?: KeyImportOptions,
  ): Promise<Secret>;
}

interface KeyClasses<Public, Secret> {
  PublicKey: new (backend: ResidueBackend<never>) => Public;
  SecretKey: new (opened: OpenedSecret<Public>) => Secret;
}

export async function checkPrimes(primes: Natural[], activity: Activity): Promise<void> {
  for (const prime of primes)
    demand(await isPrimeVartime(prime, activity, IMPORT_ROUNDS), 'one of its primes is not prime');
}

/** Fills `parts` from a source, and gives what that says of `modular`. */
async function readSource(
  parts: Parts,
  descriptor: AnyDescriptor,
  source: object,
  upTo: 'public' | 'secret',
  activity: Activity,
): Promise<boolean | undefined> {
  if (!isBytes(source)) {
    parts.readComponents(source, upTo);
    await descriptor.complete(parts, activity);
    return readModular(source);
  }
  const { scheme, group, fingerprint, modular } = readHeader(source, `${upTo} key`);
  if (scheme !== descriptor.id || group !== 0) throw otherScheme(`a key of ${descriptor.name}`);
  parts.readBody(keyBody(source), upTo);
  parts.checkFingerprint(scheme, fingerprint);
  return modular;
}

/** Encrypts and decrypts a random plaintext, which shows any other mismatch between the parts. */
async function checkRoundTrip(
  secretKey: SecretKey<unknown, BasePublicKey>,
  workspace: Workspace,
  activity: Activity,
): Promise<void> {
  const { min, max } = secretKey.publicKey.plaintextRange;
  const random = Natural.random(workspace, bitLength(max - min)).toBigInt();
  const plaintexts =
    max - min < 2n ** 64n ? [min + (random % (max - min)), max] : [min + (random % (max - min))];
  const ciphertexts = await secretKey.publicKey.encryptMany(plaintexts, activity.delegate(0));
  const opened = await secretKey.decryptMany(ciphertexts, activity.delegate(0)).catch((error) => {
    if (error.code === 'INVALID_CIPHERTEXT' || error.code === 'OUT_OF_RANGE') return [];
    throw error;
  });
  if (plaintexts.some((m, i) => opened[i] !== m))
    throw badKey('its parts do not agree, so it cannot decrypt');
}

export function residueScheme<
  Options extends SizeOptions,
  Public extends BasePublicKey,
  Secret extends SecretKey<unknown, Public>,
  PublicSource extends object,
  SecretSource extends object,
>(
  descriptor: Descriptor<Options> & KeyClasses<Public, Secret>,
): ResidueScheme<Options, Public, Secret, PublicSource, SecretSource> {
  type Make<T> = (parts: Parts, module: KeyModule, activity: Activity) => Promise<T>;

  const withParts = <T>(
    options: SizeOptions,
    make: Make<T>,
    discard?: (made: T) => void,
  ): Promise<T> =>
    Activity.run(
      options,
      async (activity) => {
        const module = await unlessAborted(loadRings(), options.signal);
        return Workspace.with(module.engine, (workspace) =>
          make(new Parts(workspace, descriptor.fields), module, activity),
        );
      },
      discard,
    );

  async function openSecret(
    parts: Parts,
    backend: ResidueBackend<never>,
    activity: Activity,
  ): Promise<Secret> {
    const publicKey = new descriptor.PublicKey(backend);
    const secretKey = new descriptor.SecretKey({
      descriptor,
      backend,
      publicKey,
      body: parts.toBody('secret').slice(),
    });
    try {
      await checkRoundTrip(secretKey, parts.workspace, activity);
      return secretKey;
    } catch (error) {
      secretKey.dispose();
      throw error;
    }
  }

  async function importKey<T>(
    source: KeySource | object,
    options: KeyImportOptions,
    upTo: 'public' | 'secret',
    open: (
      parts: Parts,
      backend: ResidueBackend<never>,
      insecure: boolean,
      activity: Activity,
    ) => Promise<T>,
    discard?: (key: T) => void,
  ): Promise<T> {
    const insecure = readImportOptions(options, 'modular');
    const own = copySource(source, descriptor.fields);
    const make: Make<T> = async (parts, module, activity) => {
      const stored = await readSource(parts, descriptor, own, upTo, activity);
      const modular = options.modular ?? stored;
      const backend = new ResidueBackend<never>(module, descriptor, parts, insecure, modular);
      if (parts.has('n')) await checkHardToFactor(parts.get('n'), activity);
      return open(parts, backend, insecure, activity);
    };
    return withParts(options, make, discard).finally(() => isBytes(own) && own.fill(0));
  }

  const dispose = (secretKey: Secret): void => secretKey.dispose();
  return {
    async generateKeys(options = {} as Options & Modularity) {
      checkOptions(options, [
        'security',
        'bits',
        'insecure',
        'modular',
        ...descriptor.options,
        ...CALL_OPTIONS,
      ]);
      const size = readSize(options);
      const modular = readModular(options) ?? descriptor.isAlwaysModular ?? false;
      const make: Make<Secret> = async (parts, module, activity) => {
        await descriptor.generate(parts, size, options, activity);
        const { insecure } = size;
        const backend = new ResidueBackend<never>(module, descriptor, parts, insecure, modular);
        return openSecret(parts, backend, activity);
      };
      const secretKey = await withParts(options, make, dispose);
      return { publicKey: secretKey.publicKey, secretKey };
    },

    importPublicKey: (source, options = {}) =>
      importKey(source, options, 'public', async (_, backend) => {
        await unlessAborted(backend.prepare(), options.signal);
        return new descriptor.PublicKey(backend);
      }),

    importSecretKey: (source, options = {}) =>
      importKey(
        source,
        options,
        'secret',
        async (parts, backend, insecure, activity) => {
          await checkPrimes(descriptor.checkSecret(parts, insecure), activity);
          return openSecret(parts, backend, activity);
        },
        dispose,
      ),
  };
}
