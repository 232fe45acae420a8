/**
 * Reads the balances of Aptos's confidential assets: `blindsum/balances/aptos`. A balance is the sum
 * of a[i] · 2^(16·i), with each chunk a[i] under twisted ElGamal on ristretto255. A chunk starts
 * below 2^16, and grows with every transfer until the owner normalizes the balance.
 *
 * @module
 */
import { loadModule } from '../group/module.js';
import { Scalars } from '../group/scalars.js';
import { asFlag } from '../runtime/arguments.js';
import type { ElGamalSecretKey } from '../schemes/elgamal/secret-key.js';
import { importSecretKey } from '../schemes/twisted-elgamal/index.js';
import { loadTable } from '../tables/ristretto255.js';
import { checkBalanceOptions, findAmountVartime, type TableOptions, withKey } from './amounts.js';
import { type EncryptedBalance, readChunks } from './aptos-chunks.js';
import { type BytesOrHex, readBytes } from './inputs.js';

export type { ChunkedBalance, CompressedBalance, MovePoint } from './aptos-chunks.js';
export type { BytesOrHex, EncryptedBalance, TableOptions };

/** The options of `readBalance`. */
export interface BalanceOptions extends TableOptions {
  /** Whether the key is the auditor's, which reads `R_aud` in place of `R`. Default: `false`. */
  auditor?: boolean | undefined;
}

const CHUNK_BITS = 16n;
const KEY_BYTES = 32;
const HALF = KEY_BYTES / 2;
const HINT = "Check that the key is this balance's, and has not been rotated.";

/** Aptos's keys are any 32 bytes, taken modulo the group's order. */
async function importReduced(bytes: Uint8Array): Promise<ElGamalSecretKey> {
  const scalars = new Scalars(await loadModule('ristretto255'));
  const [low, high] = [scalars.of(0n), scalars.of(0n)];
  low.set(bytes.subarray(0, HALF));
  high.set(bytes.subarray(HALF));
  const reduced = scalars.dot([low, high], [1n, 1n << BigInt(8 * HALF)]);
  try {
    return await importSecretKey({ group: 'ristretto255', scalar: reduced.subarray(0, KEY_BYTES) });
  } finally {
    for (const secret of [low, high, reduced]) secret.fill(0);
  }
}

/**
 * The amount of an available or a pending balance, normalized or not, given the 32 bytes of its
 * decryption key.
 *
 * @example
 * const available = await readBalance(await aptos.view({ payload }), decryptionKey.toUint8Array());
 */
export async function readBalance(
  balance: EncryptedBalance,
  decryptionKey: BytesOrHex,
  options: BalanceOptions = {},
): Promise<bigint> {
  checkBalanceOptions(options, 'auditor');
  const chunks = readChunks(balance, asFlag(options.auditor ?? false, 'auditor'));
  const bytes = readBytes(decryptionKey, 'The decryption key', [KEY_BYTES], 'INVALID_KEY');
  return withKey(bytes, importReduced, async (secretKey) => {
    let total = 0n;
    for (const [place, raw] of chunks.entries()) {
      const chunk = await findAmountVartime(
        secretKey,
        { raw, hint: HINT },
        { ...options, loadTable },
      );
      total += chunk << (CHUNK_BITS * BigInt(place));
    }
    return total;
  });
}
