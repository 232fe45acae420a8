// A board over a log of two functions, for a program that carries the trustees' messages itself.
import { asList } from '../runtime/arguments.js';
import { type BlindsumError, reindex } from '../runtime/errors.js';
import { Board, type BoardOptions } from './board.js';
import { batchesAtOnce } from './check.js';
import type { BallotLog } from './log.js';
import type { Opening } from './opening.js';
import { PlainLog } from './plain-log.js';

export async function openBox(
  opening: Opening,
  log: BallotLog,
  options: BoardOptions,
): Promise<Board> {
  return Board.create(opening.terms, new PlainLog(opening, log), options);
}

/** Sends entries, a few batches at a time. It gives what `send` gave for each, or its refusal. */
export async function sendMany<Outcome>(
  entries: Iterable<Uint8Array>,
  { batchSize, workers, name }: { batchSize: number; name: string } & Pick<BoardOptions, 'workers'>,
  send: (entry: Uint8Array) => Promise<Outcome>,
): Promise<(Outcome | BlindsumError)[]> {
  const list = asList(entries, name);
  const window = (batchesAtOnce(workers) + 1) * batchSize;
  const outcomes: Promise<Outcome | BlindsumError>[] = [];
  for (const [index, entry] of list.entries()) {
    if (index >= window) await outcomes[index - window];
    outcomes.push(send(entry).catch((error) => reindex(error, () => index) as BlindsumError));
  }
  return Promise.all(outcomes);
}
