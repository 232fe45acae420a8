// A set of parameters that has been made or checked, with all that follows from it.

import { bitLength, type Natural } from '../../bignum/natural.js';
import type { Blame, Form, Forms } from '../../classgroup/forms.js';
import type { KeyModule } from '../../core/key-module.js';
import type { Activity } from '../../runtime/activity.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Orders } from './orders.js';
import { type Shape, securityOf } from './shape.js';
import { VARIANTS } from './variants.js';

/** The plain parts of parameters. */
export interface ParameterComponents extends Shape {
  /** The fundamental discriminant is −cofactor times the primes; for `hsm-2k`, −8·cofactor. */
  cofactor: bigint;
  /** What the cofactor and g were derived from, if anything. */
  seed?: Uint8Array | undefined;
  /** The generator. */
  g: Form;
}

export class ParameterSet {
  readonly module: KeyModule;
  readonly orders: Orders;
  /** The group of g, of the key, and of the first half of a ciphertext. */
  readonly group: Forms;
  readonly components: Readonly<ParameterComponents>;
  readonly security: number;
  /** The length of a secret key, and of an encryption's r. */
  readonly exponentBits: number;
  /** The length at which an exponent is within 2^-security of uniform modulo the unknown order of g. */
  readonly fullExponentBits: number;

  constructor(module: KeyModule, orders: Orders, components: ParameterComponents) {
    this.module = module;
    this.orders = orders;
    this.group = components.compact ? orders.maximal : orders.suborder;
    this.components = components;
    this.security = securityOf(components);
    const { spansEasySubgroup } = VARIANTS[components.variant];
    const maxOrder = orders.maximal.classNumberBound * (spansEasySubgroup ? orders.modulus : 1n);
    this.fullExponentBits = bitLength(maxOrder) + this.security;
    this.exponentBits =
      components.exponents === 'short' ? 2 * this.security : this.fullExponentBits;
  }

  /** Throws unless x may be g or a key: a square whose powers hide something. */
  checkBase(x: Form, blame: Blame): void {
    const { orders, group } = this;
    orders.checkSquare(group, x, blame);
    const image = group === orders.maximal ? x : orders.toMaximal(x);
    if (orders.maximal.product([[image, 2]]).a !== 1n) return;
    const problem = `${blame.name} has a known order, so it would hide nothing.`;
    throw new BlindsumError(blame.code, problem, 'Check where it came from.');
  }

  /** The public form g^x. */
  publicForm(x: Natural, activity: Activity): Promise<Form> {
    return this.group.multiExpAsync([[this.components.g, x]], activity);
  }

  /** A copy for the caller. */
  toComponents(): ParameterComponents {
    const { primes, seed, g } = this.components;
    return { ...this.components, primes: [...primes], seed: seed?.slice(), g: { ...g } };
  }
}
