// Opens what the migration of a database of the first release's demo has left.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSecretKey } from 'blindsum';
import { StoredAuction, verifyAuction } from 'blindsum/auction';
import { hostBoards, send } from 'blindsum/board';
import { fileLog, folderStore, sqliteStorage } from 'blindsum/node';
import { onTestFinished } from 'vitest';
import { MOVED } from '../../demo/server/migrate.js';
import { openBoard } from '../support/auction.js';

export async function boardIn(path, oldId) {
  const storage = await sqliteStorage(path);
  const host = await hostBoards(storage);
  onTestFinished(() => host.close().then(storage.close));
  return host.find((await storage.log(MOVED).lookup([oldId]))[0]);
}

/** The stored outcome of the auction in a folder, or else the one that new trustees work out. */
export async function outcomeIn(folder) {
  const stored = await StoredAuction.import(readFileSync(join(folder, 'box/auction'), 'utf8'));
  const [log, store] = [fileLog(join(folder, 'box/bids.log')), folderStore(join(folder, 'holder'))];
  onTestFinished(() => log.close());
  async function settle() {
    const trustees = { seats: 1, threshold: 1 };
    const { board, auction, finish } = await openBoard((all) => stored.resume(log, all), trustees);
    const key = await importSecretKey(readFileSync(join(folder, 'holder.key')));
    await send(board, await stored.dealKey(auction, key, { store, auctionId: auction.id }));
    for (const bid of (await stored.readBox(log)).entries) await send(board, bid);
    return verifyAuction(await finish());
  }
  const { winners, price } = (await stored.readOutcome(log, store)) ?? (await settle());
  return { winners: winners.map(({ name }) => name), price };
}
