// Ballots taken over HTTP, durably and with receipts, beside `castMany` into memory.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { postgresStorage, sqliteStorage } from 'blindsum/node';
import { createBoard } from 'blindsum/server';
import { BallotBox, memoryLog } from 'blindsum/voting';
import { APPROVAL, holdElection, SENDERS, serving } from '../board.js';
import { allBallots, openElection } from '../election.js';
import type { Round } from '../senders.js';
import { expectSame, type Figures, median, repeat, sized } from '../timing.js';

/** The milliseconds of the clock, and of this process's processor time, that `work` takes. */
async function timed(work: () => Promise<unknown>): Promise<[clock: number, processor: number]> {
  const [start, before] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(before);
  return [performance.now() - start, (user + system) / 1000];
}

/** `place` is the path of a new SQLite file, or the address of a PostgreSQL database. */
export async function overHttp(place: string): Promise<Figures> {
  const [size, rounds] = sized([1000, 6], [100, 2]);
  const storage = await (place.startsWith('postgres:') ? postgresStorage : sqliteStorage)(place);
  const server = createBoard({ storage });
  const held = await holdElection(server, APPROVAL, size * rounds);
  const parties = await openElection(size);
  const plain = await allBallots(parties);
  const senders = fork(new URL('../senders.ts', import.meta.url), { serialization: 'advanced' });
  const failed = once(senders, 'exit').then(() => ['a failure']);
  const samples: Figures[] = [];
  await serving(server.fetch, async (origin) => {
    for (const at of repeat(rounds)) {
      const ballots = await held.ballots(at * size, (at + 1) * size);
      const round: Round = {
        url: `${origin}/v1/boards/${held.link.id}`,
        ballots,
        senders: SENDERS,
      };
      const [http, httpCpu] = await timed(async () => {
        senders.send(round);
        expectSame((await Promise.race([once(senders, 'message'), failed]))[0], size);
      });
      const box = await BallotBox.open(parties.election, memoryLog());
      const [batch, batchCpu] = await timed(() => box.castMany(plain));
      expectSame(box.size, size);
      if (at > 0) samples.push({ http, httpCpu, batch, batchCpu }); // the first round warms up
    }
  }).finally(() => senders.kill());
  expectSame((await held.link.state()).count, size * rounds);
  await server.close().then(storage.close);
  const each = (name: string): number => median(samples.map((one) => one[name] as number)) / size;
  return Object.fromEntries(Object.keys(samples[0] ?? {}).map((name) => [name, each(name)]));
}
