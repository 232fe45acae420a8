// A trustee's long-lived keys: one signs its messages, and the other receives its shares.
import { type GroupOptions, groupNamed } from '../core/groups.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import { type KeyPair, type KeySet, KeySetFormat } from '../proofs/key-set.js';
import type { Activity } from '../runtime/activity.js';
import { invalid } from '../runtime/errors.js';
import { recall, settle, type TrusteeStore } from './store.js';

export const IDENTITY = new KeySetFormat('trustee identity', 'trustee secret', 2);

export const signingPair = ({ pairs }: KeySet): KeyPair => pairs[0] as KeyPair;
export const receivingPair = ({ pairs }: KeySet): KeyPair => pairs[1] as KeyPair;

const ENTRY = 'identity';

async function createIn(
  store: TrusteeStore,
  algebra: PrimeOrderGroup,
  activity: Activity,
): Promise<Uint8Array> {
  const fresh = await IDENTITY.generate(algebra, activity);
  const bytes = IDENTITY.writeSecret(fresh);
  fresh.release();
  try {
    return await settle(store, ENTRY, bytes);
  } finally {
    bytes.fill(0);
  }
}

/** The store's identity, which is made if it has none. */
export async function openIdentity(
  store: TrusteeStore,
  { group, security }: GroupOptions,
  activity: Activity,
): Promise<KeySet> {
  const wanted = groupNamed(group, security);
  const bytes =
    (await recall(store, ENTRY)) ??
    (await createIn(store, await PrimeOrderGroup.of(wanted.name), activity));
  const keys = await IDENTITY.readSecret(bytes, activity).finally(() => bytes.fill(0));
  if ((group ?? security) === undefined || keys.algebra.group === wanted) return keys;
  keys.release();
  const problem = `The store holds a trustee of the group ${keys.algebra.group.name}.`;
  throw invalid(problem, `Use another store for ${wanted.name}.`);
}
