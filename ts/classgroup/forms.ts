// One class group, over the operations of wasm/schemes/cl/forms.c. Nothing here is constant-time.
import type { Activity } from '../runtime/activity.js';
import { asInteger, type Bytes, type Name, subject, wrongType } from '../runtime/arguments.js';
import type { Engine } from '../runtime/engine.js';
import { BlindsumError, type ErrorCode, phrase } from '../runtime/errors.js';
import type { Call } from '../runtime/job.js';
import { bitsOf, type Numeral, numberBytes, numberList, readNumbers } from './numbers.js';

/** The binary quadratic form a·x² + b·xy + c·y². */
export interface Form {
  /** The coefficient of x², which is positive. */
  a: bigint;
  /** The coefficient of xy. */
  b: bigint;
  /** The coefficient of y². */
  c: bigint;
}

/** A form, and the power to raise it to. */
export type Term = readonly [Form, Numeral];

// As in wasm/groups/classgroup.
export const MAX_DISCRIMINANT_BITS = 24_576;
const MAX_NUMBER_BITS = 65_536;
const MAX_BASES = 16;
const FAULT_BYTES = 4;
const FAULTS = [
  'has the wrong discriminant: b² − 4ac is not that of the group',
  'is not positive definite: a is negative',
  'is not primitive: a, b and c share a factor',
  'is not reduced: −a < b ≤ a ≤ c must hold, and b ≥ 0 if a = c',
];

/** The code of the error for a bad form, and what its message calls the form. */
export interface Blame {
  code: ErrorCode;
  name: string;
}

const ARGUMENT: Blame = { code: 'INVALID_ARGUMENT', name: 'The form' };

export function asNumber(value: unknown, name: Name, maxBits = MAX_NUMBER_BITS): bigint {
  const number = asInteger(value, name);
  if (BigInt.asIntN(maxBits + 1, number) === number && bitsOf(number) <= maxBits) return number;
  throw new BlindsumError(
    'LIMIT_EXCEEDED',
    phrase`${subject(name)} may have ${maxBits} bits at most.`,
  );
}

/** A copy of three integers from outside. Whether they are a form is for a group to say. */
export function asForm(value: unknown, { code, name }: Blame = ARGUMENT): Form {
  const [a, b, c] = (['a', 'b', 'c'] as const).map((member) => {
    const part: unknown = (value as Partial<Form> | undefined)?.[member];
    if (typeof part !== 'bigint' && !Number.isSafeInteger(part))
      throw wrongType(`${name}'s ${member}`, 'a bigint', part, code);
    return asNumber(part, `${name}'s ${member}`);
  }) as [bigint, bigint, bigint];
  return { a, b, c };
}

export const coefficientsOf = ({ a, b, c }: Form): bigint[] => [a, b, c];
export const isSameForm = (x: Form, y: Form): boolean => x.a === y.a && x.b === y.b;

/** The form with a positive `a`, this `b`, and the c that gives the discriminant if any does. */
export const completed = (discriminant: bigint, a: bigint, b: bigint): Form => ({
  a,
  b,
  c: (b * b - discriminant) / (4n * a),
});

/** Reads a form. An output without one gives a = 0, which no form has. */
export function readForm(output: Uint8Array): Form {
  const [a = 0n, b = 0n, c = 0n] = readNumbers(output, 3);
  return { a, b, c };
}

export class Forms {
  readonly engine: Engine;
  readonly discriminant: bigint;
  readonly identity: Form;
  readonly classNumberBound: bigint;
  /** The length of a form in the working encoding, and in the compact one. */
  readonly encodedBytes: readonly [number, number];
  readonly combBytes: number;
  readonly #name: Uint8Array;

  /** The caller has checked that the discriminant is negative, 0 or 1 modulo 4, and not too long. */
  constructor(engine: Engine, discriminant: bigint) {
    this.engine = engine;
    this.discriminant = discriminant;
    this.identity = completed(discriminant, 1n, discriminant & 1n);
    this.#name = numberBytes([discriminant]);
    const [bound = 0n, plain, compressed, comb] = engine.call(
      this.call('describe', [], (output) => readNumbers(output, 4)),
    );
    this.classNumberBound = bound;
    this.encodedBytes = [Number(plain), Number(compressed)];
    this.combBytes = Number(comb);
  }

  /** `group` stands in for this group's name, in the operations that take a pair of orders. */
  call<T>(
    operation: string,
    operands: readonly Numeral[],
    read: (output: Uint8Array) => T,
    { code, name }: Blame = ARGUMENT,
    group = this.#name,
  ): Call<T> {
    return {
      operation,
      inputs: [group, numberList(operands)],
      output: 2 * this.#name.length + 64,
      read(output) {
        const fault = FAULTS[(output[0] as number) - 1];
        if (fault) throw new BlindsumError(code, `${name} ${fault}.`, 'Check where it came from.');
        return read(output.subarray(FAULT_BYTES));
      },
    };
  }

  reduce(x: Form): Form {
    return this.engine.call(this.call('reduce', coefficientsOf(x), readForm));
  }

  validate(x: Form, blame?: Blame): void {
    this.engine.call(this.#product([[x, 0]], blame));
  }

  #product(terms: readonly Term[], blame?: Blame): Call<Form> {
    const operands = terms.flatMap(([base, exponent]) => [...coefficientsOf(base), exponent]);
    return this.call('multi_power', [terms.length, ...operands], readForm, blame);
  }

  /** The terms, in runs that one call can take. */
  #products(terms: readonly Term[]): Call<Form>[] {
    const runs: Term[][] = [];
    let bits = 0;
    for (const term of terms) {
      bits += bitsOf(term[1]);
      if (bits > MAX_NUMBER_BITS || (runs.at(-1)?.length ?? MAX_BASES) === MAX_BASES) {
        runs.push([]);
        bits = bitsOf(term[1]);
      }
      runs.at(-1)?.push(term);
    }
    return runs.map((run) => this.#product(run));
  }

  #joined(factors: Form[]): Form {
    if (factors.length <= 1) return factors[0] ?? this.identity;
    return this.product(factors.map((factor) => [factor, 1]));
  }

  /** The product of some powers, on the calling thread. */
  product(terms: readonly Term[]): Form {
    return this.#joined(this.#products(terms).map((call) => this.engine.call(call)));
  }

  /** The product of some powers, on threads. The exponents have been read when this returns. */
  async multiExpAsync(terms: readonly Term[], activity: Activity): Promise<Form> {
    const running = this.#products(terms).map((call) =>
      this.engine.run({ ...call, isHeavy: true }, { activity }),
    );
    return this.#joined(await Promise.all(running));
  }

  primeForm(prime: bigint): Form | undefined {
    const form = this.engine.call(this.call('prime_form', [prime], readForm));
    return form.a === 0n ? undefined : form;
  }

  compress(x: Form): Bytes {
    const read = (output: Uint8Array): Bytes => output.slice(0, this.encodedBytes[1]);
    return this.engine.call(this.call('compress', coefficientsOf(x), read));
  }

  decompress(bytes: Uint8Array, { code, name }: Blame = ARGUMENT): Form {
    if (bytes.length === this.encodedBytes[1]) {
      const call = this.call('decompress', [], readForm);
      const form = this.engine.call({ ...call, inputs: [this.#name, undefined, bytes] });
      if (form.a !== 0n) return form;
    }
    const problem = `${name} is not the ${this.encodedBytes[1]} bytes of a compressed form of this group.`;
    throw new BlindsumError(code, problem, 'Check where it came from.');
  }
}
