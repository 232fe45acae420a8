/**
 * Class groups of imaginary quadratic orders, as binary quadratic forms: `blindsum/classgroup`.
 * Nothing here is constant-time.
 *
 * @example
 * const group = await ClassGroup.create(-23n);
 * group.power({ a: 2n, b: 1n, c: 3n }, 3n); // { a: 1n, b: 1n, c: 6n }
 *
 * @module
 */

import { asBytes, asPairedLists, type Bytes, type Integer } from '../runtime/arguments.js';
import { invalid, mapItems } from '../runtime/errors.js';
import { asForm, asNumber, type Form, Forms, MAX_DISCRIMINANT_BITS, type Term } from './forms.js';
import { loadForms } from './module.js';
import { passesForPrime } from './primality.js';

export type { Form } from './forms.js';

const MAX_PRIME_BITS = 4096;

/**
 * The primitive, positive forms of one discriminant. Every result is reduced, so equal classes have
 * equal forms. Every method but `reduce` refuses a form that `validate` would.
 */
export class ClassGroup {
  readonly #forms: Forms;

  private constructor(forms: Forms) {
    this.#forms = forms;
  }

  /** Makes the group of a discriminant that is negative, and 0 or 1 modulo 4. */
  static async create(discriminant: Integer): Promise<ClassGroup> {
    const value = asNumber(discriminant, 'The discriminant', MAX_DISCRIMINANT_BITS);
    if (value >= 0n || (value & 3n) > 1n)
      throw invalid('The discriminant must be negative, and 0 or 1 modulo 4, as b² − 4ac is.');
    return new ClassGroup(new Forms((await loadForms()).engine, value));
  }

  /** The value of b² − 4ac that all the group's forms share. */
  get discriminant(): bigint {
    return this.#forms.discriminant;
  }

  /** The principal form. */
  get identity(): Form {
    return { ...this.#forms.identity };
  }

  /** The group has no more elements than this. */
  get classNumberBound(): bigint {
    return this.#forms.classNumberBound;
  }

  /** Throws unless the form has this discriminant and is positive, primitive and reduced. */
  validate(form: Form): void {
    this.#forms.validate(asForm(form));
  }

  /** The reduced form of the same class. */
  reduce(form: Form): Form {
    return this.#forms.reduce(asForm(form));
  }

  /** The group's operation. */
  compose(x: Form, y: Form): Form {
    return this.#forms.product([x, y].map((form) => [asForm(form), 1]));
  }

  /** The form composed with itself. */
  square(form: Form): Form {
    return this.power(form, 2);
  }

  /** The form that composes with this one to give `identity`. */
  inverse(form: Form): Form {
    return this.power(form, -1);
  }

  /** Raises a form to a power, which may be zero or negative. */
  power(form: Form, exponent: Integer): Form {
    return this.#forms.product([[asForm(form), asNumber(exponent, 'The exponent')]]);
  }

  /** The product of `forms[i]` to the power `exponents[i]`, several times faster than one by one. */
  multiPower(forms: Iterable<Form>, exponents: Iterable<Integer>): Form {
    const lists = asPairedLists(forms, exponents, ['forms', 'exponents']);
    const bases = mapItems(lists[0], (form) => asForm(form));
    const powers = mapItems(lists[1], (e) => asNumber(e, 'An exponent'));
    return this.#forms.product(bases.map((base, i): Term => [base, powers[i] as bigint]));
  }

  /** The class of the form (prime, b, c) with 0 ≤ b ≤ prime. About half of all primes have one. */
  primeForm(prime: Integer): Form {
    const value = asNumber(prime, 'The prime', MAX_PRIME_BITS);
    const form = value > 1n ? this.#forms.primeForm(value) : undefined;
    if (form && passesForPrime(value)) return form;
    const problem = 'The number is not prime, or the group has no form for it.';
    throw invalid(problem, 'Try the next prime.');
  }

  /** Bytes of a fixed length, about three quarters that of the discriminant. */
  compress(form: Form): Bytes {
    return this.#forms.compress(asForm(form));
  }

  /** The inverse of `compress`. */
  decompress(bytes: Uint8Array): Form {
    return this.#forms.decompress(asBytes(bytes, 'A compressed form'));
  }
}
