/**
 * Keys that take several trustees to decrypt: `blindsum/threshold`.
 *
 * @module
 */
export { ClThresholdKey, judgeClComplaint } from './cl/key.js';
export type { ClSetup } from './cl/plan.js';
export { ClTrustee } from './cl/trustee.js';
export type { Setup } from './committee.js';
export type { ShareOptions } from './decryption.js';
export { judgeComplaint } from './elgamal/complaint.js';
export { ThresholdKey } from './elgamal/key.js';
export { Trustee } from './elgamal/trustee.js';
export { TrusteeError } from './errors.js';
export type { DealOptions } from './paillier/deal.js';
export { PaillierThresholdKey } from './paillier/key.js';
export type { PaillierSetup } from './paillier/parties.js';
export { PaillierTrustee } from './paillier/trustee.js';
export { memoryStore, type TrusteeStore } from './store.js';
