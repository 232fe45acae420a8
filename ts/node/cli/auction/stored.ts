// The box of an auction under one holder's key, as version 1 stored it: reading it, and finishing it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type BallotLog, StoredAuction } from '../../../auction/index.js';
import type { SecretKey } from '../../../core/secret-key.js';
import { toText } from '../../../core/text.js';
import { send } from '../../../parties/sender.js';
import { BlindsumError, invalid, withPlace } from '../../../runtime/errors.js';
import { fileLog } from '../../file-log.js';
import { folderStore } from '../../folder-store.js';
import { readSecretKey } from '../keys.js';
import type { KeyOptions } from '../options.js';
import { writeText } from '../output.js';
import { type BoxOptions, withBoard } from '../roles/board.js';
import { checkNotLost } from '../roles/box-folder.js';
import { readObject, readObjects } from '../roles/objects.js';
import { signal } from '../terminal.js';
import { fetchAuction } from './bidder.js';
import { listCsv, outcomeCsv } from './report.js';
import { type PartyFlags, startBoard } from './seller.js';

async function readStored(path: string): Promise<StoredAuction> {
  const bytes = await readObject(path, 'auction');
  return withPlace(path, () => StoredAuction.import(bytes));
}

async function withBox(
  folder: string,
  use: (auction: StoredAuction, log: BallotLog) => Promise<void>,
): Promise<void> {
  if (!existsSync(join(folder, 'auction')))
    throw invalid(
      `${folder} is not the box of a stored auction.`,
      'For a board, use "status" or "verify".',
    );
  const auction = await readStored(join(folder, 'auction'));
  const path = join(folder, 'bids.log');
  checkNotLost(path);
  const log = fileLog(path, { signal });
  await use(auction, log).finally(() => log.close());
}

export const list = ({ box, bids }: { box: string; bids?: boolean }): Promise<void> =>
  withBox(box, async (auction, log) => {
    const stored = await auction.readBox(log);
    await writeText(
      bids ? stored.entries.map((bid) => `${toText(bid)}\n`) : [listCsv(stored.bids)],
      {},
    );
  });

export const outcome = ({ box, state }: { box: string; state: string }): Promise<void> =>
  withBox(box, async (auction, log) => {
    const found = existsSync(state) && (await auction.readOutcome(log, folderStore(state)));
    if (found) return writeText([outcomeCsv(auction.terms, found)], {});
    const problem = `${state} has no outcome of this auction.`;
    throw new BlindsumError('WRONG_STATE', problem, 'Check --state, or finish it with "resume".');
  });

export const resume = (folder: string, paths: string[], flags: PartyFlags): Promise<void> =>
  withBox(folder, async (auction, log) => {
    const { state, entries } = await auction.readBox(log);
    if (state === 'closed' && paths.length > 0)
      throw new BlindsumError('WRONG_STATE', 'The box is closed, and takes no more bids.');
    const [late] = paths.length > 0 ? await readObjects(paths, 'bid') : [[]];
    const whole = { read: () => [...entries, ...late], append() {} };
    await startBoard(flags, (parties) => auction.resume(whole, parties));
  });

interface DealFlags extends BoxOptions, KeyOptions {
  auction: string;
  auctionId: string;
  state: string;
  listId?: string;
}

export async function dealKey(flags: DealFlags): Promise<void> {
  const stored = await readStored(flags.auction);
  await withBoard(flags.box, flags, async ({ link }) => {
    const resumed = await fetchAuction(link, flags.auctionId);
    const secretKey = (await readSecretKey(flags)) as SecretKey;
    const { auctionId, listId } = flags;
    const options = { store: folderStore(flags.state), auctionId, listId };
    const deal = await stored
      .dealKey(resumed, secretKey, options)
      .finally(() => secretKey.dispose());
    await send(link, deal, { signal });
  });
  console.error(
    `The trustees have the key. Destroy ${flags.key} and every copy before the bids are sent.`,
  );
}
