// A lock that a killed process does not keep. Node has no flock, so each contender leaves a claim in
// a folder and then looks for others: of two, the later always sees the earlier. No name is used
// twice, so removing a dead process's claim can never remove a live one.
import { createHash, randomBytes, randomInt } from 'node:crypto';
import { mkdir, readdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { aborted } from '../runtime/activity.js';
import { BlindsumError } from '../runtime/errors.js';

/** How to wait for a file that is in use. */
export interface LockOptions {
  /** How long to wait for another user of the file, in milliseconds. Default: 10,000. */
  waitMs?: number | undefined;
  /** Ends that wait. */
  signal?: AbortSignal | undefined;
}

const CLAIM = /^([0-9a-f]{8})-([1-9]\d*)-(\d*)-[0-9a-f]{16}$/;
const thisHost = (): string => createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

/** Linux says when a process started, which tells it from a later one with the same id. */
async function statusOf(pid: number): Promise<{ hasExited: boolean; start: string }> {
  const text = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  return { hasExited: fields[0] === 'Z', start: fields[19] ?? '' };
}

async function isDead(pid: number, start: string): Promise<boolean> {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return true;
  }
  const now = await statusOf(pid);
  return now.hasExited || (now.start !== '' && start !== '' && now.start !== start);
}

/** Who else has a claim, if anyone. It clears those of the dead. */
async function rivalIn(folder: string, own: string): Promise<string | undefined> {
  for (const name of await readdir(folder)) {
    const [, host, pid, start = ''] = CLAIM.exec(name) ?? [];
    if (!host || name === own) continue;
    if (host !== thisHost())
      return `process ${pid} of another host. If that has ended, remove ${folder}`;
    if (!(await isDead(Number(pid), start))) return `process ${pid}. Try again when it has ended`;
    await rm(join(folder, name), { force: true });
  }
  return undefined;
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
  const { start } = await statusOf(process.pid);
  const deadline = performance.now() + waitMs;
  for (;;) {
    if (signal?.aborted) throw aborted(signal);
    const own = `${thisHost()}-${process.pid}-${start}-${randomBytes(8).toString('hex')}`;
    const release = async (): Promise<void> => {
      await rm(join(folder, own), { force: true });
      await rmdir(folder).catch(() => {}); // it holds another's claim
    };
    await claim(folder, own);
    const rival = await rivalIn(folder, own).catch(async (error) => {
      await release();
      throw error;
    });
    if (!rival) return release;
    await release();
    if (performance.now() >= deadline)
      throw new BlindsumError('UNAVAILABLE', `${path} is in use by ${rival}.`);
    await sleep(randomInt(10, 100));
  }
}
