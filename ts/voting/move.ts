// Moves an election that was kept in a log of two functions to a board.
import { openingEntries, restore } from '../board/restore.js';
import { asStorage, type Storage } from '../board/storage.js';
import { sameBytes } from '../core/bytes.js';
import { asBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { Election } from './election.js';

type Entries = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** The entries that follow those which `stored` has. It must have no others in their place. */
async function* beyond(
  stored: AsyncIterable<Uint8Array>,
  ...parts: Entries[]
): AsyncGenerator<Uint8Array> {
  const held = stored[Symbol.asyncIterator]();
  for (const part of parts)
    for await (const entry of part) {
      const { done, value } = await held.next();
      if (done) yield entry;
      else if (!sameBytes(value, asBytes(entry, 'An entry'))) {
        const problem = 'The storage has this election already, with other entries.';
        throw new BlindsumError('WRONG_STATE', problem, 'Move it to another storage.');
      }
    }
}

/**
 * Copies an election to the board `election.boardId` of a storage. `entries` are those of its box's
 * log, and then any decryption shares. Stop the box first. After a failure, the same call goes on
 * where it left off.
 *
 * @example
 * await moveElection(election, fileLog('ballots.log').read(), storage);
 */
export async function moveElection(
  election: Election,
  entries: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  storage: Storage,
): Promise<void> {
  const opening = Election.openingOf(election);
  if (!(Symbol.iterator in Object(entries) || Symbol.asyncIterator in Object(entries)))
    throw wrongType('entries', "what a log's read() gives", entries);
  const log = asStorage(storage).log(election.boardId);
  const stored = log.read(0, Number.MAX_SAFE_INTEGER);
  await restore(opening.terms, log, beyond(stored, openingEntries(opening), entries), 'its log');
}
