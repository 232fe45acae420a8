// Reaches the board that an argument names: a box's folder, a link, a file that holds a link, or "-"
// for a link that is pasted.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { WorkersOption } from '../../../board/check.js';
import { Credential } from '../../../board/credential.js';
import type { BoardLink } from '../../../board/link.js';
import { connectBoard } from '../../../client/board.js';
import { Host } from '../../../parties/host.js';
import { BlindsumError, invalid, withPlace } from '../../../runtime/errors.js';
import { sqliteStorage } from '../../storage/sqlite.js';
import { remark } from '../terminal.js';
import { checkNotLost, databaseOf, hasOldLog, labelOf, logOf, readLabel } from './box-folder.js';
import { readCredential } from './files.js';
import { isFolder, isUrl, linkIn, parseLink } from './links.js';
import { ask } from './prompts.js';

export interface NetworkOptions {
  allowPlainHttp?: boolean | undefined;
}

export interface BoxOptions extends NetworkOptions {
  box: string;
}

export interface NamedBoard {
  link: BoardLink;
  /** What messages call it: its folder or its address. It holds no secret. */
  name: string;
  isRemote: boolean;
  /** The secret credential in its link, if that was an invitation. */
  secret?: Uint8Array | undefined;
}

/** Whether an argument that may also name a file names a board. */
export const isBoard = async (argument: string | undefined): Promise<boolean> =>
  argument !== undefined && (isFolder(argument) || (await linkIn(argument)) !== undefined);

export async function withLocalHost<T>(
  database: string,
  { workers }: WorkersOption,
  work: (host: Host) => Promise<T>,
): Promise<T> {
  const storage = await sqliteStorage(database);
  try {
    const host = await Host.open(storage, { workers });
    return await work(host).finally(() => host.close());
  } finally {
    await storage.close();
  }
}

/** The id of the board in a box's folder. A box of version 1 is first moved to a board. */
export async function boardIdIn(folder: string): Promise<string> {
  if (hasOldLog(folder) && !existsSync(labelOf(folder)))
    await (await import('../election/migration.js')).migrateBox(folder);
  const id = await readLabel(folder);
  if (!id && existsSync(join(folder, 'bids.log'))) {
    const problem = `${folder} holds an auction under one holder's key, and no board.`;
    throw invalid(
      problem,
      'Read it with "auction list" or "outcome", or finish it with "auction resume".',
    );
  }
  if (!id) {
    const hint = existsSync(databaseOf(folder))
      ? 'Put its manifest there, with "publish" or "open".'
      : 'Check --box, or make one with "open --box".';
    throw invalid(`There is no box with a board in ${folder}.`, hint);
  }
  if (existsSync(logOf(folder))) {
    const problem = `${logOf(folder)} was put back after its ballots had moved to the board.`;
    const hint = 'The board has later ballots, and lacks any that were added there. Move it away.';
    throw new BlindsumError('WRONG_STATE', problem, hint);
  }
  checkNotLost(databaseOf(folder));
  return id;
}

async function withFolder<T>(
  folder: string,
  options: WorkersOption,
  work: (board: NamedBoard) => Promise<T>,
): Promise<T> {
  if (!isFolder(folder)) {
    const hint = 'Check --box. It takes the folder of a box, a link, or a file that holds a link.';
    throw invalid('There is no such board.', hint);
  }
  const id = await boardIdIn(folder);
  return withLocalHost(databaseOf(folder), options, async (host) => {
    const link = await host.find(id);
    if (link) return work({ link, name: folder, isRemote: false });
    const problem = `${databaseOf(folder)} lacks the board of its folder.`;
    throw new BlindsumError('INVALID_RECORD', problem, 'Restore it from a copy.');
  });
}

export async function withBoard<T>(
  argument: string,
  options: NetworkOptions & WorkersOption,
  work: (board: NamedBoard) => Promise<T>,
): Promise<T> {
  const text =
    argument === '-'
      ? ((await ask('Paste the link, which is not shown:', { isSecret: true })) ?? '')
      : await linkIn(argument);
  if (text === undefined) return withFolder(argument, options, work);
  const { url, secret } = parseLink(text);
  if (secret && isUrl(argument))
    remark('Other users of this machine can see arguments. Next time, put the link in a file.');
  try {
    const link = connectBoard(url, { allowPlainHttp: options.allowPlainHttp });
    return await work({ link, name: link.url, isRemote: true, secret });
  } finally {
    secret?.fill(0);
  }
}

/** Gives `use` the secret credential in the file of `--credential`, or else in the board's link. */
export async function withCredential<T>(
  { secret }: Pick<NamedBoard, 'secret'>,
  { credential: path }: { credential?: string | undefined },
  use: (credential: Credential) => Promise<T>,
): Promise<T> {
  if (path === undefined && !secret)
    throw invalid('This takes a secret credential.', 'Pass its file as --credential.');
  const credential = await (path === undefined
    ? withPlace('The link', () => Credential.import(secret as Uint8Array))
    : readCredential(path));
  return use(credential).finally(() => credential.dispose());
}
