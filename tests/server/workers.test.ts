// A server whose ballots are checked by a worker behind Redis.
import { send } from 'blindsum/board';
import { connectWorkers, startWorker } from 'blindsum/node';
import { expect, it, onTestFinished } from 'vitest';
import { electionOn, startBoards } from '../support/board-server.js';
import { fails, flipped, range } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import { keptLog, redisServer } from '../support/redis.js';

describeWith(['redis-server'], 'a server with workers', () => {
  it('has them check its ballots, and counts each once', async () => {
    const { url: redis } = await redisServer(onTestFinished);
    const { log, lines } = keptLog();
    const worker = await startWorker({ redis, log });
    onTestFinished(() => worker.close());
    const workers = await connectWorkers({ redis });
    onTestFinished(() => workers.close());
    const { link, ballot, finish } = await electionOn((await startBoards({ workers })).host, {
      voters: 31,
    });
    const receipts = await Promise.all(range(30).map(async (at) => send(link, await ballot(at))));
    await fails(send(link, flipped(await ballot(30), -1)), 'INVALID_BALLOT');
    expect(JSON.stringify(lines)).toContain('"ballots"');
    expect(await finish(link, receipts)).toEqual([10, 10, 10]);
  });
});
