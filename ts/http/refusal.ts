// Failures as HTTP sees them.
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Reply } from '../client/protocol.js';
import type { Body } from '../client/schema.js';
import { BlindsumError, type ErrorCode } from '../runtime/errors.js';

/** A failure whose status does not follow from its code alone. */
export class Refusal extends BlindsumError {
  readonly status: ContentfulStatusCode;
  /** The seconds to wait before repeating the request, if it may be served later. */
  readonly retryAfter: number | undefined;

  constructor(
    status: ContentfulStatusCode,
    code: ErrorCode,
    problem: string,
    hint: string,
    retryAfter?: number,
  ) {
    super(code, problem, hint);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

export function tooMany(problem: string, seconds = 1): Refusal {
  return new Refusal(429, 'LIMIT_EXCEEDED', problem, `Try again in ${seconds} s.`, seconds);
}

export const notFound = (problem: string, hint: string): Refusal =>
  new Refusal(404, 'INVALID_ARGUMENT', problem, hint);

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  UNAUTHORIZED: 401,
  LIMIT_EXCEEDED: 413,
  OUT_OF_RANGE: 422,
  ABORTED: 503,
  DISPOSED: 503,
  OUT_OF_MEMORY: 503,
  UNAVAILABLE: 503,
};

/** The reply for an error. `isAlive` says whether a service that is unavailable may yet recover. */
export function failureReply(thrown: unknown, isAlive: boolean): Reply & { body: Body<'Failure'> } {
  const error =
    thrown instanceof BlindsumError
      ? thrown
      : new Refusal(500, 'UNAVAILABLE', 'The request could not be read or served.', 'Try again.');
  const body = { error: error.toJSON() };
  if (error instanceof Refusal) return { status: error.status, retryAfter: error.retryAfter, body };
  const mayPass = (error.code === 'UNAVAILABLE' && isAlive) || error.code === 'OUT_OF_MEMORY';
  return { status: STATUSES[error.code] ?? 400, retryAfter: mayPass ? 1 : undefined, body };
}
