// Lagrange interpolation with no division, which a group of unknown order does not allow. Δ, the
// factorial of the number of trustees, makes the coefficients whole.

export const factorial = (count: number): bigint =>
  count < 2 ? 1n : BigInt(count) * factorial(count - 1);

/** Δ times Lagrange's coefficient of f(own) in f(0), for the trustees of this quorum. */
export function wholeLagrange(own: number, quorum: number[], trustees: number): bigint {
  const others = quorum.filter((other) => other !== own);
  const above = others.reduce((product, other) => product * BigInt(other), factorial(trustees));
  return above / others.reduce((product, other) => product * BigInt(other - own), 1n);
}
