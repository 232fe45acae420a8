// Both parties in one process, with a meter on their channel.
import { BlindsumError } from 'blindsum';
import { type Channel, memoryChannels } from 'blindsum/protocols';
import type { Dataset } from './dataset.js';
import { at } from './lists.js';
import { type Observer, runGuest, runHost } from './parties.js';
import { type Choices, readSettings } from './settings.js';

export interface Outcome {
  probabilities: number[];
  /** Unseen rows whose label was predicted. */
  correct: number;
  /** The processor time of both parties. Keys, tables and prediction are not counted. */
  msPerIteration: number;
  /** The bytes sent in both directions. */
  bytesPerIteration: number;
}

/** Notes the time and the bytes sent so far at each of a party's iterations. */
class Meter implements Channel {
  readonly readings: { ms: number; bytes: number }[] = [];
  readonly #channel: Channel;
  #bytes = 0;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  send(message: Uint8Array): void | Promise<void> {
    this.#bytes += message.length;
    return this.#channel.send(message);
  }

  receive(): Promise<Uint8Array> {
    return this.#channel.receive();
  }

  close(): void {
    this.#channel.close();
  }

  read(): void {
    const { user, system } = process.cpuUsage();
    this.readings.push({ ms: (user + system) / 1000, bytes: this.#bytes });
  }
}

export async function rehearse(
  choices: Choices,
  { guest, host, truth }: Dataset,
  observe?: Observer,
): Promise<Outcome> {
  const { iterations } = readSettings(choices);
  const meters = memoryChannels().map((channel) => new Meter(channel));
  const [guestEnd, hostEnd] = [at(meters, 0), at(meters, 1)];
  const guestRun = runGuest(guestEnd, choices, guest, (done) => {
    guestEnd.read();
    observe?.(done);
  });
  const hostRun = runHost(hostEnd, choices, host, () => hostEnd.read());

  // When one party fails, the other only finds the channel closed.
  const failures = (await Promise.allSettled([guestRun, hostRun])).flatMap((run) =>
    run.status === 'rejected' ? [run.reason] : [],
  );
  const isEcho = (error: unknown): boolean =>
    error instanceof BlindsumError && error.code === 'UNAVAILABLE';
  if (failures.length > 0) throw failures.find((error) => !isEcho(error)) ?? failures[0];

  const probabilities = await guestRun;
  const readings = (done: number): Meter['readings'] => meters.map((m) => at(m.readings, done));
  const [first, last] = [readings(0), readings(iterations)];
  const ms = Math.max(...last.map(({ ms }) => ms)) - Math.min(...first.map(({ ms }) => ms));
  const bytes = last.reduce((sum, { bytes }, party) => sum + bytes - at(first, party).bytes, 0);
  return {
    probabilities,
    correct: probabilities.filter((p, row) => Number(p > 0.5) === at(truth, row)).length,
    msPerIteration: ms / iterations,
    bytesPerIteration: bytes / iterations,
  };
}
