// A lock that a killed process does not keep. Node has no flock, so each contender leaves a claim in
// a folder and then looks for others: of two, the later always sees the earlier. One that sees none
// holds the lock, and marks its claim by giving it a length. Two that see each other both try again.
import { randomInt } from 'node:crypto';
import { mkdir, readdir, rm, rmdir, stat, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { aborted } from '../runtime/abort.js';
import { unavailable } from '../runtime/errors.js';
import { type Claimant, claimantOf, newClaim } from './claims.js';

/** How to wait for a file that is in use. */
export interface LockOptions {
  /** How long to wait for another user of the file, in milliseconds. Default: 10,000. */
  waitMs?: number | undefined;
  /** Aborts the wait for the file. */
  signal?: AbortSignal | undefined;
}

/** How often to try again, past the deadline, while a rival neither takes the lock nor withdraws. */
const MAX_TIES = 40;

interface Rival extends Claimant {
  holdsLock: boolean;
}

/** Finds another process with a claim, and removes the claims of dead processes. */
async function rivalIn(folder: string, own: string): Promise<Rival | undefined> {
  let rival: Rival | undefined;
  for (const name of await readdir(folder)) {
    const claimant = name === own ? undefined : await claimantOf(name);
    if (claimant?.state === 'dead') {
      await rm(join(folder, name), { force: true });
    } else if (claimant && !rival?.holdsLock) {
      const file = await stat(join(folder, name)).catch(() => undefined);
      rival = { ...claimant, holdsLock: Boolean(file?.size) };
    }
  }
  return rival;
}

async function claim(folder: string, name: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    await mkdir(folder).catch((error) => error.code === 'EEXIST' || Promise.reject(error));
    try {
      return await writeFile(join(folder, name), '');
    } catch (error) {
      // A release may remove the folder between those two steps.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || tries === 100) throw error;
    }
  }
}

/** Takes the lock of a file, and gives the function that releases it. */
export async function lock(
  path: string,
  { waitMs = 10_000, signal }: LockOptions,
): Promise<() => Promise<void>> {
  const folder = `${path}.lock`;
  const deadline = performance.now() + waitMs;
  for (let ties = 0; ; await sleep(randomInt(10, 100))) {
    if (signal?.aborted) throw aborted(signal);
    const own = await newClaim();
    const release = async (): Promise<void> => {
      await rm(join(folder, own), { force: true });
      await rmdir(folder).catch(() => {}); // it holds another's claim
    };
    await claim(folder, own);
    let rival: Rival | undefined;
    try {
      rival = await rivalIn(folder, own);
      if (!rival) return await truncate(join(folder, own), 1).then(() => release);
    } catch (error) {
      await release();
      throw error;
    }
    await release();
    if (performance.now() < deadline || (!rival.holdsLock && ties++ < MAX_TIES)) continue;
    const problem = `${path} is in use by process ${rival.pid}`;
    throw rival.state === 'elsewhere'
      ? unavailable(`${problem} of another host.`, `If that has ended, remove ${folder}.`)
      : unavailable(`${problem}.`, 'Try again when it has ended.');
  }
}
