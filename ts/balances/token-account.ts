// The data of a Token-2022 account: 165 bytes as in the first token program, a byte for the
// account's type, and then extensions, each with a 16-bit type and length, little-endian.
import { ByteReader } from '../core/byte-reader.js';
import { decodeText } from '../core/text.js';
import { isBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';

/** A token account's data: its bytes, their base64, or the RPC's `[base64, 'base64']`. */
export type AccountData = ArrayBufferView | string | readonly [string, 'base64'];

/** The fields of the extension `ConfidentialTransferAccount` that hold the balance. */
export type ConfidentialFields = Record<
  'publicKey' | 'pendingLow' | 'pendingHigh' | 'available' | 'decryptable',
  Uint8Array
>;

const BASE_BYTES = 165;
const TOKEN_ACCOUNT = 2;
const UNINITIALIZED = 0;
const CONFIDENTIAL_TRANSFER_ACCOUNT = 5;
const NAME = "The account's data";

const refusal = (problem: string, hint: string): BlindsumError =>
  new BlindsumError('INVALID_CIPHERTEXT', problem, hint);
const cutShort = (): BlindsumError => refusal(`${NAME} ends too early.`, 'Pass all of it.');

function bytesOf(data: unknown): Uint8Array {
  if (isBytes(data)) return new Uint8Array(data);
  const text: unknown = Array.isArray(data) && data[1] === 'base64' ? data[0] : data;
  if (typeof text === 'string') return decodeText(text.trim(), NAME, 'INVALID_CIPHERTEXT');
  throw wrongType(NAME, "a Uint8Array, base64, or [base64, 'base64']", data, 'INVALID_CIPHERTEXT');
}

function findExtension(bytes: Uint8Array): Uint8Array {
  if (bytes.length !== BASE_BYTES && bytes[BASE_BYTES] !== TOKEN_ACCOUNT) {
    const hint = "Pass the data of the owner's token account, not of the mint or the wallet.";
    throw refusal(`${NAME} is not that of a token account.`, hint);
  }
  const reader = new ByteReader(bytes.subarray(BASE_BYTES + 1), cutShort);
  const uint16 = (): number => reader.uint(1) + 256 * reader.uint(1);
  while (reader.remaining >= 2) {
    const type = uint16();
    if (type === UNINITIALIZED) break;
    const value = reader.take(uint16());
    if (type === CONFIDENTIAL_TRANSFER_ACCOUNT) return value;
  }
  const hint = 'Its owner must first configure it for confidential transfers.';
  throw refusal('The token account has no confidential balance.', hint);
}

export function readTokenAccount(data: AccountData): ConfidentialFields {
  const reader = new ByteReader(findExtension(bytesOf(data)), cutShort);
  reader.take(1); // whether the account is approved
  return {
    publicKey: reader.take(32),
    pendingLow: reader.take(64),
    pendingHigh: reader.take(64),
    available: reader.take(64),
    decryptable: reader.take(36),
  };
}
