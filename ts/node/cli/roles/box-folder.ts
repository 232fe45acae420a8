// A box's folder (docs/formats/files.md): one board, in a SQLite file.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readCode } from '../../../board/fields.js';
import { laterVersion } from '../../../core/later-version.js';
import { BlindsumError } from '../../../runtime/errors.js';
import { writeAtomically } from '../../files.js';
import { isObject } from '../json.js';
import { sizeOf, sourceOf } from '../streams.js';
import { readJsonAs } from './json-file.js';

const BOX_VERSION = 2;

export const databaseOf = (folder: string): string => join(folder, 'board.sqlite');
/** It names the folder's board. It is written last, so a box without it has given no receipt. */
export const labelOf = (folder: string): string => join(folder, 'box.json');
/** The copy of the election that is for voters. */
export const electionFileOf = (folder: string): string => join(folder, 'election.json');
/** Where a box of version 1 keeps its ballots, and where they stay once they are on its board. */
export const logOf = (folder: string): string => join(folder, 'ballots.log');
export const movedLogOf = (folder: string): string => join(folder, 'ballots.moved.log');

export const hasOldLog = (folder: string): boolean =>
  existsSync(logOf(folder)) || existsSync(movedLogOf(folder));

export const writeLabel = (folder: string, board: string): Promise<void> =>
  writeAtomically(labelOf(folder), [`${JSON.stringify({ box: BOX_VERSION, board })}\n`], {});

export function labelIn(json: unknown): { version: number; board: string } {
  const { box, board } = isObject(json) ? json : ({} as Record<string, unknown>);
  if (Number(box) > BOX_VERSION) throw laterVersion('The box');
  return { version: BOX_VERSION, board: readCode(board, "A board's id") };
}

/** The id of the folder's board, if it has a label. */
export async function readLabel(folder: string): Promise<string | undefined> {
  const path = labelOf(folder);
  return existsSync(path) ? (await readJsonAs(sourceOf(path), labelIn)).board : undefined;
}

/** A fresh file in the place of a lost one would forget what the box has taken. */
export function checkNotLost(path: string): void {
  if (sizeOf(path) > 0) return;
  const problem = `${path} is empty or missing, which no box's ever is.`;
  throw new BlindsumError('INVALID_RECORD', problem, 'Restore it from a copy.');
}
