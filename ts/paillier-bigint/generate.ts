// New keys, in paillier-bigint's two variants:
//
//     standard  g = (1 + a·n) · b^n, for uniform a and b;  lambda = lcm(p - 1, q - 1)
//     simple    g = 1 + n, which is a = b = 1;             lambda = (p - 1)(q - 1)
//
// In both, mu = 1 / (a · lambda) mod n.

import type { Natural } from '../bignum/natural.js';
import { chineseRemainder, Residue, Ring } from '../bignum/ring.js';
import { runAsync, runSync, type Steps } from '../bignum/steps.js';
import { Workspace, withWorkspace } from '../bignum/workspace.js';
import { Activity } from '../runtime/activity.js';
import { onePlusToThe, twoPrimesSearch } from '../schemes/residue/ingredients.js';
import { readSize } from '../schemes/residue/size.js';
import { inlineEngine } from './formulas.js';
import { PrivateKey } from './private-key.js';
import { PublicKey, readInsecure, type WeakKeyOptions } from './public-key.js';

/** A new pair of keys. */
export interface KeyPair {
  /** The key to share. */
  publicKey: PublicKey;
  /** The key to keep. */
  privateKey: PrivateKey;
}

/** A uniform n-th power modulo a prime's square, where those are the same as its p-th powers. */
function* randomMask(prime: Natural): Steps<Residue> {
  const ring = Ring.ofPower(prime, 2);
  const { cell } = ring.random().deferred().power(prime);
  return new Residue(ring, yield* ring.workspace.evaluation(cell));
}

function* generate(
  workspace: Workspace,
  length: number | undefined,
  isSimple: boolean,
  options: WeakKeyOptions,
): Steps<KeyPair> {
  const { bits, insecure } = readSize({ bits: length, insecure: readInsecure(options) });
  const { p, q, n } = yield* twoPrimesSearch(workspace, bits);
  const [ring, wide] = [new Ring(n), Ring.ofPower(n, 2)];
  let [a, g, lambda] = [ring.of(1), n.plus(1), p.minus(1).times(q.minus(1))];
  if (!isSimple) {
    const mask = chineseRemainder(yield* randomMask(p), yield* randomMask(q));
    a = ring.random();
    g = onePlusToThe(wide, n, 1, a.value()).times(wide.of(mask)).value();
    lambda = lambda.slice(1); // p - 1 and q - 1 share only a 2
  }
  const mu = a.times(ring.of(lambda)).inverseVartime().value();
  const publicKey = new PublicKey(n.toBigInt(), g.toBigInt(), { insecure });
  const primes = [p.toBigInt(), q.toBigInt()] as const;
  return {
    publicKey,
    privateKey: new PrivateKey(lambda.toBigInt(), mu.toBigInt(), publicKey, ...primes),
  };
}

/**
 * Makes keys with a modulus of `bitLength` bits, 3072 by default, without holding up the event loop.
 * The simple variant has g = n + 1, which is as secure, encrypts large plaintexts faster and allows
 * `getRandomFactor`.
 */
export function generateRandomKeys(
  bitLength?: number,
  simpleVariant = false,
  options: WeakKeyOptions = {},
): Promise<KeyPair> {
  return withWorkspace((workspace) => {
    const steps = generate(workspace, bitLength, simpleVariant, options);
    return Activity.run({}, (activity) => runAsync(workspace.engine, steps, activity));
  });
}

/** Makes keys as `generateRandomKeys` does, but on the calling thread, which it blocks. */
export function generateRandomKeysSync(
  bitLength?: number,
  simpleVariant = false,
  options: WeakKeyOptions = {},
): KeyPair {
  return Workspace.with(inlineEngine(), (workspace) =>
    runSync(workspace.engine, generate(workspace, bitLength, simpleVariant, options)),
  );
}
