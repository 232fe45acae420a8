// Values side by side in one integer, as its digits to the base 2^slotBits. A digit may be negative.

/** Σ values[i]·2^(i·slotBits) */
export const joinSlots = (values: readonly bigint[], slotBits: number): bigint =>
  values.reduceRight((above, value) => (above << BigInt(slotBits)) + value, 0n);

/** The lowest `count` digits, of which none is below `least`, and the number above them. */
export function splitSlots(
  whole: bigint,
  { count, slotBits, least }: { count: number; slotBits: number; least: bigint },
): { values: bigint[]; rest: bigint } {
  const values: bigint[] = [];
  let rest = whole;
  while (values.length < count) {
    const value = least + BigInt.asUintN(slotBits, rest - least);
    values.push(value);
    rest = (rest - value) >> BigInt(slotBits);
  }
  return { values, rest };
}
