/** Whether the `count` proofs from `first` on all hold. */
type Test = (first: number, count: number) => Promise<boolean>;

/**
 * The places of the bad proofs in a run that is known to fail, in rising order. If its first half
 * holds, its second need not be tested.
 */
export async function* bisect(holds: Test, first: number, count: number): AsyncGenerator<number> {
  if (count === 1) return yield first;
  const half = count >> 1;
  if (!(await holds(first, half))) {
    yield* bisect(holds, first, half);
    if (await holds(first + half, count - half)) return;
  }
  yield* bisect(holds, first + half, count - half);
}
