// Shares are sealed to the trustees' identities and then published, so whoever breaks those
// identities has the key, however long it is.
import { GROUPS } from '../core/groups.js';
import { invalid } from '../runtime/errors.js';
import type { Committee } from './committee.js';

/** Refuses to make a key that claims more security than its trustees' identities have. */
export function checkStrength({ algebra: { group } }: Committee, security?: number): void {
  if (security === undefined || security <= group.security) return;
  const stronger = GROUPS.find((one) => one.security >= security);
  const fix = stronger
    ? `Open every trustee in a new store with the group ${stronger.name}, or make`
    : 'No identity is that strong, so make';
  throw invalid(
    `The key is to have ${security}-bit security, but its shares are sealed to identities on ${group.name}, which have ${group.security}.`,
    `${fix} a key of ${group.security}-bit security.`,
  );
}
