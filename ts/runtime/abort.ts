import { BlindsumError } from './errors.js';

export function aborted(signal: AbortSignal | undefined): BlindsumError {
  return new BlindsumError('ABORTED', 'The call was aborted.', { cause: signal?.reason });
}

/** Waits for work that does not hear the signal, but only until the signal fires. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(aborted(signal));
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

/** Waits for some milliseconds, or for `wake` if that comes first. */
export function sleep(ms: number, signal?: AbortSignal, wake?: Promise<void>): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const passed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
    wake?.then(resolve);
  });
  return unlessAborted(passed, signal).finally(() => clearTimeout(timer));
}

/** A controller that also aborts if `signal` fires before `unlink` is called. */
export function linkAbort(signal: AbortSignal | undefined): {
  own: AbortController;
  unlink(): void;
} {
  const own = new AbortController();
  const follow = (): void => own.abort(signal?.reason);
  if (signal?.aborted) follow();
  signal?.addEventListener('abort', follow);
  return { own, unlink: () => signal?.removeEventListener('abort', follow) };
}

/** Gives `work` a controller of its own, which also aborts if `signal` fires meanwhile. */
export async function withLinkedAbort<T>(
  signal: AbortSignal | undefined,
  work: (own: AbortController) => Promise<T>,
): Promise<T> {
  const { own, unlink } = linkAbort(signal);
  try {
    return await work(own);
  } finally {
    unlink();
  }
}
