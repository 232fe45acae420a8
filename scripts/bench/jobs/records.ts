// Records on disk, each named by its number of ballots, and one pass over one of them.
import { createReadStream } from 'node:fs';
import { appendFile, readdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type RecordSource, tallyElection, verifyElection } from 'blindsum/voting';
import { allBallots, boxWith, openElection, recordSizes } from '../election.js';
import { expectSame, type Figures } from '../timing.js';

export async function writeRecords(folder: string): Promise<Figures> {
  for (const size of recordSizes()) {
    const path = join(folder, String(size));
    const parties = await openElection(size);
    const box = await boxWith(parties, await allBallots(parties));
    await box.close(parties.organiser);
    await writeFile(path, box.record());
    const [endorsement, sums] = await Promise.all([
      parties.trustee.endorse(createReadStream(path)),
      tallyElection(createReadStream(path)),
    ]);
    const share = await parties.trustee.decrypt(sums.election, [endorsement]);
    await appendFile(path, (await sums.finish([share])).ending);
  }
  return {};
}

async function pass(
  path: string,
  read: (record: RecordSource) => Promise<{ ballots: number }>,
): Promise<Figures> {
  // Without a warm-up the short record would seem slow, and the ratio better than it is.
  const sizes = (await readdir(dirname(path))).map(Number).filter(Number.isInteger);
  await read(createReadStream(join(dirname(path), String(Math.min(...sizes)))));
  const start = performance.now();
  const { ballots } = await read(createReadStream(path));
  const time = performance.now() - start;
  expectSame(String(ballots), basename(path));
  return { time, peakBytes: process.resourceUsage().maxRSS * 1024 };
}

export const verify = (path: string): Promise<Figures> => pass(path, verifyElection);
export const tally = (path: string): Promise<Figures> => pass(path, tallyElection);
