// One party's side of one run of a protocol: numbered, typed messages, and an end to every wait.

import { unlessAborted } from '../runtime/abort.js';
import { Activity, type CallOptions } from '../runtime/activity.js';
import { asCount, wrongType } from '../runtime/arguments.js';
import { BlindsumError, describeCause, ERROR_CODES } from '../runtime/errors.js';
import type { Channel } from './channel.js';
import { decodeMessage, encodeMessage, invalidMessage, type Message } from './message.js';

/** What every party of a protocol takes. */
export interface SessionOptions {
  /** The longest wait for one message, in milliseconds, the other party's work included. Default: 120,000. */
  timeout?: number | undefined;
  /** Ends the run early, with `ABORTED`. */
  signal?: AbortSignal | undefined;
}

export const SESSION_OPTIONS = ['timeout', 'signal'] as const;

const DEFAULT_TIMEOUT = 120_000;
const MAX_TIMEOUT = 2 ** 31 - 1;
const PARTING_TIMEOUT = 500;
const FAILURE = 'failure';
const MAX_REASON_BYTES = 600;

/** Numbers run on from one session to the next, so a repeat of a last message is noticed too. */
interface Line {
  sent: number;
  received: number;
  isBusy: boolean;
}

const lines = new WeakMap<Channel, Line>();

function lineOf(channel: Channel): Line {
  const methods = [channel?.send, channel?.receive, channel?.close];
  if (methods.some((method) => typeof method !== 'function'))
    throw wrongType('The channel', 'a Channel, such as webSocketChannel(socket) gives', channel);
  const line = lines.get(channel) ?? { sent: 0, received: 0, isBusy: false };
  lines.set(channel, line);
  return line;
}

function reportedFailure([codeField, reasonField]: readonly Uint8Array[]): BlindsumError {
  const text = (field?: Uint8Array): string =>
    new TextDecoder().decode(field?.slice(0, MAX_REASON_BYTES)).replace(/\p{C}/gu, ' ');
  const code = ERROR_CODES.find((known) => known === text(codeField));
  if (!code) return invalidMessage('reports a failure of no known kind');
  return new BlindsumError(code, `The other party stopped: ${text(reasonField)}`);
}

/** One step on a channel, which ends in time and fails only with our own errors. */
async function inTime<T>(
  step: () => T | Promise<T>,
  timeout: number,
  signal?: AbortSignal,
): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () =>
        reject(
          new BlindsumError(
            'UNAVAILABLE',
            `The other party was silent for ${timeout} ms.`,
            'Check that it is running, or raise the timeout for a large batch.',
          ),
        ),
      timeout,
    );
  });
  try {
    return await unlessAborted(Promise.race([step(), late]), signal);
  } catch (cause) {
    if (cause instanceof BlindsumError) throw cause;
    const problem = `The channel failed (${describeCause(cause)}).`;
    const hint = 'Open a new one, and run the protocol again.';
    throw new BlindsumError('UNAVAILABLE', problem, { hint, cause });
  } finally {
    clearTimeout(timer);
  }
}

/** Only our own errors are passed on in words, since those never hold a secret. */
async function giveUp(channel: Channel, number: number, error: unknown): Promise<void> {
  const isOurs = error instanceof BlindsumError;
  const code = isOurs && error.code !== 'ABORTED' ? error.code : 'UNAVAILABLE';
  const reason = isOurs ? error.reason : 'It failed. See its own error.';
  const fields = [code, reason].map((text) => new TextEncoder().encode(text));
  const bytes = encodeMessage({ number, type: FAILURE, fields });
  // The channel may be what failed, and the first error is the one to report.
  for (const step of [() => channel.send(bytes), () => channel.close()])
    await inTime(step, PARTING_TIMEOUT).catch(() => undefined);
}

export class Session {
  /** For the work between messages, which then stops at the caller's signal. */
  readonly activity: Activity;
  readonly #channel: Channel;
  readonly #line: Line;
  readonly #timeout: number;
  readonly #signal: AbortSignal | undefined;

  private constructor(channel: Channel, activity: Activity, options: SessionOptions) {
    this.activity = activity;
    this.#channel = channel;
    this.#line = lineOf(channel);
    this.#timeout = asCount(options.timeout ?? DEFAULT_TIMEOUT, 'timeout', 1, MAX_TIMEOUT);
    this.#signal = options.signal;
  }

  /**
   * Runs one party. After a success the channel can carry another session. A failure is told to the
   * other party, and closes the channel.
   */
  static async run<T>(
    channel: Channel,
    options: SessionOptions & CallOptions,
    party: (session: Session) => Promise<T>,
  ): Promise<T> {
    const line = lineOf(channel);
    if (line.isBusy) {
      const reason = 'The channel is running another protocol. Await that, or open a second one.';
      throw new BlindsumError('WRONG_STATE', reason);
    }
    line.isBusy = true;
    try {
      const { signal, onProgress } = options;
      return await Activity.run({ signal, onProgress }, (activity) =>
        party(new Session(channel, activity, options)),
      );
    } catch (error) {
      await giveUp(channel, line.sent, error);
      throw error;
    } finally {
      line.isBusy = false;
    }
  }

  /** `type` is up to 64 small letters, digits, spaces, hyphens and slashes. */
  async send(type: string, fields: readonly Uint8Array[] = []): Promise<void> {
    const bytes = encodeMessage({ number: this.#line.sent, type, fields });
    try {
      await inTime(() => this.#channel.send(bytes), this.#timeout, this.#signal);
      this.#line.sent++;
    } catch (error) {
      // A party that hung up may have said why.
      const last = await this.#next(0).catch(() => undefined);
      throw last?.type === FAILURE ? reportedFailure(last.fields) : error;
    }
  }

  /** The fields of the next message, which must be of this type and, if given, have so many. */
  async receive(type: string, count?: number): Promise<readonly Uint8Array[]> {
    const { fields } = await this.receiveAny([type]);
    if (count === undefined || fields.length === count) return fields;
    throw invalidMessage(`"${type}" has ${fields.length} fields instead of ${count}`);
  }

  /** The next message, which must be of one of these types. */
  async receiveAny<Type extends string>(types: readonly Type[]): Promise<Message & { type: Type }> {
    const message = await this.#next(this.#timeout);
    const { number, type, fields } = message;
    if (type === FAILURE) throw reportedFailure(fields);
    const due = this.#line.received++;
    if (number !== due) {
      const fault = number < due ? 'is repeated' : 'is out of order';
      throw invalidMessage(`${fault}: it has number ${number}, where ${due} is due`);
    }
    if (types.includes(type as Type)) return message as Message & { type: Type };
    throw invalidMessage(`is "${type}", where "${types.join('" or "')}" is due`);
  }

  async #next(timeout: number): Promise<Message> {
    return decodeMessage(await inTime(() => this.#channel.receive(), timeout, this.#signal));
  }
}
