/**
 * Reads the confidential balances of the XRP Ledger's multi-purpose tokens (XLS-96):
 * `blindsum/balances/xrpl`. Each is one ElGamal ciphertext on secp256k1.
 *
 * @module
 */
import { BlindsumError } from '../runtime/errors.js';
import { importSecretKey } from '../schemes/elgamal/index.js';
import { loadTable } from '../tables/secp256k1.js';
import {
  checkBalanceOptions,
  findAmountVartime,
  type NearOption,
  readNear,
  type TableOptions,
  withKey,
} from './amounts.js';
import { type BytesOrHex, readBytes } from './inputs.js';

export type { BytesOrHex, NearOption, TableOptions };

/** The options of `readBalance`. */
export interface BalanceOptions extends TableOptions, NearOption {}

const CIPHERTEXT_BYTES = 66;
const SCALAR_BYTES = 32;
const HINT = "Check that the key is this field's. For a balance past 48 bits, pass near.";

/** ripple-keypairs puts a byte in front of a private key: 00 for secp256k1, and ED for Ed25519. */
function readScalar(privateKey: unknown): Uint8Array {
  const bytes = readBytes(
    privateKey,
    'The private key',
    [SCALAR_BYTES, SCALAR_BYTES + 1],
    'INVALID_KEY',
  );
  if (bytes.length === SCALAR_BYTES || bytes[0] === 0) return bytes.subarray(-SCALAR_BYTES);
  bytes.fill(0);
  const hint = 'Pass the private key for encryption, not a signing key or a public key.';
  throw new BlindsumError('INVALID_KEY', 'The key is not a private key on secp256k1.', hint);
}

/**
 * The amount in one encrypted field of an `MPToken`. The holder's key reads
 * `ConfidentialBalanceSpending` and `ConfidentialBalanceInbox`, the issuer's reads
 * `IssuerEncryptedBalance`, and the auditor's `AuditorEncryptedBalance`.
 *
 * @example
 * const spendable = await readBalance(token.ConfidentialBalanceSpending, privateKey);
 */
export async function readBalance(
  ciphertext: BytesOrHex,
  privateKey: BytesOrHex,
  options: BalanceOptions = {},
): Promise<bigint> {
  checkBalanceOptions(options, 'near');
  const raw = readBytes(
    ciphertext,
    'The encrypted balance',
    [CIPHERTEXT_BYTES],
    'INVALID_CIPHERTEXT',
  );
  const amount = { raw, guesses: readNear(options), hint: HINT };
  return withKey(
    readScalar(privateKey),
    (scalar) => importSecretKey({ group: 'secp256k1', scalar }),
    (secretKey) => findAmountVartime(secretKey, amount, { ...options, loadTable }),
  );
}
