// The little arithmetic that conversions need. Like all BigInt code, it is not constant-time.

/** The integer nearest to value · 2^shift. A tie goes to the even one. */
export function shiftedToNearest(value: bigint, shift: number): bigint {
  if (shift >= 0) return value << BigInt(shift);
  const dropped = BigInt(-shift);
  const isOdd = (value >> dropped) & 1n;
  return (value + (1n << (dropped - 1n)) - 1n + isOdd) >> dropped;
}
