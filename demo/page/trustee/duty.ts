// What a trustee's browser remembers of one board, beside the key in its store.
import type { Receipt } from 'blindsum/board';
import { keep, recall, recallAll } from '../shared/store.js';

export interface Duty {
  title: string;
  /** When this browser first opened it, in milliseconds since 1970. */
  startedAt: number;
  /** Where the key stands. It is missing until the board has the key's public half. */
  key?: 'held' | 'retired';
  /** The trustee's number, from the moment that its owner approves. */
  trustee?: number | undefined;
  /** The fingerprint of the key, as this trustee checked it. */
  keyId?: string;
  hasBackup?: boolean;
  /** Receipts that senders gave the owner. */
  receipts?: Receipt[];
  /** The trustees whom the owner has stated to be gone for good. */
  gone?: number[];
}

const PREFIX = 'duty/';

export const dutyOf = (id: string): Promise<Duty | undefined> => recall(PREFIX + id);
export const allDuties = (): Promise<Map<string, Duty>> => recallAll(PREFIX);

/** Changes what is kept now, so that a second tab cannot undo a change. Gives the whole. */
export function changeDuty(id: string, change: (duty: Duty) => Partial<Duty>): Promise<Duty> {
  return navigator.locks.request(PREFIX + id, async () => {
    const kept = (await dutyOf(id)) ?? { title: 'Untitled', startedAt: Date.now() };
    const duty = { ...kept, ...change(kept) };
    await keep(PREFIX + id, duty);
    return duty;
  });
}
