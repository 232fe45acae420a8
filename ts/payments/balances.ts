// A ledger keeps a balance as three compact points: a Pedersen commitment, and the owner's and the
// auditor's decryption handles. A transfer has those three for each side, and is applied by adding.
import { concatenate } from '../core/bytes.js';
import { formByte } from '../core/ciphertext.js';
import { COMPACT, WORKING } from '../core/groups.js';
import { writeHeader } from '../core/header.js';
import type { Bytes } from '../runtime/arguments.js';
import { copied } from '../runtime/engine.js';
import { TWISTED } from '../schemes/twisted-elgamal/variant.js';
import type { PaymentsModule } from './module.js';

/** An account as one reader sees it. The balances are ordinary ciphertexts under that reader's key. */
export interface Account<Ciphertext = Uint8Array> {
  /** How many transfers and collections its owner has made. The next one carries this number. */
  sequence: number;
  /** What the owner can spend. Only their own messages change it. */
  available: Ciphertext;
  /** What has arrived since they last collected. */
  pending: Ciphertext;
}

export type Balance = Uint8Array;

const POINTS = 3;

export function balanceBytes({ algebra }: PaymentsModule): number {
  return POINTS * algebra.pointBytes;
}

/** The unblinded balance of a public amount, given as its multiple of G. By default it is zero. */
export function plainBalance(
  module: PaymentsModule,
  point: Uint8Array = new Uint8Array(),
): Balance {
  const balance = new Uint8Array(balanceBytes(module));
  balance.set(point);
  return balance;
}

/**
 * Adds or subtracts two balances, or throws `INVALID_CIPHERTEXT` for a point outside the group.
 * Points that an operand lacks at its end count as the identity.
 */
export function combineBalances(
  module: PaymentsModule,
  operation: 'add' | 'subtract',
  ...operands: [Balance, Balance]
): Balance {
  const {
    algebra,
    vectors: { engine },
  } = module;
  const output = 1 + POINTS * algebra.group.pointBytes[WORKING];
  const inputs = operands.map((balance) => {
    const slot = new Uint8Array(output).fill(COMPACT, 0, 1);
    slot.set(balance, 1);
    return slot;
  });
  const result = engine.call({ operation, inputs, output, read: copied });
  const read = (slot: Uint8Array): Balance => slot.slice(1, 1 + balanceBytes(module));
  return engine.call({ operation: 'recode', inputs: [result, formByte(COMPACT)], output, read });
}

/** The ordinary ciphertext of a commitment and a handle, under the key of this fingerprint. */
export function asCiphertext(
  { algebra }: PaymentsModule,
  fingerprint: Uint8Array,
  commitment: Uint8Array,
  handle: Uint8Array,
): Bytes {
  const header = writeHeader({
    kind: 'ciphertext',
    scheme: TWISTED.id,
    group: algebra.group.id,
    fingerprint,
  });
  return concatenate(header, formByte(COMPACT), commitment, handle);
}
