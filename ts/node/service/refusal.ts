// Failures as HTTP sees them.
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { ErrorResponse, Reply } from '../../client/protocol.js';
import { BlindsumError, type ErrorCode } from '../../runtime/errors.js';

/** A failure whose status does not follow from its code alone. */
export class Refusal extends BlindsumError {
  readonly status: ContentfulStatusCode;
  /** In seconds, if the same request may be served later. */
  readonly retryAfter: number | undefined;

  constructor(status: ContentfulStatusCode, code: ErrorCode, reason: string, retryAfter?: number) {
    super(code, reason);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

export function tooMany(cause: string, seconds = 1): Refusal {
  return new Refusal(429, 'LIMIT_EXCEEDED', `${cause} Try again in ${seconds} s.`, seconds);
}

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  UNAUTHORIZED: 401,
  LIMIT_EXCEEDED: 413,
  OUT_OF_RANGE: 422,
  ABORTED: 503,
  DISPOSED: 503,
  OUT_OF_MEMORY: 503,
  UNAVAILABLE: 503,
};

/** `isAlive` says whether a service that is unavailable may yet recover. */
export function failureReply(thrown: unknown, isAlive: boolean): Reply & { body: ErrorResponse } {
  const error =
    thrown instanceof BlindsumError
      ? thrown
      : new Refusal(500, 'UNAVAILABLE', 'The request could not be read or served. Try again.');
  const body = { error: error.toJSON() };
  if (error instanceof Refusal) return { status: error.status, retryAfter: error.retryAfter, body };
  const mayPass = (error.code === 'UNAVAILABLE' && isAlive) || error.code === 'OUT_OF_MEMORY';
  return { status: STATUSES[error.code] ?? 400, retryAfter: mayPass ? 1 : undefined, body };
}
