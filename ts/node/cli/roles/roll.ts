// A roll, for a person to read.
import type { Member, RollSummary } from '../../../board/roll.js';
import { asVisibleJson } from './text.js';

/** The size of a roll, with its total weight and its budgets. */
export function describeRoll(roll: RollSummary | null): string {
  if (!roll) return 'anyone, as often as they like';
  const { size, totalWeight, minBudget, maxBudget } = roll;
  const weights = totalWeight === size ? 'each of weight 1' : `of total weight ${totalWeight}`;
  const budgets = maxBudget > 0 ? `, with budgets from ${minBudget} to ${maxBudget}` : '';
  return `${size}, ${weights}${budgets}`;
}

export const describeMember = ({ credential, weight, budget, name }: Member): string =>
  [
    ...(name === undefined ? [] : [asVisibleJson(name)]),
    ...(weight === 1 ? [] : [`weight ${weight}`]),
    ...(budget === undefined ? [] : [`budget ${budget}`]),
    credential,
  ].join(', ');
