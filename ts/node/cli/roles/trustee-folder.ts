// A trustee's folder: backing up a key, restoring it, and destroying it.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readCode } from '../../../board/fields.js';
import type { BoardLink } from '../../../board/link.js';
import { backUpTrustee, restoreTrustee, retireTrustee } from '../../../board/trustee/backup.js';
import { verifyRecord } from '../../../parties/verifier.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import type { TrusteeStore } from '../../../threshold/store.js';
import { checkWritable, writeAtomically } from '../../files.js';
import { folderStore } from '../../folder-store.js';
import { passphraseFromEnvironment, withKeyFile } from '../../key-file.js';
import { sourceOf } from '../streams.js';
import { printError, signal } from '../terminal.js';
import { isBoard, type NetworkOptions, withBoard } from './board.js';
import { ask } from './prompts.js';
import { checkRecordFile, type NamedRecord } from './records.js';

const VERSION_1_KEY = 'election-identity';

export interface StateOptions {
  state: string;
}

/** The store in a folder that has had a key, so that a mistyped path makes no new trustee. */
export async function existingStore(folder: string): Promise<TrusteeStore> {
  const names = await readdir(folder).catch(() => []);
  if (names.some((name) => /-(identity|retired)$/.test(name))) return folderStore(folder);
  const hint = 'Check --state. A new one comes from an invitation, "identity" or "restore".';
  throw invalid(`There is no trustee in ${folder}.`, hint);
}

async function askPassphrase(question: string): Promise<string> {
  const passphrase = await ask(question, { isSecret: true });
  if (passphrase) return passphrase;
  throw invalid('A backup needs a passphrase.', 'Type one, or set BLINDSUM_PASSPHRASE.');
}

/** A person who mistypes, or chooses too short a passphrase, is asked again. */
async function sealedBackup(store: TrusteeStore, id: string): Promise<Uint8Array> {
  const given = passphraseFromEnvironment();
  if (given) return backUpTrustee(store, id, given);
  for (;;) {
    const typed = await askPassphrase('Choose a passphrase for the backup, which is not shown:');
    if (!process.stdin.isTTY) return backUpTrustee(store, id, typed);
    try {
      const backup = await backUpTrustee(store, id, typed);
      if (typed === (await ask('Type it again:', { isSecret: true }))) return backup;
      throw invalid('The two differ.');
    } catch (error) {
      if (!(error instanceof BlindsumError && error.code === 'INVALID_ARGUMENT')) throw error;
      printError(error);
    }
  }
}

export async function saveBackup(store: TrusteeStore, id: string, path: string): Promise<void> {
  await checkWritable(path, {});
  await writeAtomically(path, [await sealedBackup(store, id)], { secret: true });
  console.error(`Wrote the backup ${path}. Move it off this machine, and keep its passphrase.`);
}

export async function restore(path: string, { state }: StateOptions): Promise<void> {
  const id = await withKeyFile(path, async (backup) => {
    const passphrase = passphraseFromEnvironment() ?? (await askPassphrase('Its passphrase:'));
    return restoreTrustee(folderStore(state), backup, passphrase);
  });
  console.error(`Restored the key for the board ${id}. Use its first copy no more.`);
}

const idOfVerified = async (record: NamedRecord, id?: string): Promise<string> =>
  (await checkRecordFile(record, (chunks, watch) => verifyRecord(chunks, { ...watch, id }))).id;

const mayBeNeeded = (problem: string): BlindsumError =>
  new BlindsumError('WRONG_STATE', problem, 'To destroy the key all the same, pass --force.');

/** A board's word that it is finished is not enough, since it could strand the result by lying. */
async function checkOver(link: BoardLink, name: string): Promise<void> {
  const { stage } = await link.state({ signal });
  if (stage === 'finished') await idOfVerified({ name, chunks: link.record({ signal }) }, link.id);
  else if (stage === 'cancelled')
    throw mayBeNeeded('The board says that it is cancelled. Ask the organiser whether that is so.');
  else throw mayBeNeeded('There is no result yet, and it may need this key.');
}

async function idToRetire(
  argument: string,
  options: NetworkOptions & { force?: boolean },
): Promise<string> {
  if (/^[0-9a-f]{64}$/i.test(argument)) {
    if (options.force) return readCode(argument);
    throw mayBeNeeded('An id does not show that there is a result, as a record does.');
  }
  if (!(await isBoard(argument))) return idOfVerified(sourceOf(argument));
  return withBoard(argument, options, async ({ link, name }) => {
    if (!options.force) await checkOver(link, name);
    return link.id;
  });
}

export async function retire(
  argument: string,
  options: StateOptions & NetworkOptions & { force?: boolean },
): Promise<void> {
  const store = await existingStore(options.state);
  const id = await idToRetire(argument, options);
  await retireTrustee(store, id).catch((error) => {
    if (error?.code !== 'KEY_MISMATCH' || !existsSync(join(options.state, VERSION_1_KEY)))
      throw error;
    const hint =
      'Its key of version 1 served all its elections: once they are over, delete the folder.';
    throw error.with({ hint });
  });
  console.error(`Destroyed the key for the board ${id}. Now destroy its backup too.`);
}
