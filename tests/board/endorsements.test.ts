// The rule of one list, against a search over all sets of trustees.
import { endorsementsNeeded } from 'blindsum/board';
import { expect, test } from 'vitest';
import { range } from '../support/helpers.js';

/** A set is a mask of bits. */
const sizeOf = (set) => set.toString(2).replaceAll('0', '').length;

/** Whether two lists can each gather e endorsements, if only the first `cheats` endorse both. */
function canOpenTwoLists(e, present, cheats) {
  const sets = range(2 ** present).filter((set) => sizeOf(set) >= e);
  return sets.some((first) => sets.some((second) => (first & second) >> cheats === 0));
}

test('takes the fewest endorsements that allow one list only, and never under a majority', () => {
  for (const n of range(8, 1))
    for (const t of range(n, 1))
      for (const gone of range(n)) {
        const least = range(n + 1).find(
          (e) => e >= t && 2 * e > n && !canOpenTwoLists(e, n - gone, t - 1),
        );
        expect(endorsementsNeeded(t, n, gone), `${t} of ${n}, with ${gone} gone`).toBe(least);
      }
});

test.each([
  [2, 3, 3],
  [2, 4, 3],
  [3, 5, 4],
  [3, 7, 5],
])('%i of %i trustees need %i endorsements', (t, n, needed) => {
  expect(endorsementsNeeded(t, n)).toBe(needed);
});
