import { type Path, Phrase, phrase, type Segment, type Text } from './phrase.js';

// Whoever raises an error writes its text with these.
export * from './phrase.js';

/** The stable kinds of failure. docs/errors.md says when each occurs. */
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
  'DUPLICATE_REPORT',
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

/** The kind of a failure. docs/errors.md says when each occurs. */
export type ErrorCode = (typeof ERROR_CODES)[number];

/** A {@link BlindsumError} as plain data, for a message between threads or an HTTP response. */
export interface ErrorRecord {
  /** The kind of failure. */
  code: ErrorCode;
  /** The cause of the failure, and its fix. */
  message: string;
  /** The position of the item at fault, in a batch. */
  index?: number | undefined;
  /** The option or field at fault. */
  path?: Path | undefined;
  /** The cause alone, if there is a hint. */
  problem?: string | undefined;
  /** The fix alone. */
  hint?: string | undefined;
}

/** What an error may say beside its code and its problem. */
export interface ErrorDetails {
  /** The fix, as a sentence. */
  hint?: Text | undefined;
  /** The option or field at fault. Default: the first that the problem names. */
  path?: Path | undefined;
  /** The position of the item at fault, in a batch. */
  index?: number | undefined;
  /** The error behind this one. */
  cause?: unknown;
}

/** @internal An error as plain data whose texts keep their paths, so that it can still be renamed. */
export interface CloneableError extends Pick<ErrorRecord, 'code' | 'index' | 'path'> {
  problem: readonly Segment[];
  hint: readonly Segment[] | undefined;
}

/** Every failure of this library. Messages never hold a key or a plaintext. */
export class BlindsumError extends Error {
  /** Always `'BlindsumError'`. */
  override readonly name = 'BlindsumError';
  /** What to branch on: it is stable, and messages are not. */
  readonly code: ErrorCode;
  /** The position of the item at fault, in a batch. */
  readonly index: number | undefined;
  /** The option or field at fault, such as `['voters', 3, 'weight']`, if there is one. */
  readonly path: Path | undefined;
  /** What is wrong. */
  readonly problem: string;
  /** How to mend it, where the problem alone does not say. */
  readonly hint: string | undefined;
  /** The problem and then the hint. It is the message without the position in a batch. */
  readonly reason: string;
  readonly #texts: { problem: Text; hint: Text | undefined };

  /** `details` may be the hint alone. With an `index`, the message starts with that. */
  constructor(code: ErrorCode, problem: Text, details: Text | ErrorDetails = {}) {
    const all =
      typeof details === 'string' || details instanceof Phrase ? { hint: details } : details;
    const reason = all.hint ? `${problem} ${all.hint}` : `${problem}`;
    super(all.index === undefined ? reason : `Item ${all.index}: ${reason}`, all as ErrorOptions);
    this.code = code;
    this.index = all.index;
    this.path = all.path ?? phrase`${problem}`.path;
    this.problem = `${problem}`;
    this.hint = all.hint?.toString();
    this.reason = reason;
    this.#texts = { problem, hint: all.hint };
  }

  /** @internal A copy with some parts changed. `place` goes before the problem. */
  with(changes: ErrorDetails & { code?: ErrorCode; place?: Text }): BlindsumError {
    const { code = this.code, place, ...details } = changes;
    const { problem, hint } = this.#texts;
    const own = {
      hint,
      path: this.path,
      index: this.index,
      ...('cause' in this && { cause: this.cause }),
    };
    return new BlindsumError(code, place ? phrase`${place}: ${problem}` : problem, {
      ...own,
      ...details,
    });
  }

  /** @internal A copy whose text calls each option or field what `nameOf` gives for its path. */
  renamed(nameOf: (path: Path) => string): BlindsumError {
    const [problem = '', hint] = [this.#texts.problem, this.#texts.hint].map((text) =>
      text?.toString(nameOf),
    );
    return new BlindsumError(this.code, problem, { hint, path: this.path, index: this.index });
  }

  /** Plain data, without the stack or the cause. */
  toJSON(): ErrorRecord {
    const { code, reason, index, path, problem, hint } = this;
    return {
      code,
      message: reason,
      ...(index !== undefined && { index }),
      ...(path && { path }),
      ...(hint && { problem, hint }),
    };
  }

  /** @internal Plain data for another thread of this process. */
  toCloneable(): CloneableError {
    const { code, index, path } = this;
    const { problem, hint } = this.#texts;
    const partsOf = (text: Text): readonly Segment[] => phrase`${text}`.parts;
    return { code, index, path, problem: partsOf(problem), hint: hint ? partsOf(hint) : undefined };
  }

  /** @internal The inverse of `toCloneable`. */
  static fromCloneable({ code, problem, hint, ...details }: CloneableError): BlindsumError {
    return new BlindsumError(code, new Phrase(problem), {
      ...details,
      hint: hint && new Phrase(hint),
    });
  }

  /** The inverse of `toJSON`. */
  static fromJSON({ code, message, problem, index, path, hint }: ErrorRecord): BlindsumError {
    return new BlindsumError(code, problem ?? message, { index, path, hint: problem && hint });
  }
}

/** Moves a failure to another position in a batch, or to none. Foreign errors pass unchanged. */
export function reindex(
  error: unknown,
  move: (index: number | undefined) => number | undefined,
): unknown {
  if (!(error instanceof BlindsumError)) return error;
  const index = move(error.index);
  return index === error.index ? error : error.with({ index });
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

/** Puts a place, such as a file's name, in front of a failure's problem. */
export function located(error: unknown, place: Text): unknown {
  return error instanceof BlindsumError ? error.with({ place, index: undefined }) : error;
}

/** The error for a bad argument. */
export const invalid = (problem: Text, details?: Text | ErrorDetails): BlindsumError =>
  new BlindsumError('INVALID_ARGUMENT', problem, details);

export const unavailable = (problem: Text, hint: Text, cause?: unknown): BlindsumError =>
  new BlindsumError('UNAVAILABLE', problem, cause === undefined ? hint : { hint, cause });

/** Runs `work`, and puts `place` in front of the reason of its failure. */
export async function withPlace<T>(place: Text, work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw located(error, place);
  }
}
