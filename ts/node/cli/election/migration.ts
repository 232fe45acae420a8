// Moves a box of version 1, a log of ballots, to a board in the same folder. The log stays the truth
// until it is renamed, which also shuts out the release that wrote it. A run that was cut short at any
// point is finished by the next.
import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { type Election, moveElection } from '../../../voting/index.js';
import { fileLog } from '../../file-log.js';
import { fileError, syncFolder } from '../../files.js';
import { lock } from '../../lock.js';
import { sqliteStorage } from '../../storage/sqlite.js';
import {
  checkNotLost,
  databaseOf,
  electionFileOf,
  labelOf,
  logOf,
  movedLogOf,
  writeLabel,
} from '../roles/box-folder.js';
import { readJsonAs } from '../roles/json-file.js';
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';
import { electionIn } from './inputs.js';

/** Another command may be moving a long log, whose every ballot is checked. */
const WAITING = { waitMs: 3_600_000, signal };

async function moveLog(folder: string, election: Election): Promise<void> {
  checkNotLost(logOf(folder));
  const log = fileLog(logOf(folder), WAITING);
  try {
    await log.append([]); // so that a busy or damaged file is reported as such
    const storage = await sqliteStorage(databaseOf(folder));
    await moveElection(election, log.read(), storage).finally(() => storage.close());
    await rename(logOf(folder), movedLogOf(folder));
    await syncFolder(folder);
  } finally {
    await log.close();
  }
}

async function migrateAlone(folder: string): Promise<void> {
  if (existsSync(labelOf(folder))) return;
  const election = await readJsonAs(sourceOf(electionFileOf(folder)), electionIn);
  if (existsSync(logOf(folder))) await moveLog(folder, election);
  await writeLabel(folder, election.boardId);
  console.error(`Moved the ballots of ${logOf(folder)} to ${databaseOf(folder)}.`);
}

export async function migrateBox(folder: string): Promise<void> {
  try {
    const release = await lock(labelOf(folder), WAITING);
    await migrateAlone(folder).finally(release);
  } catch (cause) {
    throw fileError('write', folder, cause);
  }
}
