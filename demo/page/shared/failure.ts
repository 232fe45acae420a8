// Turns whatever was thrown into a sentence for somebody who is not a programmer.

const UNREACHABLE = 'The server cannot be reached just now. Check your connection, and try again.';
const NO_STORAGE =
  'This browser would not store anything for this page. Leave private browsing or free some space, and try again.';
const UNFORESEEN = 'Something went wrong in this page. Reload it, and try again.';

/** How Chromium, Firefox and Safari word a request or an import that got no answer. */
const NO_ANSWER =
  /failed to fetch|network ?error|load failed|imported module|module script|preload/i;
const STORAGE_ERRORS = ['QuotaExceededError', 'SecurityError', 'UnknownError'];

/** The `code` of a `BlindsumError`. A page can ask before it has loaded the library. */
export function codeOf(error: unknown): string | undefined {
  const isOurs = error instanceof Error && error.name === 'BlindsumError' && 'code' in error;
  return isOurs ? String(error.code) : undefined;
}

/** Whether no usable answer came, so that a request may or may not have taken effect. */
export function isConnectionFailure(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  if (codeOf(error)) return codeOf(error) === 'UNAVAILABLE';
  return error.name === 'TimeoutError' || NO_ANSWER.test(error.message);
}

/** A plain `Error` is taken to be written for the reader, as is a refusal by the library. */
export function plainly(error: unknown): string {
  if (isConnectionFailure(error)) return UNREACHABLE;
  if (!(error instanceof Error)) return UNFORESEEN;
  if (STORAGE_ERRORS.includes(error.name)) return NO_STORAGE;
  if (error.name === 'Error' || codeOf(error)) return error.message;
  console.error(error);
  return UNFORESEEN;
}

/** A fault in what was typed. Thrown from an action, it marks the field and moves the focus there. */
export class FieldError extends Error {
  readonly field: HTMLElement;

  constructor(field: HTMLElement, message: string) {
    super(message);
    this.field = field;
  }
}
