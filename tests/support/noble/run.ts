// "run and turn" in docs/formats/record.md, and "Steps" in docs/formats/joint.md.
import { list } from './json.js';
import { type Key, MESSAGE, readTrusteeMessage, senderOf } from './key.js';
import type { Lines } from './lines.js';
import { at, check, fromBase64, H, numberBytes, Reader } from './notation.js';
import { remember } from './remember.js';

const PART_BYTES = 2 ** 19;

/** One kind of message, about one input. */
export interface Step<Value> {
  readonly length: number;
  /** Throws unless the message holds. */
  read(message: Reader, turn: { context: Buffer; trustee: number }): Value;
}

export class Run {
  /** A resumed auction puts its stored key here. */
  key: Key;
  readonly acting: readonly number[];
  readonly #id: Buffer;
  readonly #lines: Lines;
  readonly #partsSent = new Map<number, number>();
  readonly #trails = new Map<number, Buffer>();
  #steps = 0;
  /** The hash of every turn so far, which fixes the input of the next. */
  #history: Buffer = Buffer.alloc(0);

  constructor(key: Key, listHash: Buffer, lines: Lines) {
    const { threshold } = key.terms;
    const offers = list(lines.take('run', 'offers').offers, threshold, threshold).map(fromBase64);
    this.acting = offers.map(senderOf);
    for (const [i, offer] of offers.entries()) {
      const body = readTrusteeMessage(key, offer, MESSAGE.offer).rest();
      const fields = new Reader(body).fields();
      check(body.length <= 400 && fields.length === 4, 'an offer is malformed');
      check(at(fields, 0).equals(listHash), 'an offer is for another list');
      check(senderOf(offer) > (this.acting[i - 1] ?? 0), 'the offers are out of order');
    }
    this.key = key;
    this.#id = H('offers', offers);
    this.#lines = lines;
  }

  #receive(trustee: number, length: number, view: Buffer): Buffer {
    const parts: Buffer[] = [];
    for (let left = length; left > 0; left -= PART_BYTES) {
      const line = this.#lines.take('turn', 'trustee', 'bytes');
      check(line.trustee === trustee, "it is another trustee's turn");
      const reader = readTrusteeMessage(this.key, fromBase64(line.bytes), MESSAGE.turn, trustee);
      const sent = this.#partsSent.get(trustee) ?? 0;
      this.#partsSent.set(trustee, sent + 1);
      reader.expect(this.#id, 'run');
      reader.expect(numberBytes(sent, 4), 'number of a part');
      reader.expect(view, 'view');
      const part = reader.take(Math.min(left, PART_BYTES));
      this.#trails.set(trustee, H('run/trail', [this.#trails.get(trustee) ?? '', part]));
      parts.push(part);
      reader.end();
    }
    return Buffer.concat(parts);
  }

  #take<Value>(trustees: readonly number[], step: Step<Value>): Value[] {
    const run = H('run', [this.key.transcript, this.#id, ...this.acting]);
    this.#steps++;
    const trails = this.key.terms.seats.map((_, i) => this.#trails.get(i + 1) ?? '');
    const view = H('run/view', trails);
    return trustees.map((trustee) => {
      const context = H('run/turn', [run, this.#steps, trustee]);
      const message = this.#receive(trustee, step.length, view);
      this.#history = H('history', [this.#history, context, message]);
      return remember(['step', this.#history], () => {
        const reader = new Reader(message);
        const value = step.read(reader, { context, trustee });
        reader.end();
        return value;
      });
    });
  }

  /** The value of each acting trustee's message. */
  together<Value>(step: Step<Value>): Value[] {
    return this.#take(this.acting, step);
  }

  /** The output of the last acting trustee. */
  inTurn<Value>(start: Value, stepOn: (input: Value) => Step<Value>): Value {
    return this.acting.reduce((input, one) => at(this.#take([one], stepOn(input)), 0), start);
  }
}
