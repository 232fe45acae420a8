// The searches that compute m·G for each m that they give, so that nobody need do it again. They are
// known by the function itself: no property of a solver, and no wrapper around one, can claim it.
const searches = new WeakSet<object>();

/** Marks a `solveMany` of this library that confirms its answers and keeps to its bounds. */
export function markConfirmed(solveMany: object): void {
  searches.add(solveMany);
}

export const isConfirmed = (solveMany: object): boolean => searches.has(solveMany);
