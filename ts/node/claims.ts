// Names that say which process made a file, so that what a killed process left can be cleared. No
// name is used twice, so removing a dead process's file can never remove a live one's.
import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';

const CLAIM = /^([0-9a-f]{8})-([1-9]\d*)-(\d*)-[0-9a-f]{16}$/;
const thisHost = (): string => createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

export interface Claimant {
  pid: number;
  /** `elsewhere` means on another host, where nothing can be known of it. */
  state: 'running' | 'dead' | 'elsewhere';
}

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
  const current = await statusOf(pid);
  return current.hasExited || (current.start !== '' && start !== '' && current.start !== start);
}

/** A fresh name for a file of this process. */
export async function newClaim(): Promise<string> {
  const { start } = await statusOf(process.pid);
  return `${thisHost()}-${process.pid}-${start}-${randomBytes(8).toString('hex')}`;
}

/** The process that made a name, if it is one from `newClaim`. */
export async function claimantOf(name: string): Promise<Claimant | undefined> {
  const [, host, digits, start = ''] = CLAIM.exec(name) ?? [];
  if (!host) return undefined;
  const pid = Number(digits);
  if (host !== thisHost()) return { pid, state: 'elsewhere' };
  return { pid, state: (await isDead(pid, start)) ? 'dead' : 'running' };
}
