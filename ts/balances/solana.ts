/**
 * Reads the confidential balances of Solana's Token-2022: `blindsum/balances/solana`. An account
 * holds three twisted ElGamal ciphertexts on ristretto255: the available balance, and the low and
 * high parts of the pending one, which is low + 2^16 · high.
 *
 * @module
 */
import { sameBytes } from '../core/bytes.js';
import { BlindsumError } from '../runtime/errors.js';
import type { ElGamalSecretKey } from '../schemes/elgamal/secret-key.js';
import { importSecretKey } from '../schemes/twisted-elgamal/index.js';
import { loadTable } from '../tables/ristretto255.js';
import {
  type Amount,
  checkBalanceOptions,
  findAmountVartime,
  type NearOption,
  readNear,
  type TableOptions,
  withKey,
} from './amounts.js';
import { AES_KEY_BYTES, guessFromCopy } from './decryptable-balance.js';
import { type BytesOrHex, readBytes } from './inputs.js';
import { type AccountData, type ConfidentialFields, readTokenAccount } from './token-account.js';

export type { AccountData, BytesOrHex, NearOption, TableOptions };

/** The options of `readBalance`. `near` is the last known available balance. */
export interface BalanceOptions extends TableOptions, NearOption {
  /**
   * The 16 bytes of the account's `AeKey`. The search then starts at the owner's own copy of the
   * available balance, and so finds one of any size.
   */
  aesKey?: BytesOrHex | undefined;
}

/** An account's confidential balance, in the token's smallest unit. */
export interface Balance {
  /** What the owner can spend. */
  available: bigint;
  /** What has come in since the owner last applied the pending balance. */
  pending: bigint;
  /** The sum of the two. It leaves out the account's public amount. */
  total: bigint;
}

const LOW_BITS = 16n;

async function decryptFields(
  secretKey: ElGamalSecretKey,
  fields: ConfidentialFields,
  guesses: bigint[],
  options: TableOptions,
): Promise<Balance> {
  if (!sameBytes(secretKey.publicKey.components().point, fields.publicKey)) {
    const hint = 'Pass the ElGamal secret key with which the account was configured.';
    throw new BlindsumError('KEY_MISMATCH', "The key is not this token account's.", hint);
  }
  const find = (amount: Amount): Promise<bigint> =>
    findAmountVartime(secretKey, amount, { ...options, loadTable });
  const hint = 'For an available balance past 48 bits, pass aesKey or near.';
  const available = await find({ raw: fields.available, guesses, hint });
  // A transfer's fee is subtracted part by part, which can leave the low part negative.
  const part = { hint: 'Pass a larger table for the pending balance.' };
  const low = await find({ ...part, raw: fields.pendingLow, signed: true });
  const pending = low + ((await find({ ...part, raw: fields.pendingHigh })) << LOW_BITS);
  if (pending >= 0n) return { available, pending, total: available + pending };
  throw new BlindsumError(
    'INVALID_CIPHERTEXT',
    'The pending balance is negative.',
    'Fetch the account again.',
  );
}

/**
 * The balance of a token account, from its data and the 32 bytes of its `ElGamalSecretKey`.
 *
 * @example
 * const { available, pending } = await readBalance(account.data, keypair.secret().toBytes());
 */
export async function readBalance(
  data: AccountData,
  secretKey: BytesOrHex,
  options: BalanceOptions = {},
): Promise<Balance> {
  checkBalanceOptions(options, 'near', 'aesKey');
  const fields = readTokenAccount(data);
  const guesses = readNear(options);
  const aesKey =
    options.aesKey === undefined
      ? undefined
      : readBytes(options.aesKey, 'The AES key', [AES_KEY_BYTES], 'INVALID_KEY');
  try {
    return await withKey(
      readBytes(secretKey, 'The secret key', [32], 'INVALID_KEY'),
      (scalar) => importSecretKey({ group: 'ristretto255', scalar }),
      async (key) => {
        if (aesKey) guesses.unshift(await guessFromCopy(fields.decryptable, aesKey));
        return decryptFields(key, fields, guesses, options);
      },
    );
  } finally {
    aesKey?.fill(0);
  }
}
