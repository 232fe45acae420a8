// What the browser that starts a quick vote keeps of it.
import { keep, recall, recallAll } from '../shared/store.js';

export interface Hosted {
  title: string;
  startedAt: number;
  /** The organiser's secret credential, and the trustee's invitation, as `secretText` writes them. */
  organiser: string;
  invitation: string;
  /** The id of the key, as this browser's own trustee made it. */
  keyId?: string | undefined;
}

const PREFIX = 'quick-vote/';

export const keepHosted = (id: string, hosted: Hosted): Promise<void> => keep(PREFIX + id, hosted);
export const recallHosted = (id: string): Promise<Hosted | undefined> => recall(PREFIX + id);
export const allHosted = (): Promise<Map<string, Hosted>> => recallAll(PREFIX);
