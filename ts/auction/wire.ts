// A settlement's messages. Each ends with a hash chain over all that its sender has sent. Both
// chains start from the evaluator's first message, which holds a nonce. An outcome is final, so a
// changed byte, or a message from an earlier attempt, must stop the run and not merely spoil it.
// The hash has no key: against a man in the middle, the channel must be authenticated.
import { sameBytes } from '../core/bytes.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { Transcript } from '../proofs/transcript.js';
import type { CallOptions } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { invalidMessage } from '../two-party/message.js';
import { SESSION_OPTIONS, type Session, type SessionOptions } from '../two-party/session.js';

/** What both parties of a settlement take. */
export interface SettleOptions extends SessionOptions, CallOptions {}

export const SETTLE_OPTIONS = [...SESSION_OPTIONS, 'onProgress'] as const;

type MessageType = 'list' | 'agreed' | 'pairs' | 'products' | 'open' | 'outcome';

export class Wire {
  readonly #session: Session;
  readonly #algebra: PrimeOrderGroup;
  #sent: Uint8Array | undefined;
  #received: Uint8Array | undefined;

  constructor(session: Session, algebra: PrimeOrderGroup) {
    this.#session = session;
    this.#algebra = algebra;
  }

  #hash(last: Uint8Array | undefined, type: string, fields: readonly Uint8Array[]): Bytes {
    return Transcript.hash(this.#algebra, 'auction/message', [last ?? '', type, ...fields]);
  }

  send(type: MessageType, fields: readonly Uint8Array[]): Promise<void> {
    this.#sent = this.#hash(this.#sent, type, fields);
    this.#received ??= this.#sent;
    return this.#session.send(`auction/${type}`, [...fields, this.#sent]);
  }

  async receive(type: MessageType, count?: number): Promise<Uint8Array[]> {
    const expected = count === undefined ? undefined : count + 1;
    const fields = [...(await this.#session.receive(`auction/${type}`, expected))];
    const claimed = fields.pop();
    this.#received = this.#hash(this.#received, type, fields);
    this.#sent ??= this.#received;
    if (claimed && sameBytes(claimed, this.#received)) return fields;
    throw invalidMessage('was damaged on its way, or is from another attempt');
  }
}
