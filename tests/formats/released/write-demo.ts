// The demo's database, with a published election, an open one, and an auction that has three bids.
import { join } from 'node:path';
import { toText } from 'blindsum';
import { Auction } from 'blindsum/auction';
import { auctionRoutes } from '../../../demo/server/auction/routes.js';
import { Database } from '../../../demo/server/elections/database.js';
import { electionRoutes } from '../../../demo/server/elections/routes.js';
import { clientOf } from '../../demo/client.js';
import { bidOf } from '../../support/auction.js';
import { openElection } from '../../support/election.js';

async function electionWithOneBallot(app) {
  const questions = [{ type: 'single', title: 'Which?', options: ['a', 'b'] }];
  const parties = await openElection({ questions, minBallots: 1 });
  const client = clientOf((route, init) => app.request(route || '/', init), parties);
  await client.create();
  await client.cast(await parties.ballot(0, [[0, 1]]));
  return client;
}

export async function writeDemo(folder) {
  const database = new Database(join(folder, 'demo.sqlite'));
  const elections = electionRoutes(database);
  await (await electionWithOneBallot(elections)).finish();
  await electionWithOneBallot(elections);

  const auctions = auctionRoutes(database);
  const auction = await Auction.import((await (await auctions.request('/')).json()).auction);
  const bids = await Promise.all([1500, 4200, 2001].map((cents, at) => bidOf(auction, at, cents)));
  const body = JSON.stringify({ bids: bids.map((bid) => toText(bid)) });
  await auctions.request('/bids', { method: 'POST', body });
  database.close();
}
