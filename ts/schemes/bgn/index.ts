/**
 * Any number of additions and one multiplication, on the pairing e of BLS12-381: `blindsum/bgn`.
 *
 *     keys      secret s and t, public s·P in G1 and t·Q in G2
 *     encrypt   exponential ElGamal in each: (R, S) and (U, T)
 *     multiply  (e(R, U), e(R, T), e(S, U), e(S, T)), with R and S of the first ciphertext
 *     decrypt   to m·P, or for a product to m·e(P, Q), then a search for m
 *
 * It is IND-CPA secure if the decisional Diffie-Hellman problem is hard in both G1 and G2.
 *
 * @module
 */

import { concatenateAll, pieces } from '../../core/bytes.js';
import { groupNamed } from '../../core/groups.js';
import type { Kind } from '../../core/header.js';
import { type KeySource, unwrapKey } from '../../core/key-source.js';
import { type Modularity, readModular } from '../../core/plaintexts.js';
import type { KeyPair } from '../../core/secret-key.js';
import { unlessAborted } from '../../runtime/abort.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asBytes, checkOptions } from '../../runtime/arguments.js';
import { copied, ignored } from '../../runtime/engine.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Block } from '../../runtime/heap.js';
import {
  type Claims,
  type OpenedKey,
  openEnvelope,
  verifyAndPrepare,
  wrongLength,
} from '../elgamal/keys.js';
import { type KeyImportOptions, readImportOptions } from '../import-options.js';
import {
  createLevels,
  PUBLIC_KEY_BYTES,
  type PublicComponents,
  splitPublicKey,
} from './backends.js';
import { type BgnModule, G1, G2_POINT_BYTES, loadModule, SCHEME } from './module.js';
import { BgnPublicKey } from './public-key.js';
import { BgnSecretKey, type SecretComponents } from './secret-key.js';

export type { BgnPublicKey, BgnSecretKey, PublicComponents, SecretComponents };

/** The options of `generateKeys`. */
export interface KeyOptions extends Modularity, CallOptions {
  /**
   * A level, not an estimate: BLS12-381 is the standard curve for that of 128 bits, and the best
   * known attacks on it are put at about 2^120 to 2^126. Both levels give the same keys.
   */
  security?: 112 | 128 | undefined;
}

/**
 * Makes a key pair on BLS12-381.
 *
 * @example
 * const { publicKey, secretKey } = await generateKeys();
 */
export async function generateKeys(
  options: KeyOptions = {},
): Promise<KeyPair<BgnPublicKey, BgnSecretKey>> {
  checkOptions(options, ['security', 'modular', ...CALL_OPTIONS]);
  const modular = readModular(options);
  groupNamed(G1.family, options.security);
  const generate = async (): Promise<BgnSecretKey> => {
    const module = await unlessAborted(loadModule(), options.signal);
    return createSecretKey(module, { modular }, (output) =>
      module.engine.call({ operation: 'generate_secret', output, read: ignored }),
    );
  };
  const secretKey = await Activity.run(options, generate, (key) => key.dispose());
  return { publicKey: secretKey.publicKey, secretKey };
}

/** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
export async function importPublicKey(
  source: KeySource | PublicComponents,
  options: KeyImportOptions = {},
): Promise<BgnPublicKey> {
  readImportOptions(options, 'modular');
  const { fingerprint, modular, ...points } = readPublicSource(source);
  const levels = createLevels(await loadModule(), points, options.modular ?? modular);
  await verifyAndPrepare(levels.fresh, fingerprint);
  return new BgnPublicKey(levels);
}

/** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
export async function importSecretKey(
  source: KeySource | SecretComponents,
  options: KeyImportOptions = {},
): Promise<BgnSecretKey> {
  readImportOptions(options, 'modular');
  const { scalarBytes } = G1;
  const names = ['g1Scalar', 'g2Scalar'];
  const { body, ...claims } = hasParts(source, ...names)
    ? {
        modular: readModular(source as Modularity),
        body: concatenateAll(names.map((name) => partOf(source, name, [scalarBytes]))),
      }
    : openKey(source as KeySource, 'secret key', 2 * scalarBytes);
  claims.modular = options.modular ?? claims.modular;
  try {
    const module = await loadModule();
    return await createSecretKey(module, claims, (secret) => {
      for (const [index, scalar] of pieces(body, scalarBytes).entries())
        secret.view().set(scalar.reverse(), index * module.integerBytes);
    });
  } finally {
    body.fill(0);
  }
}

function readPublicSource(source: KeySource | PublicComponents): PublicComponents & Claims {
  if (!hasParts(source, 'g1Point', 'g2Point')) {
    const key = openKey(source as KeySource, 'public key', PUBLIC_KEY_BYTES);
    return { ...key, ...splitPublicKey(key.body) };
  }
  return {
    modular: readModular(source as Modularity),
    g1Point: new Uint8Array(partOf(source, 'g1Point', G1.pointBytes)),
    g2Point: new Uint8Array(partOf(source, 'g2Point', G2_POINT_BYTES)),
  };
}

function hasParts(source: unknown, ...names: string[]): boolean {
  return typeof source === 'object' && source !== null && names.some((name) => name in source);
}

function partOf(source: unknown, name: string, lengths: readonly number[]): Uint8Array {
  const part = asBytes(Reflect.get(source as object, name), name, 'INVALID_KEY');
  if (lengths.includes(part.length)) return part;
  throw wrongLength(name, part.length, lengths);
}

/** The body is a copy, which the caller wipes. */
function openKey(source: KeySource, kind: Kind, length: number): OpenedKey {
  const key = openEnvelope(SCHEME, unwrapKey(source), kind);
  if (key.group === G1.name && key.body.length === length) return key;
  key.body.fill(0);
  const problem = `The key has ${key.body.length} bytes on ${key.group}, instead of ${length} on ${G1.name}.`;
  throw new BlindsumError('INVALID_KEY', problem, 'Check that it is whole.');
}

function createSecretKey(
  module: BgnModule,
  { fingerprint, modular }: Claims,
  fill: (secret: Block) => void,
): Promise<BgnSecretKey> {
  return module.engine.heap.allocateFor(2 * module.integerBytes, async (secret) => {
    fill(secret);
    const body = module.engine.call({
      operation: 'derive_public',
      inputs: [module.baseTables, secret],
      output: PUBLIC_KEY_BYTES,
      read: copied,
    });
    const levels = createLevels(module, splitPublicKey(body), modular);
    await verifyAndPrepare(levels.fresh, fingerprint);
    return new BgnSecretKey(levels, secret);
  });
}
