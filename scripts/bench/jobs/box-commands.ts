// What `blindsum election cast` and `find` take, from start to exit, on the boards of growth.ts.
import { execFileSync } from 'node:child_process';
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../../run.js';
import { boardSizes } from '../board.js';
import { checked, type Entrant, expectSame, type Figures, race, withoutWarmUp } from '../timing.js';
import type { Filled } from './growth.js';

const SAMPLES = 15;

/** The box has a copy of the board, so that its spare ballots are new to other jobs too. */
async function entrantsOn(path: string): Promise<[cast: Entrant, find: Entrant]> {
  const { id, spare, receipts }: Filled = JSON.parse(await readFile(`${path}.json`, 'utf8'));
  const box = `${path}.box`;
  await mkdir(box);
  await copyFile(`${path}.sqlite`, join(box, 'board.sqlite'));
  await writeFile(join(box, 'box.json'), JSON.stringify({ box: 2, board: id }));
  const run = (args: string[], input = ''): string =>
    execFileSync(
      process.execPath,
      [join(ROOT, 'dist/node/cli/main.js'), 'election', ...args, '--box', box],
      { input, encoding: 'utf8' },
    );
  const cast = checked(
    spare.slice(0, SAMPLES),
    (ballot) => run(['cast'], ballot),
    (printed) => expectSame(printed.includes(',cast,'), true),
  );
  const step = Math.ceil(receipts.length / SAMPLES);
  const find = checked(
    receipts.filter((_, at) => at % step === 0),
    ({ trackingCode }) => run(['find', trackingCode]),
    (printed) => expectSame(printed, 'counted\n'),
  );
  return [withoutWarmUp(cast), withoutWarmUp(find)];
}

export async function boxCommands(folder: string): Promise<Figures> {
  const [few, , many] = boardSizes();
  const [castFew, findFew] = await entrantsOn(join(folder, String(few)));
  const [castMany, findMany] = await entrantsOn(join(folder, String(many)));
  return race({
    'cast/few': castFew,
    'cast/many': castMany,
    'find/few': findFew,
    'find/many': findMany,
  });
}
