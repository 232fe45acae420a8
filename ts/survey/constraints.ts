// What a report proves. A field's constraints are on the sum of each slot over all blocks, and
// products hold every block but the report's own to zero.
import { type Constraint, expand, type Linear } from '../proofs/aggregate/constraints.js';
import { bitsAt, PRESENT, slotsFrom, sumOf, type Term } from './codecs/codec.js';
import type { Column, Layout } from './layout.js';

/** value · flag = value, so the value is 0 unless the flag is 1. */
const onlyWith = (flag: Linear, value: Linear): Constraint => ({
  type: 'product',
  left: value,
  right: flag,
  product: value,
});

function substitute(constraint: Constraint, lift: (linear: Linear) => Linear): Constraint {
  if (constraint.type === 'range') return { ...constraint, value: lift(constraint.value) };
  if (constraint.type === 'squares') return { ...constraint, values: constraint.values.map(lift) };
  const { left, right, product } = constraint;
  return { type: 'product', left: lift(left), right: lift(right), product: lift(product) };
}

function columnConstraints({ blocks }: Layout, { codec, slots, presence }: Column): Constraint[] {
  const lift = (linear: Linear): Linear => {
    let { constant } = expand(linear);
    const terms = expand(linear).terms.flatMap(([own, factor]): Term[] => {
      const slot = own === PRESENT ? presence : slots[own];
      if (slot !== undefined) return blocks.map((block) => [block + slot, factor]);
      constant += factor; // a field that is not optional is always present
      return [];
    });
    return { terms, constant };
  };
  // No slot is negative, so their sum is 0 only if each is.
  const absence = (): Constraint[] => [
    ...bitsAt([PRESENT]),
    onlyWith(PRESENT, { terms: sumOf(slotsFrom(0, codec.width)) }),
  ];
  const own = [...codec.constraints(), ...(presence === undefined ? [] : absence())];
  return own.map((constraint) => substitute(constraint, lift));
}

function groupConstraints({ groups, blocks, blockWidth }: Layout): Constraint[] {
  if (groups.length === 0) return [];
  const flags = slotsFrom(0, groups.length);
  return [
    ...bitsAt(flags),
    { type: 'range', value: { terms: sumOf(flags) }, min: 1n, max: 1n },
    ...blocks.flatMap((block, flag) =>
      slotsFrom(block, blockWidth).map((place) => onlyWith(flag, place)),
    ),
  ];
}

export const constraintsOf = (layout: Layout): Constraint[] => [
  ...groupConstraints(layout),
  ...layout.columns.flatMap((column) => columnConstraints(layout, column)),
];
