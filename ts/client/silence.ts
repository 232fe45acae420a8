// The timeout of either end of a connection, which counts silence and not the time in all.

/**
 * Waits for the peer's next sign of life, and throws `timedOut()` after `seconds` without one. Time
 * is counted in ticks of a second, so a spell in which this thread was blocked or asleep, and could
 * not have heard the peer, counts as one.
 */
export function unlessSilent<T>(
  next: Promise<T>,
  seconds: number,
  timedOut: () => Error,
): Promise<T> {
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<T>((resolve, reject) => {
    const tick = (left: number): void => {
      if (left === 0) reject(timedOut());
      else timer = setTimeout(tick, 1000, left - 1);
    };
    tick(seconds);
    next.then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}
