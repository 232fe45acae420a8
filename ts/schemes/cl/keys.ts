// `generateKeys` and the two importers.
import { Natural } from '../../bignum/natural.js';
import { type Form, isSameForm } from '../../classgroup/forms.js';
import type { KeySource } from '../../core/key-source.js';
import { type Modularity, readModular } from '../../core/plaintexts.js';
import type { KeyPair } from '../../core/secret-key.js';
import { unlessAborted } from '../../runtime/abort.js';
import { type Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { checkOptions, isBytes } from '../../runtime/arguments.js';
import { invalid, phrase } from '../../runtime/errors.js';
import { type KeyImportOptions, readImportOptions } from '../import-options.js';
import { copySource, demand } from '../residue/parts.js';
import { checkShortBits } from '../residue/size.js';
import { fieldsOf, readUnchecked } from './format.js';
import { type ParameterOptions, readParameterOptions, SHAPE_OPTIONS } from './options.js';
import type { ParameterSet } from './parameter-set.js';
import { ClParameters, importParameters, type ParameterSource } from './parameters.js';
import { ClBackend, ClPublicKey } from './public-key.js';
import { ClSecretKey } from './secret-key.js';
import { makeParameterSet, openParameterSet, runSetup, type SetupContext } from './setup.js';

/** The options of `generateKeys`. */
export interface KeyOptions extends ParameterOptions, Modularity {
  /** Parameters to share with other keys, or their bytes, in place of the options that make them. */
  parameters?: ClParameters | KeySource | undefined;
}

/** What `importPublicKey` needs of `components()`. */
export type PublicSource = ParameterSource & { h: Form };
/** What `importSecretKey` needs of `components()`. */
export type SecretSource = PublicSource & { x: bigint };

/** Other libraries allow for more statistical slack than this one, but not this much more. */
const EXTRA_EXPONENT_BITS = 1024;

const dispose = (secretKey: ClSecretKey): void => secretKey.dispose();

async function prepared(backend: ClBackend, { signal }: CallOptions): Promise<ClBackend> {
  await unlessAborted(backend.prepare(), signal);
  return backend;
}

function checkModular(options: Modularity): void {
  if (readModular(options) !== false) return;
  throw invalid('A cl key is always modular.', 'For a guard band, use paillier or joye-libert.');
}

/** Checks the options at once, and gives the function that makes or imports their parameters. */
function parameterSetFor(options: KeyOptions): (context: SetupContext) => Promise<ParameterSet> {
  const { parameters, insecure, signal } = options;
  if (parameters === undefined)
    return makeParameterSet.bind(undefined, readParameterOptions(options));
  const stray = SHAPE_OPTIONS.find((name) => options[name] !== undefined);
  if (stray)
    throw invalid(phrase`${[stray]} is settled by the parameters.`, 'Leave one of the two out.');
  return async () =>
    ClParameters.parameterSetOf(
      parameters instanceof ClParameters
        ? parameters
        : await importParameters(parameters, { insecure, signal }),
    );
}

/**
 * Makes a key pair, and new parameters unless it is given some.
 *
 * @example
 * const { publicKey, secretKey } = await generateKeys({ variant: 'hsm-2k', k: 32 });
 */
export async function generateKeys(
  options: KeyOptions = {},
): Promise<KeyPair<ClPublicKey, ClSecretKey>> {
  checkOptions(options, [...SHAPE_OPTIONS, 'parameters', 'insecure', 'modular', ...CALL_OPTIONS]);
  checkModular(options);
  const findParameterSet = parameterSetFor(options);
  const make = async (context: SetupContext): Promise<ClSecretKey> => {
    const parameterSet = await findParameterSet(context);
    // The leading 1 leaves g^x as uniform as it was.
    const x = Natural.randomExponent(context.workspace, parameterSet.exponentBits);
    const h = await parameterSet.publicForm(x, context.activity);
    const backend = await ClBackend.open(parameterSet, h, context);
    return new ClSecretKey(await prepared(backend, options), x);
  };
  const secretKey = await runSetup(options, make, dispose);
  return { publicKey: secretKey.publicKey, secretKey };
}

async function importKey<Key>(
  source: KeySource | object,
  options: KeyImportOptions,
  kind: 'public key' | 'secret key',
  finish: (backend: ClBackend, x: Natural, activity: Activity) => Promise<Key>,
  discard?: (key: Key) => void,
): Promise<Key> {
  const checks = { insecure: readImportOptions(options, 'modular'), repeatsSearch: false };
  checkModular(options);
  const own = copySource(source, fieldsOf(kind));
  const open = async (context: SetupContext): Promise<Key> => {
    const unchecked = readUnchecked(context.workspace, own, kind);
    const parameterSet = await openParameterSet(unchecked.parameters, checks, context);
    const backend = await ClBackend.open(parameterSet, unchecked.h as Form, context);
    return finish(backend, unchecked.x as Natural, context.activity);
  };
  return runSetup(options, open, discard).finally(() => isBytes(own) && own.fill(0));
}

/** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
export function importPublicKey(
  source: KeySource | PublicSource,
  options: KeyImportOptions = {},
): Promise<ClPublicKey> {
  return importKey(
    source,
    options,
    'public key',
    async (backend) => new ClPublicKey(await prepared(backend, options)),
  );
}

/** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
export function importSecretKey(
  source: KeySource | SecretSource,
  options: KeyImportOptions = {},
): Promise<ClSecretKey> {
  const finish = async (backend: ClBackend, x: Natural, activity: Activity) => {
    const { parameterSet, h } = backend;
    checkShortBits(x.bits, options.insecure === true);
    demand(x.bits <= parameterSet.exponentBits + EXTRA_EXPONENT_BITS, 'its x is far too long');
    demand(
      isSameForm(h, await parameterSet.publicForm(x, activity)),
      'its h is not g to the power x',
    );
    return new ClSecretKey(await prepared(backend, options), x);
  };
  return importKey(source, options, 'secret key', finish, dispose);
}
