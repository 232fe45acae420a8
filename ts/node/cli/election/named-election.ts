// The election that an argument names, by its file or its board.
import { Election } from '../../../voting/index.js';
import { isBoard, type NamedBoard, type NetworkOptions, withBoard } from '../roles/board.js';
import { checkId } from '../roles/files.js';
import { readJsonAs } from '../roles/json-file.js';
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';
import { electionIn } from './inputs.js';

export interface ElectionOptions extends NetworkOptions {
  election: string;
  electionId?: string;
}

export async function fetchElection({ link }: NamedBoard, id?: string): Promise<Election> {
  const election = await Election.fetch(link, { signal });
  checkId('election', election.id, id);
  return election;
}

/** Gives `use` the election that `--election` names, and its board if it names that. */
export async function withElection<T>(
  options: ElectionOptions,
  use: (election: Election, board?: NamedBoard) => Promise<T>,
): Promise<T> {
  const { election: argument, electionId } = options;
  if (await isBoard(argument))
    return withBoard(argument, options, async (board) =>
      use(await fetchElection(board, electionId), board),
    );
  const election = await readJsonAs(sourceOf(argument), electionIn);
  checkId('election', election.id, electionId);
  return use(election);
}

export const readElection = (options: ElectionOptions): Promise<Election> =>
  withElection(options, async (election) => election);
