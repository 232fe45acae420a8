// A board's log over a log of two functions. That log holds only what came after the key, so the
// opening entries and the index are kept in memory, and built again whenever it is out of step.
import { BlindsumError, describeCause, unavailable } from '../runtime/errors.js';
import { damagedLog } from './archive.js';
import { asLog, type BallotLog } from './log.js';
import type { Opening } from './opening.js';
import { openingEntries, restore } from './restore.js';
import type { BoardLog } from './storage.js';

interface Contents {
  opening: Uint8Array[];
  /** The number of entries in the plain log. */
  length: number;
  index: Map<string, string>;
}

async function contentsOf(opening: Opening, plain: BallotLog): Promise<Contents> {
  const contents: Contents = { opening: [...openingEntries(opening)], length: 0, index: new Map() };
  let length = 0;
  const indexOnly: BoardLog = {
    async append(_, entries, index) {
      length += entries.length;
      for (const [key, value] of index) contents.index.set(key, value);
      return true;
    },
    async *read() {},
    lookup: async (keys) => keys.map((key) => contents.index.get(key)),
  };
  await restore(opening.terms, indexOnly, contents.opening, 'its opening');
  const entries = (async function* () {
    yield* plain.read();
  })();
  await restore(opening.terms, indexOnly, entries, 'its log');
  return { ...contents, length: length - contents.opening.length };
}

export class PlainLog implements BoardLog {
  readonly #opening: Opening;
  readonly #plain: BallotLog;
  #contents: Promise<Contents> | undefined;
  /** How many entries are on their way into the plain log. */
  #appending = 0;

  constructor(opening: Opening, plain: BallotLog) {
    this.#opening = opening;
    this.#plain = asLog(plain);
  }

  #current(): Promise<Contents> {
    this.#contents ??= contentsOf(this.#opening, this.#plain).catch((error) => {
      this.#contents = undefined;
      throw error;
    });
    return this.#contents;
  }

  async lookup(keys: readonly string[]): Promise<(string | undefined)[]> {
    const { index } = await this.#current();
    return keys.map((key) => index.get(key));
  }

  async append(
    length: number,
    entries: readonly Uint8Array[],
    index: ReadonlyMap<string, string>,
  ): Promise<boolean> {
    const contents = await this.#current();
    if (length !== contents.opening.length + contents.length) return false;
    this.#appending = entries.length;
    try {
      if ((await this.#plain.append(entries, contents.length)) === false) {
        this.#contents = undefined;
        return false;
      }
    } catch (cause) {
      this.#contents = undefined; // nobody knows what the log holds until it is read
      const problem = `The box could not write to its log: ${describeCause(cause)}.`;
      throw unavailable(problem, 'Send it again.', cause);
    } finally {
      this.#appending = 0;
    }
    contents.length += entries.length;
    for (const [key, value] of index) contents.index.set(key, value);
    return true;
  }

  /** A read that reaches the end also makes sure that the plain log ends there. */
  async *read(from: number, to: number): AsyncGenerator<Uint8Array> {
    const contents = await this.#current();
    const start = contents.opening.length;
    yield* contents.opening.slice(from, to);
    if (to < start || (to === start && from < start)) return;
    const reachesEnd = to >= start + contents.length;
    let position = start;
    for await (const entry of this.#entries()) {
      if (position >= start + contents.length + this.#appending) throw this.#unseen();
      if (position >= to && !reachesEnd) return;
      if (position >= from && position < to) yield entry;
      position++;
    }
    if (position < to)
      throw damagedLog(`has only ${position - start} of its ${to - start} entries`);
  }

  async *#entries(): AsyncGenerator<Uint8Array> {
    try {
      yield* this.#plain.read();
    } catch (cause) {
      if (cause instanceof BlindsumError) throw cause;
      throw unavailable(
        `The box could not read its log: ${describeCause(cause)}.`,
        'Try again.',
        cause,
      );
    }
  }

  #unseen(): BlindsumError {
    this.#contents = undefined;
    const problem = 'The log holds entries that this box has not seen: another box is using it.';
    return new BlindsumError('WRONG_STATE', problem, 'Stop the other box, and close again.');
  }
}
