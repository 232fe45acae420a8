// What two parties talk over, and adapters for the usual carriers.
import { isBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';

/** Carries whole messages, in order. Authenticating the other end is up to whoever opens it. */
export interface Channel {
  /** Sends one message. */
  send(message: Uint8Array): void | Promise<void>;
  /** The next message. Once the channel is closed and has none left, it rejects. */
  receive(): Promise<Uint8Array>;
  /** Ends the channel for both parties. What was sent before still arrives. */
  close(): void;
}

export const MAX_MESSAGE_BYTES = 2 ** 28;
const MAX_UNREAD_MESSAGES = 1024;

function closed(): BlindsumError {
  const problem = 'The channel is closed.';
  return new BlindsumError('UNAVAILABLE', problem, 'Open a new one, and run the protocol again.');
}

/** A channel over a carrier that pushes its messages: call `deliver` for each, and `end` last. */
export class QueuedChannel implements Channel {
  readonly #carrier: Pick<Channel, 'send' | 'close'>;
  readonly #unread: Uint8Array[] = [];
  readonly #readers: { resolve(message: Uint8Array): void; reject(error: unknown): void }[] = [];
  #unreadBytes = 0;
  #ending: BlindsumError | undefined;

  constructor(carrier: Pick<Channel, 'send' | 'close'>) {
    this.#carrier = carrier;
  }

  send(message: Uint8Array): void | Promise<void> {
    if (this.#ending) throw this.#ending;
    return this.#carrier.send(message);
  }

  async receive(): Promise<Uint8Array> {
    const message = this.#unread.shift();
    this.#unreadBytes -= message?.length ?? 0;
    if (message) return message;
    if (this.#ending) throw this.#ending;
    return new Promise((resolve, reject) => this.#readers.push({ resolve, reject }));
  }

  close(): void {
    this.end();
  }

  deliver(data: unknown): void {
    if (this.#ending) return;
    const message = data instanceof ArrayBuffer ? new Uint8Array(data) : data;
    if (!isBytes(message)) {
      const hint = 'Use the channel for the protocol alone.';
      this.end(new BlindsumError('INVALID_MESSAGE', 'A message is not bytes.', hint));
    } else if (
      this.#unread.length >= MAX_UNREAD_MESSAGES ||
      this.#unreadBytes + message.length > MAX_MESSAGE_BYTES
    ) {
      const problem = `The other party is over ${MAX_UNREAD_MESSAGES} messages or ${MAX_MESSAGE_BYTES} bytes ahead.`;
      this.end(new BlindsumError('LIMIT_EXCEEDED', problem, 'Have it send smaller batches.'));
    } else if (this.#readers.length > 0) {
      this.#readers.shift()?.resolve(message);
    } else {
      this.#unread.push(message);
      this.#unreadBytes += message.length;
    }
  }

  /** Closes the carrier. Whoever reads past the last message gets `error`. */
  end(error: BlindsumError = closed()): void {
    if (this.#ending) return;
    this.#ending = error;
    for (const { reject } of this.#readers.splice(0)) reject(error);
    this.#carrier.close();
  }
}

/** Both ends of a channel within one thread. */
export function memoryChannels(): [Channel, Channel] {
  const towards = (other: () => QueuedChannel): QueuedChannel =>
    new QueuedChannel({
      send: (message) => other().deliver(new Uint8Array(message)),
      close: () => other().end(),
    });
  const left: QueuedChannel = towards(() => right);
  const right: QueuedChannel = towards(() => left);
  return [left, right];
}

/** What ports and sockets share. */
interface Listenable {
  /** Hears messages, and the end. */
  addEventListener(type: string, listener: (event: object) => void): void;
  /** Called when the channel closes. */
  close(): void;
}

/** A `MessagePort` of a browser or of Node. */
export interface PortLike extends Listenable {
  /** Sends one message. */
  postMessage(message: unknown): void;
  /** Lets messages arrive. */
  start(): void;
}

/** A `WebSocket` of a browser, of Node or of the package `ws`. */
export interface SocketLike extends Listenable {
  /** The channel sets it to `'arraybuffer'`. */
  binaryType: string;
  /** Whether it is connecting, open or closed, by the standard's numbers. */
  readonly readyState: number;
  /** Sends one binary message. */
  send(message: Uint8Array<ArrayBuffer>): void;
}

function checkCarrier(carrier: Listenable, name: string, ...methods: string[]): void {
  const has = (method: string): boolean => typeof Object(carrier)[method] === 'function';
  if (!['addEventListener', 'close', ...methods].every(has))
    throw wrongType('The carrier', name, carrier);
}

/** A channel over a `MessagePort`, which it takes over: closing the channel closes the port. */
export function portChannel(port: PortLike): Channel {
  checkCarrier(port, 'a MessagePort', 'postMessage', 'start');
  const channel = new QueuedChannel({
    // A view would take its whole buffer along, which for a Buffer is a pool of others' bytes.
    send: (message) => port.postMessage(new Uint8Array(message)),
    // Browsers do not tell one port that the other has closed, so null says it.
    close() {
      port.postMessage(null);
      port.close();
    },
  });
  port.addEventListener('message', (event) => {
    const data: unknown = Reflect.get(event, 'data');
    if (data === null) channel.end();
    else channel.deliver(data);
  });
  for (const type of ['close', 'messageerror']) port.addEventListener(type, () => channel.end());
  port.start();
  return channel;
}

const [CONNECTING, OPEN] = [0, 1];

/** A channel over a `WebSocket`, which may still be connecting. Closing the channel closes it. */
export function webSocketChannel(socket: SocketLike): Channel {
  checkCarrier(socket, 'a WebSocket', 'send');
  socket.binaryType = 'arraybuffer';
  const early: Uint8Array<ArrayBuffer>[] = [];
  const channel = new QueuedChannel({
    send(message) {
      if (socket.readyState === CONNECTING) early.push(new Uint8Array(message));
      else socket.send(message as Uint8Array<ArrayBuffer>);
    },
    close: () => socket.close(),
  });
  socket.addEventListener('open', () => {
    for (const message of early.splice(0)) socket.send(message);
  });
  socket.addEventListener('message', (event) => channel.deliver(Reflect.get(event, 'data')));
  for (const type of ['close', 'error']) socket.addEventListener(type, () => channel.end());
  if (socket.readyState > OPEN) channel.end();
  return channel;
}
