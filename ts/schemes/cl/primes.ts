// The public primes of a set of parameters, which may be of any length.
import { bitLength, Natural } from '../../bignum/natural.js';
import { firstPrimeVartime, isPrimeVartime } from '../../bignum/primes.js';
import type { Workspace } from '../../bignum/workspace.js';
import { passesForPrime, SHORT_BITS } from '../../classgroup/primality.js';
import type { Activity } from '../../runtime/activity.js';
import { yieldIfDue } from '../../runtime/scheduler.js';

/** Miller-Rabin rounds that a composite chosen to pass survives with odds of 2^-128 at most. */
const ROUNDS_AGAINST_FORGERY = 64;

export class Primes {
  readonly #workspace: Workspace;
  readonly #activity: Activity;

  constructor(workspace: Workspace, activity: Activity) {
    this.#workspace = workspace;
    this.#activity = activity;
  }

  async isPrime(n: bigint, rounds = ROUNDS_AGAINST_FORGERY): Promise<boolean> {
    if (bitLength(n) <= SHORT_BITS) return passesForPrime(n);
    return isPrimeVartime(Natural.of(this.#workspace, n), this.#activity, rounds);
  }

  /** Whether the Jacobi symbol (a/n) has this value, for an odd n. */
  hasSymbol(a: bigint, n: bigint, symbol: 1 | -1): boolean {
    const residue = Natural.of(this.#workspace, ((a % n) + n) % n);
    return residue.hasJacobiVartime(Natural.of(this.#workspace, n), symbol).isSet;
  }

  /** The first prime among the odd `start`, `start` + 4, … that `accept` takes. */
  async first(start: bigint, accept: (candidate: bigint) => boolean): Promise<bigint> {
    let candidate = start;
    for (; bitLength(candidate) <= SHORT_BITS; candidate += 4n) {
      if (passesForPrime(candidate) && accept(candidate)) return candidate;
      await yieldIfDue();
    }
    return firstPrimeVartime(this.#workspace, candidate, 4n, accept, this.#activity);
  }
}
