// Messages over a channel: one byte for the kind, then items of equal length.
import { BlindsumError } from 'blindsum';
import type { Channel } from 'blindsum/protocols';
import { at, inRuns, upTo } from './lists.js';

const KINDS = [
  'hello',
  'key',
  'ready',
  'ciphertexts',
  'answers',
  'scores',
  'histogram',
  'split',
  'rows',
  'done',
] as const;
type Kind = (typeof KINDS)[number];

/** A long list goes in pages, so that the other party can start on the first. */
const PAGE_ITEMS = 2048;

export function badMessage(fault: string): BlindsumError {
  const reason = `The other party sent ${fault}. Check that both run the same program.`;
  return new BlindsumError('INVALID_MESSAGE', reason);
}

export class Link {
  readonly #channel: Channel;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  async send(kind: Kind, ...items: Uint8Array[]): Promise<void> {
    await this.#channel.send(Buffer.concat([Uint8Array.of(KINDS.indexOf(kind)), ...items]));
  }

  async receive(...expected: Kind[]): Promise<{ kind: Kind; body: Buffer }> {
    const message = await this.#channel.receive();
    const kind = KINDS[at(message, 0)];
    if (kind && expected.includes(kind)) return { kind, body: Buffer.from(message.subarray(1)) };
    throw badMessage(`${kind ?? 'an unknown message'} in place of ${expected.join(' or ')}`);
  }

  /** `write` turns a page of the list into its items. */
  async sendList<T>(
    kind: Kind,
    list: T[],
    write: (page: T[]) => Uint8Array[] | Promise<Uint8Array[]>,
  ): Promise<void> {
    for (const page of inRuns(list, PAGE_ITEMS)) await this.send(kind, ...(await write(page)));
  }

  /** Exactly `count` items. Their length is for the caller to check. */
  async receiveList<T>(kind: Kind, count: number, read: (item: Buffer) => T): Promise<T[]> {
    const list: T[] = [];
    while (list.length < count) {
      const { body } = await this.receive(kind);
      const items = Math.min(PAGE_ITEMS, count - list.length);
      const width = body.length / items;
      if (!Number.isInteger(width)) throw badMessage(`a list of ${kind} of the wrong length`);
      for (const i of upTo(items)) list.push(read(body.subarray(i * width, (i + 1) * width)));
    }
    return list;
  }
}

/** Some of `count` rows, a bit for each. */
export function writeRows(rows: number[], count: number): Uint8Array {
  const bits = new Uint8Array(Math.ceil(count / 8));
  for (const row of rows) bits[row >> 3] = at(bits, row >> 3) | (1 << (row & 7));
  return bits;
}

export function readRows(bits: Uint8Array, count: number): number[] {
  if (bits.length !== Math.ceil(count / 8)) throw badMessage('a set of rows of the wrong length');
  return upTo(count).filter((row) => at(bits, row >> 3) & (1 << (row & 7)));
}
