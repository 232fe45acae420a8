// Boards of several sizes in SQLite, and what one more ballot or one lookup costs on each.
// For each size, a folder has SIZE.sqlite, an open board; SIZE.json, its `Filled`; and SIZE, a record.
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fromText, toText } from 'blindsum';
import { type BoardLink, checkReceipt, hostBoards, type Receipt, send } from 'blindsum/board';
import { connectHost } from 'blindsum/client';
import { sqliteStorage } from 'blindsum/node';
import { createBoard } from 'blindsum/server';
import { boardSizes, holdElection, serving, YES_OR_NO } from '../board.js';
import { checked, type Entrant, expectSame, type Figures, race, withoutWarmUp } from '../timing.js';

export interface Filled {
  id: string;
  /** Ballots that have not been sent, in base64. */
  spare: string[];
  /** Receipts from all over the list. */
  receipts: Receipt[];
}

const SAMPLES = 100;
const AT_ONCE = 1000;

async function fillOne(path: string, size: number): Promise<void> {
  let storage = await sqliteStorage(`${path}.sqlite`);
  let host = await hostBoards(storage);
  const held = await holdElection(host, YES_OR_NO, size + SAMPLES);
  const receipts: Receipt[] = [];
  for (let from = 0; from < size; from += AT_ONCE) {
    const ballots = await held.ballots(from, Math.min(size, from + AT_ONCE));
    const given = await Promise.all(ballots.map((ballot) => held.link.submit(ballot)));
    receipts.push(...given.filter(({ position }) => position % Math.ceil(size / SAMPLES) === 0));
  }
  const spare = (await held.ballots(size, size + SAMPLES)).map((ballot) => toText(ballot));
  const filled: Filled = { id: held.link.id, spare, receipts };
  await writeFile(`${path}.json`, JSON.stringify(filled));
  await host.close().then(storage.close);

  // The record comes from a copy, so that the board stays open.
  await copyFile(`${path}.sqlite`, `${path}.closed`);
  storage = await sqliteStorage(`${path}.closed`);
  host = await hostBoards(storage);
  const link = (await host.find(filled.id)) as BoardLink;
  await held.finish(link);
  await writeFile(path, link.record());
  await host.close().then(storage.close);
}

export async function fill(folder: string): Promise<Figures> {
  for (const size of boardSizes()) await fillOne(join(folder, String(size)), size);
  return {};
}

/** Serves the board at `path` while `use` runs, and gives that its entrants. */
async function withEntrants<T>(
  path: string,
  use: (cast: Entrant, lookup: Entrant) => Promise<T>,
): Promise<T> {
  const { id, spare, receipts }: Filled = JSON.parse(await readFile(`${path}.json`, 'utf8'));
  const storage = await sqliteStorage(`${path}.sqlite`);
  const server = createBoard({ storage });
  return serving(server.fetch, (origin) => {
    const link = connectHost(origin).board(id);
    const isCounted = ({ status }: { status: string }): void => expectSame(status, 'counted');
    // A ballot is new only once, so none goes into a warm-up.
    const cast = checked(spare.map(fromText), (ballot) => send(link, ballot), isCounted);
    const lookup = checked(receipts, (receipt) => checkReceipt(link, receipt), isCounted);
    return use(withoutWarmUp(cast), lookup);
  }).finally(() => server.close().then(storage.close));
}

export function oneMore(folder: string): Promise<Figures> {
  const [few, , many] = boardSizes();
  return withEntrants(join(folder, String(few)), (castFew, lookupFew) =>
    withEntrants(join(folder, String(many)), (castMany, lookupMany) =>
      race({
        'cast/few': castFew,
        'cast/many': castMany,
        'lookup/few': lookupFew,
        'lookup/many': lookupMany,
      }),
    ),
  );
}
