// One party's side of one run of a protocol: numbered, typed messages, each with a timeout.
import { unlessAborted } from '../runtime/abort.js';
import { Activity, type CallOptions } from '../runtime/activity.js';
import { asCount, wrongType } from '../runtime/arguments.js';
import { BlindsumError, describeCause, ERROR_CODES, phrase } from '../runtime/errors.js';
import type { Channel } from './channel.js';
import { decodeMessage, encodeMessage, invalidMessage, type ProtocolMessage } from './message.js';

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

/** A channel's message numbers. They run on across sessions, so a replayed message is noticed. */
interface ChannelState {
  sent: number;
  received: number;
  isBusy: boolean;
}

const channelStates = new WeakMap<Channel, ChannelState>();

function stateOf(channel: Channel): ChannelState {
  const methods = [channel?.send, channel?.receive, channel?.close];
  if (methods.some((method) => typeof method !== 'function'))
    throw wrongType('The channel', 'a Channel, such as webSocketChannel(socket) gives', channel);
  const state = channelStates.get(channel) ?? { sent: 0, received: 0, isBusy: false };
  channelStates.set(channel, state);
  return state;
}

function reportedFailure([codeField, reasonField]: readonly Uint8Array[]): BlindsumError {
  const text = (field?: Uint8Array): string =>
    new TextDecoder().decode(field?.slice(0, MAX_REASON_BYTES)).replace(/\p{C}/gu, ' ');
  const code = ERROR_CODES.find((known) => known === text(codeField));
  if (!code) return invalidMessage('reports a failure of no known kind');
  return new BlindsumError(code, `The other party stopped: ${text(reasonField)}`);
}

/** Runs one operation of a channel under a timeout. Any failure becomes a `BlindsumError`. */
async function inTime<T>(
  step: () => T | Promise<T>,
  timeout: number,
  signal?: AbortSignal,
): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    const problem = `The other party was silent for ${timeout} ms.`;
    const hint = phrase`Check that it is running, or raise the ${['timeout']} for a large batch.`;
    timer = setTimeout(() => reject(new BlindsumError('UNAVAILABLE', problem, hint)), timeout);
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

/** Reports a failure to the other party. Only our own errors are quoted, as they hold no secret. */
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
  /** The activity for the work between messages, which stops at the caller's signal. */
  readonly activity: Activity;
  readonly #channel: Channel;
  readonly #state: ChannelState;
  readonly #timeout: number;
  readonly #signal: AbortSignal | undefined;

  private constructor(channel: Channel, activity: Activity, options: SessionOptions) {
    this.activity = activity;
    this.#channel = channel;
    this.#state = stateOf(channel);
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
    const state = stateOf(channel);
    if (state.isBusy) {
      const problem = 'The channel is running another protocol.';
      throw new BlindsumError('WRONG_STATE', problem, 'Await that, or open a second one.');
    }
    state.isBusy = true;
    try {
      const { signal, onProgress } = options;
      return await Activity.run({ signal, onProgress }, (activity) =>
        party(new Session(channel, activity, options)),
      );
    } catch (error) {
      await giveUp(channel, state.sent, error);
      throw error;
    } finally {
      state.isBusy = false;
    }
  }

  /** Sends a message. Its `type` is up to 64 small letters, digits, spaces, hyphens and slashes. */
  async send(type: string, fields: readonly Uint8Array[] = []): Promise<void> {
    const bytes = encodeMessage({ number: this.#state.sent, type, fields });
    try {
      await inTime(() => this.#channel.send(bytes), this.#timeout, this.#signal);
      this.#state.sent++;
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
  async receiveAny<Type extends string>(
    types: readonly Type[],
  ): Promise<ProtocolMessage & { type: Type }> {
    const message = await this.#next(this.#timeout);
    const { number, type, fields } = message;
    if (type === FAILURE) throw reportedFailure(fields);
    const due = this.#state.received++;
    if (number !== due) {
      const fault = number < due ? 'is repeated' : 'is out of order';
      throw invalidMessage(`${fault}: it has number ${number}, where ${due} is due`);
    }
    if (types.includes(type as Type)) return message as ProtocolMessage & { type: Type };
    throw invalidMessage(`is "${type}", where "${types.join('" or "')}" is due`);
  }

  async #next(timeout: number): Promise<ProtocolMessage> {
    return decodeMessage(await inTime(() => this.#channel.receive(), timeout, this.#signal));
  }
}
