// Making a set of parameters, and checking one from outside.
import { loadRings } from '../../bignum/module.js';
import { bitLength, Natural } from '../../bignum/natural.js';
import { completing, findPrimeVartime, ofLength } from '../../bignum/primes.js';
import { Workspace } from '../../bignum/workspace.js';
import { isSameForm } from '../../classgroup/forms.js';
import { loadForms } from '../../classgroup/module.js';
import type { KeyModule } from '../../core/key-module.js';
import { randomBytes } from '../../core/random.js';
import { unlessAborted } from '../../runtime/abort.js';
import { Activity, type CallOptions } from '../../runtime/activity.js';
import { BlindsumError, invalid, optionSetTo, type Phrase, phrase } from '../../runtime/errors.js';
import { badKey, demand } from '../residue/parts.js';
import { checkHardToFactor, checkModulus } from '../residue/size.js';
import { deriveGenerator } from './generator.js';
import type { RequestedParameters } from './options.js';
import { Orders } from './orders.js';
import { type ParameterComponents, ParameterSet } from './parameter-set.js';
import { Primes } from './primes.js';
import { isCofactorOf, Seed } from './seed.js';
import {
  checkLengths,
  fundamentalBits,
  isBinary,
  radicalOf,
  type Shape,
  securityOf,
  WEAKEST_SECURITY,
} from './shape.js';

/** Miller-Rabin rounds for a cofactor near a hash, which nobody can have chosen to pass. */
const ROUNDS_FOR_HASHED = 4;
/** The share of the progress that finding the cofactor takes. */
const SEARCH_SHARE = 0.8;
const SEED_BYTES = 32;

/** What making or opening parameters and keys takes. */
export interface SetupContext {
  module: KeyModule;
  /** A workspace for finding primes and holding secrets, which is wiped afterwards. */
  workspace: Workspace;
  primes: Primes;
  activity: Activity;
}

export async function withSetupContext<T>(
  activity: Activity,
  { signal }: CallOptions,
  use: (context: SetupContext) => Promise<T>,
): Promise<T> {
  const [module, { engine }] = await unlessAborted(Promise.all([loadForms(), loadRings()]), signal);
  return Workspace.with(engine, (workspace) =>
    use({ module, workspace, primes: new Primes(workspace, activity), activity }),
  );
}

/** Runs a whole call in a context of its own. `discard` is as in `Activity.run`. */
export function runSetup<T>(
  options: CallOptions,
  use: (context: SetupContext) => Promise<T>,
  discard?: (result: T) => void,
): Promise<T> {
  return Activity.run(options, (activity) => withSetupContext(activity, options, use), discard);
}

/** What is wrong with the odd primes of a conductor, if anything. */
async function faultInPrimes(
  { variant, primes: list }: Shape,
  primes: Primes,
): Promise<Phrase | undefined> {
  for (const prime of list) {
    if (prime < 3n || !(await primes.isPrime(prime)))
      return variant === 'hsm-qk'
        ? phrase`${['q']} is not an odd prime`
        : phrase`${['primes']} holds a number that is not an odd prime`;
  }
  const areSquares = list.every((p, i) =>
    list.every((q, j) => i === j || primes.hasSymbol(p, q, 1)),
  );
  if (areSquares) return undefined;
  return phrase`${['primes']} must differ, and each must be a square modulo the others`;
}

/** N, of primes that are 3 and 5 modulo 8. Whoever kept those could decrypt under every key. */
async function trustedModulus(
  bits: number,
  { workspace, activity }: SetupContext,
): Promise<bigint> {
  const first = { ...ofLength(Math.ceil(bits / 2)), step: 8, rest: 3 };
  const p = await findPrimeVartime(workspace, first, activity, SEARCH_SHARE / 2);
  const second = { ...completing(p, bits), step: 8, rest: 5 };
  return p.times(await findPrimeVartime(workspace, second, activity, SEARCH_SHARE / 2)).toBigInt();
}

