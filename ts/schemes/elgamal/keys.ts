// Making and importing the keys of exponential ElGamal, plain or twisted.
import type { PublicKeyBackend } from '../../core/base-public-key.js';
import { startsWith } from '../../core/bytes.js';
import {
  COMPACT,
  type GroupName,
  type GroupOptions,
  groupNamed,
  groupNumbered,
  reorderScalar,
} from '../../core/groups.js';
import { type Kind, keyBody, readHeader } from '../../core/header.js';
import { type KeySource, otherScheme, unwrapKey } from '../../core/key-source.js';
import { type Modularity, readModular } from '../../core/plaintexts.js';
import { type OfScheme, PublicKey } from '../../core/public-key.js';
import type { KeyPair } from '../../core/secret-key.js';
import { unlessAborted } from '../../runtime/abort.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asBytes, type Bytes, checkOptions } from '../../runtime/arguments.js';
import { copied, ignored } from '../../runtime/engine.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Block } from '../../runtime/heap.js';
import { type KeyImportOptions, readImportOptions } from '../import-options.js';
import { createBackend, type PublicComponents } from './public-key.js';
import { ElGamalSecretKey, type SecretComponents } from './secret-key.js';
import type { LoadedVariant, Variant } from './variant.js';

/** Encrypts integers, and adds them. Only those that a table covers can be decrypted. */
export type ElGamalPublicKey = PublicKey<PublicComponents<Bytes>> & OfScheme<'elgamal'>;

/** The options of `generateKeys`. */
export interface KeyOptions extends GroupOptions, Modularity, CallOptions {}

export async function generatePair(
  variant: Variant,
  options: KeyOptions,
): Promise<KeyPair<ElGamalPublicKey, ElGamalSecretKey>> {
  checkOptions(options, ['group', 'security', 'modular', ...CALL_OPTIONS]);
  const modular = readModular(options);
  const group = groupNamed(options.group, options.security);
  const generate = async (): Promise<ElGamalSecretKey> => {
    const loaded = await unlessAborted(variant.load(group.name), options.signal);
    return createSecretKey(loaded, { modular }, (output) =>
      loaded.module.engine.call({ operation: 'generate_secret', output, read: ignored }),
    );
  };
  const secretKey = await Activity.run(options, generate, (key) => key.dispose());
  return { publicKey: secretKey.publicKey, secretKey };
}

export async function readPublicKey(
  variant: Variant,
  source: KeySource | PublicComponents,
  options: KeyImportOptions,
): Promise<ElGamalPublicKey> {
  readImportOptions(options, 'modular');
  const { group, body, fingerprint, modular } = openKey(variant, source, 'public key', 'point');
  const backend = createBackend(await variant.load(group), body, options.modular ?? modular);
  await verifyAndPrepare(backend, fingerprint);
  return new PublicKey(backend);
}

export async function readSecretKey(
  variant: Variant,
  source: KeySource | SecretComponents,
  options: KeyImportOptions,
): Promise<ElGamalSecretKey> {
  readImportOptions(options, 'modular');
  const { group, body, ...claims } = openKey(variant, source, 'secret key', 'scalar');
  claims.modular = options.modular ?? claims.modular;
  try {
    return await createSecretKey(await variant.load(group), claims, (secret) =>
      secret.view().set(reorderScalar(body, groupNamed(group))),
    );
  } finally {
    body.fill(0);
  }
}

/** What a key's source says of it, beside its points or scalars. */
export interface Claims extends Modularity {
  fingerprint?: Uint8Array;
}

export interface OpenedKey extends Claims {
  group: GroupName;
  /** A copy, which the caller wipes. */
  body: Uint8Array;
}

function openKey(
  variant: Variant,
  source: KeySource | PublicComponents | SecretComponents,
  kind: Kind,
  part: 'point' | 'scalar',
): OpenedKey {
  let key: OpenedKey;
  if (typeof source === 'object' && source !== null && part in source) {
    const body = asBytes(Reflect.get(source, part), part, 'INVALID_KEY');
    const group = groupNamed(Reflect.get(source, 'group')).name;
    key = { group, modular: readModular(source as Modularity), body: new Uint8Array(body) };
  } else {
    key = openEnvelope(variant, unwrapKey(source as KeySource), kind);
  }
  const { pointBytes, scalarBytes, family } = groupNamed(key.group);
  if (family === 'bls12-381') {
    key.body.fill(0);
    throw new BlindsumError('INVALID_KEY', `No ElGamal key is on ${key.group}.`, 'Check the key.');
  }
  const lengths =
    part === 'scalar' ? [scalarBytes] : key.fingerprint ? [pointBytes[COMPACT]] : pointBytes;
  if (lengths.includes(key.body.length)) return key;
  key.body.fill(0);
  throw wrongLength(part, key.body.length, lengths);
}

export function wrongLength(
  part: string,
  length: number,
  lengths: readonly number[],
): BlindsumError {
  const problem = `The key's ${part} has ${length} bytes instead of ${[...new Set(lengths)].join(' or ')}.`;
  return new BlindsumError('INVALID_KEY', problem, 'Check that it is whole.');
}

export function openEnvelope(
  variant: Pick<Variant, 'id' | 'title'>,
  bytes: Uint8Array,
  kind: Kind,
): OpenedKey {
  try {
    const { scheme, group, fingerprint, modular } = readHeader(bytes, kind);
    if (scheme !== variant.id) throw otherScheme(`${variant.title} key`);
    return { group: groupNumbered(group).name, body: keyBody(bytes).slice(), fingerprint, modular };
  } finally {
    bytes.fill(0);
  }
}

/** Checks a stored fingerprint, as a damaged key could be another valid one, and builds the tables. */
export async function verifyAndPrepare(
  backend: PublicKeyBackend,
  fingerprint: Uint8Array | undefined,
): Promise<void> {
  if (fingerprint && !startsWith(backend.header.fingerprint, fingerprint)) {
    const hint = 'It is damaged: restore it from a copy.';
    throw new BlindsumError('INVALID_KEY', 'The key does not match its fingerprint.', hint);
  }
  await backend.prepare();
}

function createSecretKey(
  loaded: LoadedVariant,
  { fingerprint, modular }: Claims,
  fill: (secret: Block) => void,
): Promise<ElGamalSecretKey> {
  const { module, blindingTable } = loaded;
  const { engine, group } = module;
  return engine.heap.allocateFor(module.integerBytes, async (secret) => {
    fill(secret);
    const inputs = [module.baseTable, secret, undefined, blindingTable];
    const output = group.pointBytes[COMPACT];
    const point = engine.call({ operation: 'derive_public', inputs, output, read: copied });
    const backend = createBackend(loaded, point, modular);
    await verifyAndPrepare(backend, fingerprint);
    return new ElGamalSecretKey(backend, loaded, secret);
  });
}
