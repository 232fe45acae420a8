/** The stable kinds of failure. docs/api.md says when each occurs. */
export const ERROR_CODES = [
  'INVALID_ARGUMENT',
  'INVALID_KEY',
  'INVALID_CIPHERTEXT',
  'KEY_MISMATCH',
  'OUT_OF_RANGE',
  'INVALID_PROOF',
  'INVALID_TABLE',
  'INVALID_MESSAGE',
  'INVALID_BALLOT',
  'DUPLICATE_BALLOT',
  'DUPLICATE_BID',
  'INVALID_RECORD',
  'WRONG_STATE',
  'UNSUPPORTED_VERSION',
  'LIMIT_EXCEEDED',
  'OUT_OF_MEMORY',
  'DISPOSED',
  'ABORTED',
  'UNAUTHORIZED',
  'UNAVAILABLE',
] as const;

/** The kind of a failure. docs/api.md says when each occurs. */
export type ErrorCode = (typeof ERROR_CODES)[number];

/** A {@link BlindsumError} as plain data, for a message between threads or an HTTP response. */
export interface ErrorRecord {
  /** The kind of failure. */
  code: ErrorCode;
  /** Its cause and its fix. */
  message: string;
  /** In a batch, the position of the item at fault. */
  index?: number | undefined;
}

/** Every failure of this library. Messages never hold a key or a plaintext. */
export class BlindsumError extends Error {
  /** As in stack traces. */
  override readonly name = 'BlindsumError';
  /** What to branch on: it is stable, and messages are not. */
  readonly code: ErrorCode;
  /** In a batch, the position of the item at fault. */
  readonly index: number | undefined;
  /** The message without that position. */
  readonly reason: string;

  /** `reason` names the cause and the fix. With an `index`, the message starts with that. */
  constructor(
    code: ErrorCode,
    reason: string,
    options: { index?: number | undefined; cause?: unknown } = {},
  ) {
    super(options.index === undefined ? reason : `Item ${options.index}: ${reason}`, options);
    this.code = code;
    this.index = options.index;
    this.reason = reason;
  }

  /** Plain data, without the stack or the cause. */
  toJSON(): ErrorRecord {
    return { code: this.code, message: this.reason, index: this.index };
  }

  /** The inverse of `toJSON`. */
  static fromJSON({ code, message, index }: ErrorRecord): BlindsumError {
    return new BlindsumError(code, message, { index });
  }
}

/** The same failure at another position in a batch, or at none. Other errors pass unchanged. */
export function reindex(
  error: unknown,
  move: (index: number | undefined) => number | undefined,
): unknown {
  if (!(error instanceof BlindsumError)) return error;
  const index = move(error.index);
  return index === error.index ? error : new BlindsumError(error.code, error.reason, { index });
}

/** `items.forEach`, where a failure gains the position of its item. */
export function eachItem<T>(items: readonly T[], visit: (item: T, index: number) => void): void {
  let index = 0;
  try {
    for (; index < items.length; index++) visit(items[index] as T, index);
  } catch (error) {
    throw reindex(error, () => index);
  }
}

/** `items.map`, where a failure gains the position of its item. */
export function mapItems<T, U>(items: readonly T[], convert: (item: T) => U): U[] {
  const results: U[] = [];
  eachItem(items, (item) => results.push(convert(item)));
  return results;
}

/** The result of a batch of one, whose failure has no position. */
export async function onlyItem<T>(batch: Promise<T[]>): Promise<T> {
  try {
    return (await batch)[0] as T;
  } catch (error) {
    throw reindex(error, () => undefined);
  }
}

/** What went wrong, in the words of a foreign error. */
export function describeCause(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
