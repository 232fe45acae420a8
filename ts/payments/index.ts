/**
 * Confidential transfers: `blindsum/payments`. Balances and amounts are twisted ElGamal ciphertexts
 * that their owners and an auditor can read, and proofs show everybody else that no money is made.
 *
 * @module
 */
export type { AmountOptions } from './amounts.js';
export type { Account } from './balances.js';
export { type IssueOptions, Ledger, type LedgerOptions } from './ledger.js';
export {
  type MessageContents,
  readAmount,
  readMessage,
  readTerms,
  readTransfer,
  type TermsContents,
  type TransferContents,
} from './read.js';
export { type TransferOptions, Wallet } from './wallet.js';
