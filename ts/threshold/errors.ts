import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError, type ErrorCode } from '../runtime/errors.js';

/** A fault in what one trustee sent, or in what arrived under its name. */
export class TrusteeError extends BlindsumError {
  /** The trustee's number, from 1. */
  readonly trustee: number;
  /** Whether the trustee signed what is wrong. If not, whoever relayed the message may be at fault. */
  readonly cheated: boolean;
  /** A message that shows the fault to everyone, where only its finder could see it. */
  readonly complaint: Bytes | undefined;

  /** `fault` is the rest of a sentence that begins like "Trustee 2". */
  constructor(
    trustee: number,
    fault: string,
    details: { cheated: boolean; code?: ErrorCode; complaint?: Bytes; hint?: string },
  ) {
    super(details.code ?? 'INVALID_MESSAGE', `Trustee ${trustee}${fault}`, { hint: details.hint });
    this.trustee = trustee;
    this.cheated = details.cheated;
    this.complaint = details.complaint;
  }
}

/** A fault in what a key's one dealer signed. */
export function badDealer(fault: string): BlindsumError {
  return new BlindsumError('INVALID_MESSAGE', `The dealer ${fault}.`, 'Start again with another.');
}