export async function makeParameterSet(
  requested: RequestedParameters,
  context: SetupContext,
): Promise<ParameterSet> {
  const { module, primes, activity } = context;
  const bytes = requested.seed ?? randomBytes(SEED_BYTES);
  const seed = new Seed(module.engine, primes, bytes);
  const { derived } = requested;
  const shape = derived
    ? { ...requested.shape, primes: await seed.conductorPrimes(derived.count, derived.bits) }
    : requested.shape;
  checkLengths(shape);
  const fault = isBinary(shape) ? undefined : await faultInPrimes(shape, primes);
  if (fault) throw invalid(phrase`${fault}.`, 'Choose again, or leave it out.');

  const cofactor = await (isBinary(shape)
    ? trustedModulus(shape.bits, context)
    : seed.cofactor(shape));
  if (!isBinary(shape)) activity.advance(SEARCH_SHARE);
  const orders = new Orders(module.engine, shape, cofactor);
  const g = await deriveGenerator(shape, orders, seed, activity);
  const kept = isBinary(shape) ? undefined : bytes;
  return new ParameterSet(module, orders, { ...shape, cofactor, seed: kept, g });
}

async function checkTrustedModulus(
  { primes, cofactor, bits, seed }: ParameterComponents,
  insecure: boolean,
  { workspace, activity }: SetupContext,
): Promise<void> {
  demand(
    primes.length === 1 && primes[0] === 2n && !seed,
    'hsm-2k has the one prime 2, and no seed',
  );
  const n = Natural.of(workspace, cofactor);
  checkModulus(n, insecure);
  demand(n.bits === bits && cofactor % 8n === 7n, 'N has the wrong length, or is not 7 modulo 8');
  await checkHardToFactor(n, activity);
}

async function checkCofactor(
  components: ParameterComponents,
  insecure: boolean,
  { primes }: SetupContext,
): Promise<void> {
  const { variant, cofactor, seed, primes: list } = components;
  const isShortQ = variant === 'hsm-qk' && bitLength(list[0] as bigint) < WEAKEST_SECURITY;
  if ((securityOf(components) < WEAKEST_SECURITY || isShortQ) && !insecure) {
    const hint = phrase`Use others, or pass ${optionSetTo('insecure', true)}.`;
    throw new BlindsumError(
      'INVALID_KEY',
      'These parameters give less than 112-bit security.',
      hint,
    );
  }
  const fault = await faultInPrimes(components, primes);
  if (fault) throw badKey(fault);
  demand(variant !== 'hsm-qk' || list.length === 1, 'hsm-qk has one prime');
  demand(
    bitLength(cofactor * radicalOf(components)) >= fundamentalBits(components),
    'its discriminant is too short',
  );
  demand(isCofactorOf(cofactor, components, primes), 'its cofactor does not fit its primes');
  demand(
    cofactor === 1n || (await primes.isPrime(cofactor, seed ? ROUNDS_FOR_HASHED : undefined)),
    'its cofactor is not prime',
  );
}

/**
 * Checks parameters whose lengths are in bounds. With `repeatsSearch` the cofactor must be the very
 * one that the seed gives, which takes as long as making it did; otherwise one near it will do, as
 * that is no more choice than trying other seeds gives.
 */
export async function openParameterSet(
  components: ParameterComponents,
  { insecure, repeatsSearch }: { insecure: boolean; repeatsSearch: boolean },
  context: SetupContext,
): Promise<ParameterSet> {
  const { module, primes, activity } = context;
  const { cofactor, g } = components;
  const mismatch = 'its parameters do not match their seed';
  const seed = components.seed && new Seed(module.engine, primes, components.seed);
  demand(seed?.mayGiveCofactor(components, cofactor) ?? true, mismatch);
  await (isBinary(components) ? checkTrustedModulus : checkCofactor)(components, insecure, context);

  const orders = new Orders(module.engine, components, cofactor);
  const parameterSet = new ParameterSet(module, orders, components);
  parameterSet.checkBase(g, { code: 'INVALID_KEY', name: 'The generator g' });
  if (seed) {
    const derived = await deriveGenerator(components, orders, seed, activity);
    demand(isSameForm(g, derived), mismatch);
    demand(!repeatsSearch || cofactor === (await seed.cofactor(components)), mismatch);
  }
  return parameterSet;
}
