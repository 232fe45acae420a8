/**
 * Keys that take several trustees to decrypt: `blindsum/threshold`.
 *
 * @example
 * ```js
 * import { memoryStore, Trustee } from 'blindsum/threshold';
 *
 * const all = await Promise.all([1, 2].map(() => Trustee.open(memoryStore())));
 * const setup = { threshold: 2, trustees: all.map((one) => one.identity), context: 'survey' };
 * const deals = await Promise.all(all.map((one) => one.deal(setup)));
 * const confirmations = await Promise.all(all.map((one) => one.confirm(setup, deals)));
 * const [key] = await Promise.all(all.map((one) => one.finish(setup, deals, confirmations)));
 *
 * const totals = [key.publicKey.encrypt(42)];
 * const shares = await Promise.all(all.map((one) => one.decryptionShare(key, totals)));
 * console.log(await key.combine(totals, shares)); // [ 42n ]
 * ```
 *
 * @module
 */
export { ClThresholdKey, judgeClComplaint } from './cl/key.js';
export type { ClSetup } from './cl/plan.js';
export { ClTrustee } from './cl/trustee.js';
export type { Setup } from './committee.js';
export type { ShareOptions } from './decryption.js';
export { judgeComplaint, ThresholdKey } from './elgamal/key.js';
export { Trustee } from './elgamal/trustee.js';
export { TrusteeError } from './errors.js';
export { computeJointly, type JointOptions, type Relay } from './joint/compute.js';
export type { Joint } from './joint/joint.js';
export type { StoredKeyOptions } from './journal.js';
export type { DealOptions } from './paillier/deal.js';
export { PaillierThresholdKey } from './paillier/key.js';
export type { PaillierSetup } from './paillier/plan.js';
export { PaillierTrustee } from './paillier/trustee.js';
export { memoryStore, type TrusteeStore } from './store.js';
