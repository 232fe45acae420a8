// The two class groups of a set of parameters, and the maps between them
// (wasm/groups/classgroup/orders.h).

import { type Blame, coefficientsOf, type Form, Forms, readForm } from '../../classgroup/forms.js';
import { type Numeral, numberBytes, readNumbers } from '../../classgroup/numbers.js';
import { inverseVartime } from '../../core/integers.js';
import type { Activity } from '../../runtime/activity.js';
import type { Engine } from '../../runtime/engine.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Call } from '../../runtime/job.js';
import { discriminantsOf, modulusOf, type Shape } from './shape.js';

export class Orders {
  readonly maximal: Forms;
  readonly suborder: Forms;
  /** Plaintexts count modulo this. */
  readonly modulus: bigint;
  /** The list that C reads. */
  readonly numbers: readonly Numeral[];
  readonly #engine: Engine;
  readonly #name: Uint8Array;

  constructor(engine: Engine, shape: Shape, cofactor: bigint) {
    const { fundamental, conductor, discriminant } = discriminantsOf(shape, cofactor);
    const modulus = modulusOf(shape);
    const powers = shape.primes.map((prime) => prime ** BigInt(shape.power));
    const factors = powers.flatMap((power, place) => {
      const others = modulus / power;
      const coefficient = others * ((inverseVartime(others, power) as bigint) + power);
      return [shape.primes[place] as bigint, power, coefficient % modulus];
    });
    this.#engine = engine;
    this.maximal = new Forms(engine, fundamental);
    this.suborder = new Forms(engine, discriminant);
    this.modulus = modulus;
    const generator = shape.crt === 'product' ? productOfGenerators(powers, fundamental) : 1n;
    this.numbers = [
      fundamental,
      discriminant,
      conductor,
      modulus,
      generator,
      powers.length,
      ...factors,
    ];
    this.#name = numberBytes(this.numbers);
  }

  /** Throws unless x is a reduced, primitive form of the group, and passes for a square. */
  checkSquare(group: Forms, x: Form, blame: Blame): void {
    const operands = [Number(group === this.maximal), ...coefficientsOf(x)];
    const read = (output: Uint8Array): boolean => readNumbers(output, 1)[0] === 1n;
    if (this.#engine.call(this.suborder.call('test_square', operands, read, blame, this.#name)))
      return;
    const problem = `${blame.name} is outside the group of squares.`;
    throw new BlindsumError(blame.code, problem, 'Check where it came from.');
  }

  toMaximal(x: Form): Form {
    return this.#engine.call(this.#mapping('to_maximal', coefficientsOf(x)));
  }

  /** The homomorphism ψ, from the maximal order's class group to the suborder's. */
  toSuborder(x: Form, activity: Activity): Promise<Form> {
    return this.#engine.run(this.#mapping('to_suborder', coefficientsOf(x)), { activity });
  }

  /** The power f^m of the generator of the easy subgroup. */
  easyPower(m: bigint, activity: Activity): Promise<Form> {
    return this.#engine.run(this.#mapping('easy_power', [m]), { activity });
  }

  #mapping(operation: string, operands: bigint[]): Call<Form> {
    const call = this.suborder.call(operation, operands, readForm, undefined, this.#name);
    return { ...call, isHeavy: true };
  }
}

/**
 * The product of the forms (power², power), as the t of 1 + t√K. Each of those has t = M / power,
 * and as its order is `power`, raising the product to m raises each to m modulo its own power.
 */
function productOfGenerators(powers: bigint[], fundamental: bigint): bigint {
  const modulus = powers.reduce((product, power) => product * power);
  let [u, v] = [1n, 0n];
  for (const t of powers.map((power) => modulus / power))
    [u, v] = [(u + v * t * fundamental) % modulus, (v + u * t) % modulus];
  return (v * (inverseVartime(u, modulus) as bigint)) % modulus;
}
