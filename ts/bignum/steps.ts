// A computation of several jobs, written once as a generator, that runs with or without blocking.
import type { Activity } from '../runtime/activity.js';
import type { Engine } from '../runtime/engine.js';
import type { Call } from '../runtime/job.js';

/** A job and its share of the progress, or progress alone. */
interface Step {
  call?: Call<unknown>;
  share: number;
}

/** Yields jobs, is given each one's result or failure, and returns a `T`. */
export type Steps<T> = Generator<Step, T, unknown>;

/** The result of one job, for `yield*`. */
export function* resultOf<T>(call: Call<T>, share = 0): Steps<T> {
  return (yield { call, share }) as T;
}

/** Runs the jobs on the calling thread. */
export function runSync<T>(engine: Engine, steps: Steps<T>): T {
  let next = steps.next();
  while (!next.done) {
    const { call } = next.value;
    let result: unknown;
    try {
      result = call && engine.call(call);
    } catch (error) {
      next = steps.throw(error);
      continue;
    }
    next = steps.next(result);
  }
  return next.value;
}

/** Runs the jobs without holding up the event loop. */
export async function runAsync<T>(engine: Engine, steps: Steps<T>, activity: Activity): Promise<T> {
  let next = steps.next();
  while (!next.done) {
    const { call, share } = next.value;
    if (!call) activity.advance(share);
    next = await Promise.resolve(call && engine.run(call, { activity, share })).then(
      (result) => steps.next(result),
      (error) => steps.throw(error),
    );
  }
  return next.value;
}
