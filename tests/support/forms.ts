// Binary quadratic forms on BigInt, by the textbook: an independent answer for class groups.
import { bitsOf } from './integers.js';
import { joined, mod, toBigEndian } from './oracle.js';

const floor = (a, b) => (a - mod(a, b)) / b;
const abs = (a) => (a < 0n ? -a : a);
export const discriminantOf = ({ a, b, c }) => b * b - 4n * a * c;
export const formOf = (d, a, b) => ({ a, b, c: (b * b - d) / (4n * a) });
export const identityOf = (d) => formOf(d, 1n, d & 1n);

/** [g, x, y] with g = ax + by ≥ 0 */
export function bezout(a, b) {
  let [r, s] = [
    [a, 1n, 0n],
    [b, 0n, 1n],
  ];
  while (s[0] !== 0n) {
    const quotient = r[0] / s[0];
    [r, s] = [s, r.map((value, i) => value - quotient * s[i])];
  }
  return r[0] < 0n ? r.map((value) => -value) : r;
}

export function reduce({ a, b, c }) {
  for (;;) {
    const k = floor(a - b, 2n * a);
    [b, c] = [b + 2n * a * k, c + k * (b + a * k)];
    if (a < c || (a === c && b >= 0n)) return { a, b, c };
    [a, b, c] = [c, -b, a];
  }
}

/** Dirichlet's composition, as Arndt writes it. */
export function compose(x, y) {
  const d = discriminantOf(x);
  const [first, u, v] = bezout(x.a, y.a);
  const [g, t, w] = bezout(first, (x.b + y.b) / 2n);
  const a = (x.a * y.a) / (g * g);
  const b = (t * u * x.a * y.b + t * v * y.a * x.b + (w * (x.b * y.b + d)) / 2n) / g;
  return reduce(formOf(d, a, mod(b, 2n * a)));
}

export const invert = (x) => reduce({ ...x, b: -x.b });

export function power(x, exponent) {
  let result = identityOf(discriminantOf(x));
  for (const bit of abs(exponent).toString(2)) {
    result = compose(result, result);
    if (bit === '1') result = compose(result, x);
  }
  return exponent < 0n ? invert(result) : result;
}

/** The form after substituting px + qy for x and rx + sy for y. */
export const transform = ({ a, b, c }, p, q, r, s) => ({
  a: a * p * p + b * p * r + c * r * r,
  b: 2n * a * p * q + b * (p * s + q * r) + 2n * c * r * s,
  c: a * q * q + b * q * s + c * s * s,
});

/** Every reduced, primitive form of a small discriminant. */
export function everyForm(d) {
  const forms = [];
  for (let a = 1n; 3n * a * a <= -d; a++)
    for (let b = 1n - a; b <= a; b++) {
      const x = formOf(d, a, b);
      const isReduced = a < x.c || (a === x.c && b >= 0n);
      if (discriminantOf(x) === d && isReduced && bezout(bezout(a, b)[0], x.c)[0] === 1n)
        forms.push(x);
    }
  return forms;
}

/** The generator of the easy subgroup, for a key's parameters. */
export function easyGenerator(parameters) {
  const { modulus, discriminant: d, variant } = parameters;
  const { primes, power: t, crt } = parameters.components();
  const formFor = (m) => reduce(formOf(d, m * m, variant === 'hsm-2k' ? 2n * m : m));
  if (crt === 'solve') return formFor(modulus);
  return primes.map((prime) => formFor(prime ** BigInt(t))).reduce(compose);
}

/** ψ: lifts a square of the maximal order, and raises it to the modulus. */
export function lift({ modulus, discriminant: d, variant }, x) {
  const conductor = variant === 'hsm-2k' ? 2n * modulus : modulus;
  let y = x;
  for (let k = 1n; bezout(y.a, conductor)[0] !== 1n; k++) y = transform(x, k, -1n, 1n, 0n);
  let lifted = formOf(d, y.a, y.b * conductor);
  if (variant === 'hsm-2k' && y.a % 4n === 3n)
    lifted = compose(lifted, formOf(d, conductor ** 2n, 2n * conductor));
  return power(lifted, modulus);
}

const discriminantsOf = ({ parameters: { compact, discriminant, fundamentalDiscriminant } }) => [
  compact ? fundamentalDiscriminant : discriminant,
  discriminant,
];

/** A ciphertext in the working form, from any two pairs (a, b). */
export function fromForms(key, ...forms) {
  const header = key.toBytes().slice(0, 14).fill(3, 3, 4);
  const parts = discriminantsOf(key).flatMap((d, half) => {
    const length = Math.ceil(((bitsOf(-d) >> 1) + 1) / 8);
    return [forms[half].a, forms[half].a + forms[half].b].map((part) => toBigEndian(part, length));
  });
  return joined([header, Uint8Array.of(0), ...parts]);
}
