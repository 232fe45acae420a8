// What the key and the trustee load on first use, so that users of ElGamal download none of it.
export { ceremonyFromBytes, readCeremony } from './ceremony.js';
export { checkOwnShare, checkShape, makeDeal, readDeal, readShape } from './deal.js';
export { inCeremony, partiesFor, readParties } from './parties.js';
export { combineShares, makeShare } from './shares.js';
