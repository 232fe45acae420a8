// Every relation is x ≤ y or x = y, perhaps with the sides swapped, perhaps negated.
import { asChoice } from '../runtime/arguments.js';

/** Each relation, in terms of the two that the protocols compute: ≤ and =. */
const RELATIONS = {
  '<=': { isEquality: false, isSwapped: false, isNegated: false },
  '>': { isEquality: false, isSwapped: false, isNegated: true },
  '>=': { isEquality: false, isSwapped: true, isNegated: false },
  '<': { isEquality: false, isSwapped: true, isNegated: true },
  '==': { isEquality: true, isSwapped: false, isNegated: false },
  '!=': { isEquality: true, isSwapped: false, isNegated: true },
};

/** `'<'`, `'<='`, `'=='`, `'!='`, `'>='` or `'>'`. */
export type Relation = keyof typeof RELATIONS;

export function readRelation(relation: unknown): (typeof RELATIONS)[Relation] {
  return RELATIONS[asChoice(relation, 'relation', Object.keys(RELATIONS) as Relation[])];
}
